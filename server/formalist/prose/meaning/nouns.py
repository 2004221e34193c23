"""Kinds of thing: "odd integer", "set of primes", "divisor of n"."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from formalist.prose.formula.relations import as_type
from formalist.prose.meaning.atoms import as_function
from formalist.prose.meaning.determiners import TUPLES
from formalist.prose.meaning.discourse import ANONYMOUS, Discourse
from formalist.prose.meaning.predicates import MODULUS, OWNER, OWNERS, holds, in_steps, related, step_between
from formalist.prose.meaning.scope import TRUE, close, conjunction
from formalist.prose.meaning.values import Claim, Phrase, Predicate, Quantifier, Rejected
from formalist.prose.readings import Unreadable
from formalist.statement.terms import App, Bind, Call, Num, Term, Var, app, operands, substitute
from formalist.statement.types import NAT, NUMBERS, PROP, REAL, UNKNOWN, function

NUMBER = App("number")


def of_type(here: Discourse, type: Term, plural: bool = False) -> Predicate:
    concept = type.concept if isinstance(type, App) else ""

    def of(terms: tuple[Term, ...]) -> Claim:
        return Claim(app("is_a", as_function(here, terms[0]) if concept == "function" else terms[0], type))

    return Predicate(of, concepts=(concept,), plural=plural)


def sort(concept: str, *args: Term | None) -> Term:
    return App(concept, tuple(arg or UNKNOWN for arg in args))


def holding(here: Discourse, container: Term, element: Term) -> Term:
    """As in "Tree of integers", for a project's own type with a parameter."""
    if not isinstance(container, App) or len(here.lexicon.concepts[container.concept].takes) != 1:
        raise Rejected
    return app(container.concept, element)


def adjectives(first: Predicate, rest: Sequence[Predicate] | None = None) -> tuple[Predicate, ...]:
    return (first, *(rest or ()))


def kind(here: Discourse, qualities: Sequence[Predicate] | None, noun: Predicate | None) -> Predicate:
    parts = [*([noun] if noun else []), *(qualities or ())]
    concepts = tuple(concept for part in parts for concept in part.concepts)
    if noun and concepts == ("fixed",):
        raise Rejected  # "A fixed point" is not just any point.
    if noun and noun.unknowns[1:] and "nonzero" in concepts:
        raise Rejected  # Of a solution in several unknowns, it may say only that not all are zero.
    concepts = tuple(concept for concept in concepts if concept != "fixed")
    if "int" in concepts and not {"positive", "nonnegative"}.isdisjoint(concepts) and "or" not in concepts:
        # Provers know the positive integers as natural numbers.
        parts = [
            of_type(here, NAT) if p.concepts == ("int",) else p
            for p in parts
            if p.concepts != ("nonnegative",)
        ]
    parts = [in_steps(step_between(concepts)) if p.concepts == ("consecutive",) else p for p in parts]

    def of(terms: tuple[Term, ...]) -> Claim:
        head, *rest = (holds(part, Phrase(terms)) for part in parts)
        return Claim(conjunction([head.term, *map(close, rest)]), head.pending)

    collective = any(part.collective for part in parts)
    return replace(noun or Predicate(of, plural=True), of=of, collective=collective, concepts=concepts)


def relational(here: Discourse, noun: tuple[str, bool], other: Phrase | None) -> Predicate:
    """With no "of", the noun belongs to whoever has it."""
    if other and other.connective == "and" and other.quantifiers:
        brought = {variable for q in other.quantifiers if q.force == "a" for variable in q.variables}
        if other.terms[-1] in brought and other.terms[0] not in brought:
            raise Rejected  # In "a bound for A and a bound for B", the second is no owner.
    is_open = bool(other and other.quantifiers and ANONYMOUS in "".join(other.quantifiers[-1].names))
    return replace(related(here, noun[0], other or Phrase((OWNER,))), plural=noun[1], awaits_names=is_open)


def shared(here: Discourse, noun: tuple[str, bool], others: Phrase | None) -> Predicate:
    return relational(here, noun, others or Phrase((OWNERS,)))


def positive_power(here: Discourse, base: Phrase) -> Predicate:
    """It is the exponent that is positive."""
    exponent = here.anonymous(7)
    conditions = (app("is_a", exponent, NAT), app("lt", Num("0"), exponent))
    power = Phrase(
        (app("pow", *base.terms, exponent),), (*base.quantifiers, Quantifier("some", (exponent,), conditions))
    )
    return Predicate(lambda terms: Claim(close(related(here, "eq", power).of(terms))))


def _split(members: Predicate, element: Term) -> tuple[Term, Term]:
    """The type of a kind's members, and what else is true of one."""
    parts = operands("and", close(members.of((element,))))
    typing = [p for p in parts if isinstance(p, App) and p.concept == "is_a" and p.args[0] == element]
    types = [p.args[1] for p in typing if p.args[1] != NUMBER]
    return (types or [UNKNOWN])[0], conjunction(part for part in parts if part not in typing)


def collection(here: Discourse, noun: tuple[str, bool], members: Predicate | None) -> Predicate:
    """A set, list or sequence "of positive reals"."""
    container, variable = noun[0], here.anonymous(9)
    element_type = _split(members, variable)[0] if members else UNKNOWN
    type = function(NAT, element_type) if container == "sequence" else app(container, element_type)

    def of(terms: tuple[Term, ...]) -> Claim:
        whole = as_function(here, terms[0]) if container == "sequence" else terms[0]
        member = Call(whole, (variable,)) if container == "sequence" else variable
        each = _split(members, member)[1] if members else TRUE
        if each != TRUE:
            body = each if container == "sequence" else app("implies", app("member", variable, whole), each)
            each = Bind("forall", variable.name, UNKNOWN, body)
        return Claim(conjunction([app("is_a", whole, type), each]))

    return Predicate(of, concepts=(container,), plural=noun[1])


def word(concept: str, plural: bool = False) -> tuple[str, bool]:
    return concept, plural


def mapping(here: Discourse, plural: bool, type: Term | None) -> Predicate:
    return of_type(here, type or function(UNKNOWN, UNKNOWN), plural)


def arrow_type(arrow: Term) -> Term:
    return named_type(Phrase((arrow,)))


def function_kind(kind: Predicate) -> Predicate:
    """Any function fits "the function defined by…", while "the prime…" claims to be the only one."""
    if {"function", "sequence"}.isdisjoint(kind.concepts):
        raise Rejected
    return kind


def several(kind: Predicate) -> Predicate:
    if not kind.plural:
        raise Rejected
    return kind


def named_type(phrase: Phrase) -> Term:
    try:
        return as_type(phrase.terms[0])
    except Unreadable:
        raise Rejected from None


def set_of_all(here: Discourse, members: Predicate) -> Phrase:
    """As in "The set of primes", or just "the integers"."""
    variable = here.anonymous(8)
    if not members.plural:
        raise Rejected
    type, rest = _split(members, variable)
    if rest == TRUE and type in NUMBERS:
        return Phrase((type,))
    claim = members.of((variable,))
    # "The divisors of a prime" are those of one prime.
    owners = tuple(takewhile(lambda quantifier: quantifier.force == "a", claim.pending))
    condition = close(replace(claim, pending=claim.pending[len(owners) :]))
    if members.unknowns and type == UNKNOWN:
        condition = app("and", app("is_a", variable, REAL), condition)
    return Phrase((Bind("set", variable.name, UNKNOWN, condition, span=here.span),), owners)


def tupled(size: str, members: Predicate | None, plural: bool = False) -> Predicate:
    """A pair or a triple "of integers", which brings in its components."""

    def of(terms: tuple[Term, ...]) -> Claim:
        terms = tuple(part for term in terms for part in operands("tuple", term))
        if len(terms) != TUPLES[size]:
            raise Rejected
        return holds(members, Phrase(terms)) if members else Claim(TRUE)

    return Predicate(of, True, (size,), plural)


def modulo(predicate: Predicate, modulus: Term) -> Predicate:
    """As in "Idempotent and nilpotent modulo m"."""
    return replace(
        predicate, of=lambda terms: Claim(substitute(close(predicate.of(terms)), {MODULUS.name: modulus}))
    )


def plural_of(noun: Predicate) -> Predicate:
    return replace(noun, plural=True)


def whole_kind(kind: Predicate) -> Predicate:
    """What several things "form" is no number."""

    def of(terms: tuple[Term, ...]) -> Claim:
        if isinstance(terms[0], Var | Num):
            raise Rejected
        return kind.of(terms)

    return replace(kind, of=of)


def relation_on(carrier: Term | None) -> App:
    return function(carrier or UNKNOWN, function(carrier or UNKNOWN, PROP))


def on_set(kind: Predicate, carrier: Term) -> Predicate:
    """As in "An equivalence relation on X"."""

    def of(terms: tuple[Term, ...]) -> Claim:
        return Claim(conjunction([app("is_a", terms[0], relation_on(carrier)), close(kind.of(terms))]))

    return replace(kind, of=of)


def operation_on(carrier: Term | None) -> App:
    return function(carrier or UNKNOWN, function(carrier or UNKNOWN, carrier or UNKNOWN))


def triple_of(relation: Predicate, plural: bool) -> Predicate:
    """As in "A triangle", for three numbers that form one."""
    return replace(relation, concepts=(*relation.concepts, "three of them"), plural=plural)
