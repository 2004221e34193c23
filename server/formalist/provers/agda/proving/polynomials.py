"""Terms as polynomials and back. Whatever is no sum, product or power is an atom."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache, reduce
from typing import cast

from formalist.provers.agda.proving.trees import Tree, is_numeral, shown
from formalist.statement.polynomials import Monomial, Polynomial, atom, constant

_NAMED = {"zero": 0, "0ℤ": 0, "+0": 0, "1ℤ": 1, "-1ℤ": -1}
_HIGHEST_POWER = 8
_MOST_TRIES = 50


@lru_cache(maxsize=4096)
def polynomial(tree: Tree) -> Polynomial:
    """Subtraction must be that of ℤ."""
    match tree:
        case str() if tree in _NAMED or is_numeral(tree):
            return constant(_NAMED[tree] if tree in _NAMED else int(tree))
        case ("+_", number) if is_numeral(number):
            return polynomial(number)
        case ("suc", value):
            return polynomial(value) + constant(1)
        case ("-_", value):
            return -polynomial(value)
        case ("_+_", left, right):
            return polynomial(left) + polynomial(right)
        case ("_-_", left, right):
            return polynomial(left) - polynomial(right)
        case ("_*_", left, right):
            return polynomial(left) * polynomial(right)
        case ("_^_", base, power) if is_numeral(power) and (polynomial(power).value or 0) <= _HIGHEST_POWER:
            return polynomial(base) ** polynomial(power)
    return atom(tree)


def atoms(tree: Tree) -> list[Tree]:
    found = {cast("Tree", each) for monomial, _ in polynomial(tree).terms for each, _ in monomial}
    return sorted(found, key=str)


def written(value: Polynomial, is_integer: bool) -> Tree:
    def number(size: Fraction) -> Tree:
        plain: Tree = ("+_", str(abs(size))) if is_integer else str(size)
        return ("-_", plain) if size < 0 else plain

    def term(monomial: Monomial, coefficient: Fraction) -> Tree:
        factors = sorted((cast("Tree", each) for each in Counter(dict(monomial)).elements()), key=shown)
        return _joined("_*_", factors if coefficient == 1 and factors else [number(coefficient), *factors])

    return _joined("_+_", [term(*each) for each in _ordered(value)] or [number(Fraction(0))])


def is_positive(value: Polynomial) -> bool:
    """It can be written in ℕ."""
    return all(coefficient > 0 for _, coefficient in value.terms)


def divided(value: Polynomial, divisor: Polynomial, in_naturals: bool) -> tuple[Polynomial, Polynomial]:
    """A quotient and a remainder, with whole coefficients."""
    quotient = constant(0)
    if divisor.terms:
        lead, size = _ordered(divisor)[0]
        for monomial, _ in _ordered(value):
            mine, theirs = Counter(dict(monomial)), Counter(dict(lead))
            times = int(dict(value.terms).get(monomial, Fraction(0)) / size) if theirs <= mine else 0
            for each in range(times, 0, -1)[:_MOST_TRIES] if in_naturals else [times]:
                factor = Polynomial.of([(frozenset((mine - theirs).items()), Fraction(each))])
                if not in_naturals or is_positive(value - factor * divisor):
                    quotient, value = quotient + factor, value - factor * divisor
                    break
    return quotient, value


def solved(pattern: Polynomial, unknown: str, value: Polynomial) -> Polynomial | None:
    """The unknown's value at which a pattern that is linear in it has this value."""
    factor, offset = divided(pattern, atom(unknown), in_naturals=False)
    quotient, rest = divided(value - offset, factor, in_naturals=False)
    is_linear = not divided(factor, atom(unknown), in_naturals=False)[0].terms
    return quotient if is_linear and not rest.terms else None


def _ordered(value: Polynomial) -> list[tuple[Monomial, Fraction]]:
    """The highest degree first."""

    def rank(term: tuple[Monomial, Fraction]) -> tuple[int, list[str]]:
        factors = sorted(map(str, Counter(dict(term[0])).elements()))
        return -len(factors), factors

    return sorted(value.terms, key=rank)


def _joined(operation: str, operands: list[Tree]) -> Tree:
    return reduce(lambda left, right: (operation, left, right), operands)
