"""Whole-number arithmetic as a mathematician reads it, where subtraction and division are exact."""

from dataclasses import replace

from formalist.reasoning.traps.findings import head
from formalist.reasoning.traps.sites import TRUNCATION
from formalist.statement.relations import COMPARISONS
from formalist.statement.terms import App, Bind, Cast, Num, Term, map_children, subterms
from formalist.statement.types import INT, NAT, RAT, REAL, function, widest


def exact(term: Term, code: str) -> Term:
    """For evaluation only: the operations of that kind keep their type, but not its limits."""
    changed = map_children(term, lambda part: exact(part, code))
    concept, types = ("sub", [NAT]) if code == TRUNCATION else ("div", [NAT, INT])
    if isinstance(term, App) and term.concept == concept and term.type in types:
        return Cast(replace(changed, type=RAT), type=term.type)
    return changed


def widened(atom: Term, operation: Term) -> Term | None:
    """The atom with casts placed so that the operation is exact, if casts can do that."""
    wide = INT if head(operation) == "sub" else RAT

    def holds(term: Term) -> bool:
        return any(part is operation for part in subterms(term))

    def fixed(term: Term) -> Term:
        match term:
            case _ if not holds(term):
                return term
            case Cast(value, type=type) if type and widest(type, wide) == type:
                return _at(type, value)
            case App("pow", (base, exponent)) if term.type == REAL and exponent.type in (NAT, INT):
                return replace(term, args=(fixed(base), _at(REAL, exponent) if holds(exponent) else exponent))
            case App(relation, (a, b)) if a.type in (NAT, INT) and (
                relation in COMPARISONS or (relation == "divides" and wide == INT)
            ):
                return replace(term, args=(_at(wide, a), _at(wide, b)))
        return map_children(term, fixed)

    result = fixed(atom)
    return None if holds(result) else result


def _at(type: Term, term: Term) -> Term:
    match term:
        case _ if term.type == type:
            return term
        case Num():
            return replace(term, type=type)
        case Cast(value):
            return _at(type, value)
        case App("add" | "sub" | "mul" | "div" | "neg", args):
            return replace(term, args=tuple(_at(type, arg) for arg in args), type=type)
        case App("pow", (base, exponent)):
            return replace(term, args=(_at(type, base), exponent), type=type)
        case App("sum" | "product", (indices, Bind("lambda") as terms)):
            wider = replace(terms, body=_at(type, terms.body), type=function(terms.domain, type))
            return replace(term, args=(indices, wider), type=type)
    return Cast(term, type=type)
