"""Clauses, and the sentences that they make."""

from dataclasses import replace
from itertools import takewhile

from formalist.prose.formula.relations import limit, negation, relate
from formalist.prose.meaning.anaphora import with_another
from formalist.prose.meaning.determiners import restricted
from formalist.prose.meaning.discourse import Discourse, Mention
from formalist.prose.meaning.laws import generalized
from formalist.prose.meaning.possession import with_subjects_owner
from formalist.prose.meaning.predicates import OTHER, holds, reciprocally
from formalist.prose.meaning.quantifying import before
from formalist.prose.meaning.scope import TRUE, arguments_of_functions, close, conjunction, connect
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


def join(concept: str, left: Claim, right: Claim) -> Claim:
    return connect(concept, left, right)


def implies(here: Discourse, premise: Claim, conclusion: Claim) -> Claim:
    bound = {name for quantifier in premise.pending for name in quantifier.names}
    declared, here.declared = here.declared, here.declared | bound
    # In "f(x) = f(y) implies x = y for all x and y", the premise is no law of its own.
    trailing = {name for quantifier in conclusion.pending if quantifier.trails for name in quantifier.names}
    shared = trailing - arguments_of_functions(conclusion.term)
    law = generalized(here, premise.term, shared.union(free_names(close(conclusion))))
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


def both_ways(claim: Claim) -> Claim:
    """As in "If A then B, and conversely". What A says of a variable's type holds on both sides."""
    match claim.term:
        case App("implies", (premise, conclusion)):
            parts = operands("and", premise)
            kinds = tuple(part for part in parts if isinstance(part, App) and part.concept == "is_a")
            rest = conjunction(part for part in parts if part not in kinds)
            return Claim(app("iff", rest, conclusion), (*claim.pending, Quantifier("generic", (), kinds)))
    raise Rejected
