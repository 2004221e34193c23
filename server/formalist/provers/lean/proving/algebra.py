"""Lean's arithmetic as polynomials, whose atoms are texts, and back. Naturals are taken as integers."""

from collections.abc import Hashable
from fractions import Fraction

from formalist.provers.lean.proving.shapes import ARGUMENT, INTEGERS, Formula
from formalist.statement.polynomials import Polynomial, atom, constant

_HIGHEST_POWER = 8
Factors = dict[Polynomial, int]
"""A product of powers."""
Quotient = tuple[Polynomial, Factors]
"""A numerator and a denominator."""


def polynomial(term: Formula) -> Polynomial:
    """A quotient by anything but a number is an atom."""
    numerator, denominator = quotient(term)
    if not denominator:
        return numerator
    match term.head, term.args:
        case "HAdd.hAdd", (left, right):
            return polynomial(left) + polynomial(right)
        case "HSub.hSub", (left, right):
            return polynomial(left) - polynomial(right)
    return _atom(term)


def quotient(term: Formula) -> Quotient:
    """It gives the term wherever no divisor is zero."""
    is_field = term.type not in INTEGERS
    match term.head, term.args:
        case "numeral", _:
            return constant(int(term.text)), {}
        case "Neg.neg", (value,):
            numerator, denominator = quotient(value)
            return -numerator, denominator
        case "HAdd.hAdd" | "HSub.hSub", (left, right) if term.head == "HAdd.hAdd" or term.type != "Nat":
            return _sum(quotient(left), quotient(right), 1 if term.head == "HAdd.hAdd" else -1)
        case "HMul.hMul", (left, right):
            return _product(quotient(left), quotient(right))
        case "HDiv.hDiv", (left, right) if is_field:
            return _product(quotient(left), _inverse(quotient(right)))
        case "Inv.inv", (value,):
            return _inverse(quotient(value))
        case "HPow.hPow", (base, Formula(type="Nat", value=int(power))) if power <= _HIGHEST_POWER:
            numerator, denominator = quotient(base)
            return numerator ** constant(power), {factor: n * power for factor, n in denominator.items()}
    return _atom(term), {}


def difference(left: Formula, right: Formula) -> Quotient:
    return _sum(quotient(left), quotient(right), -1)


def expanded(factors: Factors) -> Polynomial:
    result = constant(1)
    for factor, power in factors.items():
        result *= factor ** constant(power)
    return result


def written(value: Polynomial, *, enclosed: bool = False) -> str:
    def order(term: tuple[str, Fraction]) -> tuple[bool, bool, str]:
        return term[1] < 0, not term[0], term[0]

    powers = (
        (" * ".join(sorted(f"{base} ^ {n}" if n > 1 else f"{base}" for base, n in monomial)), coefficient)
        for monomial, coefficient in value.terms
    )
    text = ""
    for product, coefficient in sorted(powers, key=order):
        size = str(abs(coefficient)).replace("/", " / ")
        term = product if product and size == "1" else f"{size} * {product}" if product else size
        text += f" {'-' if coefficient < 0 else '+'} {term}"
    text = text.removeprefix(" + ").replace(" - ", "-", text.startswith(" - ")) or "0"
    is_atom = degree(value) == 1 and [weight for _, weight in value.terms] == [Fraction(1)]
    return f"({text})" if enclosed and not is_atom else text


def exact_quotient(term: Formula, less: Fraction, divisor: Fraction) -> str | None:
    """`(term - less) / divisor` for a natural or an integer, if its type can write that with no division."""
    value = (polynomial(term) - constant(less)) * constant(1 / divisor)
    uncast = {
        base: part.written(ARGUMENT - 1)
        for part in term.parts()
        if part.type == term.type
        for base in atoms_of(_atom(part))
    }
    is_whole = all(
        weight.denominator == 1 and (weight > 0 or term.type == "Int") for _, weight in value.terms
    )
    if not is_whole or not uncast.keys() >= set(atoms_of(value)):  # Too large a product stays unexpanded.
        return None
    return written(
        Polynomial.of(
            (frozenset((uncast[base], power) for base, power in monomial), weight)
            for monomial, weight in value.terms
        )
    )


def degree(value: Polynomial) -> int:
    return max((sum(power for _, power in monomial) for monomial, _ in value.terms), default=0)


def atoms_of(value: Polynomial) -> list[Hashable]:
    """Each as often as there are monomials that have it."""
    return [base for monomial, _ in value.terms for base, _ in monomial]


def coefficient_of(value: Polynomial, monomial: Polynomial) -> Fraction:
    [(wanted, _)] = monomial.terms
    return dict(value.terms).get(wanted, Fraction(0))


def _atom(term: Formula) -> Polynomial:
    if term.type != "Nat":
        return atom(term.written(ARGUMENT - 1))
    return atom(f"({term.text} : Int)" if term.head == "variable" else f"(({term.written()} : Nat) : Int)")


def _sum(a: Quotient, b: Quotient, sign: int) -> Quotient:
    common = {factor: max(a[1].get(factor, 0), b[1].get(factor, 0)) for factor in a[1] | b[1]}
    left, right = (
        top * expanded({factor: n - own.get(factor, 0) for factor, n in common.items()})
        for top, own in (a, b)
    )
    return left + right * constant(sign), common


def _product(a: Quotient, b: Quotient) -> Quotient:
    return a[0] * b[0], {factor: a[1].get(factor, 0) + b[1].get(factor, 0) for factor in a[1] | b[1]}


def _inverse(a: Quotient) -> Quotient:
    top, value = expanded(a[1]), a[0].value
    return (top * constant(1 / value), {}) if value else (top, {a[0]: 1})
