"""The actions of the grammar file that give a value: by one formula, by cases or by recursion."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from formalist.lexicon.signs import ARITHMETIC, SIGNS
from formalist.prose.definitions.namings import besides, definiens
from formalist.prose.definitions.notation import head_of
from formalist.prose.definitions.said import Row, Said, Words
from formalist.prose.definitions.settings import set_in
from formalist.prose.definitions.terms import fixed, joined_words
from formalist.prose.formula.finite_sets import enclosed_set, extreme_member
from formalist.prose.meaning.discourse import ANONYMOUS, Discourse
from formalist.prose.meaning.phrases import interval
from formalist.prose.meaning.predicates import OWNER, holds
from formalist.prose.meaning.scope import TRUE, assumed
from formalist.prose.meaning.sets import counted_set
from formalist.prose.meaning.values import Claim, Phrase, Predicate, Rejected
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Num,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    operands,
    subterms,
)
from formalist.statement.types import NAT, UNKNOWN


def typing_of(formula: Term) -> Term:
    if concept_of(formula) != "is_a":
        raise Rejected
    return formula


def titled(title: Words | None, notation: Term | None, also: Said | None) -> Said:
    wordings = (joined_words(fixed("the"), title),) if title else ()
    if isinstance(notation, App) and notation.concept == "is_a":
        return besides(Said(wordings, notation.args[0], (notation,)), also)
    return besides(Said(wordings, notation), also)


def restricted_to(thing: Said, kind: str, type: Term) -> Said:
    if kind != "function" or not isinstance(thing.notation, Var):
        raise Rejected
    return replace(thing, conditions=(app("is_a", thing.notation, type),))


def quantity(phrase: Phrase) -> Term:
    if phrase.quantifiers or phrase.terms[1:] or OWNER.name in free_names(phrase.terms[0]):
        raise Rejected
    return phrase.terms[0]


def extreme_among(here: Discourse, concept: str, members: Phrase) -> Term:
    whole = quantity(counted_set(here, members))
    if not isinstance(whole, Bind) or not (extreme := extreme_member(concept, whole)):
        raise Rejected
    return extreme


def enclosed_total(here: Discourse, concept: str, members: Phrase) -> Term:
    whole = quantity(counted_set(here, members))
    if not isinstance(whole, Bind) or not (indices := enclosed_set(whole)):
        raise Rejected
    return app(concept, indices, Bind("lambda", whole.name, NAT, Var(whole.name)))


def intervals(rows: tuple[Row, ...]) -> tuple[Row, ...]:
    return tuple(replace(row, value=interval(row.value).terms[0]) for row in rows)


def valued(value: Term) -> tuple[Row, ...]:
    return (Row(None, value),)


def equations(formula: Term) -> tuple[Row, ...]:
    """`F_1 = F_2 = 1` is two. Of any other chain, the first link defines and the rest is a remark."""
    links = [link.args for link in operands("and", formula) if isinstance(link, App) and link.concept == "eq"]
    if len(links) != len(operands("and", formula)):
        raise Rejected
    lefts = [left for left, _ in links]
    if all(map(_is_special, lefts)):
        return tuple(Row(left, links[-1][1]) for left in lefts)
    return (Row(lefts[0], links[0][1]),)


def _is_special(left: Term) -> bool:
    return any(isinstance(arg, Num) for arg in head_of(left)[1]) and concept_of(left) not in ARITHMETIC


def case(claim: Claim) -> Row:
    """In "if a prime divides n", some prime does."""
    unnamed = [q for q in claim.pending if q.force == "generic" and ANONYMOUS in "".join(q.names)]
    claim = replace(
        claim, pending=tuple(replace(q, force="some") if q in unnamed else q for q in claim.pending)
    )
    return Row(None, TRUE, tuple(part for part in operands("and", assumed(claim).term) if part != TRUE))


def according(
    here: Discourse, values: Phrase, thing: Phrase, options: tuple[Predicate, ...]
) -> tuple[Row, ...]:
    """As in "0 or 1 according as n is even or odd"."""
    if values.quantifiers or len(values.terms) != len(options):
        raise Rejected
    cases = (case(holds(option, thing)) for option in options)
    return tuple(replace(row, value=value) for row, value in zip(cases, values.terms, strict=True))


def remaining() -> Row:
    return Row(None, TRUE, is_last=True)


def guarded(rows: tuple[Row, ...], guard: Row | None) -> tuple[Row, ...]:
    if guard is None:
        return rows
    heads = {head_of(row.left)[0] for row in rows if row.left and concept_of(row.left) not in SIGNS.values()}
    _refuse_equations(heads, _after_the_first(guard.guard))
    return tuple(replace(row, guard=guard.guard, is_last=guard.is_last) for row in rows)


def _after_the_first(guard: Sequence[Term]) -> Sequence[Term]:
    """A first condition such as "f(n - 1) = 0" may well speak of what is being defined."""
    is_compound = guard and (isinstance(guard[0], Bind) or concept_of(guard[0]) == "implies")
    return guard if is_compound else guard[1:]


def _refuse_equations(heads: set[Term], conditions: Sequence[Term]) -> None:
    """As in "… for n ≥ 1 and f(0) = 0", which goes on with another equation."""
    parts = (part for each in conditions for part in subterms(each))
    if any(concept_of(part) == "eq" and head_of(children(part)[0])[0] in heads for part in parts):
        raise Rejected


def spelled_out(value: Term, rows: tuple[Row, ...]) -> tuple[Row, ...]:
    """As in "… is m(n), where m(0) = 1 and…"."""
    if any(not row.left or head_of(row.left)[0] != head_of(value)[0] for row in rows):
        raise Rejected
    return rows


def shown(symbol: Term | None, rows: tuple[Row, ...]) -> tuple[Row | Term, ...]:
    """As in "The function f : ℕ → ℕ given by…", whose type goes with the rows."""
    return (*rows, symbol) if symbol and concept_of(symbol) == "is_a" else rows


def by_rules(thing: Said | None, given: tuple[Row | Term, ...]) -> tuple[Said, ...]:
    rows = tuple(each for each in given if isinstance(each, Row))
    if not (thing and (thing.wordings or thing.notation)) and not rows[0].left:
        raise Rejected
    if any(not row.guard and later.left == row.left for row, later in pairwise(rows)):
        raise Rejected  # The first case has a condition too, which this parse has put elsewhere.
    if thing and isinstance(thing.notation, Call | App) and concept_of(thing.notation) not in SIGNS.values():
        _refuse_equations(
            {head_of(thing.notation)[0]}, [each for row in rows for each in _after_the_first(row.guard)]
        )
    kinds = tuple(each for each in given if isinstance(each, Term))
    if rows[0].is_last:
        raise Rejected
    groups = [tuple(own) for _, own in groupby(rows, lambda row: head_of(row.left or TRUE)[0])]
    if thing is None and groups[1:] and all(isinstance(row.left, Call) for row in rows):
        return tuple(each for own in groups for each in by_rules(None, own))
    return (replace(thing or Said(), rows=rows, conditions=(thing.conditions if thing else ()) + kinds),)


def excepting(thing: Said, usual: tuple[Row, ...], exceptions: tuple[Row, ...]) -> tuple[Said, ...]:
    """As in "l(n) is the number of digits of n, with l(0) = 1"."""
    if not thing.notation or not all(
        row.left and not row.guard and _is_special(row.left) for row in exceptions
    ):
        raise Rejected
    return by_rules(thing, (*exceptions, *of_value(thing.notation, usual)))


def sending(thing: Said, argument: Words, rows: tuple[Row, ...]) -> tuple[Said, ...]:
    """As in "The map T sends x to 2x"."""
    if not isinstance(thing.notation, Var) or not isinstance(point := argument.parts[0], Var):
        raise Rejected
    if argument.parts[1:] or any(not isinstance(row, Row) or row.left for row in rows):
        raise Rejected
    applied = Call(thing.notation, (point,))
    thing = replace(thing, conditions=thing.conditions + argument.conditions)
    return by_rules(thing, tuple(replace(row, left=applied) for row in rows))


def relating(thing: Said, first: Term, second: Term, claim: Claim) -> tuple[Said, ...]:
    """As in "The composite R;S holds between x and z if…"."""
    if not isinstance(first, Var) or not isinstance(second, Var):
        raise Rejected
    inner = Bind("lambda", second.name, UNKNOWN, definiens(claim))
    return by_rules(thing, valued(Bind("lambda", first.name, UNKNOWN, inner)))


def of_value(value: Term, rows: tuple[Row, ...]) -> tuple[Row, ...]:
    """As in "… is the set D(n) of all divisors of n"."""
    if any(row.left for row in rows):
        raise Rejected
    return tuple(replace(row, left=value) for row in rows)


def set_before(setting: Claim, definitions: tuple[Said, ...]) -> tuple[Said, ...]:
    """An equation for the very thing that is defined is one of its cases, and no assumption."""
    lefts = (left for each in definitions for left in (each.notation, *(row.left for row in each.rows)))
    heads = {head_of(left)[0] for left in lefts if left and concept_of(left) not in SIGNS.values()}
    equated = (children(part)[0] for part in operands("and", setting.term) if concept_of(part) == "eq")
    if any(head_of(left)[0] in heads for left in equated):
        raise Rejected
    return set_in(setting, definitions)


def sequence_of(index: Term, value: Term) -> Term:
    if not isinstance(index, Var):
        raise Rejected
    return Bind("lambda", index.name, NAT, value)


def excepted(usual: Term, exception: Term, guard: Row) -> tuple[Row, ...]:
    """As in "The largest entry of l, or 0 if l is empty"."""
    if guard.is_last:
        raise Rejected
    return (*guarded(valued(exception), guard), *guarded(valued(usual), remaining()))
