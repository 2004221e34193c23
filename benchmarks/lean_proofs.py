"""Proof search against `try?`, side by side, with the same time for each theorem.

    python benchmarks/lean_proofs.py PROJECT [--sample 200] [--split held-out]
    python benchmarks/lean_proofs.py PROJECT --cases CASES.jsonl

The first form takes random theorems of a built Lake project, each seeing only what precedes it. Its files are
split by a seeded hash: tune on `tuning` only. The second takes signatures, and states them in the project.

Both sides run in the same warm Lean process, through the same plugin, and each proof passes the kernel and
the axiom audit. There are two times, each taken in the same way for both:

    found   from the open goal until Python has a proof whose steps have run, round trips included
    whole   that, and opening and closing the hole. Formalist's also has tidying the proof and replaying its
            text in the declaration. What `try?` suggests is not replayed, since it checks that itself

A proof of Formalist's counts only if it was found in time and its replay passed.
"""

import argparse
import asyncio
import hashlib
import json
import os
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from itertools import product
from pathlib import Path
from typing import NamedTuple

from formalist.actions.prove import prove
from formalist.provers.lean.errors import ImportsFailed
from formalist.provers.lean.outline import outline
from formalist.provers.lean.prover import LeanProver
from formalist.provers.lean.proving.states import States
from formalist.provers.lean.scanner import LeanScanner
from formalist.provers.lean.session import Limits
from formalist.provers.proving import Hole, NoGoal, Step
from formalist.statement.source import Document, Span

SEED = 6
TUNING_SHARE = 1 / 3
FEWEST_THEOREMS = 8
"""In a file. Opening one costs more than searching in it."""
HEADER = "import Mathlib\nset_option autoImplicit false\nopen Real Nat\n"
WARMING = "\ntheorem warming (p : List Nat → Prop) (l : List Nat) : p l.reverse := by sorry\n"
"""It has no proof, so `try?` goes through all its tactics and builds their indexes."""


class Times(NamedTuple):
    found: float
    whole: float


class Result(NamedTuple):
    times: Times | None
    """Of the proof, if there is one."""
    text: str

    def __str__(self) -> str:
        times = f"{self.times.found:.4f} s, {self.times.whole:.4f} s" if self.times else "open"
        return f"{times}: {' '.join(self.text.split())[:200]}"


Side = Callable[[LeanProver, Document, Hole, float], Awaitable[Result]]


def theorems(document: Document) -> list[Hole]:
    """Each proof that follows a `:=` is taken as a hole."""
    cut, found = outline(document.text), []
    for declaration in LeanScanner().declarations(document):
        tokens = cut.commands[cut.last_starting_by(declaration.span.start)].tokens
        index, lets = 0, 0
        while (
            index < len(tokens) - 1 and lets >= 0 and not (tokens[index].text == "|" and tokens[index].breaks)
        ):
            lets += (tokens[index].text in ("let", "have", "letI", "haveI")) - (tokens[index].text == ":=")
            index = cut.after_group(tokens, index)
        is_plain = not any(token.text in ("where", "deprecated") for token in tokens)
        if declaration.keyword in ("theorem", "lemma") and lets < 0 and is_plain:
            found.append(
                Hole(Span(tokens[index].start, declaration.span.end), declaration.span, declaration.name)
            )
    return found


def from_project(root: Path, split: str) -> list[tuple[Document, Hole]]:
    cases = []
    for path in sorted(root.rglob("*.lean")):
        name = path.relative_to(root).as_posix()
        is_tuning = hashlib.sha256(f"{SEED} {name}".encode()).digest()[0] < 256 * TUNING_SHARE
        if not name.startswith(".") and "Test" not in name and is_tuning == (split == "tuning"):
            document = Document(path, path.read_text("utf-8"))
            holes = theorems(document)
            cases += [(document, hole) for hole in holes if len(holes) >= FEWEST_THEOREMS]
    return cases


def from_signatures(root: Path, file: Path) -> list[tuple[Document, Hole]]:
    signatures = [json.loads(line)["signature"] for line in file.read_text("utf-8").split("\n") if line]
    body = "".join(f"\nexample {signature} := by\n  sorry\n" for signature in signatures)
    document = Document(root / "Cases.lean", HEADER + body)
    return [(document, hole) for hole in LeanProver().tactician.holes(document)]


async def by_search(prover: LeanProver, document: Document, hole: Hole, seconds: float) -> Result:
    began = time.monotonic()
    attempt = await prove(prover, document, hole, seconds)
    in_time = attempt.status == "proved" and attempt.search_seconds <= seconds
    times = Times(attempt.search_seconds, time.monotonic() - began)
    return Result(times if in_time else None, attempt.text or attempt.detail)


async def by_try(prover: LeanProver, document: Document, hole: Hole, seconds: float) -> Result:
    states, began = States(prover.session, document, hole), time.monotonic()
    try:
        await states.open()
        opened = time.monotonic()
        answer, goals = await states.step(states.roots[0], Step("try?", seconds=seconds))
        found = time.monotonic() - opened
    except NoGoal as reason:
        return Result(None, str(reason))
    finally:
        await states.close()
    if answer["status"] != "ran" or goals or answer["audit"]["unproved"]:
        return Result(None, answer["status"])
    return Result(Times(found, time.monotonic() - began), " ".join(answer["notes"]))


async def warm(prover: LeanProver, document: Document) -> None:
    """Once in each Lean process: it checks the file, and both sides build their indexes of the imports."""
    await prover.diagnostics(document, lambda _: None)
    worker = prover.session.worker_of(document.path)
    if worker and "warm" not in worker.memo:
        worker.memo["warm"] = True
        with suppress(NoGoal):
            async with prover.tactician.opened(document, prover.tactician.holes(document)[-1]) as bench:
                await bench.catalog.search([["add"]], 1, theorems=True)
                await bench.run(bench.goals[0], [Step("try?", seconds=30)])


async def measure(
    cases: list[tuple[Document, Hole]], sides: list[Side], options: argparse.Namespace
) -> list[list[Result]]:
    """A result for each side. In a file Formalist goes first, and so meets Lean's caches cold."""
    files, rows = defaultdict(list), []
    for document, hole in sorted(cases, key=lambda case: (case[0].path, case[1].span)):
        files[document].append(hole)
    async with AsyncExitStack() as stack:
        stack.push_async_callback((prover := LeanProver(Limits(workers=1))).close)
        for whole, holes in files.items():
            document = Document(whole.path, whole.text[: holes[-1].declaration.end] + "\n" + WARMING)
            results: dict[Hole, list[Result]] = {hole: [] for hole in holes}
            try:
                for side, hole in product(sides, holes):
                    await warm(prover, document)
                    results[hole].append(await side(prover, document, hole, options.seconds))
            except ImportsFailed:
                print(f"skipped {len(holes)} in {document.path.name}: its imports are not built")
                continue
            rows += results.values()
            if options.verbose:
                for hole, row in results.items():
                    print(
                        " ".join(hole.declaration.of(document.text).split())[:420],
                        *row,
                        sep="\n    ",
                        flush=True,
                    )
    return rows


def report(rows: list[list[Result]]) -> None:
    print(f"{len(rows)} theorems; load {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores")
    ours = sum(bool(row[0].times) for row in rows)
    theirs = sum(bool(each.times) for row in rows for each in row[1:])
    both = [(row[0].times, each.times) for row in rows for each in row[1:] if row[0].times and each.times]
    print(f"closed: Formalist {ours}, try? {theirs}, both {len(both)}; ratio {ours / max(theirs, 1):.2f}")
    for label in Times._fields if both else ():
        mine, other = (
            statistics.median(getattr(each, label) for each in side) for side in zip(*both, strict=True)
        )
        print(
            f"median on both, {label}: Formalist {mine:.4f} s, try? {other:.4f} s; ratio {other / mine:.1f}"
        )
        # The times fall in two clusters, so a median jumps with the share of proofs by `rfl`.
        mean = statistics.geometric_mean(getattr(b, label) / getattr(a, label) for a, b in both)
        print(f"geometric mean of the ratios, {label}: {mean:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("project", type=Path)
    parser.add_argument("--cases", type=Path)
    parser.add_argument("--split", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument("--sample", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--without-try", action="store_true")
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    root = options.project.resolve()
    cases = from_signatures(root, options.cases) if options.cases else from_project(root, options.split)
    random.Random(SEED).shuffle(cases)
    sides: list[Side] = [by_search] if options.without_try else [by_search, by_try]
    report(asyncio.run(measure(cases[: options.sample], sides, options)))


if __name__ == "__main__":
    main()
