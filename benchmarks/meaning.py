"""How often the meaning checks warn on proved code, and what they add to the time of a check.

    python benchmarks/meaning.py batteries/Batteries/Data/List/*.lean

The prover is started, and its plugin built, before any clock is. Each warning is printed, to be read.
"""

import asyncio
import sys
import time
from contextlib import aclosing
from pathlib import Path

from formalist.actions.meaning import MeaningChecks, Tally
from formalist.cli.files import SourceFile, find_sources
from formalist.cli.reports import record_of
from formalist.provers.registry import Provers
from formalist.statement.source import Document


def quietly(_: str) -> None:
    pass


async def main(paths: list[Path]) -> None:
    total, warnings, proving, checking = Tally(), 0, 0.0, 0.0
    print(f"{'file':44}{'theorems':>9}{'compared':>9}{'warnings':>9}{'prover':>9}{'checks':>9}")
    async with aclosing(Provers()) as provers:
        for path, language in find_sources(paths):
            file, prover = SourceFile.read(path), provers.of(language)
            await prover.diagnostics(Document(path.with_stem("WarmUp").resolve(), ""), quietly)
            start = time.perf_counter()
            await prover.diagnostics(file.document, quietly)
            proved = time.perf_counter()
            meaning = await MeaningChecks().run(prover, file.document, quietly)
            theirs, ours = proved - start, time.perf_counter() - proved
            await prover.release(file.document)

            found = [each for each in meaning.diagnostics if each.severity in ("warning", "error")]
            tally = meaning.tally
            counts = f"{tally.theorems:9}{tally.compared:9}{len(found):9}"
            print(f"{str(path)[-43:]:44}{counts}{theirs:8.1f}s{ours:8.1f}s", flush=True)
            for each in found:
                print(f"  {record_of(file, each)}")
            total, warnings = total + tally, warnings + len(found)
            proving, checking = proving + theirs, checking + ours
    print(total)
    print(f"Warnings per 200 theorems: {200 * warnings / max(total.theorems, 1):.2f}")
    print(f"Time added to the prover's: {checking / proving:.0%}")


if __name__ == "__main__":
    asyncio.run(main(list(map(Path, sys.argv[1:]))))
