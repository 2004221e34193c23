"""The index at Mathlib's size, on SYNTHETIC declarations. It says nothing of how good the matches are.

    python benchmarks/retrieval.py [DECLARATIONS]

Words are drawn by Zipf's law, so the commonest is in about half of the declarations, as `eq` is.
Listing the declarations and printing the hits are the prover's work, and are not measured here.
"""

import asyncio
import random
import sys
import time
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from statistics import median
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from formalist.provers.catalog import IndexedCatalog
from formalist.provers.index import Index, Stamps
from formalist.provers.protocols import Known
from formalist.reasoning.retrieval import matching

PER_MODULE = 40
VOCABULARY = 8_000
CLAUSES = 6


class Synthetic(IndexedCatalog):
    def __init__(self, index: Index, stamps: Stamps) -> None:
        super().__init__(index)
        self._stamps = stamps

    async def describe(self, found: Sequence[Known]) -> list[Known | None]:
        return list(found)

    async def _update(self) -> Stamps:
        assert not self._index.missing(self._stamps)
        return self._stamps

    async def _own(self) -> Sequence[Known]:
        return []


class Words:
    def __init__(self) -> None:
        self.random = random.Random(0)
        self._words = ["".join(self.random.choices(ascii_lowercase, k=6)) for _ in range(VOCABULARY)]
        self._weights = list(accumulate(1 / (rank + 3) for rank in range(VOCABULARY)))

    def some(self, count: int, between: str = " ") -> str:
        return between.join(self.random.choices(self._words, cum_weights=self._weights, k=count))

    def declaration(self) -> Known:
        is_theorem = self.random.random() < 0.75
        documentation = self.some(25) if not is_theorem or self.random.random() < 0.2 else ""
        name = f"{self.some(1).title()}.{self.some(4 if is_theorem else 2, '_')}"
        return Known(name, self.some(14), documentation, is_theorem)


async def main(size: int, file: Path) -> None:
    words, index = Words(), Index(file)
    modules = {f"M{n}": [words.declaration() for _ in range(PER_MODULE)] for n in range(size // PER_MODULE)}
    stamps, names = dict.fromkeys(modules, "1"), list(modules)
    start = time.perf_counter()
    for at in range(0, len(names), 100):
        index.store(stamps, {name: modules[name] for name in names[at : at + 100]})
    print(f"{size:,} synthetic declarations")
    print(f"{'first build':40} {time.perf_counter() - start:8.1f} s")
    start = time.perf_counter()
    index.store(stamps, {name: modules[name] for name in index.missing(stamps | {"M0": "2"})})
    print(f"{'after one module changed':40} {1000 * (time.perf_counter() - start):8.0f} ms")
    for kind in ("definitions", "theorems"):
        seconds = []
        for _ in range(15):
            clauses, start = [words.some(6) for _ in range(CLAUSES)], time.perf_counter()
            assert all(await matching(Synthetic(index, stamps), clauses, theorems=kind == "theorems"))
            seconds.append(time.perf_counter() - start)
        print(f"{f'{kind} for {CLAUSES} clauses, median':40} {1000 * median(seconds):8.0f} ms")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        kept = Path(folder, "index.sqlite")
        asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 300_000, kept))
        print(f"{'on disk':40} {kept.stat().st_size / 1e6:8.0f} MB")
