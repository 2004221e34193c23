"""What the grammar makes of a piece of prose. Spans are offsets into that prose."""

from dataclasses import dataclass

from formalist.statement.source import Span
from formalist.statement.tree import Premise, Statement


class Unreadable(Exception):
    """The grammar declines. `spans` mark the words that it could not read."""

    def __init__(self, message: str, *spans: Span) -> None:
        super().__init__(message)
        self.spans = spans


@dataclass(frozen=True, slots=True)
class Reading:
    statement: Statement
    """Typed."""
    notes: tuple[str, ...] = ()
    """What the prose left open, and how it was taken: "x is taken to be a real number"."""
    added: tuple[Premise, ...] = ()
    """Bounds that the prose needs but does not state. They are among the statement's premises."""
    left_out: tuple[Span, ...] = ()
    """Sentences of commentary that the statement does not cover."""

    unstated: frozenset[str] = frozenset()
    """The variables, at any depth, whose types the prose does not state."""

    @property
    def is_whole(self) -> bool:
        """It says all that the prose says and no more, so it may be written without being seen."""
        return not self.added and not self.left_out
