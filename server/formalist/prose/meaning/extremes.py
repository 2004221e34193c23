"""Superlatives and uniqueness: "the smallest prime such that…", "the only solution"."""

from dataclasses import replace

from formalist.prose.meaning.atoms import atom
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.predicates import related
from formalist.prose.meaning.scope import close, conjunction, positive_if_divisor
from formalist.prose.meaning.solutions import where_defined
from formalist.prose.meaning.values import Claim, Phrase, Predicate, Quantifier, Rejected
from formalist.statement.terms import (
    Bind,
    Term,
    Var,
    app,
    concept_of,
    free_names,
    joined,
    operands,
    substitute,
)
from formalist.statement.types import UNKNOWN


def extreme(here: Discourse, relation: str, members: Predicate) -> Predicate:
    """As in "Largest even integer": one of them, and `relation` holds from it to each."""
    other = here.anonymous(7)

    def of(terms: tuple[Term, ...]) -> Claim:
        bound = app("le", terms[0], other) if relation == "le" else app("le", other, terms[0])
        beats = Bind("forall", other.name, UNKNOWN, app("implies", close(members.of((other,))), bound))
        return Claim(conjunction([close(members.of(terms)), beats]))

    return Predicate(of)


def extreme_of(here: Discourse, concept: str, members: Phrase) -> Predicate:
    """As in "The smallest prime p such that…", as a role that some value has."""
    *outer, last = members.quantifiers
    variable = _sole(last)

    def of(terms: tuple[Term, ...]) -> Claim:
        condition = conjunction(_said_of_each(positive_if_divisor(last), terms[0]))
        candidates = Bind("set", variable.name, UNKNOWN, condition, span=variable.span)
        return Claim(atom(here, concept, terms[0], candidates), tuple(outer))

    return Predicate(of)


def the_extreme(here: Discourse, concept: str, members: Phrase) -> Phrase:
    """The same words as a subject, whose conditions all belong under "smallest"."""
    *outer, last = members.quantifiers
    is_it = extreme_of(here, concept, members).of(members.terms).term
    typing = (part for part in operands("and", conjunction(last.conditions)) if concept_of(part) == "is_a")
    own = Quantifier("generic", last.variables, (*typing, is_it))
    return Phrase(
        members.terms, (*(replace(q, force="generic") if q.force == "a" else q for q in outer), own)
    )


def _said_of_each(members: Quantifier, subject: Term) -> list[Term]:
    """In "n is the least integer such that n² > 10", the last n is any of the candidates."""
    member, parts = _sole(members), operands("and", conjunction(members.conditions))
    if not isinstance(subject, Var):
        return parts
    return [p if member.name in free_names(p) else substitute(p, {subject.name: member}) for p in parts]


def only(members: Phrase, exactly: bool = False) -> Predicate:
    """As in "The only even prime"; with `exactly`, "the solutions of…"."""
    *outer, last = members.quantifiers

    def of(terms: tuple[Term, ...]) -> Claim:
        variable = _sole(last)
        among = joined("or", (app("eq", variable, term) for term in terms))
        parts = _said_of_each(positive_if_divisor(last), terms[0])
        typing = tuple(part for part in parts if concept_of(part) == "is_a")
        if exactly:
            rest = conjunction(part for part in parts if part not in typing)
            return Claim(app("iff", rest, among), (*outer, replace(last, force="every", conditions=typing)))
        return Claim(among, (*outer, replace(last, force="every", conditions=tuple(parts))))

    return Predicate(of, collective=True)


def _sole(quantifier: Quantifier) -> Var:
    if len(quantifier.variables) != 1:
        raise Rejected
    return quantifier.variables[0]


def extreme_value(here: Discourse, concept: str, quantity: Term, domain: Phrase | None) -> Predicate:
    """As in "The minimum value of x² + 1", over its new variables or those of the domain."""
    ranges = domain.quantifiers if domain else (Quantifier("some", here.take_new(quantity)),)
    if not any(quantifier.variables for quantifier in ranges):
        raise Rejected
    value = here.anonymous()
    attained = Claim(
        where_defined(app("eq", value, quantity), [] if domain else ranges[0].variables),
        tuple(replace(q, force="some") for q in ranges),
    )
    return related(here, concept, Phrase((Bind("set", value.name, UNKNOWN, close(attained)),)))
