"""Finite sums and products: index ranges, and the dots of `1 + 3 + … + (2n - 1)`."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import factorial
from operator import add, mul, sub, truediv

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
    map_children,
    substitute,
    subterms,
)
from formalist.statement.types import NAT

_OPERATIONS = {"add": add, "sub": sub, "mul": mul, "div": truediv, "bracketed_fraction": truediv}
_SMALL = 64


def index_range(first: Term, last: Term) -> Term:
    match first, last:
        case Num("0"), App("sub", (count, Num("1"))):
            return app("below", count)
        case Num("0"), Num(digits) if digits.isdigit():
            return app("below", Num(str(int(digits) + 1)))
        case Num("0"), _:
            return app("below", app("add", last, Num("1")))
    return app("from_to", first, last)


def index_ends(indices: Term) -> tuple[Term, Term] | None:
    match indices:
        case App("from_to", (first, last)):
            return first, last
        case App("below", (App("add", (last, Num("1"))),)):
            return Num("0"), last
        case App("below", (count,)):
            return Num("0"), app("sub", count, Num("1"))
    return None


def fill_dots(concept: str, shown: Sequence[Term], last: Term) -> Term | None:
    """The last term gives the pattern. It counts only if it yields every term shown before the dots."""
    if not free_names(last):
        return _up_to_a_numeral(concept, shown, last)
    names = free_names(last)
    counters = [name for name in names if all(name not in free_names(term) for term in shown)]
    # One term shows the pattern only of `a_1 + … + a_n`.
    is_applied = isinstance(last, Call) or (isinstance(last, App) and last.concept.startswith("`"))
    if len(counters) != 1 or len(shown) < (1 if is_applied else 2):
        return None
    index, count = fresh_name("ikj", names), Var(counters[0])
    previous = app("sub", count, Num("1"))
    patterns = [
        (_replaced(last, previous, Var(index)), previous),
        (substitute(last, {count.name: Var(index)}), count),
    ]
    for general, bound in patterns:
        for start in (1, 0, 2):
            terms = (substitute(general, {index: Num(str(start + step))}) for step in range(len(shown)))
            if count.name not in free_names(general) and all(map(_same_value, terms, shown)):
                return app(concept, index_range(Num(str(start)), bound), Bind("lambda", index, NAT, general))
    return None


def _up_to_a_numeral(concept: str, shown: Sequence[Term], last: Term) -> Term | None:
    """As in `1² + 2² + … + 100²`, where the largest numeral counts."""
    numerals = [part for part in subterms(last) if isinstance(part, Num)]
    end = max(numerals, key=lambda numeral: Fraction(numeral.digits), default=None)
    general = end and fill_dots(concept, shown, _replaced(last, end, Var("n")))
    return substitute(general, {"n": end}) if general and end else None


def _replaced(term: Term, old: Term, new: Term) -> Term:
    return new if term == old else map_children(term, lambda child: _replaced(child, old, new))


def _same_value(a: Term, b: Term) -> bool:
    values = {name: Fraction(101 + 12 * i, 7) for i, name in enumerate(free_names(app("eq", a, b)))}
    try:
        return a == b or _value(a, values) == _value(b, values)
    except ArithmeticError:
        return False


def _value(term: Term, values: Mapping[str, Fraction]) -> Fraction:
    match term:
        case Num(digits):
            return Fraction(digits)
        case Var(name):
            return values[name]
        case Call(Var(name), (index,)):
            return values[name] + _value(index, values) ** 3 / 97
        case App("neg", (a,)):
            return -_value(a, values)
        case App("pow", (a, b)) if (n := _value(b, values)).denominator == 1 and abs(n) < _SMALL:
            return _value(a, values) ** n.numerator
        case App("factorial", (a,)) if (n := _value(a, values)).denominator == 1 and 0 <= n < _SMALL:
            return Fraction(factorial(n.numerator))
        case App(concept, (a, b)) if concept in _OPERATIONS:
            return Fraction(_OPERATIONS[concept](_value(a, values), _value(b, values)))
    raise ArithmeticError


def at_most(term: Term, last: Term) -> Term:
    """With no subtraction for `n - 1`."""
    match last:
        case App("sub", (end, Num("1"))):
            return app("lt", term, end)
    return app("le", term, last)
