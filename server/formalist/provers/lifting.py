"""Lifting a step of a formal proof into a lemma of its own, above the declaration."""

from dataclasses import dataclass
from typing import Literal, Protocol

from formalist.statement.source import Document, Edit, Span


@dataclass(frozen=True, slots=True)
class Liftable:
    kind: Literal["goal", "step"]
    """The `goal` at a `sorry` or hole, or a `step` such as a `have`, whose proof moves with it."""
    span: Span
    declaration: Span


@dataclass(frozen=True, slots=True)
class Lifted:
    name: str
    """It reads well and clashes with nothing."""
    text: str
    """The lemma, over just the context that it needs."""
    edits: tuple[Edit, ...]
    """They put it above the declaration's comment and attributes, and use it at the span."""


class NotLifted(Exception):
    """The message tells the user why no lemma can stand in for the step."""


class Lifter(Protocol):
    def liftable(self, document: Document, offset: int) -> Liftable | None:
        """What can be lifted at the cursor. It reads the text alone, so it is instant."""

    async def lift(self, document: Document, liftable: Liftable) -> Lifted:
        """The prover has checked that the lemma elaborates and closes the goal. Raises `NotLifted`."""
