"""The file that learning writes to, as a snapshot that grows by one checked definition at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.defined import with_definitions
from formalist.lexicon.project import lexicon_at
from formalist.provers.protocols import Inexpressible, Place, Prover
from formalist.reasoning.interchange import same_definitions
from formalist.reasoning.learning.unfolding import computable
from formalist.statement.definitions import NewDefinition
from formalist.statement.source import Document
from formalist.statement.terms import Const, Term, Var
from formalist.statement.types import PROP, TYPE


class Rejected(Exception):
    """The guard or the prover does not take a definition. The message says why."""


@dataclass(frozen=True, slots=True)
class Written:
    definition: NewDefinition
    text: str


@dataclass(frozen=True, slots=True)
class Library:
    prover: Prover
    document: Document
    lexicon: Lexicon
    written: dict[str, Written] = field(default_factory=dict)
    """What this run has added, in order."""

    @classmethod
    def at(cls, prover: Prover, document: Document, place: Place) -> Self:
        return cls(prover, document, lexicon_at(document.path, place.definitions))

    @property
    def definitions(self) -> dict[str, NewDefinition]:
        return {name: each.definition for name, each in self.written.items()}

    @property
    def last(self) -> NewDefinition:
        return next(reversed(self.written.values())).definition

    async def plus(self, definition: NewDefinition) -> "Library":
        """Raises `Rejected`. The definition may get another name: see `last`."""
        definer, definition = self.prover.definer, computable(definition, self.definitions)
        try:
            draft = await definer.draft(self.document, definition, self.lexicon)
        except Inexpressible as error:
            raise Rejected(str(error)) from None
        verdict = await definer.check(self.document, draft)
        if verdict.status != "elaborates":
            raise Rejected(verdict.message or verdict.status)
        named = definition.renamed(draft.name)
        return Library(
            self.prover,
            self.document.edited(draft.edits),
            with_definitions(self.lexicon, [named]),
            self.written | {draft.name: Written(named, draft.text)},
        )

    async def plus_all(self, definitions: Sequence[NewDefinition]) -> "Library":
        """Each under its own name, which others may use."""
        library = self
        for definition in definitions:
            library = await library.plus(definition)
            if library.last.name != definition.name:
                raise Rejected(f"the name {definition.name} is taken")
        return library

    async def could_be(self, definition: NewDefinition, body: Term) -> bool:
        """Whether the prover confirms that a written definition would mean the same with this body."""
        twin = NewDefinition(f"{definition.name}Again", definition.parameters, definition.result, body)
        try:
            both = await self.plus(replace(twin, origin=definition.origin, prose="The same again."))
        except Rejected:
            return False
        return await same_definitions(self.prover, both.document, definition.name, both.last.name)


def applied(name: str, definition: NewDefinition) -> Const:
    """The constant, at the definition's parameters."""
    arguments = tuple(Var(each.name, type=each.type) for each in definition.parameters)
    return Const(name, arguments, type=None if definition.result in (PROP, TYPE) else definition.result)
