"""What the rest of Formalist knows of a prover. Failures to run are `FormalistError`s."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol

from formalist.lexicon.concepts import Lexicon
from formalist.statement.source import Diagnostic, Document, Edit, Span
from formalist.statement.terms import Term
from formalist.statement.tree import Definition, Statement, Variable

if TYPE_CHECKING:
    from formalist.provers.composing import Composer
    from formalist.provers.defining import Definer
    from formalist.provers.folding import Folder
    from formalist.provers.inspection import Inspector
    from formalist.provers.lifting import Lifter
    from formalist.provers.proving import Tactician

Progress = Callable[[str], None]
Fragment = Literal["term", "signature", "definition", "tactic"]
"""A signature is what follows a theorem's name: `(n : ℕ) : n ≤ n`, or `: ∀ n → n ≤ n`."""


class Inexpressible(Exception):
    """The libraries at this place cannot state it: "real numbers need Mathlib"."""


class Refused(Inexpressible):
    """The guard does not let the text be elaborated."""


@dataclass(frozen=True, slots=True)
class Comment:
    span: Span
    """The whole comment with its delimiters, or a selection of literate prose."""
    prose: str
    """The text to read. Comment markers are blanked, so that `prose[i]` stands at `span.start + i`."""
    state: Literal["unformalized", "inviting", "other"]
    """An `inviting` comment is offered in the editor only: a blank line or a partial header follows it."""
    uses: tuple["Excerpt", ...] = ()
    """What a blueprint says that the statement rests on. One that is not yet formal has no source."""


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


@dataclass(frozen=True, slots=True)
class CheckedClause:
    text: str
    """A variable's type, or any other clause's term, as printed. Unless it elaborates, it is only to show."""
    status: Literal["elaborates", "failed", "refused", "not checked"]
    """`refused` is the guard's word. A clause that rests on a failed variable is `not checked`."""
    message: str = ""


@dataclass(frozen=True, slots=True)
class Repair:
    text: str
    """It is to replace the clause's text, and is still untrusted and unchecked."""
    notes: tuple[str, ...]
    """Each change, in words for the user: "`nat.prime` is now `Nat.Prime`"."""


@dataclass(frozen=True, slots=True)
class Excerpt:
    name: str
    source: str
    """As the file has it, without its comment. A theorem's stops before the proof."""
    documentation: str = ""


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What a prompt tells of a place. Excerpts are in order of distance, the nearest first."""

    language: str
    fence: str
    """The language's tag on a Markdown code block."""
    header: tuple[str, ...]
    """The imports, and the opens, namespaces and variables in force, as source."""
    documentation: str
    """The module's own."""
    definitions: tuple[Excerpt, ...]
    theorems: tuple[Excerpt, ...]
    attributes: tuple[str, ...] = ()
    """Those that the neighbouring theorems all carry, as the nearest one has them."""


@dataclass(frozen=True, slots=True)
class Known:
    """A declaration that can be used at a place."""

    name: str
    signature: str
    """Its type, or its binders and type."""
    documentation: str = ""
    is_theorem: bool = False


class Scanner(Protocol):
    """Reads text alone, so it is instant and needs no prover."""

    def comments(self, document: Document) -> list[Comment]:
        """Every comment, in order."""

    def selected(self, document: Document, selection: Span) -> Comment | None:
        """The comment or literate prose in a selection, with what is not selected blanked."""

    def problems(self, document: Document) -> list[Diagnostic]:
        """What keeps the text from being scanned, such as an unterminated comment."""


class Guard(Protocol):
    async def vet(self, fragment: Fragment, texts: Sequence[str]) -> list[str | None]:
        """Why each untrusted text must not be elaborated here, or None where it may. Nothing is run."""


class ClauseChecker(Protocol):
    async def spell(self, terms: Sequence[Term], lexicon: Lexicon) -> list[str]:
        """Each term as this prover writes it, unchecked and only to show. It may raise `Inexpressible`."""

    async def check_clauses(self, statement: Statement, lexicon: Lexicon) -> list[CheckedClause]:
        """One result for each of the statement's clauses, vetted and checked under those before it.

        All names and `Verbatim` text are taken as untrusted. A failed clause does not hide later errors.
        """


class Repairer(Protocol):
    async def repairs(self, failed: CheckedClause) -> list[Repair]:
        """Other spellings of what the clause says, the likeliest first. Ask again if one still fails."""


class Catalog(Protocol):
    """The declarations of the live environment. `reasoning.retrieval` is its user."""

    def prepare(self) -> None:
        """Start indexing in the background whatever is not yet cached."""

    async def search(
        self, queries: Sequence[Sequence[str]], limit: int, *, theorems: bool = False
    ) -> list[list[Known]]:
        """For each list of words, matches among the definitions, or else the theorems, as indexed."""

    async def describe(self, found: Sequence[Known]) -> list[Known | None]:
        """Each match with its name as it is written here and its printed type, unless it is out of reach."""


class Place(Guard, ClauseChecker, Repairer, Protocol):
    """The environment in which the statement of one comment will stand."""

    @property
    def variables(self) -> Sequence[Variable]:
        """Those in scope, all with `in_scope` set."""

    @property
    def definitions(self) -> Sequence[Definition]:
        """The project's own that are visible here, imported or local, the nearest last."""

    @property
    def surroundings(self) -> Surroundings: ...

    @property
    def catalog(self) -> Catalog: ...

    async def draft(
        self,
        statement: Statement,
        lexicon: Lexicon,
        earlier: Sequence[Draft] = (),
        *,
        name: str = "",
        attributes: Sequence[str] = (),
    ) -> Draft:
        """Print and name a statement, or raise `Inexpressible`: `Refused` if the guard stops its text.

        The `earlier` drafts go into the same snapshot: their names are taken and their imports made.
        A `name` that is taken gets a suffix, and one that is no plain name is ignored.
        The `attributes` are some of `surroundings.attributes`.
        """

    async def check(self, drafts: Sequence[Draft], earlier: Sequence[Draft] = ()) -> list[Verdict]:
        """Elaborate each draft's exact text here, independently of the others."""


class Prover(Protocol):
    """Serves every project of one language. It starts its processes when they are first needed."""

    @property
    def scanner(self) -> Scanner: ...

    @property
    def inspector(self) -> "Inspector": ...

    @property
    def tactician(self) -> "Tactician": ...

    @property
    def definer(self) -> "Definer": ...

    @property
    def composer(self) -> "Composer": ...

    @property
    def lifter(self) -> "Lifter": ...

    @property
    def folder(self) -> "Folder": ...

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
