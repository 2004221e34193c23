"""What proof search knows of a prover: open goals, steps on them, and the replay of a finished proof.

Goal states stay inside the prover. A step is a Lean tactic, or for Agda a term to give, refine or split on.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import Literal, Protocol

from formalist.provers.protocols import Catalog, Known
from formalist.statement.source import Document, Edit, Span
from formalist.statement.tree import Statement

Source = Literal["tactic", "model", "user"]
"""Only the portfolio's own `tactic`s are trusted. All other text goes through the guard."""


@dataclass(frozen=True, slots=True)
class Hole:
    """A `sorry`, an empty or half-typed tactic line, or an Agda hole."""

    span: Span
    """What a proof replaces. It is taken as open, whatever it holds now."""
    declaration: Span
    name: str
    """The declaration's, as written. An `example` has the empty name."""
    typed: str = ""
    """What the user has begun to type there."""


@dataclass(frozen=True, slots=True)
class Goal:
    key: str
    """It names the state in the prover. Goals with one key have the same proofs, word for word."""
    text: str = field(compare=False)
    """With its context, as the prover shows it."""
    symbols: tuple[str, ...] = field(default=(), compare=False)
    """The constants that it mentions, as the catalog names them."""
    independent: bool = field(default=True, compare=False)
    """It is a proposition that shares no unknown with another goal, so any proof of it will do."""
    obvious: tuple["Step", ...] = field(default=(), compare=False)
    """Steps so quick and likely that they run before the portfolio is made."""


@dataclass(frozen=True, slots=True)
class Step:
    text: str
    cost: float = field(default=1, compare=False)
    """Steps are tried in order of this, added up from the root. 1 is quick and likely, 5 a long shot."""
    seconds: float = field(default=1, compare=False)
    source: Source = "tactic"
    safe: bool = field(default=False, compare=False)
    """If it runs, its goals are worked on before the rest of this goal's steps, as after an introduction."""


@dataclass(frozen=True, slots=True)
class Proposer:
    """It comes up with jobs when its turn has come. Their costs count from its own."""

    cost: float
    propose: Callable[[Goal], Awaitable[Sequence["Job"]]]
    waits: bool = False
    """It mostly waits, as for a model, and so takes no core."""


Job = Step | Proposer


@dataclass(frozen=True, slots=True)
class Outcome:
    step: Step
    """As it is to be written: a search tactic is replaced by what it found."""
    status: Literal["ran", "failed", "refused", "timed out"]
    goals: tuple[Goal, ...] = ()
    """Those that it leaves. A step that ran and leaves none has closed the goal."""
    message: str = ""
    assumes: tuple[str, ...] = ()
    """The unproved lemmas that it is known to lean on. The replay has the last word."""


@dataclass(frozen=True, slots=True)
class Proof:
    """A step, and a proof of each goal that it leaves. `None` leaves that goal open."""

    step: Step
    rest: tuple["Proof | None", ...] = ()

    @property
    def steps(self) -> list[Step]:
        return [self.step, *(step for proof in self.rest if proof for step in proof.steps)]

    @property
    def is_complete(self) -> bool:
        return all(proof and proof.is_complete for proof in self.rest)


@dataclass(frozen=True, slots=True)
class Replay:
    text: str
    """What stands in place of the hole's span, with the document's indentation and line ends."""
    edits: tuple[Edit, ...]
    error: str | None = None
    """Why the declaration is not accepted with these edits. A time-out is an error too."""
    assumes: tuple[str, ...] = ()
    """The unproved lemmas that the proof leans on."""


@dataclass(frozen=True, slots=True)
class Problem:
    """What a prompt tells a model of a hole."""

    language: str
    fence: str
    name: str
    source: str
    """A whole file that ends with the goal as a theorem of that name, up to where its proof begins."""


class Bench(Protocol):
    """One hole, opened in the prover. Calls may run side by side, and cancelling one stops its work."""

    @property
    def goals(self) -> Sequence[Goal]:
        """Those that the hole stands for: one, or several on an empty tactic line."""

    @property
    def fillable(self) -> bool:
        """It asks for proofs only: not for data, nor for anything in a question with an open answer."""

    @property
    def declaration(self) -> str:
        """Its name as other proofs' `assumes` give it. Empty if filling its holes would not prove it."""

    @property
    def width(self) -> int:
        """How many steps are worth running at once."""

    @property
    def catalog(self) -> Catalog: ...

    async def portfolio(self, goal: Goal) -> Sequence[Job]:
        """The steps that suit this goal."""

    async def using(self, goal: Goal, premises: Sequence[Known]) -> list[Step]:
        """Steps that use these theorems of the catalog, of which the first are the likeliest."""

    async def completions(self, goal: Goal, typed: str, premises: Sequence[Known]) -> list[Step]:
        """Steps that begin with the typed text, beyond those of the portfolio."""

    async def run(self, goal: Goal, steps: Sequence[Step]) -> list[Outcome]:
        """Each step on its own. One that loops, or kills the prover, costs only its own outcome."""

    def simpler(self, step: Step) -> list[Step]:
        """Plainer steps that may do the same, such as with one premise fewer. The plainest come first."""

    async def replay(self, proofs: Sequence[Proof | None]) -> Replay:
        """Write a proof for each goal, and check that exact text in the declaration, axioms included."""

    async def counterexample(self, goal: Goal) -> Mapping[str, str] | None:
        """Values for which the prover itself computes that the goal is false, as shown, by variable."""

    async def statement(self, goal: Goal) -> Statement | None:
        """The goal under its whole context, typed, to look for a counterexample."""

    async def problem(self, goal: Goal) -> Problem: ...


class Tactician(Protocol):
    def holes(self, document: Document) -> list[Hole]:
        """The `sorry`s or holes, in order. It reads the text alone, so it is instant."""

    def hole_at(self, document: Document, offset: int) -> Hole | None:
        """One of those, or the empty or half-typed tactic line that ends at the cursor. Also instant."""

    def opened(self, document: Document, hole: Hole) -> AbstractAsyncContextManager[Bench]:
        """Waits for the prover to reach the hole. Raises `NoGoal`."""


class NoGoal(Exception):
    """Nothing is to be proved at the hole, or an error keeps the prover from getting there."""
