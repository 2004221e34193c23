"""Concepts that a prover's libraries do not name, said in simpler ones."""

import re
from collections.abc import Callable
from functools import reduce

from formalist.statement.relations import INTERVALS, MIRRORED, MONOTONICITY
from formalist.statement.terms import (
    App,
    Bind,
    Binder,
    Call,
    Const,
    Num,
    Term,
    Var,
    Verbatim,
    app,
    fresh_name,
    substitute,
    subterms,
)
from formalist.statement.types import INT, NAT, PROP, UNKNOWN, function, list_of, set_of

_ORDER = {"greatest": "le", "supremum": "le", "bounded_above": "le"}
_LARGEST_WRITTEN_OUT = 4


def kind_of(type_: Term | None) -> str:
    """`nat`, `list` and so on, or nothing for a project's type."""
    return type_.concept if isinstance(type_, App) else ""


def part_of(type_: Term | None, index: int = 0) -> Term:
    """The elements of a set or list, or a function's domain or codomain."""
    return type_.args[index] if isinstance(type_, App) and type_.args else UNKNOWN


def call(function: Term, arg: Term) -> Term:
    if isinstance(function, Bind) and function.binder == "lambda":
        return substitute(function.body, {function.name: arg})
    return Call(function, (arg,), type=part_of(function.type, 1))


def extensional(term: App) -> Term | None:
    """Agda's `≡` cannot be proved of functions, sets or propositions that agree everywhere."""
    if term.concept not in ("eq", "ne"):
        return None
    left, right = term.args
    if left.type in (None, PROP) and right.type in (None, PROP):
        equal: Term = app("iff", left, right)
    elif kind_of(left.type) == "set":
        equal = app("same_set", left, right)
    elif kind_of(left.type) == "function":
        equal = _Binding(term).all(part_of(left.type), lambda x: app("eq", call(left, x), call(right, x)))
    else:
        return None
    return equal if term.concept == "eq" else app("not", equal)


def written_out(term: App) -> Term | None:
    """A small power as a product."""
    match term:
        case App("pow", (base, Num(digits))) if (
            digits.isdecimal() and 0 < int(digits) <= _LARGEST_WRITTEN_OUT
        ):
            return reduce(
                lambda left, _: App("mul", (left, base), type=term.type), range(1, int(digits)), base
            )
    return None


def unfold(term: App) -> Term | None:
    bind = _Binding(term)
    return _unfold_number(term, bind) or _unfold_set(term, bind) or _unfold_function(term, bind)


class _Binding:
    """Binds variables that capture none of a term's."""

    def __init__(self, term: Term) -> None:
        parts = list(subterms(term))
        texts = " ".join(part.text for part in parts if isinstance(part, Verbatim))
        self._taken = {part.name for part in parts if isinstance(part, Var | Bind | Const)}
        self._taken.update(re.findall(r"\w+", texts))

    def __call__(
        self, binder: Binder, domain: Term, body: Callable[[Term], Term], names: str = "xyz"
    ) -> Term:
        name = fresh_name(names, self._taken)
        self._taken.add(name)
        type_ = set_of(domain) if binder == "set" else None
        return Bind(binder, name, domain, body(Var(name, type=domain)), type=type_)

    def all(self, domain: Term, body: Callable[[Term], Term]) -> Term:
        return self("forall", domain, body)

    def members(self, of: Term, body: Callable[[Term], Term]) -> Term:
        return self.all(part_of(of.type), lambda x: app("implies", _member(x, of), body(x)))


def _unfold_number(term: App, bind: _Binding) -> Term | None:
    type_ = (term.args[0].type if term.args else None) or UNKNOWN

    def value(concept: str, *args: Term) -> Term:
        return App(concept, args, type=type_)

    def multiple(of: Term, number: Callable[[Term], Term], equals: Term) -> Term:
        return bind("exists", type_, lambda k: app("eq", equals, number(value("mul", of, k))), "kjl")

    one, two = Num("1", type=type_), Num("2", type=type_)
    match term.concept, term.args:
        case "not", (p,):
            return app("implies", p, app("false"))
        case "iff", (p, q):
            return app("and", app("implies", p, q), app("implies", q, p))
        case "ne", (a, b):
            return app("not", app("eq", a, b))
        case "gt" | "ge", (a, b):
            return app(MIRRORED[term.concept], b, a)
        case "lt", (a, b):
            return app("and", app("le", a, b), app("ne", a, b))
        case "sub", (a, b) if not kind_of(type_):
            return value("add", a, value("neg", b))
        case "div", (a, b) if not kind_of(type_):
            return value("mul", a, value("inverse", b))
        case "pow", (a, App("neg", (Num("1"),))) if not kind_of(type_):
            return value("inverse", a)
        case "divides", (d, n):
            return multiple(d, lambda product: product, n)
        case "even", (n,):
            return multiple(two, lambda double: double, n)
        case "odd", (n,):
            return multiple(two, lambda double: value("add", double, one), n)
        case "is_square", (n,):
            return bind("exists", type_, lambda k: app("eq", n, value("mul", k, k)), "kjl")
        case "congruent", (a, b, m) if type_ == INT:
            return app("divides", m, value("sub", a, b))
        case "prime", (p,) if type_ == NAT:
            proper = bind.all(
                NAT,
                lambda d: app(
                    "implies", app("and", app("divides", d, p), app("ne", d, one)), app("eq", d, p)
                ),
            )
            return app("and", app("lt", one, p), proper)
    return written_out(term)


def _unfold_set(term: App, bind: _Binding) -> Term | None:
    concept, element = term.concept, part_of(term.type)
    order = _ORDER.get(concept, "ge")

    def bounds(bound: Term, of: Term) -> Term:
        return bind.members(of, lambda x: app(order, x, bound))

    match concept, term.args:
        case "same_set", (s, t):
            return app("and", app("subset", s, t), app("subset", t, s))
        case "member", (x, s):
            return Call(s, (x,))
        case "subset", (s, t):
            return bind.members(s, lambda x: app("member", x, t))
        case _, _ if concept == "insert" or concept in INTERVALS:
            return bind("set", element, lambda x: _member(x, term))
        case "powerset", (s,):
            return bind("set", element, lambda part: app("subset", part, s), "STV")
        case "finite", (s,):
            lists = list_of(part_of(s.type))
            return bind(
                "exists", lists, lambda xs: bind.members(s, lambda x: app("list_member", x, xs)), "lk"
            )
        case "infinite", (s,):
            return app("not", app("finite", s))
        case "countable", (s,):
            return bind("exists", function(part_of(s.type), NAT), lambda f: _injective(f, bind, s), "fgh")
        case "least" | "greatest", (a, s):
            return app("and", app("member", a, s), bounds(a, s))
        case "supremum" | "infimum", (a, s):
            tight = bind.all(part_of(s.type), lambda b: app("implies", bounds(b, s), app(order, a, b)))
            return app("and", bounds(a, s), tight)
        case "bounded_above" | "bounded_below", (s,):
            return bind("exists", part_of(s.type), lambda b: bounds(b, s), "bc")
    return None


def _unfold_function(term: App, bind: _Binding) -> Term | None:
    if not term.args or kind_of(term.args[0].type) != "function":
        return None
    f = term.args[0]
    domain, codomain = part_of(f.type), part_of(f.type, 1)

    def reaches(y: Term, source: Term | None = None) -> Term:
        def maps(x: Term) -> Term:
            equation = app("eq", call(f, x), y)
            return app("and", app("member", x, source), equation) if source else equation

        return bind("exists", domain, maps)

    match term.concept, term.args[1:]:
        case concept, () if concept in MONOTONICITY:
            given, then = MONOTONICITY[concept]
            return bind.all(
                domain,
                lambda x: bind.all(
                    domain, lambda y: app("implies", app(given, x, y), app(then, call(f, x), call(f, y)))
                ),
            )
        case "injective", ():
            return _injective(f, bind)
        case "surjective", ():
            return bind("forall", codomain, reaches, "yz")
        case "bijective", ():
            return app("and", app("injective", f), app("surjective", f))
        case "range" | "image", source:
            return bind("set", codomain, lambda y: reaches(y, *source), "yz")
        case "preimage", (s,):
            return bind("set", domain, lambda x: app("member", call(f, x), s))
        case "compose", (g,):
            return bind("lambda", part_of(g.type), lambda x: call(f, call(g, x)))
    return None


def _injective(f: Term, bind: _Binding, on: Term | None = None) -> Term:
    def each(body: Callable[[Term], Term]) -> Term:
        return bind.members(on, body) if on else bind.all(part_of(f.type), body)

    return each(lambda x: each(lambda y: app("implies", app("eq", call(f, x), call(f, y)), app("eq", x, y))))


def _member(x: Term, of: Term) -> Term:
    match of:
        case App("insert", (a, App("empty_set"))):
            return app("eq", x, a)
        case App("insert", (a, rest)):
            return app("or", app("eq", x, a), _member(x, rest))
        case Bind("set", name, _, body):
            return substitute(body, {name: x})
        case App(concept, (a, b)) if concept in INTERVALS:
            lower, upper = INTERVALS[concept]
            return app("and", app(lower, a, x), app(upper, x, b))
    return app("member", x, of)
