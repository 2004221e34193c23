"""What a defining sentence says, before anything is typed."""

from dataclasses import dataclass

from formalist.statement.source import Span
from formalist.statement.terms import Term, Var

Part = Span | str | Var
"""Words of the text, words that are supplied, or an argument."""


@dataclass(frozen=True, slots=True)
class Words:
    parts: tuple[Part, ...]
    conditions: tuple[Term, ...] = ()
    form: str = ""
    """`copula` if it follows "is", `stem` for a verb that is yet to be inflected, and `fact` for a clause."""


@dataclass(frozen=True, slots=True)
class Row:
    left: Term | None
    value: Term
    guard: tuple[Term, ...] = ()
    is_last: bool = False
    """It holds "otherwise"."""


@dataclass(frozen=True, slots=True)
class Said:
    wordings: tuple[Words, ...] = ()
    notation: Term | None = None
    conditions: tuple[Term, ...] = ()
    """What is assumed of the arguments."""
    claim: Term | None = None
    is_denied: bool = False
    """It holds "otherwise", that is, where the claim fails."""
    rows: tuple[Row, ...] = ()
    understood: tuple[str, ...] = ()
    """A further argument, which the text has fixed and the words leave out."""
