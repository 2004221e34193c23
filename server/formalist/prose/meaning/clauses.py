"""Clauses, and the sentences that they make."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from math import inf

from formalist.prose.formula.relations import limit, negation, relate
from formalist.prose.meaning.anaphora import with_another
from formalist.prose.meaning.determiners import restricted
from formalist.prose.meaning.discourse import Discourse, Mention
from formalist.prose.meaning.laws import generalized
from formalist.prose.meaning.possession import with_subjects_owner
from formalist.prose.meaning.predicates import OTHER, holds, reciprocally
from formalist.prose.meaning.scope import ASIDES, TRUE, arguments_of_functions, close, conjunction, connect
from formalist.prose.meaning.sets import told_apart
from formalist.prose.meaning.values import (
    Claim,
    Force,
    Names,
    Phrase,
    Predicate,
    Quantifier,
    Rejected,
    Sentence,
)
from formalist.prose.syntax.terminals import constrained, named
from formalist.statement.source import Span
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    joined,
    operands,
    substitute,
    subterms,
)
from formalist.statement.types import UNKNOWN

_EITHER_FORCE: tuple[Force, ...] = ("generic", "some")


def stated(term: Term) -> Claim:
    return Claim(term)


def equality_when(here: Discourse, case: Claim) -> Claim:
    """As in "Equality holds if and only if…", of the inequality that was stated last."""
    if here.inequality is None:
        raise Rejected
    return connect("iff", Claim(App("eq", children(here.inequality))), case)


def conditions_of(names: Names) -> Claim:
    """As in "a, b > 0" as a clause."""
    if not names.conditions:
        raise Rejected
    return Claim(conjunction(names.conditions))


def said(here: Discourse, subject: Phrase, predicate: Predicate | None) -> Claim:
    """With no predicate, it is the last one: "so is n²"."""
    predicate = predicate or here.predicate
    if predicate is None:
        raise Rejected
    here.predicate, here.subject = predicate, ()
    quantifiers = tuple(map(_of_a_subject, subject.quantifiers))
    if predicate.concepts == ("identity",) and _may_be_an_example(subject, predicate):
        quantifiers = (*quantifiers[:-1], replace(quantifiers[-1], force=here.choose(_EITHER_FORCE)))
    subject = told_apart(replace(subject, quantifiers=quantifiers), predicate)
    claim = with_another(with_subjects_owner(here, holds(predicate, subject), subject), subject)
    if len(subject.terms) == 2 and OTHER.name in free_names(claim.term):
        claim = reciprocally(predicate, subject)
    for part in operands("and", claim.term):
        if isinstance(part, App) and part.concept == "is_a":
            here.declared.update(variable.name for variable in named(part.args[0]))
    return claim


def _may_be_an_example(subject: Phrase, value: Predicate) -> bool:
    """As in "A prime factor of 91 is 7"."""
    match subject.quantifiers[-1:]:
        case [Quantifier("a", subject.terms, conditions)]:
            nouns = [part for part in conditions if concept_of(part) in ("divides", "multiple", "eq")][:1]
            return any(not free_names(app("both", children(n)[1], value.of((TRUE,)).term)) for n in nouns)
    return False


def _of_a_subject(quantifier: Quantifier) -> Quantifier:
    """As in "If any two members are coprime", which is not about some two."""
    if quantifier.force == "any" and quantifier.variables[1:]:
        return replace(quantifier, force="each")
    is_indefinite = quantifier.force in ("a", "any", "however many")
    return replace(quantifier, force="generic") if is_indefinite else quantifier


def played_by(here: Discourse, role: Predicate, values: Phrase) -> Claim:
    """In "the greatest divisor of a prime is…" the role is the subject, so the prime is arbitrary."""
    claim = said(here, values, role)
    return Claim(
        claim.term, tuple(replace(q, force="generic") if q.force == "a" else q for q in claim.pending)
    )


def exists(things: Phrase) -> Claim:
    forces = {quantifier.force for quantifier in things.quantifiers}
    if not forces or not forces.isdisjoint(["every", "each", "generic"]) or things.connective != "and":
        raise Rejected
    if all(conjunction(quantifier.conditions) == TRUE for quantifier in things.quantifiers):
        raise Rejected  # The "there are M" of "there are M and δ > 0 with…" is no claim yet.
    return Claim(TRUE, tuple(replace(q, force="some") if q.force == "any" else q for q in things.quantifiers))


def solvable(equation: Term, solutions: Phrase) -> Claim:
    if not isinstance(equation, App) or equation.args[0] not in _conditions(solutions):
        raise Rejected
    if concept_of(equation.args[0]) == "congruent" and solutions.quantifiers[-1].force in (
        "unique",
        "at most one",
    ):
        raise Rejected  # Residues are meant.
    return exists(solutions)


def _conditions(phrase: Phrase) -> list[Term]:
    parts = [part for q in phrase.quantifiers for whole in q.conditions for part in operands("and", whole)]
    return [
        *parts,
        *(conjunction(parts[i:j]) for i in range(len(parts)) for j in range(i + 2, len(parts) + 1)),
    ]


def denied(claim: Claim) -> Claim:
    if any(q.force == "generic" or q.trails not in (None, "its clause") for q in claim.pending):
        raise Rejected
    return Claim(negation(close(claim, negated=True)))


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


def join(concept: str, left: Claim, right: Claim) -> Claim:
    return connect(concept, left, right)


def implies(here: Discourse, premise: Claim, conclusion: Claim) -> Claim:
    bound = {name for quantifier in premise.pending for name in quantifier.names}
    declared, here.declared = here.declared, here.declared | bound
    law = generalized(here, premise.term, set(free_names(close(conclusion))))
    here.declared = declared
    return connect("implies", replace(premise, term=law), conclusion)


def provided(here: Discourse, conclusion: Claim, premise: Claim) -> Claim:
    """As in "B if A". The subject of B reaches over A, and an indefinite in A does not reach back."""
    outer = tuple(q for q in conclusion.pending if q.force in ("generic", "each"))
    if outer != conclusion.pending[: len(outer)]:
        raise Rejected
    inner = implies(here, premise, Claim(conclusion.term, conclusion.pending[len(outer) :]))
    return Claim(inner.term, outer + inner.pending)


def tends(arrow: Term, approach: Term | None) -> Claim:
    """As in "f(x) → L as x → a", or "a_n → L"."""
    match arrow, approach:
        case App("tends", (value, target)), App("tends", (Var(name), point)):
            return Claim(limit(Bind("lambda", name, UNKNOWN, value, span=approach.span), point, target))
        case App("tends", (Var(name) as sequence, target)), None if name in "abuv" and target != App(
            "infinity"
        ):
            return Claim(limit(sequence, App("infinity"), target))
        case App("tends", (value, target)), None if "n" in free_names(value):
            return Claim(limit(Bind("lambda", "n", UNKNOWN, value, span=arrow.span), App("infinity"), target))
    raise Rejected


def arrow(source: Phrase, target: Phrase) -> Term:
    if source.quantifiers or target.quantifiers:
        raise Rejected
    return App("tends", (source.terms[0], target.terms[0]), span=source.terms[0].span)


def chosen(things: Phrase) -> Claim:
    """As in "Fix a natural number m"."""
    if not things.quantifiers or any(
        q.force not in ("a", "any", "some", "generic") for q in things.quantifiers
    ):
        raise Rejected
    return Claim(
        conjunction(part for quantifier in things.quantifiers for part in quantifier.conditions),
        tuple(replace(q, force="generic", conditions=()) for q in things.quantifiers),
    )


def defined(here: Discourse, claim: Claim) -> Claim:
    """A formula after "let" introduces its variables, and a pronoun may refer to them."""
    variables = tuple(dict.fromkeys(v for part in operands("and", claim.term) for v in constrained(part)[:1]))
    if variables:
        here.mentions.append(Mention(variables, here.span.start))
        here.declared.update(variable.name for variable in variables)
    return replace(claim, term=generalized(here, claim.term, defining=True))


def join_modifier(here: Discourse, claim: Claim, modifier: Predicate | None) -> Claim:
    """As in "Let x, y ∈ ℝ with x < y"."""
    if modifier is None:
        return claim
    variables = tuple(dict.fromkeys(v for part in operands("and", claim.term) for v in constrained(part)[:1]))
    return connect("and", claim, holds(modifier, Phrase(variables)))


def sentence(
    assumption: Claim | None, conclusion: Claim | None, announced: bool = False, continues: bool = False
) -> Sentence:
    return Sentence(assumption, conclusion, announced, continues)


def in_between(ends: Phrase, things: Phrase) -> Claim:
    """As in "Between any two reals there is a rational": strictly, in whichever order the ends are."""
    if len(ends.terms) != 2 or len(things.terms) != 1:
        raise Rejected
    (a, b), (middle,) = ends.terms, things.terms
    ordered = not ends.quantifiers or any(app("lt", a, b) in q.conditions for q in ends.quantifiers)
    orders = [(a, b)] if ordered else [(a, b), (b, a)]
    inside = joined(
        "or", (app("and", app("lt", low, middle), app("lt", middle, high)) for low, high in orders)
    )
    claim = Claim(inside, exists(things).pending)
    apart = app("ne", a, b)
    if not ordered and not any(apart in operands("and", conjunction(q.conditions)) for q in ends.quantifiers):
        ends = restricted(ends, Predicate(lambda terms: Claim(apart), collective=True))
    return before(ends, claim) if ends.quantifiers else claim


def or_else(formula: Term, others: Phrase, modulus: Term | None = None) -> Claim:
    """As in "x = 1 or 2"."""
    if not isinstance(formula, App) or formula.concept not in ("eq", "equivalent") or others.quantifiers:
        raise Rejected
    values = (formula.args[1], *others.terms)
    if modulus is None and formula.concept == "equivalent":
        raise Rejected
    return Claim(joined("or", (relate("=", formula.args[0], value, modulus) for value in values)))


def with_equality(inequality: Claim, case: Claim, link: str = "iff") -> Claim:
    """As in "a ≤ b, with equality if and only if…"."""
    match inequality.term:
        case App("le" | "ge", sides):
            equal = Claim(App("eq", sides))
            condition = connect("implies", case, equal) if link == "if" else connect(link, equal, case)
            return connect("and", inequality, condition)
    raise Rejected


def respectively(here: Discourse, subject: Phrase, values: Phrase) -> Claim:
    if len(subject.terms) != len(values.terms) or values.quantifiers:
        raise Rejected
    equations = (app("eq", a, b) for a, b in zip(subject.terms, values.terms, strict=True))
    return said(here, subject, Predicate(lambda terms: Claim(conjunction(equations)), collective=True))


def sequence_given_by(here: Discourse, claim: Claim) -> Claim:
    """As in "Define a sequence by a_0 = 1 and…", which names it only in its equations."""
    if not any(isinstance(part, Call) for part in subterms(claim.term)):
        raise Rejected
    return Claim(
        close(replace(claim, term=generalized(here, claim.term) if not claim.pending else claim.term))
    )


def solved_by(assignment: Term, equation: Term) -> Claim:
    """As in "x = 2 is a solution of x² = 4"."""
    match assignment, equation:
        case App("eq", (Var(name) as unknown, value)), App(_, (claim, other)) if other == unknown:
            return Claim(substitute(claim, {name: value}))
    raise Rejected


def not_always(claim: Claim) -> Claim:
    """As in "The sum of two primes need not be even"."""
    term = close(claim)
    if free_names(term) or not claim.pending:
        raise Rejected
    return Claim(negation(term))


def impossible(claim: Claim) -> Claim:
    """The things that its subject brings in stay arbitrary."""
    outer = tuple(takewhile(lambda quantifier: quantifier.force == "generic", claim.pending))
    return Claim(negation(close(Claim(claim.term, claim.pending[len(outer) :]), negated=True)), outer)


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


def both_ways(claim: Claim) -> Claim:
    """As in "If A then B, and conversely". What A says of a variable's type holds on both sides."""
    match claim.term:
        case App("implies", (premise, conclusion)):
            parts = operands("and", premise)
            kinds = tuple(part for part in parts if isinstance(part, App) and part.concept == "is_a")
            rest = conjunction(part for part in parts if part not in kinds)
            return Claim(app("iff", rest, conclusion), (*claim.pending, Quantifier("generic", (), kinds)))
    raise Rejected


def for_those(here: Discourse, predicate: Predicate, things: Phrase) -> Predicate:
    """As in "That is k-smooth for some k"."""
    return replace(predicate, of=lambda terms: Claim(close(after(here, predicate.of(terms), things))))
