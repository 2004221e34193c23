"""Opening an Agda hole for an argument."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from formalist.lexicon.concepts import Lexicon
from formalist.provers.agda.composing.claims import Claims
from formalist.provers.agda.composing.composition import AgdaComposition
from formalist.provers.agda.inspector import AgdaInspector
from formalist.provers.agda.proving.bench import AgdaBench
from formalist.provers.agda.proving.lemmas import standalone
from formalist.provers.agda.proving.site import HoleSite
from formalist.provers.agda.proving.tactician import AgdaTactician
from formalist.provers.composing import Lemma, Unsupported
from formalist.provers.protocols import Inexpressible
from formalist.provers.proving import Hole
from formalist.statement.source import Document, FormalistError, Span
from formalist.statement.tree import Statement


class AgdaComposer:
    def __init__(self, tactician: AgdaTactician, inspector: AgdaInspector) -> None:
        self._tactician, self._inspector = tactician, inspector

    def is_whole_proof(self, document: Document, hole: Hole) -> bool:
        site = HoleSite(document, hole)
        own = [each for each in site.written if each.span == hole.declaration]
        return site.left is not None and site.name == hole.name and all(len(e.clauses) == 1 for e in own)

    @asynccontextmanager
    async def opened(
        self, document: Document, hole: Hole, lexicon: Lexicon
    ) -> AsyncIterator[AgdaComposition]:
        async with self._tactician.opened(document, hole) as bench:
            try:
                await bench.introduce()
                if statement := await self._statement(bench):
                    bench.statements[bench.goals[0]] = statement
                claims = await Claims.at(bench, lexicon)
                await bench.warm_up()
            except (FormalistError, Inexpressible) as error:
                raise Unsupported(str(error)) from error
            yield AgdaComposition(bench, claims)

    def module(self, path: Path, lemmas: Sequence[Lemma], comment: str) -> str:
        raise FormalistError("Proved conjectures are exported for Lean only.")

    async def _statement(self, bench: AgdaBench) -> Statement | None:
        """The goal is read as any declaration is, from a lemma that states it."""
        lemma = await standalone(bench, bench.states[bench.goals[0]][0], is_whole=True)
        document = bench.site.checked(bench.site.importing([lemma.text()]))
        start = document.text.find(lemma.text().partition("\n")[0])
        found = await self._inspector.elaborated(document, [Span(start, start + 1)])
        return next((each.statement for each in found if each.name_span.start == start), None)
