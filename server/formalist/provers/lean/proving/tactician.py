"""Lean's `Tactician`."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from formalist.provers.lean.proving import holes
from formalist.provers.proving import Bench, Hole
from formalist.statement.source import Document

if TYPE_CHECKING:
    from formalist.provers.lean.session import Session


class LeanTactician:
    """Finding holes needs no session, so nothing of it is imported before a hole is opened."""

    def __init__(self, session: Callable[[], "Session"]) -> None:
        self._session = session

    def holes(self, document: Document) -> list[Hole]:
        return holes.holes(document)

    def hole_at(self, document: Document, offset: int) -> Hole | None:
        return holes.hole_at(document, offset)

    @asynccontextmanager
    async def opened(self, document: Document, hole: Hole) -> AsyncIterator[Bench]:
        from formalist.provers.lean.errors import Unavailable
        from formalist.provers.lean.proving.bench import LeanBench
        from formalist.provers.lean.proving.plain import PlainBench
        from formalist.provers.lean.proving.states import States

        states = States(self._session(), document, hole)
        try:
            try:
                await states.open()
                bench: Bench = LeanBench(states)
            except Unavailable:
                bench = await PlainBench.opened(states.session, document, hole)
            yield bench
        finally:
            await asyncio.shield(states.close())
