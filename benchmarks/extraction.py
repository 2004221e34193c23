"""`extract` against `prove`, with the same time for each theorem, and the steps that get through each stage.

    python benchmarks/extraction.py PROJECT CASES.jsonl [--sample 20 | --names NAME…] [--without-prove]

A case has a `signature`, its `informal` statement and its `informal_proof`. With a model configured, cases
run side by side and stop after two rounds, and the table says which round proved how many.
"""

import argparse
import asyncio
import json
import os
import random
import statistics
from collections import Counter
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from formalist.actions.extract import Options, extract, extract_all
from formalist.actions.extractions import Extraction, false_steps
from formalist.actions.proofs import Attempt
from formalist.actions.prove import prove_all
from formalist.model.client import connect
from formalist.model.configuration import model_settings
from formalist.provers.composing import Lemma
from formalist.provers.lean.prover import LeanProver
from formalist.statement.source import Document

SEED = 8
HEADER = "import Mathlib\nset_option autoImplicit false\nopen Real Nat\n"


@dataclass
class Memory:
    """A store that starts empty in each run."""

    kept: dict[Lemma, None] = field(default_factory=dict)

    def add(self, lemmas: Sequence[Lemma]) -> None:
        self.kept.update(dict.fromkeys(lemmas))

    def lemmas(self) -> list[Lemma]:
        return list(self.kept)


def source(cases: list[dict[str, Any]]) -> str:
    """They are examples, so that none can be used to prove another."""
    comments = (f"{case['informal']}\n\nProof. {case['informal_proof']}" for case in cases)
    escaped = (each.replace("/-", "/ -").replace("-/", "- /") for each in comments)
    pairs = zip(escaped, cases, strict=True)
    return HEADER + "".join(
        f"\n/-- {text} -/\nexample {case['signature']} := by\n  sorry\n" for text, case in pairs
    )


def show(case: dict[str, Any], result: Extraction) -> None:
    print(f"\n{case['id']} ({result.attempt.seconds:.1f} s) {result.summary}\n{case['signature']}")
    for step in result.steps:
        marks = " used" * step.is_used + " accused" * bool(false_steps([step]))
        print(f"    [{step.status}{marks}] {step.says[:120]} {step.detail[:160]}")
    print("  " + "".join(edit.text for edit in result.edits), flush=True)


def times(attempts: Sequence[Attempt]) -> str:
    seconds = [each.seconds for each in attempts]
    return f"seconds in all: {sum(seconds):.0f}; the most for one theorem: {max(seconds):.1f}"


def report(cases: list[dict[str, Any]], results: list[Extraction], control: list[Attempt] | None) -> None:
    proved = [each.attempt.status == "proved" for each in results]
    print(f"{len(results)} theorems; load {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores")
    print("extract:", dict(Counter(each.attempt.status for each in results)))
    if won := [each for each in results if each.attempt.status == "proved"]:
        print(f"  with steps of the argument in the proof: {sum(bool(each.stages.used) for each in won)}")
        print(f"  by round (0 is offline): {dict(sorted(Counter(each.rounds for each in won).items()))}")
        print(f"  median seconds: {statistics.median(each.attempt.seconds for each in won):.2f}")
    print(f"  {times([each.attempt for each in results])}")
    print("steps:", dict(sum((Counter(asdict(each.stages)) for each in results), Counter[str]())))
    accused = [case["id"] for case, each in zip(cases, results, strict=True) if false_steps(each.steps)]
    print(f"with a step called false: {len(accused)} {accused}")
    if control:
        others = [each.status == "proved" for each in control]
        rows = list(zip(cases, proved, others, strict=True))
        print(f"prove: {dict(Counter(each.status for each in control))}\n  {times(control)}")
        print("only by extract:", [case["id"] for case, ours, theirs in rows if ours > theirs])
        print("only by prove:", [case["id"] for case, ours, theirs in rows if theirs > ours])


async def measure(cases: list[dict[str, Any]], options: argparse.Namespace) -> None:
    document = Document(options.project.resolve() / "Cases.lean", source(cases))
    async with AsyncExitStack() as stack:
        stack.push_async_callback((prover := LeanProver()).close)
        endpoint = await stack.enter_async_context(connect(model_settings()))
        errors = [
            each for each in await prover.diagnostics(document, lambda _: None) if each.severity == "error"
        ]
        holes, store, control = prover.tactician.holes(document), Memory(), None
        if endpoint:
            shared = Options(store, options.seconds, rounds=2, ends_with_rounds=True)
            work = [
                extract(prover, document, hole, replace(shared, model=endpoint.model())) for hole in holes
            ]
            results = await asyncio.gather(*work)
        else:
            results = await extract_all(prover, document, lambda _: None, store, options.seconds)
        if not (endpoint or options.without_prove):
            control = await prove_all(prover, document, lambda _: None, options.seconds)
        written = document.edited(edit for each in results for edit in each.edits)
        after = [
            each for each in await prover.diagnostics(written, lambda _: None) if each.severity == "error"
        ]
    for case, result in zip(cases, results, strict=True) if options.verbose else ():
        show(case, result)
    report(cases, results, control)
    print(f"errors in the file: {len(errors)} before, {len(after)} after")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("project", type=Path)
    parser.add_argument("cases", type=Path)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--sample", type=int, default=12)
    choice.add_argument("--names", nargs="+", metavar="NAME", help="ids, or their parts after the slash")
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--without-prove", action="store_true")
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    cases = [json.loads(line) for line in options.cases.read_text("utf-8").split("\n") if line]
    random.Random(SEED).shuffle(cases)
    named = {name: case for case in cases for name in (case["id"], case["id"].rpartition("/")[2])}
    if unknown := [name for name in options.names or () if name not in named]:
        parser.error(f"{options.cases} has no case named {', '.join(unknown)}")
    chosen = [named[name] for name in options.names] if options.names else cases[: options.sample]
    asyncio.run(measure(chosen, options))


if __name__ == "__main__":
    main()
