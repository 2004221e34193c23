"""Quantifiers that are set before or after a clause, and how far they reach."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from math import inf

from formalist.prose.formula.relations import negation
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.laws import generalized
from formalist.prose.meaning.scope import ASIDES, TRUE, arguments_of_functions, close, conjunction
from formalist.prose.meaning.values import (
    Claim,
    Force,
    Phrase,
    Predicate,
    Quantifier,
    Rejected,
)
from formalist.prose.syntax.terminals import constrained
from formalist.statement.source import Span
from formalist.statement.terms import (
    App,
    Term,
    Var,
    children,
    concept_of,
    free_names,
    operands,
    substitute,
)


def before(things: Phrase, claim: Claim) -> Claim:
    """As in "For all x, …"."""
    forces: dict[Force, Force] = {"each": "every", "any": "every", "a": "generic"}
    outer = tuple(replace(q, force=forces.get(q.force, q.force)) for q in things.quantifiers)
    if not outer or things.connective != "and":
        raise Rejected
    bound = {name for quantifier in outer for name in quantifier.names}
    if (
        bound
        and bound.isdisjoint(free_names(close(claim)))
        and all(conjunction(q.conditions) == TRUE for q in outer)
    ):
        raise Rejected  # "For x, y ∈ ℝ" does not say of x that y is real.
    if any(bound & inner.names for inner in claim.pending if inner.force not in ASIDES):
        raise Rejected
    # An aside on a variable that is bound already only adds its conditions.
    inner = (
        replace(q, force="every", variables=()) if q.names and q.names <= bound else q for q in claim.pending
    )
    return Claim(claim.term, (*outer, *inner))


def after(here: Discourse, claim: Claim, things: Phrase) -> Claim:
    """As in "… for all x", "… for some k", "…, where k is an integer"."""
    if things.connective != "and" or not things.quantifiers:
        raise Rejected
    indices, used = arguments_of_functions(claim.term), free_names(close(claim))
    if all(
        q.force == "a" and q.names.isdisjoint(used) and conjunction(q.conditions) == TRUE
        for q in things.quantifiers
    ):
        raise Rejected  # The end of "a least element for R" is no quantifier.
    things = replace(things, quantifiers=tuple(_over_the_used(here, q, used) for q in things.quantifiers))

    def placed(quantifier: Quantifier) -> Quantifier:
        here.declared -= quantifier.names
        quantifier = replace(
            quantifier, trails="a clause without it" if quantifier.names.isdisjoint(used) else "its clause"
        )
        is_open = quantifier.force in ("a", "generic", "where")
        if quantifier.force in ("each", "any") or (is_open and quantifier.names & indices):
            return replace(quantifier, force="every")
        return replace(quantifier, force="aside") if quantifier.force == "a" else quantifier

    if any(q.names & inner.names for q in things.quantifiers for inner in claim.pending):
        raise Rejected
    trailing = tuple(map(placed, things.quantifiers))
    if things.is_listed and {"every", "some"} <= {quantifier.force for quantifier in trailing}:
        trailing = here.choose([trailing, trailing[::-1]])
    count = _subjects_outside(here, claim, trailing)
    if _may_deny_all(here, claim, things):
        inner = Claim(children(claim.term)[0], trailing)
        return here.choose([Claim(claim.term, trailing), Claim(negation(close(inner)))])
    return Claim(claim.term, (*claim.pending[:count], *trailing, *claim.pending[count:]))


def _may_deny_all(here: Discourse, claim: Claim, things: Phrase) -> bool:
    """As in "n² + n + 41 is not prime for all n"."""
    is_worded = bool(here.predicate and here.predicate.denies) and concept_of(claim.term) == "not"
    return is_worded and not claim.pending and {q.force for q in things.quantifiers} == {"each"}


def _over_the_used(here: Discourse, quantifier: Quantifier, used: Sequence[str]) -> Quantifier:
    """In "1/n < ε for all n > N" it is n that is bound, although N is the new letter."""
    match quantifier:
        case Quantifier(_, (Var(name),), (*_, bound)) if here.first_use.get(name, -1) >= _start(bound):
            others = [each for each in constrained(bound) if each.name in used]
            if others and others[0].name not in here.declared:
                here.declared.discard(name)
                retyped = (substitute(each, {name: others[0]}) for each in quantifier.conditions[:-1])
                return replace(quantifier, variables=(others[0],), conditions=(*retyped, bound))
    return quantifier


def _start(term: Term) -> float:
    return term.span.start if term.span else inf


def _subjects_outside(here: Discourse, claim: Claim, trailing: tuple[Quantifier, ...]) -> int:
    """In "every odd number is 2k + 1 for some k", k depends on the number."""
    witnesses = {name for quantifier in trailing for name in quantifier.names}
    if any(quantifier.force != "some" for quantifier in trailing):
        return here.choose([0, 1]) if trailing[0].force == "every" and _may_be_one(claim, witnesses) else 0

    def is_outside(quantifier: Quantifier) -> bool:
        is_subject = quantifier.force in ("each", "generic", "no", "not every") and not quantifier.trails
        return is_subject and witnesses.isdisjoint(free_names(conjunction(quantifier.conditions)))

    subjects = list(takewhile(is_outside, claim.pending))
    # "Every term is at most M for some M" may well mean one M for all.
    is_uniform = concept_of(claim.term) in ("eq", "lt", "le", "gt", "ge") and any(
        isinstance(side, Var) and side.name in witnesses for side in children(claim.term)
    )
    if is_uniform and any(quantifier.force == "each" for quantifier in subjects):
        return here.choose([0, len(subjects)])
    return len(subjects)


def _may_be_one(claim: Claim, names: set[str]) -> bool:
    """Its subject may be the same for all of them, as in "some prime divides n² + n for every n"."""
    match claim.pending:
        case (Quantifier("some" | "no", (Var(span=Span(start)), *_), conditions, None), *_) if (
            claim.term.span
        ):
            is_subject = start - claim.term.span.start <= len("some ") and claim.term != TRUE
            return is_subject and names.isdisjoint(free_names(conjunction(conditions)))
    return False


def declaration(here: Discourse, claim: Claim) -> Phrase:
    """What a clause after "where" is about."""
    term = close(Claim(claim.term, tuple(q for q in claim.pending if q.force != "generic")))
    parts = [
        *(c for q in claim.pending if q.force == "generic" for c in q.conditions),
        *operands("and", term),
    ]
    subjects = [constrained(part)[:1] or [Var(name) for name in free_names(part)[:1]] for part in parts]
    variables = tuple(dict.fromkeys(replace(v, span=here.span) for found in subjects for v in found))
    definitions = [part for part in parts if isinstance(part, App) and part.concept == "eq"]
    if definitions:
        return Phrase(variables, (Quantifier("generic", (), (generalized(here, conjunction(parts)),)),))
    return Phrase(variables, (Quantifier("where", variables, tuple(parts)),))


def within(here: Discourse, claim: Claim, numbers: Term) -> Claim:
    """As in "If a < b and c < 0 in ℝ"."""
    names = [name for name in free_names(close(claim)) if name not in here.declared]
    kinds = tuple(App("is_a", (Var(name), numbers), span=numbers.span) for name in names)
    return Claim(claim.term, (Quantifier("generic", (), kinds), *claim.pending))


def for_a(here: Discourse, claim: Claim, thing: Phrase, further: Phrase | None) -> Claim:
    """Here "p > n for a prime p" may claim that there is one, or speak of any."""
    aside = after(here, claim, thing)
    start = claim.term.span.start if claim.term.span else 0
    others = free_names(close(aside)) or any(
        here.first_use.get(name, start) < start for name in aside.pending[0].names
    )
    witnessed = after(
        here, claim, replace(thing, quantifiers=tuple(replace(q, force="some") for q in thing.quantifiers))
    )
    is_open = others and aside.pending[0].force in ("aside", "every") and close(aside) != close(witnessed)
    chosen = here.choose([aside, witnessed] if is_open else [aside])
    return after(here, chosen, further) if further else chosen


def for_those(here: Discourse, predicate: Predicate, things: Phrase) -> Predicate:
    """As in "That is k-smooth for some k"."""
    return replace(predicate, of=lambda terms: Claim(close(after(here, predicate.of(terms), things))))


def quantified_after(claim: Claim) -> Claim:
    """As in "x R x for all x", which is complete before a comma."""
    if not any(quantifier.trails and quantifier.force == "every" for quantifier in claim.pending):
        raise Rejected
    return Claim(close(claim))
