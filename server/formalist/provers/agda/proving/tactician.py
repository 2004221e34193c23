"""Agda's holes, and opening one for proof search."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import replace

from formalist.provers.agda.proving.bench import AgdaBench
from formalist.provers.agda.proving.library import HoleLibrary
from formalist.provers.agda.proving.site import HoleSite, holes_in
from formalist.provers.agda.proving.workspace import Rejected
from formalist.provers.agda.session import Session
from formalist.provers.proving import Hole, NoGoal
from formalist.statement.source import Document


class AgdaTactician:
    def __init__(self, session: Callable[[Document], Awaitable[Session]]) -> None:
        self._session = session

    def holes(self, document: Document) -> list[Hole]:
        return holes_in(document)

    def hole_at(self, document: Document, offset: int) -> Hole | None:
        """What is typed is all that the hole holds, if the cursor stands at its end."""
        hole = next((hole for hole in holes_in(document) if hole.span.start <= offset <= hole.span.end), None)
        if hole and hole.span.start + 2 <= offset and document.text[offset : hole.span.end].strip() == "!}":
            return replace(
                hole, typed=re.sub(r"\s+", " ", document.text[hole.span.start + 2 : offset].lstrip())
            )
        return hole

    @asynccontextmanager
    async def opened(self, document: Document, hole: Hole) -> AsyncIterator[AgdaBench]:
        session, site = await self._session(document), HoleSite(document, hole)
        flags = session.project.own.flags if session.project.own else ""
        async with session.turn():
            library = await asyncio.to_thread(HoleLibrary, site, session.mirror, flags)
        bench = AgdaBench(session, site, library)
        try:
            await bench.enter()
        except Rejected as error:
            raise NoGoal(f"Agda does not reach the hole: {error}") from error
        try:
            yield bench
        finally:
            await bench.errands.stop()
