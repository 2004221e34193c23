"""What premises have in common exactly when they are worth anti-unifying, so that no pairs are compared."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from formalist.reasoning.patterns.antiunification import head
from formalist.statement.terms import Bind, Num, Term, Var, children, free_names

Blindness = Literal["variables", "numerals", "operands"]
"""What may differ: only the variables, the numerals too, or whole operands of relations."""
BLINDNESS: tuple[Blindness, ...] = ("variables", "numerals", "operands")


@dataclass(frozen=True, slots=True)
class Fingerprint:
    shape: str
    slots: tuple[Hashable, ...]
    """What stands in each place that the shape leaves open."""


def fingerprint(premise: Term, types: Mapping[str, Term], blindness: Blindness) -> Fingerprint:
    slots: list[Hashable] = []

    def shape(term: Term, bound: tuple[str, ...], level: Blindness) -> str:
        if isinstance(term, Var):
            if term.name in bound:
                return str(bound.index(term.name))
            return slot(term.name, types.get(term.name, term.type), bound)
        if isinstance(term, Num):
            return slot(object(), term.type, bound) if level == "numerals" else term.digits
        if level == "operands" and term.type and (names := free_names(term)) and set(bound).isdisjoint(names):
            return slot(term, term.type, bound)
        inner = [bound, (term.name, *bound)] if isinstance(term, Bind) else [bound] * len(children(term))
        parts = (shape(child, names, level) for child, names in zip(children(term), inner, strict=True))
        return f"{head(term)}[{' '.join(parts)}]"

    def slot(content: Hashable, type_: Term | None, bound: tuple[str, ...]) -> str:
        slots.append(content)
        return f"_:{shape(type_, bound, 'variables') if type_ else ''}"

    return Fingerprint(shape(premise, (), blindness), tuple(slots))


def combined(parts: Mapping[int, Fingerprint]) -> tuple[Hashable, tuple[int, ...]]:
    """One key for several premises, whatever their order and names, and the order that it takes them in."""
    roles: dict[Hashable, list[tuple[str, int]]] = defaultdict(list)
    for part in parts.values():
        for place, content in enumerate(part.slots):
            roles[content].append((part.shape, place))
    for places in roles.values():
        places.sort()

    numbers: dict[Hashable, int] = {}

    def rank(index: int) -> tuple[Sequence[int], str, Sequence[object]]:
        slots = parts[index].slots
        met = sorted(numbers.get(content, len(roles)) for content in slots)
        return met, parts[index].shape, [(numbers.get(each, len(roles)), roles[each]) for each in slots]

    order, key, waiting = [], [], list(parts)
    while waiting:
        order.append(index := min(waiting, key=rank))
        waiting.remove(index)
        key.append(
            (parts[index].shape, *(numbers.setdefault(each, len(numbers)) for each in parts[index].slots))
        )
    return tuple(key), tuple(order)
