"""The moves of an argument, each with what has become of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from formalist.statement.argument import Have, Introduce, Move, Moves, Obtain, Unread, Witness, branches
from formalist.statement.terms import Term, concept_of, subterms

Status = Literal["waiting", "proved", "applied", "open", "false", "unread", "rejected"]
"""A `proved` step follows from those before it. An `applied` one only reshapes the goal."""
_PARTIAL = frozenset({"log", "logb", "tan"})
"""Prose takes their arguments to be in range, where a counterexample may use a library's default value."""


@dataclass(eq=False, slots=True)
class Line:
    move: Move
    label: int
    branches: tuple[list["Line"], ...] = ()
    status: Status = "waiting"
    detail: str = ""
    round: int = 0
    """In which the model stated it. The grammar's is 0."""
    says: str = ""
    """Its words in the prose, or the model's."""
    claim: str = ""
    """What it was read as, in the prover's words."""

    @property
    def is_guess(self) -> bool:
        """A model has stated it and nothing has proved it, so what follows from it is not proved either."""
        return bool(self.round) and self.status in ("waiting", "open")

    @property
    def is_dropped(self) -> bool:
        return self.status in ("false", "unread", "rejected")

    @property
    def is_claim(self) -> bool:
        """The goal is the same with it or without it."""
        return isinstance(self.move, Have | Obtain)

    def drop(self, status: Status, detail: str) -> None:
        self.status, self.detail = status, detail


def lines_of(moves: Moves, labels: Iterator[int]) -> list[Line]:
    """What a sequence says twice is rejected the second time."""
    lines, said = [], set[Term]()
    for move in moves:
        lines.append(line := Line(move, next(labels)))
        line.branches = tuple(lines_of(branch, labels) for branch in branches(move))
        if isinstance(move, Unread):
            line.drop("unread", move.reason)
        elif isinstance(move, Have) and not move.proof and move.term in said:
            line.drop("rejected", "It repeats an earlier step.")
        elif isinstance(move, Have):
            said.add(move.term)
    return lines


def every(lines: Sequence[Line]) -> Iterator[Line]:
    """At any depth, in reading order."""
    for line in lines:
        yield line
        for branch in line.branches:
            yield from every(branch)


def is_asserted(line: Line, lines: Sequence[Line]) -> bool:
    """Whether the prose surely says it as it was tested."""
    if any(map(_sets_a_lost_scene, lines[: lines.index(line)])):
        return False
    if isinstance(line.move, Have | Obtain):
        return line.move.literal and _PARTIAL.isdisjoint(map(concept_of, subterms(line.move.term)))
    # A witness that does not do is the lesser fault, where a later sentence falsely says that it does.
    later = lines[lines.index(line) + 1 :] if isinstance(line.move, Witness) else ()
    if any(each.is_claim and each.status == "false" and is_asserted(each, lines) for each in later):
        return False
    return not any(isinstance(each.move, Unread) for each in lines)


def _sets_a_lost_scene(line: Line) -> bool:
    """A doubtful sentence that turns out false was probably an assumption."""
    if isinstance(line.move, Have | Obtain) and line.status == "false":
        return not line.move.literal and not line.round
    return line.status == "rejected" and isinstance(line.move, Introduce | Obtain | Witness)
