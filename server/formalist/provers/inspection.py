"""What a prover has made of the declarations in a file: the ground of read-back and the meaning checks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from formalist.provers.protocols import Comment
from formalist.statement.source import Document, Edit, Span
from formalist.statement.terms import Term, Verbatim
from formalist.statement.tree import Definition, Statement, Variable

PROOF = Verbatim("⋯")
"""A proof inside a statement, such as that an index is in range."""
ANSWER = Verbatim("answer(sorry)")
"""An open answer slot. Where the answer is a value, it has that value's type."""


@dataclass(frozen=True, slots=True)
class Elaborated:
    """A declaration as the prover understands it. Spans, of its clauses and terms too, are in the document.

    Its terms are typed. Library constants that a concept spells come back as that concept, coercions between
    number types as `Cast`s, other constants as `Const`s, and whatever else there is as `Verbatim`.

    An operator is its concept in any structure, so look at the types. A variable that would shadow another
    gets a prime, while its span still shows the name as written. A term that is not written has no span.
    """

    name: str
    """In full. An `example` has the empty name."""
    kind: Literal["theorem", "definition"]
    span: Span
    name_span: Span
    signature_span: Span
    """From after the name to the end of the type."""
    comment: Comment | None
    statement: Statement
    """Of a definition: its parameters, and its type as the one conclusion."""
    value: Term | None = None
    """A definition's body over its parameters, where it is a plain term."""
    proved: bool = True
    """It has no `sorry` or hole of its own, and is no postulate."""
    auto_bound: tuple[str, ...] = ()
    """The variables that the prover bound by itself, because nothing declared them."""
    asks: bool = False
    """It has an open answer slot, so it is a question and not an assertion."""
    scope: tuple[Variable, ...] = ()
    """Those of its variables that the section or module declares."""
    constants: tuple[Definition, ...] = ()
    """Each `Const` that it uses, with its docstring."""
    own: frozenset[str] = frozenset()
    """The names of those that the project itself defines."""
    notations: Mapping[str, str] = field(default_factory=dict, compare=False)
    """How some of them are written, such as `#1[#2]` or `if #1 then #2 else #3`."""


@dataclass(frozen=True, slots=True)
class Heading:
    name_span: Span
    documented: bool


class Inspector(Protocol):
    def headings(self, document: Document) -> list[Heading]:
        """Of the declarations that can be read back. It reads the text alone, so it is instant."""

    async def elaborated(self, document: Document, within: Sequence[Span] | None = None) -> list[Elaborated]:
        """The theorems and definitions that touch one of the spans, or all. Broken ones are left out."""

    async def definitions(self, document: Document, declaration: Elaborated) -> Sequence[Definition]:
        """The project's own that are visible there, for its vocabulary."""

    async def expanded(self, document: Document, declaration: Elaborated) -> Elaborated:
        """With the project's own non-recursive definitions expanded in place."""

    async def provable(
        self, document: Document, goals: Sequence[tuple[Elaborated, Statement]]
    ) -> list[bool | None]:
        """Whether quick automation proves each statement at a declaration's place, not using the declaration.

        None if it could not be stated or tried. False means only that no proof was found. The statements
        are elaborated as they are, so text from a model must have passed the guard.
        """

    async def signature(self, document: Document, declaration: Elaborated, statement: Statement) -> str:
        """The text that states it, to stand at the `signature_span`. Raises `Inexpressible`."""

    async def phrase(self, document: Document, declaration: Elaborated, term: Term) -> str:
        """One clause or type, whose variables are bound there. Raises `Inexpressible`."""

    async def documented(self, document: Document, declaration: Elaborated, prose: str) -> Edit:
        """It makes the prose the declaration's comment, as text that no markup or comment mark can alter."""
