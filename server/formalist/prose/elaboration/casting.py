"""Choosing the number type of each operation, so that `n - 1` and `1/2` do not truncate.

An operation stays at its operands' type if the premises prove that nothing is lost; otherwise the operands
are cast. Where no cast can go, as in an index, the missing bound is recorded.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NoReturn

from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.vocabulary import concept_name
from formalist.prose.elaboration.bounds import at_most, is_nonnegative, is_plain, uncast
from formalist.prose.elaboration.fitting import is_operator, operands_of
from formalist.prose.elaboration.overloads import NUMERAL
from formalist.prose.meaning.scope import TRUE, conjunction
from formalist.prose.readings import Unreadable
from formalist.statement.source import Span
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Cast,
    Const,
    Num,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    fresh_name,
    map_children,
    operands,
    subterms,
)
from formalist.statement.types import COMPLEX, INT, NAT, NUMBERS, RAT, REAL, function, widest

_ZERO, _ONE = Num("0", type=NUMERAL), Num("1", type=NUMERAL)
_BASE_FOR_EXPONENT: dict[Term, Term] = {NAT: NAT, INT: RAT, COMPLEX: COMPLEX}
_NAMES: dict[Term, str] = {NAT: "a natural number", INT: "an integer", RAT: "a rational number"}
_OWN_TYPE = ("mod", "quotient")
"""They are done at their operands' type, whatever surrounds them."""
_WITNESSES: dict[Term, str] = {NAT: "mnk", INT: "kmn", RAT: "qr"}


@dataclass(frozen=True, slots=True)
class Scope:
    types: Mapping[str, Term] = field(default_factory=dict)
    facts: tuple[Term, ...] = ()
    inner: frozenset[str] = frozenset()
    """Variables that a premise of the statement cannot mention."""
    native: bool = False
    span: Span | None = None

    def binding(self, name: str, type: Term, outer: bool = False) -> "Scope":
        facts = tuple(fact for fact in self.facts if name not in free_names(fact))
        inner = self.inner if outer and name not in self.types else self.inner | {name}
        return replace(self, types={**self.types, name: type}, facts=facts, inner=inner)

    def knowing(self, facts: Sequence[Term]) -> "Scope":
        return replace(self, facts=(*self.facts, *(f for f in facts if is_plain(f) or not self.native)))


class Caster:
    def __init__(self, lexicon: Lexicon) -> None:
        self._concepts = lexicon.concepts
        self.missing: list[Term] = []
        """Bounds that the statement needs and its premises do not give."""

    def claim(self, term: Term, scope: Scope, outer: bool = False) -> Term:
        """`outer` holds along the statement's leading quantifiers and premises."""
        scope = replace(scope, span=term.span) if term.span else scope
        match term:
            case App("native", (inner,)):
                return replace(self.claim(inner, replace(scope, native=True), outer), span=scope.span)
            case App("and"):
                return self._conjunction(operands("and", term), scope, [])
            case App("implies", (premise, rest)):
                parts = operands("and", premise)
                given = self._conjunction(parts, scope, _conditions(rest, "forall"), assumed=True)
                conclusion = self.claim(rest, scope.knowing([*parts, *self._usual(parts)]), outer)
                return conclusion if given == TRUE else replace(term, args=(given, conclusion))
            case App("or" | "not" | "iff"):
                return map_children(term, lambda part: self.claim(part, scope))
            case App("is_a", (value, type)):
                return self._is_a(value, type, scope)
            case Bind(binder, name, _, body):
                domain = _narrowed(term, scope)
                outer = outer and binder == "forall"
                return replace(
                    term, domain=domain, body=self.claim(body, scope.binding(name, domain, outer), outer)
                )
        return replace(self._applied(term, scope), span=scope.span)

    def _conjunction(self, parts: list[Term], scope: Scope, later: list[Term], assumed: bool = False) -> Term:
        """Each part is read knowing those before it, and the later ones that no cast could change."""
        obvious = [self._is_obvious(part, scope) for part in parts]
        typed = []
        for index, part in enumerate(parts):
            if not obvious[index] or (all(obvious) and not assumed):
                known = [*parts[:index], *filter(is_plain, parts[index + 1 :] + later)]
                typed.append(self.claim(part, scope.knowing([*known, *self._usual(known)])))
        return conjunction(typed)

    def _usual(self, facts: Sequence[Term]) -> Iterator[Term]:
        """A project's own "even" or "prime" tells what the usual one does."""
        for fact in facts:
            own = self._concepts.get(concept_name(fact.name)) if isinstance(fact, Const) else None
            if own and own.overloads in ("even", "odd", "prime", "divides", "gcd"):
                yield App(own.overloads, tuple(a.value if isinstance(a, Cast) else a for a in children(fact)))

    def _is_obvious(self, term: Term, scope: Scope) -> bool:
        match term:
            case App("is_a", (value, type)):
                own = self._least(value, scope) if type in NUMBERS else None
                return own not in NUMBERS or widest(own, type) == type
        return term == TRUE

    def _is_a(self, value: Term, type: Term, scope: Scope) -> Term:
        """Here "x is an integer" is "x = k for some integer k"."""
        if type not in (NAT, INT, RAT) and self._is_obvious(app("is_a", value, type), scope):
            self._fail("its type says so already, so there is nothing to prove", value, scope)
        name = fresh_name(_WITNESSES.get(type, "rxy"), scope.types)
        return self.claim(
            Bind("exists", name, type, app("eq", value, Var(name, type=type)), span=scope.span), scope
        )

    def _applied(self, term: Term, scope: Scope) -> Term:
        """Anything but arithmetic."""
        if isinstance(term, Const) and term.name:
            term = map_children(term, _presumed_natural)
        if not isinstance(term, App) or not is_operator(self._concepts[term.concept]):
            term = _harmless(term)
            return map_children(term, lambda child: self._value(child, scope))
        whole = self._concepts[term.concept].takes[0] == "Z"
        type = _join([self._least(arg, scope, whole, term.concept == "prime") for arg in term.args])
        if type in NUMBERS and whole and type not in (NAT, INT):
            self._fail("this needs whole numbers", term, scope)
        if type == COMPLEX and term.concept not in ("eq", "ne"):
            self._fail("complex numbers have no order", term, scope)
        if term.concept in ("floor", "ceil") and type in NUMBERS:
            type = widest(type, RAT)
        args = tuple(self._at(arg, type, scope) for arg in term.args)
        typed = replace(term, args=args, type=type if term.type == NUMERAL else term.type)
        if term.concept == "prime" and type == INT:
            return app("and", app("lt", Num("0", type=INT), *args), typed)
        return replace(typed, concept="div") if term.concept == "quotient" else typed

    def _value(self, term: Term, scope: Scope) -> Term:
        match term:
            case Cast(value, type=Term() as type):
                return self._at(value, type, scope)
            case Var(name):
                return replace(term, type=scope.types.get(name, term.type))
            case Bind("lambda", name, domain, body):
                return replace(term, body=self._value(body, scope.binding(name, domain)))
            case App("native", (inner,)) if term.type:
                return self._value(inner, replace(scope, native=True))
            case App("monus", args):
                return self._at(App("sub", args, type=NUMERAL), NAT, replace(scope, native=True))
            case App("root", (radicand, degree)):
                return self._root(radicand, degree, scope)
            case App("mod" | "quotient"):
                return self._applied(term, scope)
            case Bind() | App("native" | "is_a" | "and" | "or" | "not" | "implies" | "iff"):
                return self.claim(term, scope)
        return (
            self._at(term, self._least(term, scope), scope)
            if term.type == NUMERAL
            else self._applied(term, scope)
        )

    def _root(self, radicand: Term, degree: Term, scope: Scope) -> Term:
        self._require_sign(radicand, scope)
        exponent = App("div", (Num("1", type=REAL), self._value(degree, scope)), type=REAL)
        return App("pow", (self._value(radicand, scope), exponent), type=REAL)

    def _require_sign(self, radicand: Term, scope: Scope) -> None:
        if not is_nonnegative(radicand, scope.facts):
            self._fail("a root is read only of a number that is known not to be negative", radicand, scope)

    def _least(self, term: Term, scope: Scope, whole: bool = False, thorough: bool = False) -> Term:
        """The narrowest type in which it has its meaning. `whole` takes divisions to be exact."""
        match term:
            case Num(digits):
                return NAT if digits.isdigit() else RAT
            case Var(name):
                return scope.types[name]
            case App("native", (inner,)):
                return self._least(inner, replace(scope, native=True))
            case App(concept) if term.type == NUMERAL:
                within = _inside(term, scope)
                parts = operands_of(term)
                type = _join(
                    [self._least(part, within, whole or concept in _OWN_TYPE, thorough) for part in parts]
                )
                if (concept, type) == ("abs", COMPLEX):
                    return REAL
                return (
                    widest(type, self._needs(term, type, scope, whole, thorough)) if type in NUMBERS else type
                )
        return term.type or NAT

    def _needs(self, term: App, type: Term, scope: Scope, whole: bool, thorough: bool) -> Term:
        match term:
            case App("neg" | "abs"):
                return INT
            case App("sub", (a, b)) if type == NAT and not scope.native:
                return NAT if at_most(b, a, scope.facts, thorough) else INT
            case App("div") if not scope.native and not whole:
                return RAT
            case App("pow", (_, exponent)) if not whole:
                kind = self._least(exponent, scope)
                return _BASE_FOR_EXPONENT.get(kind, REAL if kind in NUMBERS else NAT)
        return NAT

    def _at(self, term: Term, type: Term, scope: Scope) -> Term:
        if isinstance(term, Num):
            if type in (NAT, INT) and not term.digits.isdigit():
                self._fail("a whole number is needed here", term, scope)
            return replace(term, type=type)
        if isinstance(term, App) and term.type == NUMERAL and term.concept not in (*_OWN_TYPE, "native"):
            return self._operation(term, type, scope)
        if isinstance(term, App) and term.concept == "native" and self._least(term, scope) == type:
            return self._at(term.args[0], type, replace(scope, native=True))
        value = self._value(term, scope)
        if value.type == type or value.type not in NUMBERS or type not in NUMBERS:
            if (
                (value.type in NUMBERS) != (type in NUMBERS)
                and isinstance(value.type, App)
                and isinstance(type, App)
            ):
                self._fail("a number and something else are mixed here", term, scope)
            return value
        if widest(value.type, type) != type:
            needed = _NAMES.get(type, "a real number")
            self._fail(f"{needed} is needed here", term, scope)
        return Cast(value.value if isinstance(value, Cast) else value, type=type, span=term.span)

    def _operation(self, term: App, type: Term, scope: Scope) -> Term:
        match term:
            case App("pow", (base, exponent)):
                if _is_odd_root(exponent) and not scope.native and type != COMPLEX:
                    self._require_sign(base, scope)
                kind = self._least(exponent, scope)
                if kind in NUMBERS:
                    kind = NAT if type in (NAT, INT) else kind if kind in (NAT, INT) else widest(kind, REAL)
                    kind = COMPLEX if (type, kind) == (COMPLEX, REAL) else kind
                return replace(
                    term, args=(self._at(base, type, scope), self._at(exponent, kind, scope)), type=type
                )
            case App("sum" | "product", (indices, Bind(_, _, domain, _) as summand)):
                body = self._at(operands_of(term)[0], type, _inside(term, scope))
                summand = replace(summand, body=body, type=function(domain, type))
                return replace(term, args=(self._value(indices, scope), summand), type=type)
            case App("abs", (z,)) if self._least(z, scope) == COMPLEX:
                return self._at(App("modulus", (Cast(z, type=COMPLEX),), type=REAL), type, scope)
            case App("neg" | "abs") if type == NAT:
                self._fail("a natural number is needed here", term, scope)
            case App("abs" | "min" | "max") if type == COMPLEX:
                own = self._least(term, scope)
                if own == COMPLEX:
                    self._fail("complex numbers have no order", term, scope)
                return Cast(self._operation(term, own, scope), type=type)
            case App("sub", (a, b)) if (
                type == NAT and not scope.native and not at_most(b, a, scope.facts, True)
            ):
                self._require(app("le", b, a), term, scope)
            case App("div", (a, b)) if type in (NAT, INT) and not scope.native:
                if not _divides(next(self._usual([b]), b), a, scope):
                    self._require(app("divides", b, a), term, scope)
        return replace(term, args=tuple(self._at(arg, type, scope) for arg in term.args), type=type)

    def _require(self, bound: Term, term: Term, scope: Scope) -> None:
        if not free_names(bound) or not scope.inner.isdisjoint(free_names(bound)):
            self._fail("this must be a whole number in range, and nothing says that it is", term, scope)
        typed = self.claim(bound, scope)
        self.missing += [typed] * (typed not in self.missing)

    def _fail(self, message: str, term: Term, scope: Scope) -> NoReturn:
        raise Unreadable(message, *filter(None, [term.span or scope.span]))


def _presumed_natural(argument: Term) -> Term:
    """Whoever writes s(s(n)) takes s(n) = σ(n) - n to be a natural number."""
    match argument:
        case Cast(Const() | Call() as value) if (value.type, argument.type) == (INT, NAT):
            return App("natural", (value,), type=NAT, span=argument.span)
    return argument


def _is_odd_root(exponent: Term) -> bool:
    match exponent:
        case App("div", (Num(), Num(digits))):
            return digits[-1] in "13579"
    return False


def _join(types: Sequence[Term]) -> Term:
    """Values of a project's own type keep it, and the prover finds their operations."""
    own = [type for type in types if type not in NUMBERS]
    return own[0] if own else widest(*types)


def _conditions(body: Term, binder: str) -> list[Term]:
    """What is assumed of a quantifier's variable, up to the next binder."""
    if binder != "forall":
        return operands("and", body)
    if isinstance(body, App) and body.concept == "implies":
        return operands("and", body.args[0]) + _conditions(body.args[1], binder)
    return []


def _narrowed(binder: Bind, scope: Scope) -> Term:
    """An "integer n ≥ 2" is a natural number if it is used as an index, an exponent or a prime."""
    if binder.domain != INT or binder.binder == "set":
        return binder.domain
    places = [
        part.args[-1] if isinstance(part, App) else part
        for part in subterms(binder.body)
        if (isinstance(part, Cast) and part.type == NAT)
        or (isinstance(part, App) and part.concept in ("pow", "prime"))
    ]
    body = binder.body
    while isinstance(body, Bind) and body.binder == binder.binder and body.name != binder.name:
        body = body.body
    facts = scope.binding(binder.name, INT).knowing(_conditions(body, binder.binder)).facts
    used = any(binder.name in free_names(place) for place in places)
    return NAT if used and at_most(_ZERO, Var(binder.name, type=INT), facts) else INT


def _inside(term: App, scope: Scope) -> Scope:
    """The scope of a sum's summand, which knows the range of its index."""
    match term:
        case App("sum" | "product", (indices, Bind(_, name, domain, _))):
            index, inner = Var(name, type=domain), scope.binding(name, domain)
            match indices:
                case App("below", (count,)):
                    return inner.knowing([app("lt", index, count)])
                case App("divisors", (number,)):
                    return inner.knowing([app("divides", index, number)])
                case App("from_to", (first, last)):
                    return inner.knowing([app("le", first, index), app("le", index, last)])
            return inner
    return scope


def _harmless(term: Term) -> Term:
    """A sum from 1 to n - 1 is empty at n = 0, whether or not the subtraction truncates."""
    match term:
        case App("from_to", (Cast(Num(first)), Cast(App("sub", (a, Num() as b))))) if first != "0":
            return replace(term, args=(term.args[0], App("monus", (a, b), type=NAT)))
    return term


def _divides(divisor: Term, number: Term, scope: Scope) -> bool:
    divisor, number = uncast(divisor), uncast(number)
    number = children(number)[0] if concept_of(number) == "neg" else number
    facts = [uncast(fact) for fact in scope.facts]
    equal = [
        divisor,
        *(children(f)[1] for f in facts if isinstance(f, App) and f.concept == "eq" and f.args[0] == divisor),
    ]
    factors = {number, *operands("mul", number)}
    if any(concept_of(term) == "gcd" and not factors.isdisjoint(children(term)) for term in equal):
        return True
    if isinstance(divisor, Num) and isinstance(number, Num):
        return int(divisor.digits) > 0 and int(number.digits) % int(divisor.digits) == 0
    halved: list[Term] = [app("even", number)]
    if isinstance(number, App) and number.concept in ("add", "sub") and number.args[1] == _ONE:
        halved.append(app("odd", number.args[0]))
    reasons = [app("divides", divisor, number), *(halved if divisor == replace(_ONE, digits="2") else [])]
    return any(reason in facts for reason in reasons)
