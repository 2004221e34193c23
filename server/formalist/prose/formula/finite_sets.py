"""Sets of natural numbers whose condition bounds them, so that they can be summed over and searched."""

from functools import reduce

from formalist.statement.terms import App, Bind, Num, Term, Var, app, free_names, joined, operands
from formalist.statement.types import INT, NAT

_MIRRORED = {"gt": "lt", "ge": "le", "multiple": "divides"}
_POSITIVE = ("positive", "prime", "composite", "divides")
_ONE = Num("1")


def finite_set(members: Bind) -> Term | None:
    """Untyped, like `members`. The divisors of a number are its positive ones."""
    conditions = _conditions(members)
    match _bounds(Var(members.name), conditions):
        case [App("divides", (_, number)) as used, *_]:
            indices, spent = app("divisors", number), [used, app("positive", Var(members.name))]
        case [App("lt", (_, count)) as used, *_]:
            indices, spent = app("below", count), [used]
        case [App("le", (_, last)) as used, *_]:
            indices, spent = app("below", app("add", last, _ONE)), [used]
        case _:
            return None
    rest = [each for each in conditions if each not in spent and not _is_kind(each, members)]
    return app("filter", indices, Bind("lambda", members.name, NAT, joined("and", rest))) if rest else indices


def extreme_member(concept: str, members: Bind) -> Term | None:
    """The `largest` or `smallest` of them."""
    conditions = _conditions(members)
    bounds = _bounds(Var(members.name), conditions)
    # Every number divides 0, so no one dividend bounds a common divisor.
    limits = [bound.args[1] for bound in bounds if bound.concept == bounds[0].concept]
    if not limits:
        return None
    rest = joined("and", [each for each in conditions if not _is_kind(each, members)])
    return app(
        concept, reduce(lambda a, b: app("add", a, b), limits), Bind("lambda", members.name, NAT, rest)
    )


def _conditions(members: Bind) -> list[Term]:
    found: list[Term] = []
    for part in operands("and", members.body):
        match part:
            case App(concept, (a, b)) if concept in _MIRRORED:
                found.append(app(_MIRRORED[concept], b, a))
            case App("proper_divisor", (a, b)):
                found += [app("divides", a, b), app("lt", a, b)]
            case App("not", (App("gt", (a, b)),)):
                found.append(app("le", a, b))
            case App("between", (a, low, high)):
                found += [app("le", low, a), app("le", a, high)]
            case _:
                found.append(part)
    return found


def _bounds(member: Var, conditions: list[Term]) -> list[App]:
    """Those from above, divisibility first, if the members are natural numbers."""
    atoms = [each for each in conditions if isinstance(each, App)]
    kinds = {each.args[1] for each in atoms if each.concept == "is_a" and each.args[0] == member}
    is_positive = any(
        (each.concept in _POSITIVE and each.args[0] == member)
        or (each.concept in ("le", "lt") and isinstance(each.args[0], Num) and each.args[1] == member)
        for each in atoms
    )
    is_counted = kinds or member.name in "dijkmnp" or not member.name.isalpha()
    if not kinds <= {NAT, INT, App("number")} or not (NAT in kinds or (is_positive and is_counted)):
        return []
    return [
        each
        for concept in ("divides", "lt", "le")
        for each in atoms
        if each.concept == concept and each.args[0] == member and member.name not in free_names(each.args[1])
    ]


def _is_kind(condition: Term, members: Bind) -> bool:
    return (
        isinstance(condition, App) and condition.concept == "is_a" and condition.args[0] == Var(members.name)
    )
