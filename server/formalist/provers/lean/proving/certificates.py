"""Which squares and products make polynomial constraints contradict each other linearly.

The answer is a hint, found in floating point. Lean checks it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, combinations_with_replacement, islice
from math import prod
from typing import Literal

from formalist.provers.lean.proving.algebra import atoms_of, coefficient_of, degree, eliminated
from formalist.statement.polynomials import Monomial, Polynomial, atom, constant

_MOST_ATOMS = 6
_MOST_PRODUCTS = 260
_MOST_PIVOTS = 200
_TINY = 1e-9


@dataclass(frozen=True)
class Factor:
    """A polynomial that is positive, nonnegative or zero; the root of a square; or anything at all."""

    sign: Literal["positive", "nonnegative", "zero", "squared", "any"]
    base: Polynomial

    @cached_property
    def value(self) -> Polynomial:
        return self.base * self.base if self.sign == "squared" else self.base

    @cached_property
    def degree(self) -> int:
        return degree(self.value)


Product = tuple[Factor, ...]


def certificate(constraints: Sequence[Factor], roots: Sequence[Polynomial] = ()) -> list[Product] | None:
    """The last constraint is the denial of the claim. The squares of the `roots` are tried first."""
    squares = [Factor("squared", root) for root in dict.fromkeys(roots)]
    if found := linear_certificate([*constraints, *squares]):
        return found
    bases = {base for each in constraints for base in atoms_of(each.base)}
    highest = max((degree(each.base) for each in constraints), default=0)
    if len(bases) > _MOST_ATOMS or not 2 <= highest <= 6:
        return None
    atoms = [atom(base) for base in sorted(bases, key=str)]
    squares += [Factor("squared", root) for root in _roots(constraints, atoms, highest) if root not in roots]
    plain = _alone([*constraints, *squares])
    if found := _contradiction(plain):
        return found
    for limit in (highest, highest + 1):
        products = islice(_products(constraints, squares, atoms, limit), _MOST_PRODUCTS)
        if found := _contradiction([*plain, *products]):
            return found
    return None


def is_linear_consequence(claim: Factor, known: Sequence[Factor]) -> bool:
    """The claim is that a polynomial is positive, or nonnegative."""
    denial = Factor("nonnegative" if claim.sign == "positive" else "positive", -claim.base)
    return linear_certificate([*known, denial]) is not None


def linear_certificate(constraints: Sequence[Factor]) -> list[Product] | None:
    """With no products, and so for any number of constraints."""
    return _contradiction(_alone(constraints))


def _alone(factors: Sequence[Factor]) -> list[Product]:
    return [(each,) for each in (Factor("positive", constant(1)), *factors)]


def _products(
    constraints: Sequence[Factor], squares: Sequence[Factor], atoms: Sequence[Polynomial], limit: int
) -> Iterator[Product]:
    signed = [each for each in constraints if each.sign != "zero"]
    multipliers = [Factor("any", each) for each in _monomials(atoms, 2)[1:]]
    candidates: list[Product] = [
        *combinations_with_replacement(signed, 2),
        *((multiplier, each) for each in constraints if each.sign == "zero" for multiplier in multipliers),
        *((each, square) for square in squares for each in signed),
        *combinations_with_replacement(signed, 3),
    ]
    return (each for each in candidates if sum(factor.degree for factor in each) <= limit)


def _monomials(atoms: Sequence[Polynomial], highest: int) -> list[Polynomial]:
    chosen = (each for size in range(highest + 1) for each in combinations_with_replacement(atoms, size))
    return [prod(each, start=constant(1)) for each in chosen]


def _roots(constraints: Sequence[Factor], atoms: Sequence[Polynomial], highest: int) -> list[Polynomial]:
    """Those that complete the constraints' squares, then differences and sums of monomials."""
    equations = [each.base for each in constraints if each.sign == "zero"]
    values = [each.base for each in reversed(constraints)]
    values.insert(1, eliminated(values[0], equations))
    roots = [root for value in values for signed in (-value, value) for root in _completed(signed, atoms)]
    monomials = _monomials(atoms, 2 if highest >= 4 and len(atoms) <= 3 else 1)
    roots += [*monomials[1:], *(a - b for a, b in combinations(monomials, 2))]
    roots += [a + b for a, b in combinations(_monomials(atoms, 1), 2)]
    return list({root.primitive.unsigned: root.primitive for root in roots}.values())


def _completed(value: Polynomial, atoms: Sequence[Polynomial]) -> Iterator[Polynomial]:
    """Lagrange's reduction, with monomials for the variables of the quadratic form."""
    basis = _monomials(atoms, min(degree(value) // 2, 2))[::-1]
    for index, pivot in enumerate(basis[:-1]):
        if (weight := coefficient_of(value, pivot * pivot)) > 0:
            root = pivot
            for other in basis[index + 1 :]:
                root += other * constant(coefficient_of(value, pivot * other) / (2 * weight))
            value -= root * root * constant(weight)
            yield root


def _contradiction(products: Sequence[Product]) -> list[Product] | None:
    """Some that add up to zero, with nonnegative weights of which a positive product has some."""
    columns: list[tuple[Product, dict[Monomial | None, float]]] = []
    for product in products:
        value = prod((factor.value for factor in product[1:]), start=product[0].value)
        size = max((abs(weight) for _, weight in value.terms), default=1)
        entries: dict[Monomial | None, float] = {
            monomial: float(weight / size) for monomial, weight in value.terms
        }
        if product[-1].sign == "zero":
            columns.append((product, {monomial: -weight for monomial, weight in entries.items()}))
        columns.append((product, entries | {None: float(all(each.sign == "positive" for each in product))}))
    keys = dict.fromkeys(key for _, entries in columns for key in entries)
    rows = [[*(entries.get(key, 0.0) for _, entries in columns), float(key is None)] for key in keys]
    support = _nonnegative_solution(rows)
    return None if support is None else [columns[index][0] for index in sorted(support)]


def _nonnegative_solution(rows: list[list[float]]) -> list[int] | None:
    """The support of one, by the simplex method's first phase. Each row ends in its right side."""
    basis: list[int | None] = [None] * len(rows)
    objective = [sum(column) for column in zip(*rows, strict=True)]
    for _ in range(_MOST_PIVOTS):
        if objective[-1] < _TINY:
            return [
                index for index, row in zip(basis, rows, strict=True) if index is not None and row[-1] > _TINY
            ]
        entering = max(range(len(objective) - 1), key=objective.__getitem__)
        ratios = [
            (row[-1] / row[entering], -row[entering], i)
            for i, row in enumerate(rows)
            if row[entering] > _TINY
        ]
        if objective[entering] < _TINY or not ratios:
            return None
        leaving = min(ratios)[2]
        pivot = [entry / rows[leaving][entering] for entry in rows[leaving]]
        *rows, objective = (
            [a - weight * b for a, b in zip(row, pivot, strict=True)] if (weight := row[entering]) else row
            for row in (*rows, objective)
        )
        rows[leaving], basis[leaving] = pivot, entering
    return None
