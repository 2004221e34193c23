"""Real numbers: exact where they are rational, and otherwise enclosed between two floats.

An enclosure can show that two numbers differ, and which is larger, but never that they are equal.
The functions are total in the way that Mathlib's are.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from formalist.reasoning.evaluation.values import MOST_BITS, Value, bits, is_rational, unknown

_MARGIN = 1e-12
"""Relative, and thousands of times the rounding error of one floating-point operation."""
_TINY = 1e-300


@dataclass(frozen=True, eq=False)
class Enclosure:
    low: float
    high: float

    def __add__(self, other: Value) -> Value:
        other = enclosed(other)
        return around(self.low + other.low, self.high + other.high)

    def __mul__(self, other: Value) -> Value:
        if is_rational(other) and other == 0:
            return 0
        other = enclosed(other)
        return around(*(a * b for a in (self.low, self.high) for b in (other.low, other.high)))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Enclosure":
        return Enclosure(-self.high, -self.low)

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    def __abs__(self) -> "Enclosure":
        return Enclosure(max(self.low, -self.high, 0), max(-self.low, self.high))

    def __lt__(self, other: Value) -> bool:
        other = enclosed(other)
        return self.high < other.low or (False if other.high < self.low else unknown())

    def __gt__(self, other: Value) -> bool:
        return not self < other

    __le__, __ge__ = __lt__, __gt__

    def __eq__(self, other: object) -> bool:
        return self < other and self > other

    def __hash__(self) -> int:
        unknown()

    def __floor__(self) -> int:
        return math.floor(self.low) if math.floor(self.low) == math.floor(self.high) else unknown()

    def __str__(self) -> str:
        return f"{self.low:.6g}…"

    def inverse(self) -> "Enclosure":
        return around(1 / self.low, 1 / self.high) if self.low > 0 or self.high < 0 else unknown()


def around(*points: float) -> Enclosure:
    low, high = min(points), max(points)
    if not all(map(math.isfinite, points)):
        unknown()
    return Enclosure(low - abs(low) * _MARGIN - _TINY, high + abs(high) * _MARGIN + _TINY)


def enclosed(number: Value) -> Enclosure:
    if isinstance(number, Enclosure):
        return number
    return around(float(number)) if is_rational(number) else unknown()


def inverse(x: Value) -> Value:
    if is_rational(x):
        return Fraction(x.denominator, x.numerator) if x else 0
    return x.inverse()


def power(base: Value, exponent: Value) -> Value:
    if is_rational(exponent) and exponent.denominator == 1:
        return _whole_power(base, int(exponent))
    if is_rational(base) and base in (0, 1):
        return base if exponent != 0 else 1
    if enclosed(base).low <= 0:
        unknown()
    if is_rational(base) and is_rational(exponent):
        root = Fraction(*(round(part ** (1 / exponent.denominator)) for part in base.as_integer_ratio()))
        if _whole_power(root, exponent.denominator) == base:
            return _whole_power(root, exponent.numerator)
    return exp(log(base) * exponent)


def _whole_power(base: Value, exponent: int) -> Value:
    if exponent < 0:
        return inverse(_whole_power(base, -exponent))
    if is_rational(base):
        return base**exponent if (bits(base) - 1) * exponent <= MOST_BITS else unknown()
    return math.prod([base] * exponent) if exponent <= 64 else unknown()


def sqrt(x: Value) -> Value:
    return 0 if x <= 0 else power(x, Fraction(1, 2))


def exp(x: Value) -> Value:
    return 1 if is_rational(x) and x == 0 else _increasing(math.exp, x)


def log(x: Value) -> Value:
    return 0 if is_rational(x) and x in (0, 1, -1) else _increasing(math.log, x=abs(x), above=0)


def sin(x: Value) -> Value:
    return 0 if is_rational(x) and x == 0 else _wave(math.sin, x)


def cos(x: Value) -> Value:
    return 1 if is_rational(x) and x == 0 else _wave(math.cos, x)


def _increasing(function: Callable[[float], float], x: Value, above: float = -math.inf) -> Enclosure:
    x = enclosed(x)
    return around(function(x.low), function(x.high)) if x.low > above else unknown()


def _wave(function: Callable[[float], float], x: Value) -> Enclosure:
    """Its slope is at most 1."""
    x = enclosed(x)
    reach = x.high - x.low + _MARGIN
    return around(function(x.low) - reach, function(x.low) + reach)
