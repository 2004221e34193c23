"""Arithmetic on functions: `f + 2g` is `x ↦ f(x) + 2g(x)`."""

from collections.abc import Callable, Set
from dataclasses import replace

from formalist.lexicon.signs import POINTWISE
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Cast,
    Term,
    Var,
    free_names,
    fresh_name,
    map_children,
    substitute,
)
from formalist.statement.types import NAT, UNKNOWN


def pointwise(term: Term, functions: Set[str], written_out: Callable[[App], Term]) -> Term:
    """Unchanged unless it is arithmetic on functions. `f²` may multiply or compose, so is left."""
    point = Var(fresh_name("xtn", free_names(term)))

    def at(part: Term) -> Term:
        match part:
            case Var(name) if name in functions:
                return Call(part, (point,), span=part.span)
            case Bind("lambda", name, _, body):
                return substitute(body, {name: point})
            case App(concept) if concept in POINTWISE:
                return map_children(part, at)
            case App(concept) if (whole := written_out(part)) != part:
                return at(whole)
        return part

    value = at(term)
    return term if value == term else Bind("lambda", point.name, UNKNOWN, value, span=term.span)


def reduced(term: Term) -> Term:
    """With no `x ↦ …` left that is applied at once."""
    match term := map_children(term, reduced):
        case Call(Bind("lambda", name, domain, body), (first, *rest)):
            if domain == NAT and isinstance(first, Var) and first.type is None:
                first = Cast(first, type=NAT)  # So that the n of "the sequence 1/n" stays an index.
            value = substitute(body, {name: first})
            return reduced(replace(term, function=value, args=tuple(rest))) if rest else value
    return term


def at_every_point(function: Term, claim: Term) -> Term:
    """What the claim says of the function, of each of its values."""
    point = Var(fresh_name("xtn", free_names(claim)))

    def at(part: Term) -> Term:
        if isinstance(part, Call) and part.function == function:
            return part
        if part != function:
            return map_children(part, at)
        return replace(part, args=(*part.args, point)) if isinstance(part, Call) else Call(part, (point,))

    return Bind("forall", point.name, UNKNOWN, at(claim))
