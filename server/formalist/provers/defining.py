"""Writing definitions, and the library module that holds them. Nothing here touches the disk."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from formalist.lexicon.concepts import Lexicon
from formalist.provers.protocols import Comment, Draft, Place, Verdict
from formalist.statement.definitions import NewDefinition
from formalist.statement.source import Document, Edit
from formalist.statement.terms import Verbatim, subterms


class Definer(Protocol):
    async def new_module(self, path: Path, documentation: str) -> Document:
        """An empty library module, with the header and the imports that its project calls for."""

    def importing(self, document: Document, module: Path) -> list[Edit]:
        """What makes the document import a module of its project. It is empty if it already does."""

    async def end_of(self, document: Document) -> Place:
        """The place after the last declaration, where `definitions` has all that the module defines."""

    async def namesakes(self, document: Document, word: str) -> list[str]:
        """The libraries' constants at its end that are called by this word, which is in camel case."""

    async def draft(
        self,
        document: Document,
        definition: NewDefinition,
        lexicon: Lexicon,
        under: Comment | None = None,
        earlier: Sequence[Draft] = (),
    ) -> Draft:
        """Print a definition at the end of the document, or `under` a comment, or raise `Inexpressible`.

        It comes with its imports, a docstring that teaches its words, and a decision procedure if the prover
        accepts one. A name that is taken gets a suffix, so go on with `definition.renamed(draft.name)`.
        Names and `Verbatim` text are untrusted, and raise `Refused` if the guard stops them.
        """

    async def check(
        self, document: Document, draft: Draft, under: Comment | None = None, earlier: Sequence[Draft] = ()
    ) -> Verdict:
        """Elaborate the draft's exact text. A definition that rests on `sorry` or has a hole fails."""


def using(definition: NewDefinition, names: Mapping[str, str]) -> NewDefinition:
    """With the earlier definitions of its passage under the names that they got."""
    for old, new in names.items():
        definition = replace(replace(definition, name=old).renamed(new), name=definition.name)
    return definition


def verbatim_in(definition: NewDefinition) -> list[str]:
    return [part.text for term in definition.terms for part in subterms(term) if isinstance(part, Verbatim)]


def is_untrusted(definition: NewDefinition) -> bool:
    return definition.origin != "grammar" or bool(verbatim_in(definition))
