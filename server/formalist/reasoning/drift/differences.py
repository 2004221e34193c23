"""What a comparison of a comment with its theorem finds."""

from dataclasses import dataclass
from typing import Literal

from formalist.statement.source import Span
from formalist.statement.terms import Term
from formalist.statement.tree import Statement

Kind = Literal[
    "type", "changed", "logic", "missing premise", "extra premise", "missing conclusion", "extra conclusion"
]


@dataclass(frozen=True, slots=True)
class Difference:
    kind: Kind
    said: Term | None
    """The comment's clause, or its variable with its type."""
    found: Term | None
    """The theorem's."""
    mended: Term | None = None
    """The comment's clause in the theorem's variables, if it can stand in place of what was found."""
    harmless: bool = False
    """It is real, but of a kind that authors intend."""
    words: Span | None = None
    """The comment's own words, as offsets into its prose, where they say it better than a formula."""


@dataclass(frozen=True, slots=True)
class Comparison:
    differences: tuple[Difference, ...] = ()
    complete: bool = False
    """Every clause either has its counterpart or is among the differences."""
    stated: Statement | None = None
    """The comment as a statement, if it could take the theorem's place."""
