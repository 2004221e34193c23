"""The entries of a list: "the squares of the entries of l"."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from formalist.lexicon.signs import POINTWISE
from formalist.prose.formula.relations import negation
from formalist.prose.meaning.anaphora import possessor
from formalist.prose.meaning.atoms import atom
from formalist.prose.meaning.compounds import qualified
from formalist.prose.meaning.discourse import ANONYMOUS, Discourse
from formalist.prose.meaning.phrases import operation
from formalist.prose.meaning.scope import close
from formalist.prose.meaning.values import Claim, Force, Phrase, Predicate, Quantifier, Rejected
from formalist.statement.terms import (
    App,
    Bind,
    Cast,
    Num,
    Term,
    Var,
    app,
    concept_of,
    free_names,
    fresh_name,
    substitute,
)
from formalist.statement.types import NAT, UNKNOWN

_NEXT = Var(f"{ANONYMOUS}next")


def mapped(here: Discourse, concept: str, entries: Phrase) -> Phrase:
    """As in "The squares of the entries of l"."""
    if len(here.lexicon.concepts[concept].takes) != 1:
        raise Rejected
    entry = Var(fresh_name("xyz", free_names(entries.terms[0])))
    return _each_entry(entry, atom(here, concept, entry), entries)


def tally(here: Discourse, predicate: Predicate, entries: Phrase) -> Phrase:
    """How many entries of a list have a property."""
    entry = here.anonymous(6)
    marks = _each_entry(
        entry, app("if", close(predicate.of((entry,))), Cast(Num("1"), type=NAT), Num("0")), entries
    )
    return Phrase((app("list_sum", *marks.terms),), marks.quantifiers)


def tallying(
    here: Discourse, count: Predicate, qualities: Sequence[Predicate] | None, modifier: Predicate | None
) -> Predicate:
    """As in "Has at most one even entry", where a repeated entry counts each time."""
    tests = [*(qualities or ()), *filter(None, [modifier])]
    if not tests or any(test.collective for test in tests):
        raise Rejected
    test = reduce(qualified, tests)
    return Predicate(lambda terms: count.of(tally(here, test, Phrase(terms)).terms))


def shifted(here: Discourse, concept: str, entries: Phrase, amount: Term) -> Phrase:
    """As in "Adding k to each entry"."""
    entry = Var(fresh_name("xyz", free_names(app("both", entries.terms[0], amount))))
    return _each_entry(entry, atom(here, concept, entry, amount), entries)


def replaced(value: Term, entry: Term, entries: Phrase) -> Phrase:
    """As in "Replacing each entry x of l by -x"."""
    if not isinstance(entry, Var) or entry.name not in free_names(value):
        raise Rejected
    return _each_entry(entry, value, entries)


def summed_over(here: Discourse, summand: Term, entry: Term, entries: Phrase) -> Phrase:
    """A repeated entry counts each time."""
    summands = replaced(summand, entry, entries)
    return Phrase((app("list_sum", *summands.terms),), summands.quantifiers)


def selected(here: Discourse, entries: Phrase, predicate: Predicate) -> Phrase:
    """As in "The entries of l that are even", in their order and with their repetitions."""
    if predicate.collective:
        raise Rejected
    entry = here.anonymous()
    test = Bind("lambda", entry.name, UNKNOWN, close(predicate.of((entry,))))
    return Phrase((app("list_filter", entries.terms[0], test),), entries.quantifiers)


def without(entries: Phrase) -> Phrase:
    """What is left of a list when the selected entries are deleted."""
    match entries.terms[0]:
        case App("list_filter", (whole, Bind() as test)):
            others = app("list_filter", whole, replace(test, body=negation(test.body)))
            return replace(entries, terms=(others,))
    raise Rejected


def neighbours(here: Discourse, force: Force, entries: Phrase | None) -> Phrase:
    """As in "No two adjacent entries"."""
    entries = entries or possessor(here)
    first, second, before, after = map(here.anonymous, range(4))
    parted = app(
        "eq", entries.terms[0], app("append", before, app("cons", first, app("cons", second, after)))
    )
    adjacent = Bind("exists", before.name, UNKNOWN, Bind("exists", after.name, UNKNOWN, parted))
    return Phrase((first, second), (*entries.quantifiers, Quantifier(force, (first, second), (adjacent,))))


def followed_by(here: Discourse, first: Phrase, rest: Phrase) -> Phrase:
    """An entry or a list may come first. If its looks mislead, the result has no type."""
    is_entry = _looks_like_entry(first.terms[0]) and not _looks_like_entry(rest.terms[0])
    return operation(here, "cons" if is_entry else "append", first, rest)


def _looks_like_entry(term: Term) -> bool:
    is_letter = isinstance(term, Var) and term.name in "abckmnxyz"
    return is_letter or isinstance(term, Num) or concept_of(term) in (*POINTWISE, "mod")


def _each_entry(entry: Var, value: Term, entries: Phrase) -> Phrase:
    return Phrase(
        (app("map", Bind("lambda", entry.name, UNKNOWN, value), entries.terms[0]),), entries.quantifiers
    )


def the_next() -> Phrase:
    return Phrase((_NEXT,))


def with_the_next(here: Discourse, entries: Phrase | None, predicate: Predicate) -> Claim:
    """As in "Each entry is at most the next"."""
    pair = neighbours(here, "each", entries)
    if _NEXT.name not in free_names(claim := close(predicate.of(pair.terms[:1]))):
        raise Rejected
    return Claim(substitute(claim, {_NEXT.name: pair.terms[1]}), pair.quantifiers)
