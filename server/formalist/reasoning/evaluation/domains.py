"""The values of types: small and boundary ones first."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations, islice, product

from formalist.reasoning.evaluation.complexes import gaussian
from formalist.reasoning.evaluation.values import (
    MOST_ELEMENTS,
    Function,
    Opaque,
    Value,
    natural,
    shown,
    unknown,
)
from formalist.statement.terms import App, Term
from formalist.statement.types import BOOL, COMPLEX, INT, NAT, NUMBERS, PROP, TYPE

_MOST_SAMPLES = 128


@dataclass(frozen=True, eq=False)
class Domain(Opaque):
    samples: Sequence[Value]
    complete: bool = False
    """The type has no other values."""
    number: Term | None = None
    """Which number type it is."""

    def __str__(self) -> str:
        return shown(frozenset(self.samples))


def as_domain(value: Value) -> Domain:
    """A proposition is the type of its proofs."""
    if isinstance(value, bool):
        return Domain([None] * value, complete=True)
    return value if isinstance(value, Domain) else unknown()


def is_inhabited(value: Value) -> bool:
    """Of a proposition, this is its truth. Agda makes no difference between the two."""
    if isinstance(value, bool):
        return value
    domain = as_domain(value)
    return bool(domain.samples) or (False if domain.complete else unknown())


def below(size: Value) -> Domain:
    return Domain(range(natural(size, MOST_ELEMENTS)), complete=True)


@cache
def basic(type: Term) -> Domain | None:
    if type in (BOOL, PROP):
        return Domain([False, True], complete=True)
    if type == TYPE:
        return Domain([below(size) for size in (2, 3, 1, 0)])
    return Domain(_numbers(type), number=type) if type in NUMBERS else None


def _numbers(type: Term) -> list[Value]:
    if type == NAT:
        return list(range(_MOST_SAMPLES))
    sizes: list[Value] = list(range(1, _MOST_SAMPLES // 2))
    if type != INT:
        fractions = [Fraction(*pair) for pair in ((1, 2), (3, 2), (1, 3), (1, 4), (5, 2), (2, 3), (1, 10))]
        sizes = [*_alternating(sizes[1:9], fractions), Fraction(1, 100), *sizes[9:], 100, 1000]
        sizes.insert(0, 1)
    numbers = [0, *(sign * size for size in sizes for sign in (1, -1))]
    if type == COMPLEX:
        return list(_alternating(numbers, [gaussian(a, b) for a in (0, 1, -1, 2) for b in (1, -1, 2)]))
    return numbers


def _alternating(first: Sequence[Value], second: Sequence[Value]) -> Iterator[Value]:
    for index in range(max(len(first), len(second))):
        yield from (*first[index : index + 1], *second[index : index + 1])


def _some(values: Iterable[Value], complete: bool) -> Domain:
    samples = list(islice(values, _MOST_SAMPLES + 1))
    return Domain(samples, complete and len(samples) <= _MOST_SAMPLES)


def _is_tiny(domain: Domain) -> bool:
    return domain.complete and len(domain.samples) <= 4


def _lists(element: Domain) -> Domain:
    lists = (items for length in range(5) for items in product(element.samples[:3], repeat=length))
    return _some(lists, element.complete and not element.samples)


def _sets(element: Domain) -> Domain:
    sets = (frozenset(items) for size in range(5) for items in combinations(element.samples[:4], size))
    return _some(sets, _is_tiny(element))


def _pairs(first: Domain, second: Domain) -> Domain:
    a, b = first.samples[:11], second.samples[:11]
    ranks = sorted(product(range(len(a)), range(len(b))), key=sum)
    return _some(((a[i], b[j]) for i, j in ranks), _is_tiny(first) and _is_tiny(second))


def _functions(source: Domain, target: Domain) -> Domain:
    if _is_tiny(source):
        rows = product(target.samples[:4], repeat=len(source.samples))
        return _some((_table(source.samples, row) for row in rows), _is_tiny(target))
    constants = [_constant(value, source, target) for value in target.samples[:3]]
    steps = [
        with_exceptions(usual, [(point, other)])
        for point in source.samples[:2]
        for usual, other in product(constants[:2], target.samples[:2])
        if usual(point) is not other
    ]
    return Domain([*_alternating(constants, list(_formulas(source, target))), *steps])


def _table(points: Sequence[Value], row: Sequence[Value]) -> Function:
    text = ", ".join(f"{shown(point)} ↦ {shown(value)}" for point, value in zip(points, row, strict=True))
    return Function(
        lambda x: row[points.index(x)] if x in points else unknown(), text or "the empty function"
    )


def _constant(value: Value, source: Domain, target: Domain) -> Function:
    properties = "monotone antitone continuous differentiable" if source.number and target.number else ""
    return Function(lambda _: value, f"_ ↦ {shown(value)}", frozenset(properties.split()))


def _formulas(source: Domain, target: Domain) -> Iterator[Function]:
    if not source.number or not target.number or NUMBERS.index(source.number) > NUMBERS.index(target.number):
        return
    signed, onto = target.number != NAT, " surjective bijective" * (source.number == target.number)
    rising, falling = "monotone strictly_increasing injective", "antitone strictly_decreasing injective"
    formulas: list[tuple[str, Callable[[Value], Value], str]] = [
        ("x", lambda x: x, rising + onto),
        ("x + 1", lambda x: x + 1, rising + onto * signed),
        *[("-x", lambda x: -x, falling + onto)] * signed,
        ("x²", lambda x: x * x, rising * (source.number == NAT)),
        ("2x", lambda x: 2 * x, rising),
    ]
    for text, call, properties in formulas:
        yield Function(call, f"x ↦ {text}", frozenset([*properties.split(), "continuous", "differentiable"]))


def with_exceptions(usual: Function, points: Sequence[tuple[Value, Value]]) -> Function:
    def call(x: Value) -> Value:
        values = [value for point, value in points if point == x]
        return values[0] if values else usual(x)

    listed = ", ".join(f"{shown(point)} ↦ {shown(value)}" for point, value in points)
    return Function(call, f"{listed}, otherwise {usual.text}")


def constructor(type: App) -> Callable[..., Domain] | None:
    builders: dict[str, Callable[..., Domain]] = {
        "list": _lists,
        "set": _sets,
        "finset": _sets,
        "pair": _pairs,
        "function": _functions,
    }
    return builders.get(type.concept)
