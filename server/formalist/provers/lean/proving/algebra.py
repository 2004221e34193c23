"""Lean's arithmetic as polynomials, whose atoms are texts, and back. Naturals are taken as integers."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from math import prod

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
    return quotient(inner) if (inner := _regrouped(term)) else (_atom(term), {})


def is_atom(term: Formula) -> bool:
    return polynomial(term) == _atom(term)


def is_regrouped(term: Formula) -> bool:
    """Its polynomial has atoms that it does not show."""
    return _regrouped(term) is not None


def cast(natural: Formula, type_: str) -> Formula:
    return Formula(head="Nat.cast", type=type_, args=(natural,))


def lowest(power: Formula) -> Formula:
    """`x ^ n`, for `x ^ (n + 2)`."""
    inner = _regrouped(power)
    return lowest(inner.args[0]) if inner else power


def _regrouped(term: Formula) -> Formula | None:
    """`x ^ (n + 1)` is `x ^ n * x ^ 1`, and the cast of a sum or a product is that of the casts."""
    match term.head, term.args:
        case "HPow.hPow", (base, exponent) if exponent.type == "Nat" and (own := _with_offset(exponent)):
            head, args = "HMul.hMul", [term.model_copy(update={"args": (base, each)}) for each in own]
        case "Nat.cast", (Formula(head="HAdd.hAdd" | "HMul.hMul" as head, args=operands),):
            args = [cast(each, term.type) for each in operands]
        case "Nat.cast", (Formula(head="HPow.hPow" as head, args=(base, exponent)),):
            args = [cast(base, term.type), exponent]
        case "Nat.cast", (Formula(head="numeral") as number,):
            return number.model_copy(update={"type": term.type})
        case _:
            return None
    return Formula(head=head, type=term.type, args=tuple(args))


def _with_offset(exponent: Formula) -> tuple[Formula, ...]:
    """`n` and `1` for `n + 1`, and `2 * n` and `2` for `2 * (n + 1)`."""
    match exponent.head, exponent.args:
        case "HAdd.hAdd", (_, Formula(head="numeral")):
            return exponent.args
        case "HMul.hMul", (Formula(value=int(times)) as factor, inner) if own := _with_offset(inner):
            offset = factor.model_copy(update={"text": str(times * int(own[1].text))})
            return exponent.model_copy(update={"args": (factor, own[0])}), offset
    return ()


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


def exact_quotient(
    value: Polynomial, divisor: Polynomial, parts: Sequence[Formula], type_: str
) -> str | None:
    """If naturals or integers can write it with no division, and with the atoms of those `parts`."""
    terms = [*parts, *(lowest(part) for part in parts if part.head == "HPow.hPow")]
    uncast = {
        base: term.written(ARGUMENT - 1)
        for term in terms
        if term.type == type_
        for base in atoms_of(_atom(term))
    }
    if (result := _divided(value, divisor)) is None:
        return None
    is_whole = all(weight.denominator == 1 and (weight > 0 or type_ == "Int") for _, weight in result.terms)
    if not is_whole or not uncast.keys() >= set(atoms_of(result)):  # Too large a product stays unexpanded.
        return None
    return written(
        Polynomial.of(
            (frozenset((uncast[base], power) for base, power in monomial), weight)
            for monomial, weight in result.terms
        )
    )


def _divided(value: Polynomial, divisor: Polynomial) -> Polynomial | None:
    """By long division, unless it leaves a remainder."""
    bases = sorted({*atoms_of(value), *atoms_of(divisor)}, key=str)

    def leading(of: Polynomial) -> tuple[list[int], Fraction]:
        return max(([dict(monomial).get(base, 0) for base in bases], weight) for monomial, weight in of.terms)

    result = constant(0)
    while value.terms and divisor.terms:
        (top, weight), (bottom, unit) = leading(value), leading(divisor)
        powers = [a - b for a, b in zip(top, bottom, strict=True)]
        if min(powers, default=0) < 0:
            return None
        monomial = frozenset((base, power) for base, power in zip(bases, powers, strict=True) if power)
        term = Polynomial.of([(monomial, weight / unit)])
        result, value = result + term, value - term * divisor
    return result if divisor.terms else None


def eliminated(value: Polynomial, equations: Sequence[Polynomial]) -> Polynomial:
    """With each equation solved for an atom that it has once, to the first power, and the fewest times."""
    if not equations:
        return value
    first, *rest = equations
    uses = atoms_of(first)
    weights = {
        base: coefficient_of(first, atom(base)) for base in sorted(uses, key=str) if uses.count(base) == 1
    }
    for base in sorted(filter(weights.__getitem__, weights), key=lambda base: abs(weights[base]))[:1]:
        solution = atom(base) - first * constant(1 / weights[base])
        value, *rest = (_substituted(each, base, solution) for each in (value, *rest))
    return eliminated(value, rest)


def _substituted(value: Polynomial, base: Hashable, solution: Polynomial) -> Polynomial:
    total = constant(0)
    for monomial, weight in value.terms:
        factors = ((solution if each == base else atom(each)) ** constant(power) for each, power in monomial)
        total += prod(factors, start=constant(weight))
    return total


def degree(value: Polynomial) -> int:
    return max((sum(power for _, power in monomial) for monomial, _ in value.terms), default=0)


def atoms_of(value: Polynomial) -> list[Hashable]:
    """Each as often as there are monomials that have it."""
    return [base for monomial, _ in value.terms for base, _ in monomial]


def coefficient_of(value: Polynomial, monomial: Polynomial) -> Fraction:
    [(wanted, _)] = monomial.terms
    return dict(value.terms).get(wanted, Fraction(0))


def _atom(term: Formula) -> Polynomial:
    """Its text has its type wherever it stands."""
    if term.type == "Nat":
        term = cast(term, "Int")
    if term.head == "HPow.hPow" and all(part.args or part.value is not None for part in term.args[0].parts()):
        return atom(f"({term.written()} : {term.type})")
    return atom(term.written(ARGUMENT - 1))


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
