"""Premises that hold for every value of a variable without saying so: "let f(x) = 2x + 1"."""

from collections.abc import Set

from formalist.prose.formula.relations import INDEXED
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.scope import arguments_of_functions, conjunction
from formalist.statement.terms import App, Bind, Call, Term, Var, free_names, operands, subterms
from formalist.statement.types import PROP, UNKNOWN

_RUNNING = frozenset("xyztnk")


def generalized(
    here: Discourse, premise: Term, used_later: Set[str] | None = None, defining: bool = False
) -> Term:
    """`used_later` holds the variables of the conclusion, when they are known.

    `defining` says that the premise introduces its function, as after "let" or "the function".
    """
    parts = operands("and", premise)
    running = [_running(part) - here.declared for part in parts]
    if not any(running):
        return premise
    fixed = {
        name for part, names in zip(parts, running, strict=True) for name in set(free_names(part)) - names
    }
    closed = []
    for part, names in zip(parts, running, strict=True):
        for name in reversed(free_names(part)):
            later = used_later is None or name in used_later
            if name in names - fixed and (
                _defines(part, name) if defining else _is_law(here, part, name, later)
            ):
                part = Bind("forall", name, UNKNOWN, part, span=part.span)
        closed.append(part)
    return conjunction(closed)


def _running(premise: Term) -> set[str]:
    if isinstance(premise, App) and premise.concept == "implies":
        return set()
    if isinstance(premise, Call) and len(premise.args) == 2:
        return set()  # R(x, y) relates two certain things.
    if isinstance(premise, Call) and premise.type == PROP:
        return set()  # `x R y` is a claim about x and y.
    return arguments_of_functions(premise) & set(free_names(premise))


def _is_law(here: Discourse, premise: Term, name: str, used_later: bool) -> bool:
    while isinstance(premise, Bind) or (isinstance(premise, App) and premise.concept == "native"):
        premise = premise.body if isinstance(premise, Bind) else premise.args[0]
    if isinstance(premise, App) and premise.concept == "eq":
        left, right = premise.args
        if name in arguments_of_functions(left) and name in free_names(right) and name in _RUNNING | {"m"}:
            indexed = any(isinstance(part, Call) and part.type == INDEXED for part in subterms(left))
            return indexed or not used_later or not isinstance(right, Var)
    calls = {part for part in subterms(premise) if isinstance(part, Call) and name in free_names(part)}
    is_recurrence = name in "nk" and len({call.function for call in calls}) < len(calls)
    return name in _RUNNING and (is_recurrence or not used_later) and here.choose([True, False])


def _defines(premise: Term, name: str) -> bool:
    while isinstance(premise, Bind):
        premise = premise.body
    match premise:
        case App("eq", (Call(Var(), args), _)):
            return Var(name) in args
    return False
