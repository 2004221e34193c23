"""The terms of a sequence, and runs of numbers: "every term of a", "1, 2, …, m"."""

from formalist.prose.formula.relations import INDEXED
from formalist.prose.formula.series import at_most
from formalist.prose.meaning.atoms import as_function, atom
from formalist.prose.meaning.discourse import Discourse, Mention
from formalist.prose.meaning.scope import conjunction
from formalist.prose.meaning.values import Claim, Force, Phrase, Predicate, Quantifier, Rejected
from formalist.statement.terms import App, Call, Num, Term, Var, app
from formalist.statement.types import NAT

Shown = tuple[Term, Term, Term | None, Term]


def terms_of(here: Discourse, force: Force, sequence: Phrase) -> Phrase:
    index = here.anonymous()
    term = Call(as_function(here, sequence.terms[0]), (index,), type=INDEXED)
    return Phrase((term,), (*sequence.quantifiers, Quantifier(force, (index,))))


def each_term(here: Discourse, term: Term) -> Phrase:
    """As in "Every a_n", of a sequence that has been brought in."""
    match term:
        case Call(Var(sequence), (Var() as index,)) if term.type == INDEXED and sequence in here.declared:
            return Phrase((term,), (Quantifier("each", (index,)),))
    raise Rejected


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


def dotted(first: Term, second: Term, third: Term | None, last: Term) -> Shown:
    return first, second, third, last


def run_of(here: Discourse, force: Force, shown: Shown) -> Phrase:
    """Each of "a, a + 1, …, b"."""
    first, second, third, last = shown
    if second != _successor(first) or third not in (None, _successor(second)):
        raise Rejected
    steps = here.anonymous()
    each = app("add", first, steps)
    return Phrase((each,), (Quantifier(force, (steps,), (app("is_a", steps, NAT), at_most(each, last))),))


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
