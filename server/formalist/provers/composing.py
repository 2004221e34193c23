"""What recomposition knows of a prover: how an argument's moves split goals, and the text that results.

The goals are those of an ordinary `Bench`, so proof search works on them as on any other.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from formalist.lexicon.concepts import Lexicon
from formalist.provers.proving import Bench, Goal, Hole, Proof, Replay
from formalist.statement.argument import Move
from formalist.statement.source import Document


@dataclass(frozen=True, slots=True)
class Split:
    """What a move makes of a goal. The order of the goals is fixed:

    | move | goals |
    |---|---|
    | `Have` | the claim; the goal, with the claim as a hypothesis |
    | `Obtain` | that there are such values; the goal, with them and the fact |
    | `Introduce`, `Witness`, `Contradiction` | the goal that is left |
    | `Cases` | that some case holds; the goal in each case |
    | `Parts`, `Induction` | the first or the base; the second or the step |
    """

    goals: tuple[Goal, ...]
    joined: Callable[[Sequence[Proof | None]], Proof]
    """A proof of the goal, from one for each of these. `None` leaves one open."""


@dataclass(frozen=True, slots=True)
class Lemma:
    """A proved step on its own, as text that the prover has accepted."""

    name: str
    signature: str
    claim: str
    """The signature's conclusion."""
    proof: str
    header: tuple[str, ...]
    """The imports, opens and namespaces under which it was accepted."""


class Composition(Protocol):
    """One hole, opened for an argument."""

    @property
    def bench(self) -> Bench: ...

    async def split(self, goal: Goal, move: Move, label: int) -> Split:
        """The move alone: its branches are the caller's. Raises `Inexpressible` if it does not apply.

        The `label` is the move's own for good, to name its hypothesis by, so that leaving out one move
        renames no other. An `Introduce` without variables keeps the goal's names. Text of a move whose
        `origin` is the model, and any `Verbatim`, is untrusted.
        """

    async def written(self, proof: Proof) -> Replay:
        """As `Bench.replay`, for a proof of the first goal that `Split.joined` has put together."""

    async def lemma(self, goal: Goal, proof: Proof) -> Lemma | None:
        """None if it cannot stand alone, or leans on something unproved."""

    async def assuming(self, goal: Goal, lemma: Lemma) -> Split:
        """The one goal that has a stored lemma as a hypothesis. Its text is untrusted, as for `split`."""


class Composer(Protocol):
    def is_whole_proof(self, document: Document, hole: Hole) -> bool:
        """The hole stands for all of its declaration's proof. It reads the text alone."""

    def opened(
        self, document: Document, hole: Hole, lexicon: Lexicon
    ) -> AbstractAsyncContextManager[Composition]:
        """Waits for the prover to reach the hole. Raises `NoGoal` or `Unsupported`."""

    def module(self, path: Path, lemmas: Sequence[Lemma], comment: str) -> str:
        """The text of a file at that path that states them all, each under a name of its own."""


class Unsupported(Exception):
    """Here goals can be searched, but no argument can be followed. The message says why."""
