"""The declarations at a place: those of its buffer, and those of other modules from the index."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import zip_longest

from formalist.provers.index import Index, Outdated, Query, Stamps, search_among, squeezed
from formalist.provers.protocols import Known
from formalist.statement.source import FormalistError

_MOST_NAMESAKES = 2_000
_ATTEMPTS = 3


class IndexedCatalog(ABC):
    def __init__(self, index: Index) -> None:
        self._index = index
        self._loading: asyncio.Task[tuple[Stamps, Sequence[Known]]] | None = None

    @abstractmethod
    async def _update(self) -> Stamps:
        """Store the modules that the index lacks, and give all those that can be used here."""

    @abstractmethod
    async def _own(self) -> Sequence[Known]:
        """The buffer's declarations before the place."""

    def prepare(self) -> None:
        self._loaded()

    async def search(
        self, queries: Sequence[Sequence[str]], limit: int, *, theorems: bool = False
    ) -> list[list[Known]]:
        return await self._search([Query(words, limit, theorems) for words in queries])

    async def named(self, spellings: Sequence[str]) -> list[str]:
        """The full names of the definitions whose last part, squeezed, is one of the spellings."""
        [found] = await self._search([Query(spellings, _MOST_NAMESAKES, exact=True)])
        return list(dict.fromkeys(each.name for each in found if squeezed(each.name) in spellings))

    def _loaded(self) -> asyncio.Task[tuple[Stamps, Sequence[Known]]]:
        if self._loading is None:
            self._loading = asyncio.create_task(self._load())
            # A failure is told to whoever searches, and there may be nobody.
            self._loading.add_done_callback(lambda task: task.cancelled() or task.exception())
        return self._loading

    async def _load(self) -> tuple[Stamps, Sequence[Known]]:
        return await self._update(), await self._own()

    async def _search(self, queries: Sequence[Query]) -> list[list[Known]]:
        for _ in range(_ATTEMPTS):
            try:
                stamps, own = await asyncio.shield(self._loaded())
                imported = await asyncio.to_thread(self._index.search, stamps, queries)
            except Outdated:
                self._loading = None
                continue
            near = await asyncio.to_thread(search_among, own, queries)
            return [
                [hit for pair in zip_longest(*hits) for hit in pair if hit]
                for hits in zip(near, imported, strict=True)
            ]
        raise FormalistError("The index of declarations cannot be written. Is the cache folder's disk full?")
