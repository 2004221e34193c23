"""Putting the equations of a definition into the order and form in which a prover tries them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from formalist.prose.formula.relations import negation
from formalist.prose.meaning.discourse import SELF
from formalist.prose.meaning.scope import conjunction
from formalist.prose.readings import Unreadable
from formalist.statement.terms import App, Call, Num, Term, Var, app, map_children, substitute, subterms

_CONTRARIES = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "even": "odd", "odd": "even", "ne": "eq"}
_SIGNS = {"positive": "nonpositive", "negative": "nonnegative"}
_MOST_BASES = 20


@dataclass(frozen=True, slots=True)
class Case:
    patterns: tuple[Term, ...]
    value: Term
    guard: tuple[Term, ...] = ()
    facts: tuple[Term, ...] = ()
    """What holds because the earlier cases do not."""


def offset(term: Term) -> tuple[str, int] | None:
    """Of `n + 2` or `n - 1`."""
    match term:
        case Var(name):
            return name, 0
        case App("add" | "sub" as sign, (rest, Num(digits))) if digits.isdigit() and (found := offset(rest)):
            return found[0], found[1] + int(digits) * (1 if sign == "add" else -1)
    return None


def recurs(cases: Sequence[Case]) -> bool:
    return any(SELF in subterms(case.value) for case in cases)


def as_recurrence(cases: Sequence[Case], assumed: Sequence[Term]) -> tuple[list[Case], int] | None:
    """First values and one general step, as patterns `0`, `1`, `n + 2`, with the first index."""
    cases = list(map(_with_literal, cases))
    places = {i for case in cases for i, pattern in enumerate(case.patterns) if not isinstance(pattern, Var)}
    steps = [case for case in cases if not any(isinstance(pattern, Num) for pattern in case.patterns)]
    if len(places) != 1 or len(steps) != 1:
        return None
    (place,), (step,) = places, steps
    bases = {
        int(p.digits): c for c in cases if isinstance(p := c.patterns[place], Num) and p.digits.isdigit()
    }
    if not (found := offset(step.patterns[place])) or not bases or any(case.guard for case in bases.values()):
        return None
    (name, ahead), first, start = found, min(bases), max(bases) + 1
    bounds = [lower_bound(each, name) for each in step.guard]
    if None in bounds:
        return None
    lowest = max(filter(None, [*bounds, *(lower_bound(each, name) for each in assumed)]), default=0)
    if len(bases) != start - first or len(bases) != len(cases) - 1 or lowest + ahead > start or ahead > start:
        raise Unreadable("these equations leave a value open, or give it twice")
    if start > _MOST_BASES:
        raise Unreadable("this recurrence starts too late")
    value = _simplified(substitute(step.value, {name: app("add", Var(name), Num(str(start - ahead)))}), name)
    calls = [offset(p.args[place]) for p in subterms(value) if isinstance(p, Call) and p.function == SELF]
    if None in calls and not ahead:
        return None
    if any(call and call[0] == name and not first <= call[1] < start for call in calls):
        raise Unreadable("this recurrence needs a value that is not given before it")

    def at(index: Term, value: Term) -> Case:
        return Case((*step.patterns[:place], index, *step.patterns[place + 1 :]), value)

    padding = [at(Num(str(index)), Num("0")) for index in range(first)]
    general = at(app("add", Var(name), Num(str(start))), value)
    return [*padding, *(bases[index] for index in sorted(bases)), general], first


def _with_literal(case: Case) -> Case:
    """The case "if n = 0" is the pattern `0`."""
    match case.guard:
        case (App("eq", (Var(name) as variable, Num(digits) as number)),) if digits.isdigit():
            if variable in case.patterns:
                patterns = tuple(number if pattern == variable else pattern for pattern in case.patterns)
                return Case(patterns, substitute(case.value, {name: number}))
    return case


def lower_bound(condition: Term, name: str) -> int | None:
    match condition:
        case App("ge" | "gt" as sign, (Var(subject), Num(digits))) | App(
            "le" | "lt" as sign, (Num(digits), Var(subject))
        ) if subject == name and digits.isdigit():
            return int(digits) + (sign in ("gt", "lt"))
        case App("positive", (Var(subject),)) | App("ne", (Var(subject), Num("0"))) if subject == name:
            return 1
        case App("is_a", (Var(subject), _)) | App("nonnegative", (Var(subject),)) if subject == name:
            return 0
    return None


def _simplified(term: Term, name: str) -> Term:
    found = offset(term)
    if not found or found[0] != name:
        return map_children(term, lambda child: _simplified(child, name))
    return (
        app("add" if found[1] > 0 else "sub", Var(name), Num(str(abs(found[1])))) if found[1] else Var(name)
    )


def as_branches(cases: Sequence[Case], names: Sequence[str]) -> list[Case]:
    """Cases over the same variables, those for single values first. The last takes whatever is left."""
    branches: list[Case] = []
    facts: list[Term] = []
    for case in sorted(cases, key=lambda case: all(isinstance(p, Var) for p in _with_literal(case).patterns)):
        if not all(isinstance(pattern, Var | Num) for pattern in case.patterns):
            raise Unreadable("these cases cannot be told apart", *filter(None, [case.value.span]))
        pairs = zip(names, case.patterns, strict=True)
        guard = (*(app("eq", Var(name), p) for name, p in pairs if isinstance(p, Num)), *case.guard)
        if branches and not branches[-1].guard:
            raise Unreadable("this case comes after one that always holds", *filter(None, [case.value.span]))
        branches.append(replace(case, patterns=tuple(map(Var, names)), guard=guard, facts=tuple(facts)))
        facts.append(_contrary(conjunction(guard)))
    return branches


def _contrary(condition: Term) -> Term:
    contraries = _CONTRARIES | _SIGNS | {after: before for before, after in _SIGNS.items()}
    if isinstance(condition, App) and condition.concept in contraries:
        return App(contraries[condition.concept], condition.args)
    return negation(condition)
