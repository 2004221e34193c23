"""What a thing has: "has a prime factor", "whose square is 2", "its proper divisors"."""

from collections.abc import Sequence
from dataclasses import replace

from formalist.prose.formula.definitions import letters
from formalist.prose.meaning.anaphora import possessor, pronoun
from formalist.prose.meaning.atoms import atom, folded
from formalist.prose.meaning.compounds import negated
from formalist.prose.meaning.determiners import TUPLES, introduced, nominal, restricted
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.extremes import only
from formalist.prose.meaning.predicates import OWNER, OWNERS, holds, identical, mutual, related, undergone
from formalist.prose.meaning.scope import TRUE, close, conjunction
from formalist.prose.meaning.values import Claim, Force, Phrase, Predicate, Quantifier, Rejected
from formalist.statement.terms import (
    App,
    Bind,
    Num,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    map_children,
    operands,
    substitute,
    subterms,
)
from formalist.statement.types import UNKNOWN


def having(owned: Phrase) -> Predicate:
    """As in "Has a prime factor", "have no common divisor greater than 1"."""
    names = {name for q in owned.quantifiers for part in q.conditions for name in free_names(part)}
    owner = next((variable for variable in (OWNER, OWNERS) if variable.name in names), None)
    if owner is None:
        raise Rejected
    is_bare = owned.quantifiers[-1].force in ("a", "some", "any", "no")
    if is_bare and owned.quantifiers[-1].conditions == (app("divides", owned.terms[0], OWNERS),):
        # To have a common factor is to have one other than 1.
        owned = restricted(owned, Predicate(lambda terms: Claim(app("lt", Num("1"), terms[0]))))

    def of(terms: tuple[Term, ...]) -> Claim:
        def owned_by(part: Term) -> Sequence[Term]:
            if owner in children(part):
                return [substitute(part, {owner.name: t}) for t in terms]
            return [map_children(part, lambda child: conjunction(owned_by(child)))]

        conditions = (
            [c for whole in q.conditions for part in operands("and", whole) for c in owned_by(part)]
            for q in owned.quantifiers
        )
        return Claim(
            TRUE,
            tuple(
                replace(q, conditions=tuple(c)) for q, c in zip(owned.quantifiers, conditions, strict=True)
            ),
        )

    return Predicate(of, collective=owner == OWNERS)


def whose(here: Discourse, concept: str, predicate: Predicate) -> Predicate:
    """As in "Whose square is 2", "whose sum is even"."""
    if len(here.lexicon.concepts[concept].takes) == 1:
        return Predicate(lambda terms: predicate.of((atom(here, concept, *terms),)))
    return Predicate(lambda terms: predicate.of((folded(here, concept, terms),)), collective=True)


def alike(here: Discourse, concept: str, other: Phrase) -> Predicate:
    """As in "Has the same length as l"."""
    return whose(here, concept, identical(here, replace(other, terms=(atom(here, concept, *other.terms),))))


def sharing(here: Discourse, concept: str) -> Predicate:
    """As in "Have the same length"."""
    equal = mutual(here, "eq", {})
    return Predicate(
        lambda terms: equal.of(tuple(atom(here, concept, term) for term in terms)), collective=True
    )


def with_attribute(
    here: Discourse, force: Force, concept: str, qualities: Sequence[Predicate] | None
) -> Predicate:
    """As in "Has a positive period"."""
    value = here.anonymous()
    conditions = tuple(close(each.of((value,))) for each in qualities or ())
    return related(here, concept, Phrase((value,), (Quantifier(force, (value,), conditions),)))


def as_its(here: Discourse, noun: tuple[str, bool], thing: Phrase) -> Predicate:
    """As in "Has 0 as a fixed point"."""
    return undergone(here, noun[0], thing)


def its_own(here: Discourse, kind: Predicate, owner: Phrase | None = None) -> Predicate:
    """As in "Its own inverse modulo m", or with another `owner` "its divisor"."""

    def of(terms: tuple[Term, ...]) -> Claim:
        if OWNER.name not in free_names(claim := close(kind.of(terms))):
            raise Rejected
        return Claim(substitute(claim, {OWNER.name: (owner.terms if owner else terms)[0]}))

    return Predicate(of)


def having_the_same(here: Discourse, noun: tuple[str, bool]) -> Predicate:
    """As in "Have the same upper bounds"."""
    each = here.anonymous()

    def of(terms: tuple[Term, ...]) -> Claim:
        if len(terms) != 2 or not noun[1]:
            raise Rejected
        sides = (atom(here, noun[0], each, term) for term in terms)
        return Claim(Bind("forall", each.name, UNKNOWN, app("iff", *sides)))

    return Predicate(of, collective=True)


def owned(here: Discourse, kind: Predicate, force: Force = "a", whole: Phrase | None = None) -> Phrase:
    """As in "Its proper divisors"."""
    owner = {OWNER.name: (whole or possessor(here)).terms[0]}

    def of(terms: tuple[Term, ...]) -> Claim:
        if OWNER.name not in free_names(claim := close(kind.of(terms))):
            raise Rejected
        return Claim(substitute(claim, owner))

    pairs = tuple(concept for concept in kind.concepts if concept in TUPLES)
    return introduced(here, force, nominal(Predicate(of, bool(pairs), pairs), None))


def with_only(here: Discourse, kind: Predicate, values: Phrase) -> Predicate:
    """As in "Whose only divisors are 1 and p"."""
    return Predicate(lambda terms: holds(only(owned(here, kind, "a", Phrase(terms))), values))


def owned_jointly(here: Discourse, kind: Predicate) -> Phrase:
    """As in "Their common divisors"."""
    owners = pronoun(here, plural=True, reflexive=True).terms

    def of(terms: tuple[Term, ...]) -> Claim:
        ownership = having(Phrase(terms, (Quantifier("a", (), (close(kind.of(terms)),)),)))
        if not ownership.collective:
            raise Rejected
        return Claim(conjunction(ownership.of(owners).pending[0].conditions))

    return introduced(here, "a", nominal(Predicate(of), None))


def all_of_whose(here: Discourse, kind: Predicate, predicate: Predicate) -> Predicate:
    """As in "All of whose prime factors are odd"."""
    exceptions = restricted(introduced(here, "no", nominal(kind, None)), negated(predicate))
    return having(exceptions)


def understood(here: Discourse, concept: str) -> Phrase:
    """As in "For a nonempty list, the length is…", where only one thing has been spoken of."""
    things = {term for mention in here.mentions if mention.concepts for term in mention.terms}
    if len(things) != 1 or not _has_understood_argument(here, concept):
        raise Rejected
    subjects = (term for mention in here.mentions for term in mention.terms if term not in things)
    if not all(_has_understood_argument(here, concept_of(term) or "") for term in subjects):
        raise Rejected
    if not things.issuperset(Var(name) for name in here.first_use if name not in letters(here.lexicon)):
        raise Rejected
    return Phrase((atom(here, concept, *things),))


def _has_understood_argument(here: Discourse, concept: str) -> bool:
    known = here.lexicon.concepts.get(concept)
    return bool(known and len(known.takes) == 1 and (known.constant or known.takes[0].startswith("list")))


def with_subjects_owner(here: Discourse, claim: Claim, subject: Phrase) -> Claim:
    """In "every period of f is an antiperiod", it is one of f too. So for a set and its elements."""
    owned = [part.concept for part in subterms(claim.term) if isinstance(part, App) and OWNER in part.args]
    conditions = (
        part for q in subject.quantifiers for whole in q.conditions for part in operands("and", whole)
    )
    ties = [p for p in conditions if isinstance(p, App) and p.args[:-1] == subject.terms]
    owners = [tie.args[1] for tie in ties if owned and all(_fits(here, tie.concept, each) for each in owned)]
    if len(owners) != 1:
        return claim
    return replace(claim, term=substitute(claim.term, {OWNER.name: owners[0]}))


def _fits(here: Discourse, tie: str, noun: str) -> bool:
    """Both take the same kind of owner. Among numbers, "a multiple" may well be of another."""
    known = here.lexicon.concepts
    kinds = {known[each].takes[-1].split()[0] if each in known else "" for each in (tie, noun)}
    return kinds == {"function"} or (kinds <= {"set", "list"} and noun.startswith("`"))
