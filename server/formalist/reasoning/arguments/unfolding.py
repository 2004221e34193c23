"""Goals that prose proves by their definition: "Let x ∈ A" for an inclusion, "Let f(a) = f(b)" for 1-1."""

from collections.abc import Sequence
from dataclasses import replace

from formalist.prose.arguments.steps import applied_names
from formalist.reasoning.arguments.blocks import Row
from formalist.reasoning.arguments.claims import introduction
from formalist.reasoning.arguments.situation import Situation, form
from formalist.statement.relations import MONOTONICITY
from formalist.statement.terms import App, Bind, Call, Term, Var, app, free_names, fresh_name, operands


def unfolded(row: Row, now: Situation) -> Situation:
    """With the goal spelt out in the prose's own letters, if it has enough new ones."""
    letters, defined = _new_letters(row, now)
    match now.goal:
        case App("surjective", (f,)) if given := [each for each in letters if each not in defined]:
            sought = fresh_name([*defined, "x"], {*now.types, given[0]})
            ways = _onto(f, given[0], sought)
        case App("subset", (Term(type=App("set", (type,))) as part, whole)) if letters:
            x = Var(letters[0], type=type)
            ways = [_for_all([x], app("member", x, part), app("member", x, whole))]
        case App(kind, (f,)) if letters[1:] and (kind == "injective" or kind in MONOTONICITY):
            ways = [*_of_two_points(kind, f, letters[:2]), *_of_two_points(kind, f, letters[1::-1])]
        case _:
            ways = []
    found = [replace(now, goal=goal) for goal in ways]
    return next((each for each in found if _opens_as(row, each)), next(iter(found), now))


def halves(row: Row, now: Situation) -> list[tuple[Term, Row]]:
    """The two inclusions of an equality of sets, or the two parts of being bijective, each with its proof."""
    match now.goal:
        case App("eq", (Term(type=App("set")) as a, b)):
            parts = [app("subset", a, b), app("subset", b, a)]
        case App("bijective", (f,)):
            parts = [app("injective", f), app("surjective", f)]
        case _:
            return []
    forms = list(map(form, parts))
    said = ((index, now.attempt(remark)) for index, remark in enumerate(row))
    named = [(index, forms.index(form(term))) for index, term in said if term and form(term) in forms]
    turn = _turn(row, named)
    if turn is None:
        return []
    second = unfolded(row[:turn], replace(now, goal=parts[1]))
    if named[0][1] if named else _opens_as(row, second):
        parts.reverse()
    stated = {index for index, _ in named}
    proofs = ([row[i] for i in span if i not in stated] for span in (range(turn), range(turn, len(row))))
    return list(zip(parts, proofs, strict=True))


def _turn(row: Row, named: Sequence[tuple[int, int]]) -> int | None:
    """The first part is named before its proof or after it, or else the second has a cue."""
    cued = next((index for index, remark in enumerate(row) if index and remark.role == "converse"), None)
    if cued or not named:
        return cued
    first, part = named[0]
    if any(remark.term for remark in row[:first]):
        return first + 1
    return next((index for index, other in named if other != part), None)


def _new_letters(row: Row, now: Situation) -> tuple[list[str], list[str]]:
    """In the order of their first use, and those of them that an equation defines."""
    terms = [remark.term for remark in row if remark.term]
    functions = {name for term in terms for name in applied_names(term)}
    letters = dict.fromkeys(name for term in terms for name in now.strangers(now.spoken(term)))
    new = [name for name in letters if name not in functions and len(name.rstrip("'_0123456789")) == 1]
    equations = (part for term in terms for part in operands("and", term))
    return new, [name for part in equations if (name := _defined_by(part)) in new]


def _defined_by(term: Term) -> str:
    match term:
        case App("eq", (Var(name), Term() as value)) if not applied_names(value) and free_names(value):
            return name
    return ""


def _onto(f: Term, given: str, sought: str) -> list[Term]:
    match f.type:
        case App("function", (source, target)):
            value = Call(f, (Var(sought, type=source),), type=target)
            hit = Bind("exists", sought, source, app("eq", value, Var(given, type=target)))
            return [Bind("forall", given, target, hit)]
    return []


def _of_two_points(kind: str, f: Term, names: Sequence[str]) -> list[Term]:
    match f.type:
        case App("function", (source, target)):
            points = tuple(Var(name, type=source) for name in names)
            values = tuple(Call(f, (point,), type=target) for point in points)
            if kind == "injective":
                return [_for_all(points, App("eq", values), App("eq", points))]
            return [_for_all(points, App(MONOTONICITY[kind][0], points), App(MONOTONICITY[kind][1], values))]
    return []


def _for_all(variables: Sequence[Var], premise: Term, conclusion: Term) -> Term:
    law: Term = app("implies", premise, conclusion)
    for variable in reversed(variables):
        assert variable.type
        law = Bind("forall", variable.name, variable.type, law)
    return law


def _opens_as(row: Row, now: Situation) -> bool:
    """The first thing that the row says is the goal's premise."""
    _, inside = introduction(now)
    first = next((remark for remark in row if remark.term), None)
    said = inside.attempt(replace(first, witnesses=frozenset())) if first else None
    return said is not None and inside.knows(said)
