"""Sums, products and counts over the natural numbers that meet a condition, and sets of values."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce

from formalist.prose.formula.definitions import letters
from formalist.prose.formula.finite_sets import enclosed_set, finite_set
from formalist.prose.formula.relations import INDEXED
from formalist.prose.formula.series import index_range
from formalist.prose.meaning.anaphora import possessor, pronoun
from formalist.prose.meaning.discourse import Discourse, Mention
from formalist.prose.meaning.phrases import (
    applied,
    counted_set,
    introduced,
    names,
    nominal,
    restricted,
    set_of_those,
)
from formalist.prose.meaning.predicates import OWNER, as_function, atom, having, holds, negated, related
from formalist.prose.meaning.scope import arguments_of_functions, close, conjunction
from formalist.prose.meaning.values import Claim, Force, Phrase, Predicate, Quantifier, Rejected
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Cast,
    Num,
    Term,
    Var,
    app,
    concept_of,
    free_names,
    fresh_name,
    operands,
    substitute,
    subterms,
)
from formalist.statement.types import NAT, PROP, UNKNOWN, function


def total(here: Discourse, concept: str, members: Phrase, each: str | None = None) -> Phrase:
    """As in "The sum of the squares of the primes below n"."""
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


def mapped(here: Discourse, concept: str, entries: Phrase) -> Phrase:
    """As in "The squares of the entries of l"."""
    if len(here.lexicon.concepts[concept].takes) != 1:
        raise Rejected
    entry = Var(fresh_name("xyz", free_names(entries.terms[0])))
    return _each_entry(entry, atom(here, concept, entry), entries)


def tally(here: Discourse, predicate: Predicate, entries: Phrase) -> Phrase:
    """How many entries of a list have a property."""
    entry = here.anonymous()
    marks = _each_entry(
        entry, app("if", close(predicate.of((entry,))), Cast(Num("1"), type=NAT), Num("0")), entries
    )
    return Phrase((app("list_sum", *marks.terms),), marks.quantifiers)


def _each_entry(entry: Var, value: Term, entries: Phrase) -> Phrase:
    return Phrase(
        (app("map", Bind("lambda", entry.name, UNKNOWN, value), entries.terms[0]),), entries.quantifiers
    )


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
                case _:
                    indices = finite_set(condition)
            if indices:
                return Phrase((app(concept, indices, Bind("lambda", name, NAT, summand)),), whole.quantifiers)
    raise Rejected


def owned(here: Discourse, kind: Predicate, force: Force = "a") -> Phrase:
    """As in "Its proper divisors"."""
    owner = {OWNER.name: possessor(here).terms[0]}

    def of(terms: tuple[Term, ...]) -> Claim:
        if OWNER.name not in free_names(claim := close(kind.of(terms))):
            raise Rejected
        return Claim(substitute(claim, owner))

    return introduced(here, force, nominal(Predicate(of), None))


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


def set_of_values(here: Discourse, value: Term, condition: Claim) -> Phrase:
    """As in "All a + b with a ∈ A and b ∈ B"."""
    parts = operands("and", close(condition))
    ranged = {name for part in parts for name in free_names(part)[:1]}
    bound = [name for name in free_names(value) if name in ranged]
    if isinstance(value, Var) or not bound:
        raise Rejected
    element = here.anonymous()
    body = conjunction([*parts, app("eq", element, value)])
    body = reduce(lambda body, name: Bind("exists", name, UNKNOWN, body), reversed(bound), body)
    return Phrase((Bind("set", element.name, UNKNOWN, body, span=here.span),))


def running(here: Discourse, force: Force, claim: Claim) -> Phrase:
    """The n of "a_n > 1 infinitely often", or the x of "f(x) > 0 everywhere"."""
    calls = [part for part in subterms(claim.term) if isinstance(part, Call)]
    loose = arguments_of_functions(claim.term) - here.declared
    if len(loose) != 1 or (force != "each" and any(call.type != INDEXED for call in calls)):
        raise Rejected
    return introduced(here, force, nominal(None, names(Var(loose.pop()))))


def everywhere(here: Discourse, predicate: Predicate) -> Predicate:
    """It holds of each value of a function."""
    point = here.anonymous()

    def of(terms: tuple[Term, ...]) -> Claim:
        claim = close(predicate.of((Call(as_function(here, terms[0]), (point,)),)))
        return Claim(Bind("forall", point.name, UNKNOWN, claim))

    return _of_one(predicate, of)


def throughout(here: Discourse, predicate: Predicate) -> Predicate:
    """It holds of each member."""
    return _of_one(predicate, lambda terms: Claim(close(holds(predicate, members_of(here, Phrase(terms))))))


def _of_one(predicate: Predicate, of: Callable[[tuple[Term, ...]], Claim]) -> Predicate:
    if predicate.collective:
        raise Rejected  # "Distinct entries" says nothing of any one.
    return Predicate(of)


def relation_on(carrier: Term | None) -> App:
    return function(carrier or UNKNOWN, function(carrier or UNKNOWN, PROP))


def operation_on(carrier: Term | None) -> App:
    return function(carrier or UNKNOWN, function(carrier or UNKNOWN, carrier or UNKNOWN))


def sign_as_function(sign: App) -> Phrase:
    """As in "Stable under ⊛"."""
    applied = app(sign.concept, Var("x"), Var("y"))
    return Phrase((Bind("lambda", "x", UNKNOWN, Bind("lambda", "y", UNKNOWN, applied)),))


def bounded_object(formula: Term) -> Phrase:
    """As in "With ratio r ≠ 1", which says both things."""
    match formula:
        case App("ne" | "lt" | "le" | "gt" | "ge", (Var() as subject, Num())):
            return Phrase((subject,), (Quantifier("some", (), (formula,)),))
    raise Rejected


def variable(here: Discourse, name: str) -> Term:
    here.first_use.setdefault(name, here.span.start)
    return Var(name, span=here.span)


def numbered(here: Discourse, concept: str, index: Term, symbol: Term | None) -> Phrase:
    """As in "The n-th triangular number T_n"."""
    if symbol and not (isinstance(symbol, Call) and symbol.args == (index,)):
        raise Rejected
    return Phrase((atom(here, concept, index),))


def in_a_row(here: Discourse, concept: str, count: Term) -> Phrase:
    """As in "Two consecutive triangular numbers"."""
    if not isinstance(count, Num) or count.digits not in ("2", "3", "4", "5"):
        raise Rejected
    first = here.anonymous()
    later = (app("add", first, Num(str(step))) for step in range(1, int(count.digits)))
    terms = tuple(atom(here, concept, index) for index in (first, *later))
    here.mentions.append(Mention(terms, here.span.start))
    return Phrase(terms, (Quantifier("a", (first,), (app("is_a", first, NAT),)),), ascending=True)


def members_of(here: Discourse, container: Phrase) -> Phrase:
    member = here.anonymous()
    return Phrase(
        (member,), (Quantifier("each", (member,), (atom(here, "member", member, *container.terms),)),)
    )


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


def several_members(here: Discourse, count: Term, whole: Phrase) -> Phrase:
    """As in "Any two of its members"."""
    return restricted(introduced(here, "any", nominal(None, None), count), related(here, "member", whole))


def run_of(here: Discourse, first: Term, second: Term, third: Term | None, last: Term) -> Phrase:
    """Each of "a, a + 1, …, b"."""
    if second != _successor(first) or third not in (None, _successor(second)):
        raise Rejected
    steps = here.anonymous()
    each = app("add", first, steps)
    match last:
        case App("sub", (end, Num("1"))):
            bound = app("lt", each, end)
        case _:
            bound = app("le", each, last)
    return Phrase((each,), (Quantifier("each", (steps,), (app("is_a", steps, NAT), bound)),))


def _successor(term: Term) -> Term:
    match term:
        case Num(digits) if digits.isdigit():
            return Num(str(int(digits) + 1))
        case App("add", (start, Num() as step)):
            return app("add", start, _successor(step))
    return app("add", term, Num("1"))


def terms_in_a_row(here: Discourse, force: Force, sequence: Phrase) -> Phrase:
    """As in "No two consecutive terms"."""
    index, function = here.anonymous(), as_function(here, sequence.terms[0])
    terms = tuple(Call(function, (at,), type=INDEXED) for at in (index, app("add", index, Num("1"))))
    return Phrase(terms, (*sequence.quantifiers, Quantifier(force, (index,))), ascending=True)


def in_run(here: Discourse, first: Term, second: Term, last: Term) -> Predicate:
    """As in "Among 1, 2, …, m"."""
    if not isinstance(first, Num) or second != _successor(first):
        raise Rejected
    return Predicate(
        lambda terms: Claim(
            conjunction([app("is_a", terms[0], NAT), app("le", first, terms[0]), app("le", terms[0], last)])
        )
    )


def both_applied(here: Discourse, first: str, second: str, operands: Phrase) -> Phrase:
    """As in "The sum and the product of two…"."""
    results = (applied(here, concept, operands).terms[0] for concept in (first, second))
    return Phrase(tuple(results), operands.quantifiers)


def numbering(here: Discourse, relation: str, count: Term, kind: Predicate) -> Predicate:
    """As in "Has at most n divisors"."""
    each = here.anonymous()

    def of(terms: tuple[Term, ...]) -> Claim:
        if OWNER.name not in free_names(owned := close(kind.of((each,)))):
            raise Rejected
        condition = substitute(owned, {OWNER.name: terms[0]})
        is_member = condition == app("member", each, terms[0])
        whole = terms[0] if is_member else Bind("set", each.name, UNKNOWN, condition)
        compared = app(relation, app("cardinality", whole), count)
        if relation in ("ge", "gt"):
            return Claim(app("or", app("infinite", whole), compared))
        return Claim(app("and", app("finite", whole), compared))

    return Predicate(of)
