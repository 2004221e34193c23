"""Kinds of thing: "odd integer", "set of primes", "divisor of n", "solution of x² = 2"."""

from collections.abc import Sequence
from dataclasses import replace

from formalist.prose.formula.relations import ZERO, as_type
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.phrases import TUPLES
from formalist.prose.meaning.predicates import (
    MODULUS,
    OWNER,
    OWNERS,
    as_function,
    atom,
    holds,
    in_steps,
    related,
    step_between,
    undergone,
)
from formalist.prose.meaning.scope import TRUE, close, conjunction
from formalist.prose.meaning.values import Claim, Force, Nominal, Phrase, Predicate, Quantifier, Rejected
from formalist.prose.readings import Unreadable
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Num,
    Term,
    Var,
    app,
    free_names,
    joined,
    operands,
    substitute,
)
from formalist.statement.types import NAT, NUMBERS, UNKNOWN, function

NUMBER = App("number")
_USUAL_UNKNOWNS = frozenset("xyzw")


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
    return Predicate(of, collective, concepts, not noun or noun.plural, noun.unknowns if noun else ())


def relational(here: Discourse, noun: tuple[str, bool], other: Phrase | None) -> Predicate:
    """With no "of", the noun belongs to whoever has it."""
    single = replace(related(here, noun[0], other or Phrase((OWNER,))), plural=noun[1])
    if not any(each.startswith("(#1, #2)") for each in here.lexicon.concepts[noun[0]].en):
        return single
    return Predicate(
        lambda terms: single.of((App("tuple", terms),) if terms[1:] else terms),
        True,
        (noun[0], "two of them"),
        noun[1],
    )


def shared(here: Discourse, noun: tuple[str, bool], others: Phrase | None) -> Predicate:
    return relational(here, noun, others or Phrase((OWNERS,)))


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
    return Phrase((Bind("set", variable.name, UNKNOWN, close(members.of((variable,))), span=here.span),))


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
    (variable,) = last.variables if len(last.variables) == 1 else _reject()
    candidates = Bind("set", variable.name, UNKNOWN, conjunction(last.conditions), span=variable.span)
    return Predicate(lambda terms: Claim(atom(here, concept, terms[0], candidates), tuple(outer)))


def only(members: Phrase, exactly: bool = False) -> Predicate:
    """As in "The only even prime"; with `exactly`, "the solutions of…"."""
    *outer, last = members.quantifiers

    def of(terms: tuple[Term, ...]) -> Claim:
        (variable,) = last.variables if len(last.variables) == 1 else _reject()
        among = joined("or", (app("eq", variable, term) for term in terms))
        parts = [part for whole in last.conditions for part in operands("and", whole)]
        typing = [part for part in parts if isinstance(part, App) and part.concept == "is_a"]
        if exactly:
            rest = conjunction(part for part in parts if part not in typing)
            return Claim(
                app("iff", rest, among), (*outer, replace(last, force="every", conditions=tuple(typing)))
            )
        return Claim(among, (*outer, replace(last, force="every")))

    return Predicate(of, collective=True)


def _reject() -> tuple[Var]:
    raise Rejected


def equation(here: Discourse, claim: Claim) -> Term:
    """Remember it for "has no solution", with its unknowns bound as a lambda's are."""
    term = close(claim)
    new = [variable for variable in here.take_new(term) if variable.name not in here.declared]
    undeclared = [Var(name) for name in free_names(term) if name not in here.declared]
    unknowns = (
        [variable for variable in new if variable.name in _USUAL_UNKNOWNS]
        or new
        or undeclared[:1] * (len(undeclared) == 1)
    )
    if not unknowns:
        raise Rejected
    for parameter in set(new) - set(unknowns):
        here.first_use[parameter.name] = here.span.start
    here.equation = App("equation", (term, *sorted(unknowns, key=lambda variable: variable.name)))
    return here.equation


def vanishing(polynomial: Term) -> Claim:
    if isinstance(polynomial, Var | Bind) or not free_names(polynomial):
        raise Rejected
    return Claim(App("eq", (polynomial, ZERO), span=polynomial.span))


def solution(here: Discourse, plural: bool) -> Predicate:
    """Of the equation mentioned last."""
    if not isinstance(here.equation, App):
        raise Rejected
    claim, *unknowns = here.equation.args
    variables = tuple(unknown for unknown in unknowns if isinstance(unknown, Var))

    def of(terms: tuple[Term, ...]) -> Claim:
        values = operands("tuple", terms[0]) if len(terms) == 1 else terms
        if len(values) != len(variables):
            raise Rejected
        return Claim(substitute(claim, {v.name: value for v, value in zip(variables, values, strict=True)}))

    return Predicate(of, len(variables) > 1, ("solution",), plural, variables)


def all_solutions(nominal: Nominal) -> Nominal:
    if not (nominal.kind and nominal.kind.unknowns):
        raise Rejected
    return nominal


def closed_under(here: Discourse, concept: str) -> Predicate:
    a, b = here.anonymous(0), here.anonymous(1)

    def of(terms: tuple[Term, ...]) -> Claim:
        *given, result = (atom(here, "member", element, terms[0]) for element in (a, b, app(concept, a, b)))
        return Claim(close(Claim(result, (Quantifier("every", (a, b), tuple(given)),))))

    return Predicate(of)


def extreme_value(here: Discourse, concept: str, quantity: Term, domain: Phrase | None) -> Predicate:
    """As in "The minimum value of x² + 1", over its new variables or those of the domain."""
    ranges = domain.quantifiers if domain else (Quantifier("some", here.take_new(quantity)),)
    if not any(quantifier.variables for quantifier in ranges):
        raise Rejected
    value = here.anonymous()
    attained = Claim(app("eq", value, quantity), tuple(replace(q, force="some") for q in ranges))
    return related(here, concept, Phrase((Bind("set", value.name, UNKNOWN, close(attained)),)))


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


def tupled(size: str, members: Predicate | None, plural: bool = False) -> Predicate:
    """A pair or a triple "of integers", which brings in its components."""

    def of(terms: tuple[Term, ...]) -> Claim:
        terms = tuple(part for term in terms for part in operands("tuple", term))
        if len(terms) != TUPLES[size]:
            raise Rejected
        return holds(members, Phrase(terms)) if members else Claim(TRUE)

    return Predicate(of, True, (size,), plural)


def its_own(here: Discourse, kind: Predicate) -> Predicate:
    """As in "Its own inverse modulo m"."""

    def of(terms: tuple[Term, ...]) -> Claim:
        if OWNER.name not in free_names(claim := close(kind.of(terms))):
            raise Rejected
        return Claim(substitute(claim, {OWNER.name: terms[0]}))

    return Predicate(of)


def taking(here: Discourse, force: Force, qualities: Sequence[Predicate] | None) -> Predicate:
    """As in "Takes no negative values", or "every real value"."""
    point, value = here.anonymous(0), here.anonymous(1)

    def of(terms: tuple[Term, ...]) -> Claim:
        taken = Call(as_function(here, terms[0]), (point,))
        facts = tuple(close(each.of((value if force == "each" else taken,))) for each in qualities or ())
        if force == "each":
            reached = (Quantifier("each", (value,), facts), Quantifier("some", (point,)))
            return Claim(close(Claim(app("eq", taken, value), reached)))
        return Claim(close(Claim(conjunction(facts), (Quantifier(force, (point,)),))))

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
