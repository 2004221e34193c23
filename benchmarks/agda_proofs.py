"""Proof search beside Auto alone, on random lemmas of agda-stdlib, each seeing only what precedes it.

    python benchmarks/agda_proofs.py /usr/share/agda-stdlib [--lemmas 100] [--tuning]

The `Properties` files are split in two by a seed: one half is for tuning, and the other is measured. A lemma
is a signature with clauses whose goal the search takes for a proposition. Its clauses become one hole.
Auto gets the whole time plain, and if it gives up sooner, the rest with the module's lemmas as hints (`-m`).
Only what passes a reload counts, on either side. With `--minutes`, the sample ends when the time is up.
"""

import argparse
import asyncio
import os
from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby, islice, takewhile
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import monotonic

from formalist.provers.agda.declarations import written_in
from formalist.provers.agda.outline import outline_of
from formalist.provers.agda.prover import AgdaProver
from formalist.provers.agda.proving.portfolio import AUTO
from formalist.provers.proving import Bench, NoGoal, Proof, Step
from formalist.reasoning.search.engine import Search
from formalist.reasoning.search.finishing import proved
from formalist.statement.source import Document, FormalistError

SECONDS = 5


def lemmas(library: Path, tuning: bool) -> Iterator[Document]:
    files = sorted(path for path in library.rglob("*.agda") if "Properties" in str(path.relative_to(library)))
    Random(0).shuffle(files)
    found = []
    for file in files[tuning::2]:
        document = Document(file, file.read_text("utf-8"))
        current = document.text.partition("-- DEPRECATED")[0]
        for each in written_in(outline_of(document)):
            if each.clauses and len(each.declaration.names) == 1 and each.span.end <= len(current):
                found.append((document, each.name.text, each.clauses[0].span.start))
    Random(1).shuffle(found)
    for document, name, start in found:
        yield Document(document.path, f"{document.text[:start]}{name} = {{!!}}\n")


async def by_auto(bench: Bench) -> bool:
    await bench.run(
        bench.goals[0], [Step("Set")]
    )  # It fails, but has the hole loaded before the clock starts.
    deadline = monotonic() + SECONDS
    for hints in ("", "-m "):
        if (left := deadline - monotonic()) > 0.1:
            [outcome] = await bench.run(bench.goals[0], [Step(f"{AUTO}{hints}!}}", seconds=left)])
            is_closed = outcome.status == "ran" and not outcome.goals
            if is_closed and not (await bench.replay([Proof(outcome.step)])).error:
                return True
    return False


async def measure(
    prover: AgdaProver, files: Iterator[list[Document]], tally: Counter[str], end: float
) -> None:
    for document in takewhile(lambda _: monotonic() < end, chain.from_iterable(files)):
        hole = prover.tactician.holes(document)[-1]
        try:
            async with prover.tactician.opened(document, hole) as bench:
                if not bench.fillable:
                    tally["left out as data"] += 1
                    continue
                began = monotonic()
                found = await proved([Search(bench, bench.goals[0])], SECONDS)
                seconds = monotonic() - began
                auto = await by_auto(bench)
        except (NoGoal, FormalistError) as error:
            tally["not reached"] += 1
            print(f"{hole.name}: {str(error)[:200]}", flush=True)
            continue
        tally.update(lemmas=1, search=bool(found), auto=auto)
        tally["search, replayed within the time too"] += bool(found) and seconds <= SECONDS
        proof = found.replay.text.replace("\n", " ⏎ ")[:150] if found else "-"
        print(
            f"{'auto' if auto else '-':<5}{seconds:5.1f} s  {document.path.parent.name} {hole.name}: {proof}",
            flush=True,
        )


async def main(documents: Iterator[Document], most: int, minutes: float, jobs: int) -> None:
    provers, end = [AgdaProver() for _ in range(jobs)], monotonic() + 60 * minutes
    tally: Counter[str] = Counter()
    try:
        while (wanted := most - tally["lemmas"]) and monotonic() < end:
            # Agda checks again only what has changed, so each file's lemmas are taken together, in order.
            drawn = sorted(islice(documents, wanted), key=lambda each: (each.path, len(each.text)))
            files = iter([list(group) for _, group in groupby(drawn, key=lambda each: each.path)])
            await asyncio.gather(*(measure(prover, files, tally, end) for prover in provers))
    finally:
        for prover in provers:
            await prover.close()
    for name, number in tally.items():
        print(f"{name:<40}{number:>5}")
    print(f"{'load average':<40}{os.getloadavg()[1]:>5.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the folder of agda-stdlib's sources")
    parser.add_argument("--lemmas", type=int, default=100)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--jobs", type=int, default=2, help="Agda processes, each of which takes a core")
    parser.add_argument("--tuning", action="store_true")
    options = parser.parse_args()
    with TemporaryDirectory() as home:
        os.environ["AGDA_DIR"] = home
        sample = lemmas(options.library.resolve(), options.tuning)
        asyncio.run(main(sample, options.lemmas, options.minutes, options.jobs))
