"""What the connectives and the relations of order mean, where several passes must agree on it."""

from dataclasses import replace

from formalist.statement.terms import App, Term

CONNECTIVES = frozenset({"not", "and", "or", "implies", "iff"})
COMPARISONS = frozenset({"eq", "ne", "lt", "le", "gt", "ge"})
MIRRORED = {"gt": "lt", "ge": "le"}
"""It says the same with the sides swapped."""
INTERVALS = {
    "closed_interval": ("le", "le"),
    "open_interval": ("lt", "lt"),
    "left_open_interval": ("lt", "le"),
    "right_open_interval": ("le", "lt"),
}
"""How the lower end compares with a member, and a member with the upper end."""
MONOTONICITY = {
    "monotone": ("le", "le"),
    "antitone": ("le", "ge"),
    "strictly_increasing": ("lt", "lt"),
    "strictly_decreasing": ("lt", "gt"),
}
"""If two points compare in the first way, their values do in the second."""


def ascending(term: Term) -> Term:
    """`a > b` as `b < a`, and `a ≥ b` as `b ≤ a`. Any other term stays as it is."""
    if isinstance(term, App) and term.concept in MIRRORED:
        return replace(term, concept=MIRRORED[term.concept], args=term.args[::-1])
    return term
