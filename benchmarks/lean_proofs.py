"""Proof search against `try?`, side by side, with the same time for each theorem.

    python benchmarks/lean_proofs.py PROJECT [--sample 200] [--split held-out]
    python benchmarks/lean_proofs.py PROJECT --cases CASES.jsonl

The first form takes random theorems of a built Lake project, each seeing only what precedes it. Its files are
split by a seeded hash: tune on `tuning` only. The second takes signatures, and states them in the project.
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
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from formalist.actions.prove import prove
from formalist.provers.lean.errors import ImportsFailed
from formalist.provers.lean.outline import outline
from formalist.provers.lean.prover import LeanProver
from formalist.provers.lean.proving.states import States
from formalist.provers.lean.scanner import LeanScanner
from formalist.provers.proving import Hole, NoGoal, Step
from formalist.statement.source import Document, Span

SEED = 6
TUNING_SHARE = 1 / 3
FEWEST_THEOREMS = 8
"""In a file. Opening one costs more than searching in it."""
HEADER = "import Mathlib\nset_option autoImplicit false\nopen Real Nat\n"


@dataclass(frozen=True)
class Result:
    ours: float | None
    """Seconds to the proof, if there is one."""
    theirs: float | None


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


async def by_try(prover: LeanProver, document: Document, hole: Hole, seconds: float) -> float | None:
    """It is spared the opening of the hole and the replay, which our time includes."""
    states = States(prover.session, document, hole)
    try:
        await states.open()
        began = time.monotonic()
        answer, goals = await states.step(states.roots[0], Step("try?", seconds=seconds))
        return time.monotonic() - began if answer["status"] == "ran" and not goals else None
    finally:
        await states.close()


async def warm(prover: LeanProver, document: Document, hole: Hole, with_try: bool) -> None:
    """Both sides build their index of the imports first."""
    await prover.diagnostics(document, lambda _: None)
    with suppress(NoGoal):
        async with prover.tactician.opened(document, hole) as bench:
            await bench.catalog.search([["add"]], 1, theorems=True)
            if with_try:
                await bench.run(bench.goals[0], [Step("exact?", seconds=30)])


async def measure(cases: list[tuple[Document, Hole]], options: argparse.Namespace) -> list[Result]:
    files, results = defaultdict(list), []
    for document, hole in cases:
        files[document].append(hole)
    async with AsyncExitStack() as stack:
        stack.push_async_callback((prover := LeanProver()).close)
        for document, holes in files.items():
            try:
                await warm(prover, document, holes[0], not options.without_try)
            except ImportsFailed:
                print(f"skipped {len(holes)} in {document.path.name}: its imports are not built")
                continue
            for hole in sorted(holes, key=lambda hole: hole.span):
                await prover.diagnostics(document, lambda _: None)
                began = time.monotonic()
                attempt = await prove(prover, document, hole, options.seconds)
                ours = time.monotonic() - began if attempt.status == "proved" else None
                theirs = None
                if attempt.status != "not tried" and not options.without_try:
                    theirs = await by_try(prover, document, hole, options.seconds)
                results.append(Result(ours, theirs))
                if options.verbose:
                    source = " ".join(hole.declaration.of(document.text).split())
                    print(attempt.status, results[-1], source[:420])
                    print(f"    {attempt.text or attempt.detail}", flush=True)
            await prover.release(document)
    return results


def report(results: list[Result]) -> None:
    ours, theirs = (
        sum(each.ours is not None for each in results),
        sum(each.theirs is not None for each in results),
    )
    both = [(each.ours, each.theirs) for each in results if each.ours and each.theirs]
    print(f"{len(results)} theorems; load {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores")
    print(f"closed: Formalist {ours}, try? {theirs}, both {len(both)}; ratio {ours / max(theirs, 1):.2f}")
    if both:
        mine, other = (statistics.median(times) for times in zip(*both, strict=True))
        print(f"median on both: Formalist {mine:.3f} s, try? {other:.3f} s; ratio {other / mine:.1f}")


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
    report(asyncio.run(measure(cases[: options.sample], options)))


if __name__ == "__main__":
    main()
