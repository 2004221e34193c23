"""Random edits, requests and cancellations, while provers are killed and the model's endpoint fails.

The seed fixes the dice. What they decide also depends on when the server answers.
"""

import asyncio
import sys
import time
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.soak.client import CHECKS
from benchmarks.soak.processes import quarters
from benchmarks.soak.run import Outcome, soak


def table(outcome: Outcome) -> str:
    def listed(counts: Counter[str]) -> str:
        return ", ".join(f"{name.removeprefix('formalist.')} {n}" for name, n in sorted(counts.items()))

    rows = [*sorted(outcome.counts.items()), ("taken", listed(outcome.commands))]
    rows.append(("endpoint", listed(outcome.served)))
    for name, samples in (("server", outcome.server), ("provers", outcome.provers)):
        rows.append((f"{name}, median MB by quarter", "  ".join(f"{each:.0f}" for each in quarters(samples))))
    rows += [(check, len(outcome.faults[check])) for check in CHECKS]
    return "\n".join(f"{name:<32}{value}" for name, value in rows)


def main() -> int:
    parser = ArgumentParser(prog="python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=2000)
    arguments, began = parser.parse_args(), time.monotonic()
    with TemporaryDirectory() as folder:
        outcome = asyncio.run(soak(Path(folder).resolve(), arguments.seed, arguments.steps))
    for check, faults in outcome.faults.items():
        for fault in faults:
            print(f"{check}: {fault}\n", file=sys.stderr)
    print(f"{table(outcome)}\n{'seconds':<32}{time.monotonic() - began:.0f}")
    return any(outcome.faults.values())


if __name__ == "__main__":
    sys.exit(main())
