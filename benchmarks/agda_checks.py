"""Warm Agda checks beside a cold `agda File.agda`, on a module that imports the standard library.

    python benchmarks/agda_checks.py /usr/share/agda-stdlib

The argument is the library's folder, and Agda is the one on PATH. The cold runs read the same compiled
interfaces as the warm ones, so neither side compiles the library while it is timed.
"""

import argparse
import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from timing.agda import cold_seconds, make_project

from formalist.lexicon.files import builtin
from formalist.provers.agda.prover import AgdaProver
from formalist.provers.protocols import Draft
from formalist.statement.source import Document
from formalist.statement.terms import App, Bind, Num, Var, app
from formalist.statement.tree import Statement, decompose
from formalist.statement.types import NAT

LEMMA = """
shift{n} : ∀ m n → m + n + {n} ≡ n + m + {n}
shift{n} m n = cong (_+ {n}) (+-comm m n)
"""
MODULE = f"""module Sample where

open import Data.List using (List; map; length)
open import Data.Nat
open import Data.Nat.Properties
open import Data.Product using (∃; _×_)
open import Relation.Binary.PropositionalEquality
{"".join(LEMMA.format(n=n) for n in range(30))}
-- | The candidates stand here.
"""
RUNS = 5
BATCH = 50


def candidate(number: int, relation: str = "le") -> Statement:
    n = Var("n", type=NAT)
    return decompose(
        Bind("forall", "n", NAT, app(relation, n, App("add", (n, Num(str(number), type=NAT)), type=NAT)))
    )


async def timed(action: Callable[[int], Awaitable[object]], runs: int) -> float:
    seconds = []
    for run in range(runs):
        start = perf_counter()
        await action(run)
        seconds.append(perf_counter() - start)
    return median(seconds)


async def measure(prover: AgdaProver, document: Document) -> dict[str, float]:
    async def recheck(text: str) -> None:
        found = await prover.diagnostics(Document(document.path, text), lambda _: None)
        assert not found, found

    async def check(drafts: list[Draft]) -> None:
        verdicts = await place.check(drafts)
        assert all(verdict.status == "elaborates" for verdict in verdicts), verdicts

    await recheck(MODULE)
    colds = [
        await cold_seconds(Document(document.path, MODULE + LEMMA.format(n=100 + n))) for n in range(RUNS)
    ]
    seconds = {"cold agda": median(colds)}
    first = LEMMA.format(n=0)
    seconds["recheck, edit at the end"] = await timed(
        lambda n: recheck(MODULE + LEMMA.format(n=100 + n)), RUNS
    )
    seconds["recheck, edit at the top"] = await timed(
        lambda n: recheck(MODULE.replace(first, LEMMA.format(n=100 + n))), RUNS
    )
    place = await prover.place(document, prover.scanner.comments(document)[-1])
    importing = [await place.draft(candidate(n, "divides"), builtin()) for n in range(RUNS)]
    drafts = [await place.draft(candidate(n), builtin()) for n in range(BATCH)]
    seconds["one candidate"] = await timed(lambda n: check([drafts[n]]), 20)
    seconds[f"each candidate of {BATCH}"] = await timed(lambda _: check(drafts), 3) / BATCH
    seconds["one candidate with a new import"] = await timed(lambda n: check([importing[n]]), RUNS)
    return seconds


async def main(library: Path) -> None:
    with TemporaryDirectory() as temporary:
        project = make_project(Path(temporary), library)
        prover = AgdaProver()
        try:
            seconds = await measure(prover, Document(project / "Sample.agda", MODULE))
        finally:
            await prover.close()
    cold = next(iter(seconds.values()))
    for name, taken in seconds.items():
        print(f"{name:<34}{taken * 1000:>9.1f} ms{cold / taken:>8.0f}×")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the folder of agda-stdlib")
    asyncio.run(main(parser.parse_args().library.resolve()))
