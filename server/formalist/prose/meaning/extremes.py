"""Superlatives and uniqueness: "the smallest prime such that…", "the only solution"."""

from dataclasses import replace

from formalist.prose.meaning.atoms import atom
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.predicates import related
from formalist.prose.meaning.scope import close, conjunction
from formalist.prose.meaning.values import Claim, Phrase, Predicate, Quantifier, Rejected
from formalist.statement.terms import App, Bind, Num, Term, Var, app, concept_of, joined, operands
from formalist.statement.types import NAT, UNKNOWN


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
    candidates = Bind("set", variable.name, UNKNOWN, conjunction(last.conditions), span=variable.span)
    return Predicate(lambda terms: Claim(atom(here, concept, terms[0], candidates), tuple(outer)))


def only(members: Phrase, exactly: bool = False) -> Predicate:
    """As in "The only even prime"; with `exactly`, "the solutions of…"."""
    *outer, last = members.quantifiers

    def of(terms: tuple[Term, ...]) -> Claim:
        variable = _sole(last)
        among = joined("or", (app("eq", variable, term) for term in terms))
        parts = [part for whole in last.conditions for part in operands("and", whole)]
        typing: list[Term] = [part for part in parts if isinstance(part, App) and part.concept == "is_a"]
        if not typing and "divides" in map(concept_of, parts) and all(isinstance(t, Num) for t in terms):
            typing = [app("is_a", variable, NAT)]  # Who lists divisors so means the positive ones.
        if exactly:
            rest = conjunction(part for part in parts if part not in typing)
            return Claim(
                app("iff", rest, among), (*outer, replace(last, force="every", conditions=tuple(typing)))
            )
        conditions = (*(each for each in typing if each not in parts), *last.conditions)
        return Claim(among, (*outer, replace(last, force="every", conditions=conditions)))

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
    attained = Claim(app("eq", value, quantity), tuple(replace(q, force="some") for q in ranges))
    return related(here, concept, Phrase((Bind("set", value.name, UNKNOWN, close(attained)),)))
