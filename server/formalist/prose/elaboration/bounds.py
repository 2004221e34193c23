"""Proving `a ≤ b` from the premises by linear arithmetic, so that `b - a` may stay a natural number."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from formalist.statement.terms import App, Cast, Num, Term, app, map_children, subterms
from formalist.statement.types import INT, NAT

Linear = dict[Term, Fraction]
"""A sum of multiples of atoms, `ONE` among them. As a fact, it says that the sum is at least 0."""

ONE = Num("1")
_SLACK = App("slack")
"""Positive and smaller than any number, to make an inequality strict."""
_MOST_ROWS = 300


def at_most(a: Term, b: Term, facts: Sequence[Term], thorough: bool = False) -> bool:
    """Subtraction is exact here, as in prose. `thorough` also uses what is known of powers and factorials."""
    a, b = uncast(a), uncast(b)
    whole = _is_whole(a) and _is_whole(b)
    denial = _gap(a, b, -1) if whole else _gap(a, app("add", b, _SLACK))
    rows = [row for fact in facts for row in _rows(uncast(fact))] + [denial]
    for atom in {atom for row in rows for atom in row} - {ONE}:
        rows += [{atom: Fraction(1)}] * _is_natural(atom)
        rows += _growth(atom, facts) if thorough else []
    return _contradictory(rows)


def is_nonnegative(term: Term, facts: Sequence[Term]) -> bool:
    match term := uncast(term):
        case App("sqrt" | "exp" | "abs" | "pi"):
            return True
        case App("pow", (base, exponent)):
            is_even = isinstance(exponent, Num) and exponent.digits.isdigit() and not int(exponent.digits) % 2
            if is_even or is_nonnegative(base, facts):
                return True
        case App("add" | "mul" | "div", args) if all(is_nonnegative(arg, facts) for arg in args):
            return True
    return at_most(Num("0"), term, facts)


def uncast(term: Term) -> Term:
    return uncast(term.value) if isinstance(term, Cast) else map_children(term, uncast)


def is_plain(fact: Term) -> bool:
    """It means the same at every number type."""
    return not any(isinstance(part, App) and part.concept in ("sub", "div") for part in subterms(fact))


def _rows(fact: Term) -> Iterator[Linear]:
    match fact:
        case App("and", parts) | App("native", parts) if fact.concept == "and" or is_plain(fact):
            yield from (row for part in parts for row in _rows(part))
        case App("gt" | "ge" as relation, (a, b)):
            yield from _rows(app({"gt": "lt", "ge": "le"}[relation], b, a))
        case App("lt" | "le" as relation, (a, b)):
            yield _gap(b, a, -1 if relation == "lt" and _is_whole(a) and _is_whole(b) else 0)
        case App("eq", (a, b)):
            yield from (_gap(a, b), _gap(b, a))
        case App("ne", (a, Num("0"))) | App("odd", (a,)) if _is_natural(a):
            yield _gap(a, ONE)
        case App("prime", (a,)):
            yield _gap(a, Num("2"))


def _growth(atom: Term, facts: Sequence[Term]) -> list[Linear]:
    match atom:
        case App("factorial"):
            return [_gap(atom, ONE)]
        case App("pow", (base, exponent)) if _is_natural(base) and at_most(Num("0"), exponent, facts):
            positive = [_gap(atom, ONE)] * at_most(ONE, base, facts)
            return positive + [_gap(atom, base)] * at_most(ONE, exponent, facts)
    return []


def _is_whole(term: Term) -> bool:
    if isinstance(term, App) and term.concept in ("add", "sub", "mul", "neg"):
        return all(map(_is_whole, term.args))
    return term.type == INT or _is_natural(term)


def _is_natural(term: Term) -> bool:
    match term:
        case Num(digits):
            return digits.isdigit()
        case App("add" | "mul" | "pow" | "min" | "max" | "mod", args):
            return all(map(_is_natural, args))
    return term.type == NAT


def _gap(larger: Term, smaller: Term, offset: int = 0) -> Linear:
    return _sum((_linear(larger), 1), (_linear(smaller), -1), ({ONE: Fraction(offset)}, 1))


def _sum(*parts: tuple[Linear, Fraction | int]) -> Linear:
    total: Linear = {}
    for row, factor in parts:
        for atom, coefficient in row.items():
            total[atom] = total.get(atom, 0) + factor * coefficient
    return {atom: coefficient for atom, coefficient in total.items() if coefficient}


def _linear(term: Term) -> Linear:
    match term:
        case Num(digits):
            return {ONE: Fraction(digits)}
        case App("add" | "sub" as concept, (a, b)):
            return _sum((_linear(a), 1), (_linear(b), 1 if concept == "add" else -1))
        case App("neg", (a,)):
            return _sum((_linear(a), -1))
        case App("mul", (Num(digits), a) | (a, Num(digits))):
            return _sum((_linear(a), Fraction(digits)))
        case App("pow", (Num(base), Num(exponent))) if exponent.isdigit() and len(base + exponent) < 6:
            return {ONE: Fraction(base) ** int(exponent)}
    return {term: Fraction(1)}


def _contradictory(rows: list[Linear]) -> bool:
    """Fourier–Motzkin elimination."""
    while len(rows) < _MOST_ROWS:
        constant = (row for row in rows if row.keys() <= {ONE, _SLACK})
        if any((row.get(ONE, 0), row.get(_SLACK, 0)) < (0, 0) for row in constant):
            return True
        atom = next((atom for row in reversed(rows) for atom in row if atom not in (ONE, _SLACK)), None)
        if atom is None:
            return False
        above, below = ([row for row in rows if sign * row.get(atom, 0) > 0] for sign in (1, -1))
        rows = [row for row in rows if atom not in row]
        rows += [_sum((a, -b[atom]), (b, a[atom])) for a in above for b in below]
    return False
