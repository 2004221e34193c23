"""Predicates made of others, by "not", "and", "or" and "both"."""

from dataclasses import replace
from itertools import combinations

from formalist.prose.formula.relations import negation
from formalist.prose.meaning.discourse import ANONYMOUS, Discourse
from formalist.prose.meaning.predicates import holds, related
from formalist.prose.meaning.scope import TRUE, close, conjunction, connect
from formalist.prose.meaning.values import Claim, Phrase, Predicate, Quantifier, Rejected
from formalist.statement.terms import Term, app, operands

_OF_VALUES = frozenset(
    ["positive", "negative", "nonpositive", "nonnegative", "nonzero", "identity", "letter", "residue"]
)
_OF_VALUES |= {"eq", "ne", "lt", "le", "gt", "ge"}
_TAKING_LISTS = (("multiple",), ("not",), ("eq",), ("congruent",))
_WITH_OBJECTS = ("multiple", "divides")


def pairwise_(predicate: Predicate) -> Predicate:
    return Predicate(
        lambda terms: Claim(conjunction(close(predicate.of(p)) for p in combinations(terms, 2))), True
    )


def negated(predicate: Predicate) -> Predicate:
    def of(terms: tuple[Term, ...]) -> Claim:
        return Claim(conjunction(map(negation, operands("or", close(predicate.of(terms), negated=True)))))

    return Predicate(of, predicate.collective, ("not",), denies=predicate)


def together(predicate: Predicate) -> Predicate:
    """As in "Both even", which "not" and "or" take as a whole."""
    return replace(predicate, of=lambda terms: holds(predicate, Phrase(terms)), collective=True)


def combined(concept: str, first: Predicate, second: Predicate | None) -> Predicate:
    if second is None:
        return first
    if concept == "or" and first.concepts == ("not",) != second.concepts:
        raise Rejected
    # "a and b are 1 and 2" and "n is even and m, k > 0" say nothing twice of one thing.
    if concept == "and" and (
        second.concepts == ("letter",) or first.concepts == second.concepts == ("identity",)
    ):
        raise Rejected
    if first.concepts in _TAKING_LISTS and second.concepts in (("identity",), ("residue",)):
        raise Rejected  # The last number of "not equal to 0 and 1" is one more object.
    if "identity" in first.concepts and "residue" in second.concepts:
        raise Rejected  # The modulus of "1 or 2 mod 3" covers both.
    if ("and" if concept == "or" else "or") in second.concepts[:1]:
        raise Rejected

    def of(terms: tuple[Term, ...]) -> Claim:
        left, right = holds(first, Phrase(terms)), holds(second, Phrase(terms))
        if concept == "and" and right.pending and all(map(_is_named_witness, right.pending)):
            # The p of "is odd and has a prime factor p" may be spoken of later.
            return Claim(conjunction([close(left), right.term]), right.pending)
        return connect(concept, left, right)

    concepts = (concept, *first.concepts, *second.concepts)
    return Predicate(of, first.collective or second.collective, concepts, second.plural, second.unknowns)


def _is_named_witness(quantifier: Quantifier) -> bool:
    return quantifier.force == "a" and not any(name.startswith(ANONYMOUS) for name in quantifier.names)


def but_not(here: Discourse, first: Predicate, other: Phrase) -> Predicate:
    """As in "Divisible by 2 but not 4"."""
    known = here.lexicon.concepts.get(first.concepts[0]) if len(first.concepts) == 1 else None
    if not known or len(known.takes) != 2 or other.quantifiers:
        raise Rejected
    if first.concepts[0] not in _WITH_OBJECTS and not (known.constant and known.overloads in _WITH_OBJECTS):
        raise Rejected
    second = related(here, first.concepts[0], other)
    if close(second.of((TRUE,))) in operands("and", close(first.of((TRUE,)))):
        raise Rejected  # "A multiple of 3 but not 3" is just another number.
    return grouped(combined("and", first, negated(second)))


def grouped(predicate: Predicate) -> Predicate:
    """As in "Either" or a comma has settled how it groups."""
    return replace(predicate, concepts=("group", *predicate.concepts))


def qualified(kind: Predicate, modifier: Predicate | None) -> Predicate:
    if modifier is None:
        return kind
    both = combined("and", kind, grouped(modifier))
    return replace(both, concepts=kind.concepts, plural=kind.plural, unknowns=kind.unknowns)


def listed(first: Predicate, rest: Predicate) -> Predicate:
    """A comma stands for the word that ends its list."""
    return combined(rest.concepts[0], first, rest)


def affirmed(here: Discourse) -> Predicate:
    """As in "4 is not prime, but 5 is"."""
    if here.predicate is None:
        raise Rejected
    return here.predicate.denies or here.predicate


def otherwise(here: Discourse) -> Predicate:
    """As in "… and b is not"."""
    return negated(affirmed(here))


def never(predicate: Predicate) -> Predicate:
    """Of a function, "never zero" speaks of each value. Only types will tell what the subject is."""
    denial = negated(predicate)
    if predicate.collective or _OF_VALUES.isdisjoint(predicate.concepts):
        return denial
    return replace(denial, of=lambda terms: Claim(app("never", terms[0], denial.of(terms).term)))
