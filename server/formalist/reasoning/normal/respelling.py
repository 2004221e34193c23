"""Rewriting a term into fewer concepts: `Even n`, `n % 2 = 0` and `∃ k, n = 2 * k` become one congruence.

The result is for comparing only. It is not fully typed, so it must not be printed.
"""

from dataclasses import replace

from formalist.statement.relations import INTERVALS, MONOTONICITY, ascending
from formalist.statement.terms import (
    App,
    Bind,
    Binder,
    Call,
    Cast,
    Num,
    Term,
    Var,
    app,
    free_names,
    fresh_name,
    map_children,
    substitute,
)
from formalist.statement.types import INT, NAT, REAL, UNKNOWN

ZERO, ONE, TWO = (Num(digit, type=NAT) for digit in "012")


def respelled(term: Term) -> Term:
    term = map_children(term, respelled)
    other = _logic(term) or _arithmetic(term) or _sets(term) or _functions(term)
    return respelled(other) if other else term


def bare(term: Term) -> Term:
    return bare(term.value) if isinstance(term, Cast) else term


def _logic(term: Term) -> Term | None:
    match term:
        case App("ne", sides):
            return app("not", App("eq", sides))
        case App("gt" | "ge"):
            return ascending(term)
        case App("implies", (a, App("false"))):
            return app("not", a)
        case App("implies", (a, App("implies", (b, c)))):
            return app("implies", app("and", a, b), c)
        case App("and", (App("implies", forth), App("implies", back))) if forth == back[::-1]:
            return App("iff", forth)
        case Bind("exists_unique", name, domain, body):
            other = _fresh(body, domain, f"{name}'")
            only = app("implies", substitute(body, {name: other}), app("eq", other, Var(name, type=domain)))
            return replace(term, binder="exists", body=app("and", body, _bound("forall", other, only)))
    return None


def _arithmetic(term: Term) -> Term | None:
    match term:
        case App("even" | "odd" as parity, (a,)):
            return app("congruent", a, ZERO if parity == "even" else ONE, TWO)
        case App("divides", (divisor, a)):
            return app("congruent", a, ZERO, divisor)
        case App("coprime", pair):
            return app("eq", App("gcd", pair, type=NAT), ONE)
        case App("is_square", (a,)):
            root = _fresh(term, a.type)
            return _bound("exists", root, app("eq", a, App("mul", (root, root), type=a.type)))
        case App("logb", (base, a)):
            return App("div", (App("log", (a,), type=REAL), App("log", (base,), type=REAL)), type=REAL)
        case App("lt" | "le" as relation, (App("abs", (a,)), b)) if a.type != NAT:
            return app("and", app(relation, App("neg", (b,), type=b.type), a), app(relation, a, b))
        case App("eq", (a, b)):
            return _remainder(bare(a), bare(b)) or _remainder(bare(b), bare(a))
        case Bind("exists", name, domain, App("eq", (a, b))) if domain in (NAT, INT):
            return _multiple(a, b, name, domain) or _multiple(b, a, name, domain)
    return None


def _remainder(a: Term, b: Term) -> Term | None:
    match a, b:
        case App("mod", (x, modulus)), App("mod", (y, same)) if modulus == same:
            return app("congruent", x, y, modulus)
        case App("mod", (x, modulus)), _ if _is_remainder(b, modulus):
            return app("congruent", x, b, modulus)
    return None


def _is_remainder(rest: Term, modulus: Term) -> bool:
    match bare(rest), bare(modulus):
        case Num("0"), _:
            return True
        case Num(small), Num(large):
            return (len(small), small) < (len(large), large)
    return False


def _multiple(a: Term, b: Term, factor: str, domain: Term) -> Term | None:
    """From `a = m * factor + r`."""
    product, rest = b.args if isinstance(b, App) and b.concept == "add" else (b, ZERO)
    match product:
        case App("mul", (modulus, Var(name))) if name == factor:
            pass
        case App("mul", (Var(name), modulus)) if name == factor:
            pass
        case _:
            return None
    congruence = app("congruent", a, rest, modulus)
    exact = a.type == domain and _is_remainder(rest, modulus)
    return congruence if exact and factor not in free_names(congruence) else None


def _sets(term: Term) -> Term | None:
    match term:
        case App("member", (x, App(interval, (low, high)))) if interval in INTERVALS:
            above, below = INTERVALS[interval]
            return app("and", app(above, low, x), app(below, x, high))
        case App("member", (x, App("union" | "intersection" as operation, (a, b)))):
            return app("or" if operation == "union" else "and", app("member", x, a), app("member", x, b))
        case App("member", (x, App("set_difference", (a, b)))):
            return app("and", app("member", x, a), app("not", app("member", x, b)))
        case App("member", (x, App("complement", (a,)))):
            return app("not", app("member", x, a))
        case App("member", (x, App("insert", (a, App("empty_set"))))):
            return app("eq", x, a)
        case App("member", (x, App("insert", (a, rest)))):
            return app("or", app("eq", x, a), app("member", x, rest))
        case App("member", (x, Bind("set", name, _, body))):
            return substitute(body, {name: x})
        case App("subset", (a, b)):
            x = _fresh(term, _part(a.type, 0))
            return _bound("forall", x, app("implies", app("member", x, a), app("member", x, b)))
        case App("nonempty", (a,)):
            return app("not", app("eq", a, App("empty_set")))
        case App("disjoint", pair):
            return app("eq", App("intersection", pair), App("empty_set"))
    return None


def _functions(term: Term) -> Term | None:
    match term:
        case Call(Bind("lambda", name, _, body), (x,)):
            return substitute(body, {name: x})
        case Call(Call(f, first), rest):
            return replace(term, function=f, args=first + rest)
        case Call(App("compose", (f, g)), (x,)):
            return _at(f, _at(g, x))
        case App("bijective", (f,)):
            return app("and", app("injective", f), app("surjective", f))
        case App("surjective", (f,)):
            x, y = _fresh(f, _part(f.type, 0)), _fresh(f, _part(f.type, 1), "y")
            return _bound("forall", y, _bound("exists", x, app("eq", _at(f, x), y)))
        case App(kind, (f,)) if kind == "injective" or kind in MONOTONICITY:
            x, y = _fresh(f, _part(f.type, 0)), _fresh(f, _part(f.type, 0), "y")
            points, values = (x, y), (_at(f, x), _at(f, y))
            if kind == "injective":
                law = app("implies", App("eq", values), App("eq", points))
            else:
                law = app("implies", App(MONOTONICITY[kind][0], points), App(MONOTONICITY[kind][1], values))
            return _bound("forall", x, _bound("forall", y, law))
    return None


def _part(type: Term | None, index: int) -> Term:
    return type.args[index] if isinstance(type, App) and index < len(type.args) else UNKNOWN


def _at(function: Term, argument: Term) -> Term:
    return Call(function, (argument,), type=_part(function.type, 1))


def _fresh(beside: Term, type: Term | None, name: str = "x") -> Var:
    return Var(fresh_name([name], free_names(beside)), type=type)


def _bound(binder: Binder, variable: Var, body: Term) -> Term:
    return Bind(binder, variable.name, variable.type or UNKNOWN, body)
