"""An argument: the moves of an informal proof, in order, each on the goal that those before it leave.

Terms are typed, and their free variables are the goal's or those that earlier moves bring in. A move that
splits the goal is the last of its sequence. Whatever goal a sequence leaves is meant to follow at once.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from formalist.statement.terms import Term
from formalist.statement.tree import Clause, Variable


@dataclass(frozen=True, slots=True)
class Have(Clause):
    """As in "Hence ab ≥ 0". Each link of a chain is one, and then so is the relation between its ends."""

    term: Term
    proof: "Moves" = ()
    """The prose's own argument for it, if it gives one: "We claim that…. Indeed, by induction…"."""
    literal: bool = field(default=True, compare=False)
    """The prose surely asserts it, under no assumption that went unread. Only then can it be called wrong."""


@dataclass(frozen=True, slots=True)
class Obtain(Clause):
    """As in "Write n = 2k + 1": there are such variables, and later moves have them and the fact."""

    variables: tuple[Variable, ...]
    term: Term
    literal: bool = field(default=True, compare=False)


@dataclass(frozen=True, slots=True)
class Introduce(Clause):
    """As in "Let ε > 0": the goal's leading quantifiers, under these names, and premises are assumed."""

    variables: tuple[Variable, ...]


@dataclass(frozen=True, slots=True)
class Witness(Clause):
    """As in "Take x = 3": the values for the goal's leading existential quantifiers."""

    values: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Unread(Clause):
    """A sentence that was not read, or not all of it. The other moves go on."""

    reason: str


@dataclass(frozen=True, slots=True)
class Case(Clause):
    assumption: Term
    moves: "Moves"


@dataclass(frozen=True, slots=True)
class Cases(Clause):
    """That one of the assumptions holds is a step to be proved too."""

    cases: tuple[Case, ...]


@dataclass(frozen=True, slots=True)
class Parts(Clause):
    """The goal is an equivalence or a conjunction. These prove its two parts, in the goal's order."""

    first: "Moves"
    second: "Moves"


@dataclass(frozen=True, slots=True)
class Contradiction(Clause):
    """The goal's negation is assumed, and the goal becomes falsehood. Contraposition is one of these."""

    moves: "Moves"


@dataclass(frozen=True, slots=True)
class Induction(Clause):
    """On a natural number of the goal's context. The premises that mention it become part of the claim."""

    variable: str
    start: int
    """The first case. The premises rule out those below it."""
    base: "Moves"
    """They do not mention the variable."""
    step: "Moves"
    """Here the variable is a number from `start` on that has the property, and the goal is at the next."""


Move = Have | Obtain | Introduce | Witness | Unread | Cases | Parts | Contradiction | Induction
Moves = tuple[Move, ...]


def branches(move: Move) -> tuple[Moves, ...]:
    match move:
        case Have(_, moves) | Contradiction(moves):
            return (moves,)
        case Cases(cases):
            return tuple(case.moves for case in cases)
        case Parts(first, second) | Induction(_, _, first, second):
            return (first, second)
    return ()


def all_moves(moves: Moves) -> Iterator[Move]:
    """At any depth, in reading order."""
    for move in moves:
        yield move
        for branch in branches(move):
            yield from all_moves(branch)
