"""Claims that go through cases: "is 1 if n is even and -1 if n is odd", "one is even and the other odd"."""

from functools import reduce
from itertools import pairwise, permutations

from formalist.prose.formula.relations import negation
from formalist.prose.meaning.anaphora import pronoun
from formalist.prose.meaning.atoms import atom
from formalist.prose.meaning.clauses import provided, said
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.scope import close, condition, conjunction, connect
from formalist.prose.meaning.values import Claim, Phrase, Predicate, Rejected
from formalist.statement.terms import app, joined

Cases = tuple[tuple[Predicate, Claim], ...]


def further_case(property: Predicate, case: Claim, rest: Cases | None) -> Cases:
    return ((property, case), *(rest or ()))


def by_cases(here: Discourse, subject: Phrase, cases: Cases) -> Claim:
    bare = Phrase(subject.terms, connective=subject.connective)
    claims = (provided(here, said(here, bare, property), case) for property, case in cases)
    whole = reduce(lambda left, right: connect("and", left, right), claims)
    return said(here, subject, Predicate(lambda terms: whole, collective=True))


def one_and_the_other(pair: Phrase, first: Predicate, second: Predicate) -> Claim:
    if len(pair.terms) != 2:
        raise Rejected
    ways = (conjunction([close(first.of((a,))), close(second.of((b,)))]) for a, b in permutations(pair.terms))
    return Claim(joined("or", ways), pair.quantifiers)


def one_to_the_other(here: Discourse, concept: str) -> Claim:
    """As in "One divides the other"."""
    return Claim(joined("or", (atom(here, concept, *way) for way in permutations(pronoun(here, True).terms))))


def exactly_one(first: Claim, second: Claim) -> Claim:
    a, b = close(first), close(second)
    return Claim(app("and", app("or", a, b), negation(app("and", a, b))))


def listed_too(first: Claim, rest: tuple[Claim, ...] | None) -> tuple[Claim, ...]:
    return (first, *(rest or ()))


def all_equivalent(first: Claim, rest: tuple[Claim, ...]) -> Claim:
    return Claim(conjunction(app("iff", condition(a), condition(b)) for a, b in pairwise((first, *rest))))
