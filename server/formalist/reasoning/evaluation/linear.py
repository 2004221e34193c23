"""Equations that are linear in the variables that have no value yet."""

from collections.abc import Sequence, Set
from fractions import Fraction

from formalist.reasoning.evaluation.values import Code, Values, is_rational
from formalist.statement.terms import App, Cast, Term, Var, free_names
from formalist.statement.types import INT, NAT


def is_linear(term: Term, unset: Set[str]) -> bool:
    def known(term: Term) -> bool:
        return unset.isdisjoint(free_names(term))

    match term:
        case _ if isinstance(term, Var) or known(term):
            return True
        case Cast(value) | App("neg", (value,)):
            return is_linear(value, unset)
        case App("add" | "sub" as concept, (a, b)) if concept == "add" or term.type != NAT:
            return is_linear(a, unset) and is_linear(b, unset)
        case App("mul", (a, b)):
            return (known(a) and is_linear(b, unset)) or (is_linear(a, unset) and known(b))
        case App("div", (a, b)) if term.type not in (NAT, INT):
            return is_linear(a, unset) and known(b)
    return False


def forced(equations: Sequence[tuple[Code, Code]], names: Sequence[str], values: Values) -> Fraction | None:
    """The one value that the equations leave the last variable, if they do."""
    origin = {**values, **dict.fromkeys(names, 0)}
    rows = []
    for left, right in equations:
        gaps = [left(at) - right(at) for at in (*({**origin, name: 1} for name in names), origin)]
        if all(map(is_rational, gaps)):
            rows.append([*(gap - gaps[-1] for gap in gaps[:-1]), gaps[-1]])
    for column in range(len(names) - 1):
        if pivot := next((row for row in rows if row[column]), None):
            rows = [
                [a * pivot[column] - b * row[column] for a, b in zip(row, pivot, strict=True)] for row in rows
            ]
            rows = [[Fraction(entry, pivot[column]) for entry in row] for row in rows]
    return next((Fraction(-row[-1], row[-2]) for row in rows if row[-2]), None)
