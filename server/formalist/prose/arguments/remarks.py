"""What a scan of a proof gives: its claims, each with its purpose, and the cues to how it is built."""

from dataclasses import dataclass
from typing import Literal

from formalist.statement.source import Span
from formalist.statement.terms import Term

Purpose = Literal["claim", "reason", "assume", "if", "write", "choose", "instance", "aim", "claimed"]
Cue = Literal[
    "induction",
    "strong",
    "base",
    "step",
    "contrary",
    "absurd",
    "forward",
    "converse",
    "otherwise",
    "first",
    "next",
    "merge",
    "indeed",
]
Role = Purpose | Cue | Literal["unread"]
SUPPOSING = ("assume", "if")


@dataclass(frozen=True, slots=True)
class Remark:
    role: Role
    span: Span
    sentence: int
    term: Term | None = None
    """Untyped. An assumption in words alone has none, and that of an induction is its variable."""
    kinds: tuple[Term, ...] = ()
    """What its sentence says of the types of variables."""
    witnesses: frozenset[str] = frozenset()
    """The variables that it says to exist."""
    literal: bool = True
    letters: tuple[str, ...] = ()
    """Those that stand alone in its sentence, as in "the claim holds for k"."""
    reason: str = ""
