"""How many of a file's `have`s lift into lemmas, and how the search for recurring premises scales.

python benchmarks/refactoring.py FILE.lean [STEPS]
"""

import asyncio
import random
import re
import statistics
import sys
import time
from pathlib import Path

from formalist.provers.lean.prover import LeanProver
from formalist.provers.lifting import NotLifted
from formalist.reasoning.recurrence import recurring
from formalist.statement.source import Document


async def lifting(prover: LeanProver, document: Document, most: int) -> None:
    cursors = (found.start() for found in re.finditer(r"\bhave\b", document.text))
    steps = [each for cursor in cursors if (each := prover.lifter.liftable(document, cursor))]
    sample, seconds = random.Random(0).sample(steps, min(most, len(steps))), []
    for step in sample:
        began = time.monotonic()
        try:
            await prover.lifter.lift(document, step)
            seconds.append(time.monotonic() - began)
        except NotLifted as reason:
            line = document.text.count("\n", 0, step.span.start) + 1
            print(f"line {line}: {str(reason).splitlines()[0]}", file=sys.stderr)
    print(f"lifted {len(seconds)} of {len(sample)} steps; median {statistics.median(seconds or [0]):.2f} s")


async def recurrence(prover: LeanProver, document: Document) -> None:
    statements = [
        each.statement for each in await prover.inspector.elaborated(document) if each.kind == "theorem"
    ]
    print(f"{len(recurring(statements))} groups recur\nstatements  seconds")
    for copies in (2, 20):
        began = time.process_time()
        recurring(statements * copies)
        print(f"{len(statements) * copies:>10}  {time.process_time() - began:>7.2f}")


async def main(document: Document, most: int) -> None:
    prover = LeanProver()
    try:
        await prover.diagnostics(document, lambda _: None)
        await lifting(prover, document, most)
        await recurrence(prover, document)
    finally:
        await prover.close()


if __name__ == "__main__":
    path = Path(sys.argv[1]).resolve()
    asyncio.run(main(Document(path, path.read_bytes().decode()), int(sys.argv[2]) if sys.argv[2:] else 30))
