"""What the proving actions give: where each result came from, and what is known of it."""

from dataclasses import dataclass
from typing import Literal

from formalist.provers.proving import Hole, Source
from formalist.statement.source import Edit

Status = Literal["proved", "proved assuming", "failed", "not found", "not tried"]
"""`failed` has a counterexample. `not tried` is data, an answer slot, or a hole with no goal."""


@dataclass(frozen=True, slots=True)
class Attempt:
    hole: Hole
    status: Status
    text: str = ""
    """The proof, to stand in place of the hole's span."""
    edits: tuple[Edit, ...] = ()
    origin: Source | None = None
    assumes: tuple[str, ...] = ()
    """The unproved lemmas that it leans on."""
    detail: str = ""
    """The counterexample, or why there is no proof."""
    seconds: float = 0
    """From when the prover had reached the hole."""
    declaration: str = ""
    """Its name as `assumes` gives it."""
    search_seconds: float = 0
    """The part of `seconds` until the proof was found, before it was tidied and replayed."""

    @property
    def summary(self) -> str:
        match self.status:
            case "proved":
                return f"proved ({self.origin})"
            case "proved assuming":
                return f"proved assuming {', '.join(self.assumes)} ({self.origin})"
            case "failed":
                return f"failed: {self.detail}"
        return f"{self.status}: {self.detail}"


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A step or a whole proof that has run in the prover."""

    hole: Hole
    text: str
    """To stand in place of the hole's span."""
    edits: tuple[Edit, ...]
    goals: tuple[str, ...]
    """Those that it leaves."""
    origin: Source
    assumes: tuple[str, ...] = ()
