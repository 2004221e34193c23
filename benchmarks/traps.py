"""How often the trap checks warn on proved code, and what they add to the time of checking it.

    python benchmarks/traps.py batteries/Batteries/Data/List/Lemmas.lean agda-stdlib/src/Data/Nat/GCD.agda

Each file must lie in a built project. Every warning is printed, to be read.
"""

import asyncio
import sys
from collections import Counter
from contextlib import aclosing
from pathlib import Path
from time import perf_counter

from formalist.lexicon.files import builtin
from formalist.provers.registry import Provers, language_of
from formalist.reasoning.traps import find
from formalist.statement.source import Document


async def measure(provers: Provers, document: Document) -> Counter[str]:
    file = document.path
    language = language_of(file) or sys.exit(f"{file} is neither Lean nor Agda")
    prover = provers.of(language)
    start = perf_counter()
    await prover.diagnostics(document, lambda _: None)
    checked = perf_counter()
    declarations = await prover.inspector.elaborated(document)
    inspected = perf_counter()
    found = await find(prover.inspector, document, declarations, builtin())
    done = perf_counter()
    await prover.release(document)
    for each in found:
        if each.severity == "warning":
            print(
                f"{file}:{document.text.count(chr(10), 0, each.span.start) + 1}: {each.code}: {each.message}"
            )
    counts = Counter(f"{each.kind}s" for each in declarations) + Counter(
        f"{each.severity}s" for each in found
    )
    times = {"prover ms": checked - start, "inspection ms": inspected - checked, "traps ms": done - inspected}
    return counts + Counter({name: round(1000 * seconds) for name, seconds in times.items()})


async def main(documents: list[Document]) -> None:
    total = Counter[str]()
    async with aclosing(Provers()) as provers:
        for document in documents:
            total += await measure(provers, document)
    for name in ("theorems", "definitions", "warnings", "hints", "prover ms", "inspection ms", "traps ms"):
        print(f"{name:14}{total[name]:8}")


if __name__ == "__main__":
    files = [Path(name).resolve() for name in sys.argv[1:]] or sys.exit(__doc__)
    asyncio.run(main([Document(file, file.read_text("utf-8")) for file in files]))
