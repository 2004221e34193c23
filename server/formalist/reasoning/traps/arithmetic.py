"""Proofs by linear arithmetic that are sound for typed terms, whose subtraction may truncate."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from formalist.prose.elaboration.bounds import at_most
from formalist.statement.relations import COMPARISONS
from formalist.statement.terms import App, Num, Term, app, map_children, subterms
from formalist.statement.types import COMPLEX, INT, NAT, NUMBERS

_COMPLEMENTS = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq"}


def refutes(facts: Sequence[Term]) -> bool:
    """Whether the facts are shown not to hold together. Any that is not arithmetic is ignored."""
    usable = [_with_monus(found) for fact in facts if (found := _arithmetic(fact))]
    if not usable:
        return False
    known = [*usable, *(bound for fact in usable for part in subterms(fact) for bound in _bounds(part))]

    def is_denied(fact: Term) -> bool:
        match fact:
            case App("lt", (a, b)) | App("gt", (b, a)) if a.type not in (NAT, INT):
                return at_most(b, a, known)
            case App("ne", (a, b)):
                return at_most(a, b, known) and at_most(b, a, known)
        return False

    return at_most(Num("1"), Num("0"), known) or any(map(is_denied, usable))


def proves(facts: Sequence[Term], goal: Term) -> bool:
    return _arithmetic(goal) is not None and refutes([*facts, app("not", goal)])


def _arithmetic(fact: Term) -> Term | None:
    match fact:
        case App("not", (App(relation, args),)) if relation in COMPARISONS:
            return _arithmetic(App(_COMPLEMENTS[relation], args))
        case App(relation, (a, _)) if relation in COMPARISONS and a.type in NUMBERS:
            return fact if a.type != COMPLEX or relation in ("eq", "ne") else None
        case App("prime" | "odd", (a,)) if a.type == NAT:
            return fact
    return None


def _with_monus(term: Term) -> Term:
    changed = map_children(term, _with_monus)
    if isinstance(changed, App) and changed.concept == "sub" and changed.type == NAT:
        return replace(changed, concept="monus")
    return changed


def _bounds(term: Term) -> Iterator[Term]:
    zero, one = Num("0", type=term.type), Num("1", type=term.type)
    match term:
        case App("monus", (a, b)):
            yield from (app("le", term, a), app("le", a, app("add", term, b)))
        case App("mod", (_, Num(digits) as modulus)) if term.type in (NAT, INT) and digits != "0":
            yield from (app("le", zero, term), app("lt", term, modulus))
        case App("factorial"):
            yield app("le", one, term)
        case App("pow", (Num(base), _)) if term.type == NAT and int(base) > 0:
            yield app("le", one, term)
        case App("abs" | "sqrt" | "modulus" | "exp") if term.type in NUMBERS:
            yield app("le", zero, term)
        case App("pow", (_, Num("2" | "4"))) if term.type in NUMBERS and term.type != COMPLEX:
            yield app("le", zero, term)
