"""Sums, products and counts over the natural numbers that meet a condition."""

from dataclasses import replace

from formalist.prose.formula.finite_sets import enclosed_set, finite_set
from formalist.prose.formula.series import index_range
from formalist.prose.meaning.atoms import atom
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.predicates import OWNER
from formalist.prose.meaning.scope import conjunction
from formalist.prose.meaning.sets import counted_set, set_of_those
from formalist.prose.meaning.values import Phrase, Quantifier, Rejected
from formalist.statement.terms import App, Bind, Num, Term, Var, app, concept_of, free_names, operands
from formalist.statement.types import NAT


def total(here: Discourse, concept: str, members: Phrase, each: str | None = None) -> Phrase:
    """As in "The sum of the squares of the primes below n"."""
    here.mentions = [mention for mention in here.mentions if mention.terms != members.terms]
    whole = counted_set(here, members)
    (condition,) = whole.terms
    if not isinstance(condition, Bind):
        raise Rejected
    is_given = concept != "count" and concept_of(condition.body) == "member"
    if not (indices := finite_set(condition) or (is_given and enclosed_set(condition))):
        raise Rejected
    if OWNER.name in free_names(condition):
        raise Rejected
    if concept == "count":
        return Phrase((app("finset_cardinality", indices),), whole.quantifiers)
    summand = atom(here, each, Var(condition.name)) if each else Var(condition.name)
    return Phrase((app(concept, indices, Bind("lambda", condition.name, NAT, summand)),), whole.quantifiers)


def index_between(index: Term, first: Term, last: Term) -> Phrase:
    if not isinstance(index, Var):
        raise Rejected
    conditions = (app("is_a", index, NAT), app("le", first, index), app("le", index, last))
    return Phrase((index,), (Quantifier("a", (index,), conditions),))


def over_range(concept: str, summand: Term, members: Phrase) -> Phrase:
    """As in "The sum of k² for k from 1 to n"."""
    whole = set_of_those(members)
    match whole.terms[0]:
        case Bind(_, name, _, body) as condition if name in free_names(summand):
            match operands("and", body):
                case [
                    App("is_a", (_, kind)),
                    App("le", (Num() as first, _)),
                    App("le", (Var(same), last)),
                ] if kind == NAT and same == name:
                    indices: Term | None = index_range(first, last)
                case parts if name in "ijkmn" and "is_a" not in map(concept_of, parts):
                    indices = finite_set(
                        replace(condition, body=conjunction([app("is_a", Var(name), NAT), body]))
                    )
                case parts:
                    is_given = "member" in map(concept_of, parts)
                    indices = finite_set(condition) or (enclosed_set(condition) if is_given else None)
            if indices:
                return Phrase((app(concept, indices, Bind("lambda", name, NAT, summand)),), whole.quantifiers)
    raise Rejected
