"""What the rest of Formalist knows of a prover. Failures to run are `FormalistError`s."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from formalist.lexicon.concepts import Lexicon
from formalist.statement.source import Diagnostic, Document, Edit, Span
from formalist.statement.tree import Definition, Statement, Variable

Progress = Callable[[str], None]


class Inexpressible(Exception):
    """The libraries at this place cannot state it: "real numbers need Mathlib"."""


@dataclass(frozen=True, slots=True)
class Comment:
    span: Span
    """The whole comment with its delimiters, or a selection of literate prose."""
    prose: str
    """The text to read. Comment markers are blanked, so that `prose[i]` stands at `span.start + i`."""
    state: Literal["unformalized", "inviting", "other"]
    """An `inviting` comment is offered in the editor only: a blank line or a partial header follows it."""


@dataclass(frozen=True, slots=True)
class Draft:
    """A declaration with an open proof, and the edits that put it, and any imports, in the document."""

    name: str
    text: str
    edits: tuple[Edit, ...]


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Literal["elaborates", "failed", "not checked"]
    message: str = ""


class Scanner(Protocol):
    """Reads text alone, so it is instant and needs no prover."""

    def comments(self, document: Document) -> list[Comment]:
        """Every comment, in order."""

    def selected(self, document: Document, selection: Span) -> Comment | None:
        """The comment or literate prose in a selection, with what is not selected blanked."""

    def problems(self, document: Document) -> list[Diagnostic]:
        """What keeps the text from being scanned, such as an unterminated comment."""


class Place(Protocol):
    """The environment in which the statement of one comment will stand."""

    @property
    def variables(self) -> Sequence[Variable]:
        """Those in scope, all with `in_scope` set."""

    @property
    def definitions(self) -> Sequence[Definition]:
        """The project's own that are visible here, imported or local, the nearest last."""

    async def draft(self, statement: Statement, lexicon: Lexicon, earlier: Sequence[Draft] = ()) -> Draft:
        """Print and name a typed statement, or raise `Inexpressible`.

        The `earlier` drafts go into the same snapshot: their names are taken and their imports made.
        """

    async def check(self, drafts: Sequence[Draft], earlier: Sequence[Draft] = ()) -> list[Verdict]:
        """Elaborate each draft's exact text here, independently of the others."""


class Prover(Protocol):
    """Serves every project of one language. It starts its processes when they are first needed."""

    @property
    def scanner(self) -> Scanner: ...

    async def diagnostics(self, document: Document, progress: Progress) -> list[Diagnostic]:
        """All that the prover says of this snapshot. An unfinished check raises; it is never empty."""

    def so_far(self, document: Document) -> list[Diagnostic]:
        """What a running check of this snapshot has found. It is instant, and may be empty."""

    async def place(self, document: Document, comment: Comment) -> Place: ...

    async def hover(self, document: Document, offset: int) -> str | None:
        """Markdown, such as the goal and context of a hole."""

    async def examine(self) -> list["Finding"]:
        """For `doctor`: the state of the tools, seen from the working directory."""

    async def release(self, document: Document) -> None:
        """The document was closed."""

    async def close(self) -> None:
        """Stop every process."""


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    ok: bool
    detail: str
    """What was found, or what is missing and how to mend it."""
