"""Lifting the goal at a hole into a lemma above its declaration."""

from formalist.provers.agda.proving.lemmas import standalone
from formalist.provers.agda.proving.tactician import AgdaTactician
from formalist.provers.agda.proving.workspace import Spot
from formalist.provers.lifting import Liftable, Lifted, NotLifted
from formalist.provers.proving import NoGoal
from formalist.statement.source import Document


class AgdaLifter:
    def __init__(self, tactician: AgdaTactician) -> None:
        self._tactician = tactician

    def liftable(self, document: Document, offset: int) -> Liftable | None:
        hole = self._tactician.hole_at(document, offset)
        return Liftable("goal", hole.span, hole.declaration) if hole and hole.name else None

    async def lift(self, document: Document, liftable: Liftable) -> Lifted:
        """The hole moves into the lemma, with whatever it holds."""
        if not (hole := self._tactician.hole_at(document, liftable.span.start)):
            raise NotLifted("There is no hole here.")
        try:
            async with self._tactician.opened(document, hole) as bench:
                lemma = await standalone(bench, Spot())
                text = lemma.text(hole.span.of(document.text).replace("\r\n", "\n"))
                edits = (*bench.site.importing([text]), bench.site.with_term(lemma.use))
                if error := await bench.error(edits):
                    raise NotLifted(f"Agda does not accept the goal as a lemma of its own: {error}")
        except NoGoal as reason:
            raise NotLifted(str(reason)) from reason
        return Lifted(lemma.name, text, edits)
