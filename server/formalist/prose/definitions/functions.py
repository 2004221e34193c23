"""From what a sentence says to a typed function, sequence or constant."""

import re
from collections.abc import Sequence
from dataclasses import replace

from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.defined import name_for
from formalist.lexicon.signs import ARITHMETIC, name_in
from formalist.prose.definitions.notation import NEW, head_of, template_of
from formalist.prose.definitions.parameters import Typer
from formalist.prose.definitions.recursion import Case, recurs
from formalist.prose.definitions.rows import at_a_point, by_remainder, cases_of, parameter_names, with_self
from formalist.prose.definitions.said import Said
from formalist.prose.definitions.signs import name_of_sign, require_known
from formalist.prose.definitions.values import saturated, value_of
from formalist.prose.definitions.wordings import value_wording, variables_of
from formalist.prose.formula.relations import INDEXED, as_list
from formalist.prose.meaning.discourse import SELF
from formalist.prose.readings import Unreadable
from formalist.statement.definitions import NewDefinition
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Term,
    Var,
    concept_of,
    free_names,
    map_children,
    substitute,
    subterms,
)
from formalist.statement.types import NUMBERS

_NO_INDICES = frozenset("fghABRS")
"""As subscripts, these are still functions, sets and relations."""


def built_function(said: Said, text: str, typer: Typer, notations: Lexicon) -> NewDefinition:
    said = replace(said, rows=tuple(by_remainder(at_a_point(row)) for row in said.rows))
    if "list" in typer.conventions.stated and "set" not in typer.conventions.stated:
        said = replace(said, rows=tuple(replace(row, value=as_list(row.value)) for row in said.rows))
    shown = said.notation
    while isinstance(shown, Bind):
        shown = shown.body
    left = next((row.left for row in said.rows if row.left), shown)
    worded = variables_of(said.wordings[0]) if said.wordings else []
    head, args = head_of(left) if left else (SELF, tuple(map(Var, worded)))
    template = template_of(left, notations) if left and head != SELF else None
    where = [left.span] if left and left.span else []
    if not (said.wordings if head == SELF else template) or (shown and head_of(shown)[0] != head):
        raise Unreadable("it is unclear what is being defined", *where)
    is_start = isinstance(head, Var) and head.name in worded  # As in "the walk of x is x_0 = x, …".
    if (
        isinstance(head, Var)
        and is_start
        and not (left and left.type == INDEXED and said.rows[0].value == head)
    ):
        raise Unreadable("it is unclear what is being defined", *filter(None, [head.span]))
    lefts = [row.left for row in said.rows if row.left]
    # A name that is shown alone has no letters of its own.
    lefts = [shown, *lefts] if shown and not (lefts and isinstance(said.notation, Bind)) else lefts
    names = parameter_names([each for _, each in map(head_of, lefts) if len(each) == len(args)] or [args])
    # `|x|` and `A + B` are defined by the signs' usual meaning, and `n!` in terms of itself.
    is_usual = isinstance(head, App) and not head.concept.startswith(NEW) and len(said.rows) == 1
    is_usual |= concept_of(head) in ARITHMETIC

    def own(term: Term) -> Term:
        return term if is_usual else with_self(term, head)

    cases = list(cases_of(said.rows, head, args, names))
    cases = [replace(case, value=own(case.value), guard=tuple(map(own, case.guard))) for case in cases]
    conditions = [each if is_start else _about_itself(each, head) for each in said.conditions]
    require_known([*conditions, *(term for case in cases for term in (case.value, *case.guard))])
    used = {name for case in cases for name in free_names(case.value)}
    in_words, in_signs = [w for w in worded if w not in names], [n for n in names if n not in worded]
    matched = {name for case in cases for pattern in case.patterns for name in free_names(pattern)}
    if in_words and len(in_words) == len(in_signs) and (used - matched).isdisjoint(in_words):
        same = dict(zip(in_words, map(Var, in_signs), strict=True))
        conditions = [substitute(each, same) for each in conditions]
        worded = [same.get(name, Var(name)).name for name in worded]
        renamed = (
            replace(w, parts=tuple(same.get(p.name, p) if isinstance(p, Var) else p for p in w.parts))
            for w in said.wordings
        )
        said = replace(said, wordings=tuple(renamed))
    if missing := [name for name in worded if name not in names]:
        # As in "the n-th partial sum of a is s_n = …", whose notation is for this passage alone.
        is_local = left and (left.type == INDEXED or recurs(cases) or _is_one_point(left, worded))
        is_sequence = is_local and used.issuperset(missing)
        if not (is_sequence or set(names) <= set(worded)) or matched.intersection(missing):
            raise Unreadable("the words and the notation have different arguments")
        names, template, cases = [*names, *missing], None, _with_arguments(cases, missing)
    is_indexed = bool(left and left.type == INDEXED)
    is_family = is_indexed or "_" in (template or "")
    is_operator = bool(re.search(r"#1\)?\(#2\)", template or "")) and not is_family
    titles = (each for each in said.wordings if each.parts[0] == "the")
    wordings = tuple(value_wording(title, names, text, is_family, is_operator) for title in titles)
    ordinals = (names[int(slot) - 1] for wording in wordings for slot in re.findall(r"#(\d)-th", wording))
    indices = {*ordinals, *names[:is_indexed]} - _NO_INDICES
    cases = _with_arguments(cases, said.understood)
    value = value_of([*names, *said.understood], cases, conditions, indices, typer)
    value = value if concept_of(head) in ARITHMETIC or said.understood else saturated(value)
    if template and not said.understood and len(value.parameters) == len(names) + 1:
        template += f"{' ' * template[-1].isdigit()}(#{len(value.parameters)})" if names else "(#1)"
    if concept_of(head) in ARITHMETIC and all(each.type in NUMBERS for each in value.parameters):
        raise Unreadable("this sign has a meaning for numbers already", *where)
    # The φ of "the golden ratio φ is…" is no argument, but f(x) = 1 may have one.
    if len(cases) == 1 and (
        idle := [name for name in (names[:-1] if template or used else names) if name not in used]
    ):
        raise Unreadable(f"this does not depend on {idle[0]}", *where)
    if len(cases) == 1 and any(SELF in subterms(each) for each in cases[0].guard):
        raise Unreadable("these cases cannot be told apart", *where)
    if SELF in cases[0].patterns or (len(cases) == 1 and SELF in subterms(cases[0].value)):
        raise Unreadable("this is defined in terms of itself, with no first value")
    name = name_for(wordings[0], value.result) if wordings else name_of_sign(template or "", value.result)
    if template and name_in(template) and name in (each.name for each in value.parameters):
        raise Unreadable("an argument has the name of what is defined")
    return NewDefinition(
        name,
        value.parameters,
        value.result,
        value.body,
        wordings,
        (template,) if template else (),
        value.first_index,
        notes=value.notes,
    )


def _about_itself(condition: Term, head: Term) -> Term:
    """As `f : ℕ → ℕ` is, and `lit : ℕ → ℕ`, where the name stands for a lambda."""
    match condition:
        case App("is_a", (Bind("lambda", _, _, body), type)) if head_of(body)[0] == head:
            return replace(condition, args=(SELF, type))
    return substitute(condition, {head.name: SELF}) if isinstance(head, Var) else condition


def _with_arguments(cases: Sequence[Case], names: Sequence[str]) -> list[Case]:
    more = tuple(map(Var, names))
    return [replace(c, patterns=(*c.patterns, *more), value=_passing(c.value, more)) for c in cases]


def _passing(term: Term, more: tuple[Term, ...]) -> Term:
    term = map_children(term, lambda child: _passing(child, more))
    return (
        replace(term, args=(*term.args, *more)) if isinstance(term, Call) and term.function == SELF else term
    )


def _is_one_point(left: Term, worded: Sequence[str]) -> bool:
    """As b(n) is in "the shift of a is the sequence b with b(n) = a(n + 1)"."""
    return isinstance(left, Call) and len(left.args) == 1 and set(free_names(left)).isdisjoint(worded)
