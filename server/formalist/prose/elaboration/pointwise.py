"""Arithmetic on functions: `f + 2g` is `x ↦ f(x) + 2g(x)`."""

from collections.abc import Set

from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Term,
    Var,
    free_names,
    fresh_name,
    map_children,
    substitute,
)
from formalist.statement.types import UNKNOWN

_ARITHMETIC = ("add", "sub", "neg", "mul", "div")


def pointwise(term: Term, functions: Set[str]) -> Term:
    """Unchanged unless it is arithmetic on some of these. `f²` may multiply or compose, so is left."""
    point = Var(fresh_name("xtn", free_names(term)))

    def at(part: Term) -> Term:
        match part:
            case Var(name) if name in functions:
                return Call(part, (point,), span=part.span)
            case Bind("lambda", name, _, body):
                return substitute(body, {name: point})
            case App(concept) if concept in _ARITHMETIC:
                return map_children(part, at)
        return part

    value = at(term) if isinstance(term, App) else term
    return term if value == term else Bind("lambda", point.name, UNKNOWN, value, span=term.span)
