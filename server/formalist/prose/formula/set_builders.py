"""Which letters a description of a set binds, in signs or in words."""

from collections.abc import Iterable, Sequence
from functools import reduce

from formalist.prose.formula.relations import is_proposition
from formalist.statement.terms import App, Bind, Term, Var, app, free_names, fresh_name, joined, operands
from formalist.statement.types import UNKNOWN


def set_builder(head: Term, conditions: Sequence[Term]) -> Term | None:
    match head:
        case Var(name):
            return Bind("set", name, UNKNOWN, of_member(name, conditions))
        case _ if is_proposition(head) and (names := free_names(head)):
            return Bind("set", names[0], UNKNOWN, of_member(names[0], [head, *conditions]))
    return values(fresh_name("xyz", free_names(App("and", (head, *conditions)))), head, conditions)


def of_member(member: str, conditions: Sequence[Term]) -> Term:
    """The k of `{n : n = 2k, k ∈ ℤ}` ranges. The a of `{x : x < a}` does not."""
    parts = [part for condition in conditions for part in operands("and", condition)]
    in_equations = {
        name
        for part in parts
        if isinstance(part, App) and part.concept == "eq" and member in free_names(part)
        for name in free_names(part)
    }
    described = _subjects(part for part in parts if member not in free_names(part))
    return _for_some([name for name in described if name in in_equations], joined("and", conditions))


def values(element: str, value: Term, conditions: Sequence[Term]) -> Bind | None:
    """Both letters of `{(a, b) : a ∣ b}` range, and only the k of `{kn : k ≤ n}`."""
    components = operands("tuple", value)
    letters = [each.name for each in components if isinstance(each, Var)]
    mentioned = free_names(App("and", tuple(conditions)))
    ranging = [*_subjects(conditions), *(name for name in letters if name in mentioned)]
    bound = [name for name in free_names(value) if name in ranging]
    body = joined("and", [*conditions, app("eq", Var(element), value)])
    return Bind("set", element, UNKNOWN, _for_some(bound, body)) if bound else None


def _subjects(conditions: Iterable[Term]) -> list[str]:
    return list(dict.fromkeys(name for condition in conditions for name in free_names(condition)[:1]))


def _for_some(names: Sequence[str], body: Term) -> Term:
    return reduce(lambda body, name: Bind("exists", name, UNKNOWN, body), reversed(names), body)
