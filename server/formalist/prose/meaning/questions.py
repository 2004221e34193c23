"""Questions with their answers, as contests put them."""

from dataclasses import replace
from functools import reduce

from formalist.prose.formula.relations import is_proposition, membership
from formalist.prose.meaning.atoms import atom
from formalist.prose.meaning.clauses import chosen, played_by, said
from formalist.prose.meaning.determiners import introduced
from formalist.prose.meaning.discourse import ANONYMOUS, Discourse
from formalist.prose.meaning.predicates import identical
from formalist.prose.meaning.scope import close, conjunction, connect
from formalist.prose.meaning.solutions import where_defined
from formalist.prose.meaning.values import Claim, Nominal, Phrase, Predicate, Rejected, Sentence
from formalist.prose.readings import Unreadable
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
    operands,
)
from formalist.statement.tree import decompose
from formalist.statement.types import UNKNOWN

_EXTREME = "extreme under the assumptions"
_RANGES = ("tuple", "closed_interval", "left_open_interval", "right_open_interval", "union")


def either(first: Term | None, second: Term | None) -> Term | None:
    return first or second


def quantity(here: Discourse, sought: Phrase) -> Predicate:
    """What the answer is said to be."""
    quantifiers = (replace(q, force="some") if q.variables == sought.terms else q for q in sought.quantifiers)
    if any(q.force == "a" for q in sought.quantifiers):
        sought = replace(sought, quantifiers=tuple(quantifiers))  # "Find a prime" asks for an example.
    return Predicate(lambda terms: said(here, sought, identical(here, Phrase(terms))))


def extreme_of_quantity(concept: str, sought: Term) -> Predicate:
    """The variables range over all that has been assumed, which is known only at the end."""
    return Predicate(lambda terms: Claim(app(_EXTREME, App(concept), terms[0], sought)))


def answered(here: Discourse, sought: Predicate, proviso: Claim | None, answer: Term) -> Sentence:
    if is_proposition(answer):
        raise Rejected
    claim = played_by(here, sought, Phrase((answer,)))
    match proviso and proviso.term, claim.term:
        case App("congruent"), App("eq", (Var(), _)):
            raise Rejected  # A residue is meant.
    return Sentence(proviso, claim, announced=True)


def supposing(here: Discourse, assumption: Claim, question: Sentence) -> Sentence:
    both = connect("and", assumption, question.assumption) if question.assumption else assumption
    return replace(question, assumption=both)


def solved(here: Discourse, unknown: Nominal | None, condition: Claim, answer: Term) -> Sentence:
    """The question takes for granted that there is a solution, so the claim is that it is this one."""
    variable, declared = _unknown(here, unknown, condition)
    condition = replace(condition, term=where_defined(condition.term, [variable]))
    if concept_of(answer) in _RANGES or (is_proposition(answer) and concept_of(answer) != "eq"):
        return Sentence(declared, _solutions(variable, condition, answer), announced=True)
    if concept_of(condition.term) == "congruent" and not is_proposition(answer):
        answer = app("congruent", variable, answer, children(condition.term)[2])
    claim = Claim(answer if is_proposition(answer) else app("eq", variable, answer))
    return Sentence(connect("and", declared, condition) if declared else condition, claim, announced=True)


def all_solved(
    here: Discourse, unknown: Nominal, asked: Claim | None, condition: Claim | None, answer: Term
) -> Sentence:
    claim = asked or condition
    assert claim is not None
    variable, declared = _unknown(here, unknown, claim)
    claim = replace(claim, term=where_defined(claim.term, [variable]))
    return Sentence(declared, _solutions(variable, claim, answer), announced=True)


def _unknown(here: Discourse, unknown: Nominal | None, condition: Claim) -> tuple[Term, Claim | None]:
    """With what its noun says of it."""
    if unknown is None:
        candidates = [Var(name) for name in free_names(close(condition))]
    else:
        candidates = [*unknown.names.variables] if unknown.names else []
    if len(candidates) != 1:
        raise Rejected
    is_described = unknown and unknown.names and (unknown.kind or unknown.names.conditions)
    return candidates[0], chosen(introduced(here, "a", unknown)) if unknown and is_described else None


def _solutions(variable: Term, condition: Claim, answer: Term) -> Claim:
    is_set = concept_of(answer) in (*_RANGES, "insert")
    found = (
        answer
        if is_proposition(answer)
        else membership(variable, answer)
        if is_set
        else app("eq", variable, answer)
    )
    return connect("iff", condition, Claim(found))


def identically(here: Discourse, polynomial: Term, form: Term) -> Claim:
    """As in "The expression x² - 1 can be written as (x - a)(x + a)", which is so for every x."""
    if here.take_new(polynomial) != (Var("x"),) or "x" not in free_names(form):
        raise Rejected
    return Claim(Bind("forall", "x", UNKNOWN, app("eq", polynomial, form), span=here.span))


def with_digits(count: Term) -> Predicate:
    if not isinstance(count, Num) or count.digits not in [*"23456789"]:
        raise Rejected
    least, most = Num(str(10 ** (int(count.digits) - 1))), Num("9" * int(count.digits))
    return Predicate(
        lambda terms: Claim(
            conjunction(
                [app("is_a", terms[0], App("whole")), app("le", least, terms[0]), app("le", terms[0], most)]
            )
        )
    )


def with_extremes(here: Discourse, term: Term) -> Term:
    """As in "If x + y = 2, what is the greatest value of xy?", which is about the set of all such values."""
    statement = decompose(term)
    match statement.claim:
        case App(marker, (App(concept), answer, sought)) if marker == _EXTREME:
            premises = [part for premise in statement.premises for part in operands("and", premise.term)]
        case _:
            return term
    value = sought if isinstance(sought, Var) else Var(f"{ANONYMOUS}value")
    body = conjunction([*premises, *[app("eq", value, sought)] * (value != sought)])
    body = body if premises else where_defined(body, [Var(name) for name in free_names(sought)])
    names = [name for name in free_names(body) if name != value.name]
    if free_names(answer) or any(here.first_use.get(name) == -1 for name in names):
        raise Unreadable("it is unclear which of these letters vary", *filter(None, [term.span]))
    body = reduce(lambda inner, name: Bind("exists", name, UNKNOWN, inner), reversed(names), body)
    return replace(atom(here, concept, answer, Bind("set", value.name, UNKNOWN, body)), span=term.span)
