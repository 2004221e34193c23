"""Sets of natural numbers whose condition bounds them, so that they can be summed over and searched."""

from dataclasses import replace
from functools import reduce

from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Num,
    Term,
    Var,
    app,
    free_names,
    fresh_name,
    joined,
    operands,
    substitute,
    subterms,
)
from formalist.statement.types import INT, NAT, set_of

_MIRRORED = {"gt": "lt", "ge": "le", "multiple": "divides"}
_POSITIVE = ("positive", "prime", "composite", "divides", "nonnegative", "is_square")
_OF_ANY_NUMBERS = ("member", "is_zero_of", "fixed_point", "upper_bound", "lower_bound", "is_term", "eq")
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
    conditions, member = _conditions(members), Var(members.name)
    match concept, conditions:
        case "largest", [App("is_a", (_, App("int"))), App("le", (small, bound))] if small == member:
            return app("floor", bound)
        case "smallest", [App("is_a", (_, App("int"))), App("le", (bound, large))] if large == member:
            if not isinstance(bound, Num):
                return app("ceil", bound)
    bounds = _bounds(member, conditions)
    # Every number divides 0, so no one dividend bounds a common divisor.
    limits = [bound.args[1] for bound in bounds if bound.concept == bounds[0].concept]
    rest = joined("and", [each for each in conditions if not _is_kind(each, members)] or [App("true")])
    if not limits:
        return _unbounded_extreme(concept, members.name, rest) if _are_natural(members, conditions) else None
    return app(
        concept, reduce(lambda a, b: app("add", a, b), limits), Bind("lambda", members.name, NAT, rest)
    )


def _unbounded_extreme(concept: str, name: str, condition: Term) -> Term:
    own, other = Var(name), Var(fresh_name("jlmk", [name, *free_names(condition)]))
    order = app("le", own, other) if concept == "smallest" else app("le", other, own)
    beats = Bind("forall", other.name, NAT, app("implies", substitute(condition, {name: other}), order))
    return app("chosen", Bind("lambda", name, NAT, app("and", condition, beats)))


def enclosed_set(members: Bind) -> Term | None:
    """A finite set of natural numbers whose bound does not show. It cannot be computed."""
    conditions = _conditions(members)
    rest = [each for each in conditions if not _is_kind(each, members)]
    if not rest or not _are_natural(members, conditions):
        return None
    condition, limit = joined("and", rest), Var(fresh_name("NMK", free_names(members.body)))
    below = app("implies", condition, app("lt", Var(members.name), limit))
    bound = app("chosen", Bind("lambda", limit.name, NAT, Bind("forall", members.name, NAT, below)))
    return app("filter", app("below", bound), Bind("lambda", members.name, NAT, condition))


def _are_natural(members: Bind, conditions: list[Term]) -> bool:
    """With no kind and no sign, a k or an n counts something if it is an argument or an exponent."""
    member = Var(members.name)
    is_counter = members.name in "kmn" and not any(_is_kind(each, members) for each in conditions)
    is_counter &= any(
        member in operands("add", place)
        for part in subterms(members.body)
        for place in _counting_places(part)
    )
    return is_counter or _are_said_natural(member, conditions)


def _counting_places(term: Term) -> tuple[Term, ...]:
    match term:
        case App("pow", (base, Num("2"))):
            return (base,)
        case App("pow" | "factorial", args):
            return args[-1:]
        case Call(_, args):
            return args
        case App(concept, args) if concept.startswith("`"):
            return args
    return ()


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
            case App("not", (App("lt", (a, b)),)):
                found.append(app("le", b, a))
            case App("member", (element, Bind("set", name, _, condition))):
                found += _conditions(replace(members, body=substitute(condition, {name: element})))
            case App("member", (Var(members.name) as element, App() | Call() as whole)):
                # If the set is of other numbers, this has no type, rather than leaving those out.
                found += [part, app("is_a", element, NAT), app("is_a", whole, set_of(NAT))]
            case App("between", (a, low, high)):
                found += [app("le", low, a), app("le", a, high)]
            case _:
                found.append(part)
    return found


def _are_said_natural(member: Var, conditions: list[Term]) -> bool:
    atoms = [each for each in conditions if isinstance(each, App)]
    kinds = {each.args[1] for each in atoms if each.concept == "is_a" and each.args[0] == member}
    is_positive = any(
        (each.concept in _POSITIVE and each.args[0] == member and (each.concept, kinds) != ("divides", {INT}))
        or (each.concept in ("le", "lt") and isinstance(each.args[0], Num) and each.args[1] == member)
        for each in atoms
    )
    # With no name, "a positive root" or "a positive element" may be any real.
    is_foreign = any(each.concept.startswith("`") or each.concept in _OF_ANY_NUMBERS for each in atoms)
    is_whole = any(each.concept in ("prime", "composite", "divides", "is_square") for each in atoms)
    is_counted = (
        kinds or member.name in "dijkmnp" or (not member.name.isalpha() and (is_whole or not is_foreign))
    )
    return kinds <= {NAT, INT, App("number")} and (NAT in kinds or bool(is_positive and is_counted))


def _bounds(member: Var, conditions: list[Term]) -> list[App]:
    """Those from above, divisibility first, if the members are natural numbers."""
    atoms = [each for each in conditions if isinstance(each, App) and _are_said_natural(member, conditions)]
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
