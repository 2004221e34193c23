"""Equations and their unknowns: "a solution of x² = 2"."""

from collections.abc import Sequence

from formalist.prose.formula.relations import ZERO
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.scope import close, conjunction
from formalist.prose.meaning.values import Claim, Nominal, Predicate, Rejected
from formalist.statement.terms import App, Bind, Term, Var, app, free_names, operands, substitute, subterms

_USUAL_UNKNOWNS = frozenset("xyzw")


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
    term = where_defined(term, unknowns)
    here.equation = App("equation", (term, *sorted(unknowns, key=lambda variable: variable.name)))
    return here.equation


def where_defined(condition: Term, unknowns: Sequence[Term]) -> Term:
    """A prover gives 1/0 and ln 0 a value, but they solve nothing."""
    guards = dict.fromkeys(filter(None, map(_domain, subterms(condition))))
    known = set(free_names(condition))
    own = (g for g in guards if known >= set(free_names(g)) and any(part in unknowns for part in subterms(g)))
    return conjunction([*own, condition])


def _domain(term: Term) -> Term | None:
    match term:
        case App("div" | "bracketed_fraction", (_, divisor)):
            return app("ne", divisor, ZERO)
        case App("log" | "logb", (*_, argument)):
            return app("lt", ZERO, argument)
        case App("sqrt", (radicand,)):
            return app("le", ZERO, radicand)
    return None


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
