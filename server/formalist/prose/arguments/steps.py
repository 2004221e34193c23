"""The meaning of a step of a proof, whose variables stay free: the steps after it use them."""

from dataclasses import replace
from itertools import pairwise

from formalist.prose.formula.relations import is_proposition
from formalist.prose.meaning.discourse import ANONYMOUS, Discourse
from formalist.prose.meaning.quantifying import after, before
from formalist.prose.meaning.scope import TRUE, close, conjunction, connect
from formalist.prose.meaning.values import Claim, Phrase, Rejected
from formalist.statement.terms import (
    App,
    Call,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    operands,
    subterms,
)

SIDE = "the "
"""Starts the name of a placeholder for a side."""
_ORDER = ("eq", "le", "lt", "ge", "gt")
_DECLARING = ("some", "a", "aside", "where", "generic")


def declaring(here: Discourse, claim: Claim, things: Phrase | None) -> Claim:
    return after(here, claim, things) if things else claim


def for_all(things: Phrase, claim: Claim) -> Claim:
    """Not the "For n = 0" that opens a case."""
    if any(quantifier.force not in ("each", "any") for quantifier in things.quantifiers):
        raise Rejected
    return before(things, claim)


def in_a_row(first: Term, rest: tuple[Term, ...] | None) -> tuple[Term, ...]:
    return (first, *(rest or ()))


def equivalences(first: Term, rest: tuple[Term, ...]) -> Claim:
    """The last is usually plain, or is what was sought."""
    return Claim(conjunction([*(app("iff", a, b) for a, b in pairwise((first, *rest))), rest[-1]]))


def listed_cases(first: Claim, rest: Claim) -> Claim:
    """The items of "A, B or C" are of one kind, unlike those of "n is odd, n = 4k + 1 or n = 4k + 3"."""
    kinds = {concept_of(first.term), concept_of(operands("or", rest.term)[0])}
    if len(kinds) > 1 and not any(kinds <= set(alike) for alike in (_ORDER, ("even", "odd"))):
        raise Rejected
    return connect("or", first, rest)


def side(which: str) -> Term:
    """Of the last formula, or else of the goal. The gap is the greater side less the smaller."""
    sides = [Var(f"{SIDE}{name}") for name in which.split(" - ")]
    return app("sub", *sides) if sides[1:] else sides[0]


def side_is(subject: Term, value: Term) -> Claim:
    """As in "The left side is x² + 1 ≥ 1"."""
    if not is_proposition(value):
        return Claim(app("eq", subject, value))
    if not (sides := ends(value)):
        raise Rejected
    return Claim(conjunction([app("eq", subject, sides[0]), value]))


def divides_each(divisor: Term, equation: Term) -> Claim:
    """As in "d divides 2a - b = 13"."""
    if any(concept_of(link) != "eq" for link in operands("and", equation)):
        raise Rejected
    first, last = (app("divides", divisor, value) for value in ends(equation))
    return Claim(conjunction([equation, first, last]))


def ends(term: Term) -> tuple[Term, ...]:
    """The first and the last value of a chain."""
    parts = operands("and", term)
    is_chain = all(concept_of(part) in _ORDER for part in parts)
    return (children(parts[0])[0], children(parts[-1])[1]) if is_chain else ()


def opened(claim: Claim) -> tuple[Term | None, tuple[Term, ...], frozenset[str]]:
    """What it claims, what it says of types, and the variables that it says to exist."""
    conditions: list[Term] = []
    witnesses: set[str] = set()
    while claim.pending and claim.pending[0].force in _DECLARING:
        outer = claim.pending[0]
        if any(name.startswith(ANONYMOUS) for name in outer.names):
            break
        conditions += outer.conditions
        witnesses |= outer.names if outer.force in ("some", "a") else set()
        claim = replace(claim, pending=claim.pending[1:])
    parts = operands("and", conjunction([close(claim), *conditions]))
    kinds = tuple(part for part in parts if concept_of(part) == "is_a" and isinstance(children(part)[0], Var))
    return without_kinds(conjunction(parts)), kinds, frozenset(witnesses)


def without_kinds(term: Term) -> Term | None:
    """That a compound is an integer goes without saying."""
    rest = conjunction(part for part in operands("and", term) if concept_of(part) != "is_a")
    return None if rest == TRUE else rest


def applied_names(term: Term) -> set[str]:
    return {name for part in subterms(term) if isinstance(part, Call) for name in free_names(part.function)}


def links(term: Term) -> list[Term]:
    """The parts of a conjunction, and after each chain among them the relation between its ends."""
    found: list[Term] = []
    chain: list[App] = []
    for part in (*operands("and", term), TRUE):
        is_link = isinstance(part, App) and part.concept in (*_ORDER, "congruent")
        if not (chain and is_link and chain[-1].args[1] == children(part)[0]):
            found += _between_the_ends(chain)
            chain = []
        chain += [part] if is_link and isinstance(part, App) else []
        found += [part] * (part != TRUE)
    return found


def _between_the_ends(chain: list[App]) -> list[Term]:
    signs = {link.concept for link in chain} - {"eq"}
    if len(chain) < 2 or not any(signs <= set(way) for way in (("le", "lt"), ("ge", "gt"), ("congruent",))):
        return []
    if signs and not free_names(app("both", chain[0].args[0], chain[-1].args[1])):
        return []
    # The strict signs come last in the alphabet.
    return [app(max(signs, default="eq"), chain[0].args[0], chain[-1].args[1], *chain[-1].args[2:])]
