"""What terms evaluate to.

A proposition is a `bool`; a number is an `int`, a `Fraction`, an `Enclosure` or a `Gaussian`; a list or a
pair is a tuple; a set is a `frozenset` or a `Comprehension`. So Python's own operators serve, and a value
that cannot answer one raises `Unknown`.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NoReturn

from formalist.statement.terms import App, Term

Value = Any
Values = Mapping[str, Value]
Code = Callable[[Values], Value]
"""A compiled term."""

MOST_BITS = 20_000
MOST_ELEMENTS = 10_000
_MOST_BITS_SHOWN = 130


class Unknown(ArithmeticError):
    """The value cannot be computed exactly, or not cheaply."""


def unknown(*_: object) -> NoReturn:
    raise Unknown


class Opaque:
    """A value that cannot be compared with another."""

    def __eq__(self, other: object) -> bool:
        raise Unknown

    def __hash__(self) -> int:
        raise Unknown


@dataclass(frozen=True, eq=False)
class Function(Opaque):
    call: Callable[[Value], Value]
    text: str = ""
    """Empty if the statement itself defines it."""
    properties: frozenset[str] = frozenset()
    """Concepts that are known to hold of it, such as `injective`."""

    def __call__(self, argument: Value) -> Value:
        return self.call(argument)


@dataclass(frozen=True, eq=False)
class Comprehension(Opaque):
    holds: Callable[[Value], bool]

    def __contains__(self, element: Value) -> bool:
        return self.holds(element)


def truth(code: Code, values: Values) -> bool | None:
    try:
        result = code(values)
    except ArithmeticError:
        return None
    return result if isinstance(result, bool) else None


def every(codes: Iterable[Code], values: Values) -> bool | None:
    """One false part settles a conjunction, whatever is unknown of the others."""
    verdict: bool | None = True
    for code in codes:
        result = truth(code, values)
        if result is False:
            return False
        verdict = verdict and result
    return verdict


def is_rational(value: Value) -> bool:
    return isinstance(value, int | Fraction)


def bits(number: int | Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def weight(value: Value) -> float:
    """About how much work it took to make, where trying one small case is 1."""
    kind = type(value)
    if kind in (tuple, frozenset):
        return len(value) / 4
    return bits(value) / 500 if kind in (int, Fraction) else 0


def capped(number: Value) -> Value:
    return unknown() if is_rational(number) and bits(number) > MOST_BITS else number


def whole(value: Value) -> int:
    return int(value) if is_rational(value) and value.denominator == 1 else unknown()


def natural(value: Value, most: int | None = None) -> int:
    number = whole(value)
    return number if number >= 0 and (most is None or number <= most) else unknown()


def finite(collection: Value) -> Value:
    return collection if isinstance(collection, tuple | frozenset) else unknown()


def shown(value: Value, type: Term | None = None) -> str:
    """In a mathematician's notation. The type tells a pair from a list."""
    inner = type.args if isinstance(type, App) and type.args else (None,)
    match value:
        case bool():
            return str(value).lower()
        case int() | Fraction() if bits(value) > _MOST_BITS_SHOWN:
            return f"a number of about {round(bits(value) * 0.30103)} digits"
        case tuple() if isinstance(type, App) and type.concept == "pair":
            return f"({', '.join(map(shown, value, inner))})"
        case tuple():
            return f"[{', '.join(shown(element, inner[0]) for element in value)}]"
        case frozenset():
            elements = sorted((shown(element, inner[0]) for element in value), key=lambda t: (len(t), t))
            return f"{{{', '.join(elements)}}}" if value else "∅"
        case Function():
            return value.text and f"({value.text})"
        case Comprehension() | None:
            return ""
    return str(value)
