"""The terms of an argument as Agda text at a hole, with the imports that they take."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from formalist.lexicon.concepts import Lexicon
from formalist.provers.agda.insertion import insertion_after
from formalist.provers.agda.inspector import comment_above
from formalist.provers.agda.place import AgdaPlace, drafted_type
from formalist.provers.agda.process import Response
from formalist.provers.agda.proving.bench import AgdaBench
from formalist.provers.agda.proving.workspace import Spot, Workspace
from formalist.provers.agda.scope import Scope
from formalist.provers.agda.session import Load
from formalist.provers.agda.vocabulary import vocabulary_at
from formalist.provers.protocols import Draft
from formalist.statement.source import Edit
from formalist.statement.terms import Term, Var, app, free_names, subterms
from formalist.statement.tree import Conclusion, Origin, Statement, Variable
from formalist.statement.types import UNKNOWN


class _HoleScope(Scope):
    """Once it has a workspace, it asks at that one's hole, which saves two loads for each claim."""

    workspace: Workspace | None = None

    async def probe(self, edits: Iterable[Edit] = ()) -> Load:
        return await (self.workspace.loaded() if self.workspace else super().probe(edits))

    async def _ask(self, command: str, texts: Sequence[str]) -> list[Response]:
        if self.workspace:
            return await self.workspace.ask(Spot(), command, texts)
        return await super()._ask(command, texts)


class Claims:
    def __init__(self, bench: AgdaBench, place: AgdaPlace, lexicon: Lexicon) -> None:
        self._bench, self._place, self._lexicon = bench, place, lexicon
        self._imports: list[Draft] = []

    @classmethod
    async def at(cls, bench: AgdaBench, lexicon: Lexicon) -> "Claims":
        document, comment = comment_above(bench.site.document, bench.site.hole.declaration.start)
        scope = _HoleScope(bench.session, insertion_after(document, comment.span))
        async with bench.session.turn():
            await scope.enter()
            place = AgdaPlace(scope, "", await vocabulary_at(scope))
        scope.workspace = bench.workspace
        return cls(bench, place, lexicon)

    async def proposition(self, term: Term, origin: Origin) -> str:
        types = {each.name: each.type for each in subterms(term) if isinstance(each, Var)}
        free = tuple(Variable(name, types[name] or UNKNOWN, in_scope=True) for name in free_names(term))
        statement = Statement(free, (Conclusion(term, origin=origin),))
        draft = await self._place.draft(statement, self._lexicon, self._imports, name="claim")
        if imports := draft.edits[:-1]:
            async with self._bench.session.turn():
                await self._bench.workspace.edit(imports)
            self._imports.append(replace(draft, edits=imports))
        return drafted_type(draft)

    async def value(self, term: Term, origin: Origin) -> str:
        """It is one side of an equation, since only propositions are drafted."""
        words = (await self.proposition(app("eq", term, term), origin)).split()
        return " ".join(words[: len(words) // 2])
