"""Lean's `Lifter`."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from formalist.provers.lean.lifting.steps import have_at
from formalist.provers.lean.outline import outline
from formalist.provers.lean.proving.holes import holes
from formalist.provers.lean.scanner import LeanScanner
from formalist.provers.lifting import Liftable, Lifted, NotLifted
from formalist.provers.proving import Hole, NoGoal
from formalist.statement.source import Document, Span

if TYPE_CHECKING:
    from formalist.provers.lean.session import Session


class LeanLifter:
    """Listing needs no session, so nothing of it is imported before a goal is lifted."""

    def __init__(self, session: Callable[[], "Session"]) -> None:
        self._session = session

    def liftable(self, document: Document, offset: int) -> Liftable | None:
        cursor = Span(offset, offset)
        if hole := next((hole for hole in holes(document) if hole.span.touches(cursor)), None):
            return Liftable("goal", hole.span, hole.declaration)
        if have := have_at(document, offset):
            for declaration in LeanScanner().declarations(document):
                if declaration.span.touches(cursor):
                    return Liftable("step", have.proof, declaration.span)
        return None

    async def lift(self, document: Document, liftable: Liftable) -> Lifted:
        from formalist.provers.lean.lifting.lift import lift
        from formalist.provers.lean.proving.states import States

        cut = outline(document.text)
        if cut.mutual_around(cut.last_starting_by(liftable.declaration.start)):
            raise NotLifted("It is in a `mutual` block, whose declarations cannot be checked one at a time.")
        [declaration] = [d for d in LeanScanner().declarations(document) if d.span == liftable.declaration]
        states = States(self._session(), document, Hole(liftable.span, declaration.span, declaration.name))
        try:
            await states.open()
            return await lift(states, is_step=liftable.kind == "step")
        except NoGoal as reason:
            raise NotLifted(str(reason)) from reason
        finally:
            await asyncio.shield(states.close())
