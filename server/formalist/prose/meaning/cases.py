"""One subject with a property for each case: "is 1 if n is even and -1 if n is odd"."""

from functools import reduce

from formalist.prose.meaning.clauses import provided, said
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.scope import connect
from formalist.prose.meaning.values import Claim, Phrase, Predicate

Cases = tuple[tuple[Predicate, Claim], ...]


def further_case(property: Predicate, condition: Claim, rest: Cases | None) -> Cases:
    return ((property, condition), *(rest or ()))


def by_cases(here: Discourse, subject: Phrase, cases: Cases) -> Claim:
    bare = Phrase(subject.terms, connective=subject.connective)
    claims = (provided(here, said(here, bare, property), condition) for property, condition in cases)
    whole = reduce(lambda left, right: connect("and", left, right), claims)
    return said(here, subject, Predicate(lambda terms: whole, collective=True))
