"""What Agda asks of a function: that it divides by no zero, and that its recursion ends."""

from collections.abc import Iterator
from dataclasses import replace

from formalist.provers.agda.divisors import Facts, is_nonzero_numeral, is_positive
from formalist.statement.definitions import NewDefinition
from formalist.statement.terms import (
    App,
    Bind,
    Cast,
    Const,
    Num,
    Term,
    Var,
    app,
    children,
    map_children,
    operands,
)
from formalist.statement.types import INT, NAT, RAT

_CONTRARIES = {"eq": "ne", "ne": "eq", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}


def with_nonzero_divisors(term: Term) -> Term:
    """Each divisor is written as a successor. Only a quotient by zero changes, and that means nothing."""
    match term := map_children(term, with_nonzero_divisors):
        case App("div" | "mod", (_, Num() | Cast(Num()) as divisor)) if is_nonzero_numeral(divisor):
            return term
        case App("div", (top, divisor)) if term.type == RAT:
            return App("mul", (top, _reciprocal(divisor)), type=RAT)
        case App("div" | "mod", (top, divisor)) if divisor.type == NAT:
            return replace(term, args=(top, _as_successor(divisor)))
        case App("div" | "mod", (top, Cast(divisor))) if divisor.type == NAT:
            return replace(term, args=(top, Cast(_as_successor(divisor), type=INT)))
        case App("div" | "mod" as concept, (top, divisor)) if divisor.type == INT:
            size = _as_successor(App("magnitude", (divisor,), type=NAT))
            value = replace(term, args=(top, Cast(size, type=INT)))
            branches = app("lt", divisor, Num("0", type=INT)), App("neg", (value,), type=INT), value
            return App("if", branches, type=INT) if concept == "div" else value
    return term


def _reciprocal(number: Term) -> Term:
    if isinstance(number, Cast) and number.value.type == NAT:
        return App("fraction", (Num("1", type=INT), _as_successor(number.value)), type=RAT)
    top, bottom = (App(part, (number,), type=INT) for part in ("top", "bottom"))
    square = App("magnitude", (App("mul", (top, top), type=INT),), type=NAT)
    return App("fraction", (App("mul", (top, bottom), type=INT), _as_successor(square)), type=RAT)


def _as_successor(number: Term) -> Term:
    one = Num("1", type=NAT)
    match number:
        case App("add", (before, Num("1"))):
            return App("suc", (before,), type=NAT)
    return App("suc", (App("sub", (number, one), type=NAT),), type=NAT)


def falling_parameter(definition: NewDefinition) -> str | None:
    """Of one that recurs by cases, as f(n) = f(n / 2) + 1 does: a natural number that each call lessens."""
    if not isinstance(definition.body, Term):
        return None
    calls = list(_calls(definition.name, definition.body, ()))
    for index, parameter in enumerate(definition.parameters if calls else ()):
        own = Var(parameter.name, type=parameter.type)
        if own.type == NAT and all(
            call and is_positive(own, facts) and _is_less(call.args[index], own) for call, facts in calls
        ):
            return parameter.name
    return None


def _calls(name: str, term: Term, facts: Facts) -> Iterator[tuple[Const | None, Facts]]:
    """With what the cases around each say. Under a binder, a name may mean something else."""
    match term:
        case App("if", (condition, then, otherwise)):
            yield from _calls(name, condition, facts)
            yield from _calls(name, then, (*facts, *operands("and", condition)))
            yield from _calls(name, otherwise, (*facts, *map(_contrary, operands("or", condition))))
            return
        case Bind():
            yield from ((None, facts) for _ in _calls(name, term.body, facts))
            return
        case Const() if term.name == name:
            yield term, facts
    for child in children(term):
        yield from _calls(name, child, facts)


def _contrary(condition: Term) -> Term:
    if isinstance(condition, App) and condition.concept in _CONTRARIES:
        return App(_CONTRARIES[condition.concept], condition.args)
    return app("not", condition)


def _is_less(term: Term, positive: Var) -> bool:
    match term:
        case App("mod", (_, divisor)):
            return divisor == positive
        case App("div" | "sub" as concept, (whole, Num(digits))) if digits.isdecimal():
            is_lessened = int(digits) > (concept == "div")
            return _is_less(whole, positive) or (whole == positive and is_lessened)
    return False
