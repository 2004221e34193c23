"""Functions, sequences and constants: their equations, at the narrowest type that loses nothing."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from itertools import groupby

from formalist.prose.definitions.exactness import is_harmless
from formalist.prose.definitions.parameters import Typed, Typer, declared_by
from formalist.prose.definitions.recursion import (
    Case,
    as_branches,
    as_recurrence,
    lower_bound,
    offset,
    recurs,
)
from formalist.prose.formula.finite_sets import finite_set
from formalist.prose.meaning.discourse import SELF
from formalist.prose.meaning.scope import TRUE, conjunction, relevant
from formalist.prose.readings import Unreadable
from formalist.statement.definitions import Equation
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Cast,
    Const,
    Num,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    fresh_name,
    map_children,
    operands,
    substitute,
    subterms,
)
from formalist.statement.tree import Variable
from formalist.statement.types import INT, NAT, NUMBERS, REAL, function

_WHOLE_SEQUENCES = (function(NAT, NAT), function(NAT, INT))


@dataclass(frozen=True, slots=True)
class Value:
    parameters: tuple[Variable, ...]
    result: Term
    body: Term | tuple[Equation, ...]
    """It calls itself as `Const("")`."""
    first_index: int
    notes: tuple[str, ...]


def value_of(
    names: Sequence[str], cases: Sequence[Case], conditions: Sequence[Term], indices: set[str], typer: Typer
) -> Value:
    """`indices` are the parameters that are written as subscripts."""
    if (computable := [replace(case, value=_computable(case.value)) for case in cases]) != cases:
        with suppress(Unreadable):
            return _value(names, computable, conditions, indices, typer)
    return _value(names, cases, conditions, indices, typer)


def saturated(value: Value) -> Value:
    """A prover shows a function's own argument as one more parameter. A relation stays whole."""
    match value.result, value.body:
        case App("function", (_, App("function", (_, App("prop"))))), _:
            return value
        case App("function", (domain, result)), Term() as body:
            taken = {*(each.name for each in value.parameters), *free_names(body)}
            preferred = [body.name] if isinstance(body, Bind) else "n" if domain == NAT else "xyt"
            last = Var(fresh_name(preferred, taken), type=domain)
            applied = (
                substitute(body.body, {body.name: last})
                if isinstance(body, Bind)
                else Call(body, (last,), type=result)
            )
            parameters = (*value.parameters, Variable(last.name, domain))
            return saturated(replace(value, parameters=parameters, result=result, body=applied))
    return value


def _computable(term: Term) -> Term:
    """`⌊n/2⌋` is a quotient of whole numbers, and a bounded set is counted by going through it."""
    match term := map_children(term, _computable):
        case App("floor", (App("div" | "bracketed_fraction", (top, bottom)),)) if _is_positive(bottom):
            return app("quotient", top, bottom) if set(free_names(top)) <= set("nmk") else term
        case App("cardinality" | "abs", (Bind("set") as members,)) if indices := finite_set(members):
            return app("finset_cardinality", indices)
    return term


def _is_positive(term: Term) -> bool:
    """A numeral other than 0, or a power of one."""
    base = children(term)[0] if concept_of(term) == "pow" else term
    return isinstance(base, Num) and bool(base.digits.strip("0"))


def _value(
    names: Sequence[str], cases: Sequence[Case], conditions: Sequence[Term], indices: set[str], typer: Typer
) -> Value:
    general = [case for case in cases if not any(isinstance(pattern, Num) for pattern in case.patterns)]
    if len(general) == 1:
        kinds = [each for each in general[0].guard if declared_by(each) in names]
        conditions = [*conditions, *kinds]
        cases = [replace(case, guard=tuple(g for g in case.guard if g not in kinds)) for case in cases]
    if names and not any(free_names(pattern) for case in general or cases[:1] for pattern in case.patterns):
        raise Unreadable("this gives single values only")
    conditions = relevant(conditions, {*names, SELF.name})
    stepped = {
        name
        for case in cases
        for name, pattern in zip(names, case.patterns, strict=True)
        if (offset(pattern) or ("", 0))[1] or (isinstance(pattern, Num) and recurs(cases))
    }
    is_typed = SELF.name in map(declared_by, conditions)
    stated = {declared_by(each) for each in conditions if concept_of(children(each)[-1]) in ("nat", "int")}
    types: dict[str, Term] = dict.fromkeys(stepped | (indices - stated), NAT) if not is_typed else {}
    outline = _outline(names, cases, conditions, types, typer, is_typed)
    own = [each for each in outline.parameters if each.name != SELF.name]
    parameters = tuple(own[: len(names)])
    renamed = {old: Var(new.name) for old, new in zip(names, parameters, strict=True) if old != new.name}
    cases = [_substituted(case, renamed) for case in cases]
    conditions = [
        substitute(each, renamed) for each in conditions if declared_by(each) not in (*names, SELF.name)
    ]
    names = [each.name for each in parameters]

    first, is_matched = 0, any(not isinstance(p, Var | Num) for case in cases for p in case.patterns)
    counts = all(each.type == NAT for each in parameters if each.name in stepped)
    if counts and (is_matched or recurs(cases)) and (found := as_recurrence(cases, conditions)):
        (cases, first), is_matched = found, True
    elif not is_matched and _halves_down_to_one(cases, conditions, names):
        first, cases = 1, as_branches([Case((Num("0"),), Num("0")), *cases], names)
    elif not is_matched:
        first, cases = _first_index(cases, conditions, parameters), as_branches(cases, names)
    elif not counts or not _are_exhaustive(cases):
        raise Unreadable("these cases cannot be told apart")

    least = children(operands("and", outline.claim)[0])[0]
    assert least.type
    results = [least.type] if is_typed or least.type not in NUMBERS else NUMBERS
    if not is_typed and least.type == function(NAT, REAL):
        # What is made of a sequence of whole numbers is one too, if it can be.
        results = [*(each.type for each in parameters if each.type in _WHOLE_SEQUENCES), least.type]
    if least.type in NUMBERS and "chosen" in map(concept_of, subterms(least)):
        # At a narrower type, the choice would be among fewer numbers.
        results = NUMBERS[NUMBERS.index(least.type) :]
    types = {each.name: each.type for each in own}
    for result in results:
        try:
            body = _body(
                parameters, cases, [] if is_matched else conditions, types, result, typer, is_matched
            )
        except Unreadable:
            if result == results[-1]:
                raise
        else:
            break
    notes = [note for note in outline.reading.notes if not note.startswith(f"{SELF.name} ")]
    return Value(parameters, result, body, first, tuple(notes))


def _outline(
    names: Sequence[str],
    cases: Sequence[Case],
    conditions: Sequence[Term],
    types: Mapping[str, Term],
    typer: Typer,
    is_typed: bool,
) -> Typed:
    """All the cases in one claim, which tells the types of the variables."""
    is_applied = is_typed or recurs(cases) or any(isinstance(p, App) for c in cases for p in c.patterns)

    def claim(case: Case) -> Term:
        left = (Call(SELF, case.patterns) if names else SELF) if is_applied else cases[0].value
        return conjunction([app("eq", left, case.value), *(app("iff", TRUE, each) for each in case.guard)])

    inner = [name for case in cases for pattern in case.patterns for name in free_names(pattern)]
    variables = list(dict.fromkeys([*names, *inner, *[SELF.name] * is_applied]))
    claims = list(map(claim, cases))
    if is_applied and names:
        whole = Call(SELF, tuple(map(Var, names)))
        claims.insert(0, app("eq", whole, whole))
    return typer.settled(variables, conditions, conjunction(claims), types)


def _substituted(case: Case, values: Mapping[str, Term]) -> Case:
    patterns, guard = (
        tuple(substitute(each, values) for each in terms) for terms in (case.patterns, case.guard)
    )
    return Case(patterns, substitute(case.value, values), guard)


def _halves_down_to_one(cases: Sequence[Case], conditions: Sequence[Term], names: Sequence[str]) -> bool:
    """Given from 1 on, at even and at odd numbers, it would recur for ever at 0."""
    given = {case.patterns for case in cases}
    is_halving = any(concept_of(part) == "quotient" for case in cases for part in subterms(case.value))
    if len(names) == 1 and any(lower_bound(each, names[0]) == 1 for each in conditions):
        is_halving |= any(concept_of(part) == "div" for case in cases for part in subterms(case.value))
        given.add((Num("1"),))
    return recurs(cases) and is_halving and (Num("1"),) in given and (Num("0"),) not in given


def _first_index(cases: Sequence[Case], conditions: Sequence[Term], parameters: Sequence[Variable]) -> int:
    if len(cases) != 1 or [each.type for each in parameters] != [NAT]:
        return 0
    return max(
        (lower_bound(each, parameters[0].name) or 0 for each in (*conditions, *cases[0].guard)), default=0
    )


def _body(
    parameters: Sequence[Variable],
    cases: Sequence[Case],
    conditions: Sequence[Term],
    types: Mapping[str, Term],
    result: Term,
    typer: Typer,
    is_matched: bool,
) -> Term | tuple[Equation, ...]:
    own = reduce(lambda rest, each: function(each.type, rest), reversed(parameters), result)
    types = {**types, SELF.name: own}

    def typed(claim: Term, facts: Sequence[Term]) -> Term:
        found = typer.typed(list(types), facts, claim, types)
        for bound in found.reading.added:
            if concept_of(claim) != "eq" or not is_harmless(
                bound.term, children(found.claim)[1], found.conditions
            ):
                raise Unreadable("this must be a whole number in range", *filter(None, [bound.span]))
        return _recurring(found.claim)

    equations, guards = [], []
    for case in cases:
        known = [each for each in (*conditions, *case.facts) if not declared_by(each)]
        left = Call(SELF, case.patterns) if parameters else SELF
        equation = app("eq", left, Cast(case.value, type=result))
        call, value = children(typed(equation, [*known, *case.guard]))
        equations.append(Equation(children(call), value))
        guards.append(typed(conjunction(case.guard), known) if case is not cases[-1] else TRUE)
    merged = []
    for patterns, group in groupby(zip(guards, equations, strict=True), lambda pair: pair[1].patterns):
        *branches, (_, last) = group
        value = last.value
        for guard, branch in reversed(branches):
            value = App("if", (guard, branch.value, value), type=result)
        merged.append(Equation(patterns, value))
    return tuple(merged) if is_matched else merged[0].value


def _are_exhaustive(cases: Sequence[Case]) -> bool:
    """Among the cases for one pattern, just the last has no guard."""
    groups = (list(group) for _, group in groupby(cases, lambda case: case.patterns))
    return all(
        all(case.guard for case in group[:-1]) and (group[1:] or not group[0].guard) for group in groups
    )


def _recurring(term: Term) -> Term:
    match term := map_children(term, _recurring):
        case Call(Const("", ()), args):
            return Const("", args, type=term.type)
        case Var(SELF.name):
            return Const("", type=term.type)
    return term
