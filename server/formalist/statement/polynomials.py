"""Polynomials with rational coefficients, over any atoms that can be hashed."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm

Monomial = frozenset[tuple[Hashable, int]]
_UNIT: Monomial = frozenset()
_MOST_TERMS = 400
_MOST_BITS = 10_000


@dataclass(frozen=True, slots=True)
class Polynomial:
    terms: frozenset[tuple[Monomial, Fraction]]

    @staticmethod
    def of(terms: Iterable[tuple[Monomial, Fraction]]) -> "Polynomial":
        total: dict[Monomial, Fraction] = {}
        for monomial, coefficient in terms:
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
        return Polynomial(frozenset(term for term in total.items() if term[1]))

    @property
    def value(self) -> Fraction | None:
        """If it is a constant."""
        if any(monomial for monomial, _ in self.terms):
            return None
        return next((coefficient for _, coefficient in self.terms), Fraction(0))

    @property
    def primitive(self) -> "Polynomial":
        """Its positive multiple whose coefficients are coprime integers."""
        numerators = gcd(*(coefficient.numerator for _, coefficient in self.terms))
        denominators = lcm(*(coefficient.denominator for _, coefficient in self.terms))
        return self * constant(Fraction(denominators, numerators or 1))

    @property
    def unsigned(self) -> frozenset["Polynomial"]:
        return frozenset((self, -self))

    @property
    def inverse(self) -> "Polynomial":
        """An atom never cancels against its inverse, since it may be zero."""
        if len(self.terms) != 1:
            return atom(("inverse", self))
        [(monomial, coefficient)] = self.terms
        inverted = frozenset((("inverse", factor), power) for factor, power in monomial)
        return Polynomial.of([(inverted, 1 / coefficient)])

    def __add__(self, other: "Polynomial") -> "Polynomial":
        return Polynomial.of([*self.terms, *other.terms])

    def __neg__(self) -> "Polynomial":
        return Polynomial(frozenset((monomial, -coefficient) for monomial, coefficient in self.terms))

    def __sub__(self, other: "Polynomial") -> "Polynomial":
        return self + -other

    def __mul__(self, other: "Polynomial") -> "Polynomial":
        if len(self.terms) * len(other.terms) > _MOST_TERMS:
            return atom(("product", frozenset((self, other))))
        return Polynomial.of((_times(m, n), a * b) for m, a in self.terms for n, b in other.terms)

    def __pow__(self, exponent: "Polynomial") -> "Polynomial":
        power = exponent.value
        bits = sum(c.numerator.bit_length() + c.denominator.bit_length() for _, c in self.terms)
        if power is None or power.denominator != 1 or abs(power) * bits > _MOST_BITS:
            return atom(("power", self, exponent))
        if power < 0:
            return (self**-exponent).inverse
        result = constant(1)
        for digit in f"{power.numerator:b}":
            result = result * result * self if digit == "1" else result * result
        return result


def constant(value: Fraction | int) -> Polynomial:
    return Polynomial.of([(_UNIT, Fraction(value))])


def atom(key: Hashable) -> Polynomial:
    return Polynomial(frozenset([(frozenset([(key, 1)]), Fraction(1))]))


def _times(a: Monomial, b: Monomial) -> Monomial:
    return frozenset((Counter(dict(a)) + Counter(dict(b))).items()) if a and b else a or b
