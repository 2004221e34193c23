"""Noun phrases that name values: "a and b", "the square of x", "x plus y"."""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from typing import Literal

from formalist.prose.formula.definitions import letters
from formalist.prose.formula.finite_sets import enclosed_set, finite_set
from formalist.prose.meaning.atoms import atom, folded
from formalist.prose.meaning.discourse import SELF, Discourse
from formalist.prose.meaning.values import Phrase, Quantifier, Rejected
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
)


def value(term: Term) -> Phrase:
    return Phrase((term,))


def numeral(here: Discourse, digits: str) -> Term:
    return Num(digits, span=here.span)


def constant(concept: str) -> Term:
    return App(concept)


def coordinated(connective: Literal["and", "or", "nor"], first: Phrase, rest: Phrase) -> Phrase:
    if first.connective != "and" or (rest.terms[1:] and rest.connective != connective):
        raise Rejected
    if connective != "and" and any(q.force != "a" for q in first.quantifiers + rest.quantifiers):
        raise Rejected
    return Phrase(first.terms + rest.terms, first.quantifiers + rest.quantifiers, connective)


def among(connective: Literal["and", "or", "nor", "exactly one", "not all"], group: Phrase) -> Phrase:
    """As in "One of a and b", "neither of them"."""
    if not group.terms[1:]:
        raise Rejected
    return replace(group, connective=connective)


def applied(here: Discourse, concept: str, argument: Phrase) -> Phrase:
    """A function of one argument maps over a plural; an operation of two takes all of it."""
    if argument.connective != "and":
        raise Rejected
    if len(here.lexicon.concepts[concept].takes) == 3:
        parts = [part for term in argument.terms for part in operands("tuple", term)]
        if len(parts) != 3:
            raise Rejected
        return Phrase((atom(here, concept, *parts),), argument.quantifiers)
    if len(here.lexicon.concepts[concept].takes) == 1:
        if argument.is_tuple or _is_misread(concept, argument.terms[0]):
            raise Rejected
        return replace(
            argument, terms=tuple(atom(here, concept, term) for term in argument.terms), pronoun=False
        )
    if here.lexicon.concepts[concept].constant and concept_of(argument.terms[0]) == "tuple":
        argument = replace(
            argument, terms=tuple(p for term in argument.terms for p in operands("tuple", term))
        )
    if concept == "mean" and argument.terms[2:]:
        return Phrase(
            (app("div", folded(here, "add", argument.terms), Num(str(len(argument.terms)))),),
            argument.quantifiers,
        )
    terms = argument.terms[::-1] if concept == "sub" and argument.ascending else argument.terms
    return Phrase((folded(here, concept, terms),), argument.quantifiers)


def _is_misread(concept: str, members: Term) -> bool:
    """Only natural numbers are summed, and the solutions of a congruence are counted modulo its modulus."""
    if not isinstance(members, Bind) or members.binder != "set":
        return False
    if concept in ("list_sum", "list_product"):
        return not (finite_set(members) or enclosed_set(members))
    conditions = [concept_of(part) for part in operands("and", members.body) if concept_of(part) != "is_a"]
    return (concept, conditions) == ("cardinality", ["congruent"])


def gap_between(here: Discourse, two: Phrase) -> Phrase:
    """It has no sign where it is compared with a number."""
    difference = applied(here, "sub", two)
    return (
        difference
        if two.ascending
        else replace(difference, terms=(App("gap", children(difference.terms[0])),))
    )


def likewise(here: Discourse, argument: Phrase) -> Phrase:
    """As in "The length of l is twice that of s"."""
    if here.function not in here.lexicon.concepts:
        raise Rejected
    return applied(here, here.function, argument)


def composed(here: Discourse, concept: str, slots: Mapping[int, Phrase]) -> Phrase:
    """A wording with slots that names a value."""
    args = (slots[index].terms[0] for index in sorted(slots))
    quantifiers = tuple(q for slot in slots.values() for q in slot.quantifiers)
    return Phrase((atom(here, concept, *args),), quantifiers, is_worded=True)


def operation(here: Discourse, concept: str, left: Phrase, right: Phrase) -> Phrase:
    if concept == "mod" and concept_of(left.terms[0]) == "cardinality":
        raise Rejected  # "The number of squares modulo p" counts residues.
    return replace(composed(here, concept, {1: left, 2: right}), is_worded=False)


Addends = tuple[tuple[str, Phrase], ...]


def addends(concept: str, first: Phrase, rest: Addends | None) -> Addends:
    return ((concept, first), *(rest or ()))


def summed(here: Discourse, first: Phrase, rest: Addends) -> Phrase:
    """From the left: "a minus b minus c"."""
    return reduce(lambda left, step: operation(here, step[0], left, step[1]), rest, first)


def alternatives(phrase: Phrase) -> Phrase:
    """As in "Other than 1 and p" excludes each."""
    return replace(phrase, connective="or") if phrase.terms[1:] else phrase


def assigned(formula: Term) -> Phrase:
    """The 2 of "the only solution is x = 2"."""
    match formula:
        case App("eq", (Var(), given)):
            return value(given)
    raise Rejected


def interval(term: Term) -> Phrase:
    return value(
        App("open_interval", term.args) if isinstance(term, App) and term.concept == "tuple" else term
    )


def compound(term: Term) -> Phrase:
    if isinstance(term, Var):
        raise Rejected
    return value(term)


def definite(phrase: Phrase) -> Phrase:
    if phrase.quantifiers:
        raise Rejected
    return replace(phrase, connective="and") if phrase.connective == "or" else phrase


def constants(phrase: Phrase) -> Phrase:
    """As in "The numbers 35 and 48", where there is nothing to declare."""
    if free_names(App("all", phrase.terms)):
        raise Rejected
    return phrase


def bounded_object(formula: Term) -> Phrase:
    """As in "With ratio r ≠ 1", which says both things."""
    match formula:
        case App("ne" | "lt" | "le" | "gt" | "ge", (Var() as subject, Num())):
            return Phrase((subject,), (Quantifier("some", (), (formula,)),))
        case App("is_a", (Var() as subject, App("set" | "function"))):
            return Phrase((subject,), (Quantifier("generic", (), (formula,)),))
    raise Rejected


def shown_as(here: Discourse, concept: str, value: Term) -> Phrase:
    """As in "The divisor sum σ(n)", where the formula applies the project's definition of those words."""
    match value:
        case Bind("lambda", _, _, body):
            shown_as(here, concept, body)
            return Phrase((value,))
        case Call(Var(letter)) | Var(letter) if letter in letters(here.lexicon):
            applied = here.lexicon.concepts[letters(here.lexicon)[letter][0]]
        case App(name) if name in here.lexicon.concepts:
            applied = here.lexicon.concepts[name]
        case _:
            raise Rejected
    titled = here.lexicon.concepts[concept]
    is_meant = applied.constant in (titled.means or "").split() or not set(applied.en).isdisjoint(titled.en)
    if not applied.constant or not is_meant:
        raise Rejected
    return Phrase((value,))


def both_applied(here: Discourse, first: str, second: str, operands: Phrase) -> Phrase:
    """As in "The sum and the product of two…"."""
    results = (applied(here, concept, operands).terms[0] for concept in (first, second))
    return Phrase(tuple(results), operands.quantifiers)


def recurring(argument: Phrase) -> Phrase:
    """As in "The skyline of l", inside the definition of the skyline."""
    return Phrase((Call(SELF, argument.terms),), argument.quantifiers)


def again(phrase: Phrase) -> Phrase:
    """The "itself" of "the product of a number by itself"."""
    return Phrase(phrase.terms)
