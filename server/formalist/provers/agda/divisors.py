"""The standard library divides only by what is known to be nonzero.

Where the premises show that a divisor is, the library's form of that fact is stated after them. The
statement then says what it said before.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

from formalist.statement.terms import (
    App,
    Bind,
    Cast,
    Num,
    Term,
    app,
    children,
    free_names,
    map_children,
    operands,
)
from formalist.statement.types import NAT

NONZERO = "nonzero"
"""The concept of the premises that are added."""

Facts = tuple[Term, ...]


def with_side_conditions(term: Term, needs_one: Callable[[App], bool]) -> Term:
    def divisors(term: Term) -> Iterator[Term]:
        for child in children(term):
            inner = divisors(child)
            yield from (d for d in inner if not isinstance(term, Bind) or term.name not in free_names(d))
        is_division = isinstance(term, App) and term.concept in ("div", "mod") and needs_one(term)
        if is_division and not is_nonzero_numeral(children(term)[1]):
            yield children(term)[1]

    def visit(term: Term, facts: Facts) -> Term:
        if isinstance(term, Bind):
            kept = tuple(fact for fact in facts if term.name not in free_names(fact))
            return replace(term, body=visit(term.body, kept))
        if term.type is not None:
            return map_children(term, lambda child: visit(child, facts))
        first = term.args[0] if isinstance(term, App) and term.concept == "implies" else term
        for divisor in divisors(first):
            if (condition := app(NONZERO, divisor)) not in facts and _is_nonzero(divisor, facts):
                return app("implies", condition, visit(term, (*facts, condition)))
        match term:
            case App("implies", (App("ne", (divisor, Num("0"))), rest)) if divisor in divisors(rest):
                condition = app(NONZERO, visit(divisor, facts))
                return app("implies", condition, visit(rest, (*facts, condition)))
            case App("implies" | "and", (left, right)):
                return replace(
                    term, args=(visit(left, facts), visit(right, (*facts, *operands("and", left))))
                )
        return map_children(term, lambda child: visit(child, facts))

    return visit(term, ())


def is_nonzero_numeral(term: Term) -> bool:
    return bool(_value(term))


def _value(term: Term) -> Fraction | None:
    match term:
        case Num(digits):
            return Fraction(digits)
        case Cast(value):
            return _value(value)
        case App("neg", (value,)) if (inner := _value(value)) is not None:
            return -inner
    return None


def _bare(term: Term) -> Term:
    return _bare(term.value) if isinstance(term, Cast) else term


def _bounds(term: Term, facts: Facts) -> Iterator[tuple[str, Fraction | int]]:
    """Each comparison of the term with a numeral, with the term on the left."""
    mirrored = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}
    for fact in facts:
        match fact:
            case App("not", (App("eq", args),)):
                yield from _bounds(term, (App("ne", args),))
            case App(relation, (left, right)) if relation in mirrored:
                for one, other, order in ((left, right, relation), (right, left, mirrored[relation])):
                    if _bare(one) != _bare(term):
                        continue
                    if (value := _value(other)) is not None:
                        yield order, value
                    elif order == "gt" and _is_nonnegative(other, ()):
                        yield order, 0


def is_positive(term: Term, facts: Facts) -> bool:
    for order, bound in _bounds(term, facts):
        if (order == "gt" and bound >= 0) or (order in ("ge", "eq") and bound > 0):
            return True
    match _bare(term):
        case Num():
            return is_nonzero_numeral(term)
        case App("add", (a, b)) if _is_nonnegative(a, facts) and _is_nonnegative(b, facts):
            return is_positive(a, facts) or is_positive(b, facts)
        case App("mul", args):
            return all(is_positive(arg, facts) for arg in args)
        case App("pow", (base, _)):
            return is_positive(base, facts)
        case App("factorial"):
            return True
        case bare:
            is_apart = ("ne", 0) in set(_bounds(bare, facts)) or app(NONZERO, bare) in facts
            return bare.type == NAT and (is_apart or app("prime", bare) in facts)


def _is_nonnegative(term: Term, facts: Facts) -> bool:
    match _bare(term):
        case Num() | App("abs") | App("pow", (_, Num("2"))):
            return True
        case bare:
            return bare.type == NAT or ("ge", 0) in set(_bounds(bare, facts)) or is_positive(bare, facts)


def _is_nonzero(term: Term, facts: Facts) -> bool:
    bare = _bare(term)
    if is_positive(term, facts) or any(app(known, bare) in facts for known in (NONZERO, "prime", "odd")):
        return True
    for order, bound in _bounds(term, facts):
        if (order, bound) in (("ne", 0), ("lt", 0)) or (order in ("lt", "le", "eq") and bound < 0):
            return True
    match bare:
        case App("mul" | "neg" | "abs", args):
            return all(_is_nonzero(arg, facts) for arg in args)
        case App("pow", (base, _)):
            return _is_nonzero(base, facts)
        case App("gcd", args):
            return any(_is_nonzero(arg, facts) for arg in args)
        case App("sub", (a, b)) if bare.type != NAT:
            return any(
                app(order, *pair) in facts for order in ("ne", "lt", "gt") for pair in ((a, b), (b, a))
            )
    return False
