"""The normal form of a respelled term: a value that can be hashed, and is equal for equivalent spellings."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from formalist.prose.elaboration.bounds import at_most
from formalist.reasoning.normal.respelling import ZERO, bare
from formalist.statement.polynomials import Polynomial, atom, constant
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Const,
    Num,
    Term,
    Var,
    Verbatim,
    app,
    free_names,
    joined,
    operands,
    subterms,
)
from formalist.statement.types import INT, NAT, NUMBERS

_SYMMETRIC = frozenset({"gcd", "lcm", "min", "max", "union", "intersection", "permutation"})
_MOST_REORDERED_BINDERS = 4


class Form(NamedTuple):
    head: str
    parts: Hashable


class Binding(NamedTuple):
    key: Hashable
    """What the variable is called in forms, or the polynomial that it stands for."""
    type: Term


@dataclass(frozen=True, slots=True)
class Scope:
    bindings: Mapping[str, Binding] = field(default_factory=dict)
    facts: Sequence[Term] = ()
    """The premises, which may show that a subtraction does not truncate."""
    loose: bool = False
    """Forget types: a binder has no domain, nothing is truncated, and all arithmetic is that of a field."""
    depth: int = 0

    def under(self, name: str, domain: Term) -> "Scope":
        bindings = {**self.bindings, name: Binding(self.depth, domain)}
        facts = [fact for fact in self.facts if name not in free_names(fact)]
        return Scope(bindings, facts, self.loose, self.depth + 1)

    def form(self, term: Term) -> Hashable:
        """Of a proposition, a value or a type."""
        return self.value(term) if term.type or isinstance(term, Var | Num) else self.claim(term)

    def conjuncts(self, term: Term) -> frozenset[Hashable]:
        return _members("and", self.claim(term))

    def claim(self, term: Term, holds: bool = True) -> Form:
        """Negations are pushed down to the atomic claims."""
        both, either = ("and", "or") if holds else ("or", "and")
        match term:
            case App("not", (a,)):
                return self.claim(a, not holds)
            case App("and" | "or" as connective, parts):
                return _joined(both if connective == "and" else either, (self.claim(p, holds) for p in parts))
            case App("implies", (a, b)):
                return _joined(either, [self.claim(a, not holds), self.claim(b, holds)])
            case App("true" | "false" as truth):
                return _joined(both if truth == "true" else either, ())
            case App("iff", sides):
                ways = (frozenset(self.claim(side, way) for side in sides) for way in (True, False))
                return _signed(Form("iff", frozenset(ways)), holds)
            case Bind("forall" | "exists"):
                return self._quantified(term, holds)
            case App("lt" | "le" | "eq", (a, b)) if self._is_number(a) or self._is_number(b):
                return self._comparison(term.concept, a, b, holds)
            case App("eq", sides):
                return _signed(Form("eq", frozenset(map(self.form, sides))), holds)
            case App("congruent", (a, Num("0" | "1" as rest), Num("2") as two)) if not holds:
                return self.claim(app("congruent", a, Num("1" if rest == "0" else "0"), two))
            case App("congruent", (a, b, modulus)):
                x, y, m = map(self.value, (a, b, modulus))
                gap = x - (constant(y.value % m.value) if y.value and m.value and x.value is None else y)
                return _signed(Form("congruent", (gap.unsigned, m)), holds)
        return _signed(self._opaque(term), holds)

    def value(self, term: Term) -> Polynomial:
        term = bare(term)
        match term:
            case Num(digits):
                return constant(Fraction(digits))
            case Var(name) if name in self.bindings:
                key = self.bindings[name].key
                return key if isinstance(key, Polynomial) else atom(key)
            case App(operator, (a, b)) if self._is_exact(term):
                x, y = self.value(a), self.value(b)
                match operator:
                    case "add":
                        return x + y
                    case "sub":
                        return x - y
                    case "mul":
                        return x * y
                    case "div":
                        return x * y.inverse
                return x**y
            case App("neg", (a,)) if self._is_number(term):
                return -self.value(a)
            case App("abs" | "modulus", (a,)):
                return atom(("abs", self.value(a).unsigned))
            case App("sum" | "product", (App("below" | "from_to") as indices, Bind("lambda") as summand)):
                return self._series(term.concept, indices, summand)
        return atom(self._opaque(term))

    def is_idle(self, premise: Term) -> bool:
        """It says only that a natural number is not negative."""
        match premise:
            case App("le", (low, a)):
                return self.value(low).value == 0 and self._whole(a) == NAT
        return premise == App("true")

    def _is_number(self, term: Term) -> bool:
        return self.loose or term.type in NUMBERS

    def _is_exact(self, term: App) -> bool:
        if term.concept not in ("add", "sub", "mul", "div", "pow") or not self._is_number(term):
            return False
        if term.concept == "sub" and term.type == NAT:
            return self.loose or at_most(term.args[1], term.args[0], self.facts, thorough=True)
        return self.loose or term.concept != "div" or term.type not in (NAT, INT)

    def _whole(self, term: Term) -> Term | None:
        """`NAT` or `INT`, if its values are such, whatever type it is written at."""
        term = bare(term)
        match term:
            case Num(digits):
                return NAT if digits.isdigit() else None
            case Var(name) if name in self.bindings:
                term = replace(term, type=self.bindings[name].type)
            case App("add" | "mul" | "sub" | "neg" | "pow" as operator, args):
                types = [self._whole(arg) for arg in args]
                if None in types or (operator == "pow" and types[1] != NAT):
                    return None
                return INT if INT in types or operator in ("sub", "neg") else NAT
            case App("div") if self.loose:
                return None
        return term.type if term.type in (NAT, INT) else None

    def _comparison(self, relation: str, a: Term, b: Term, holds: bool) -> Form:
        if not holds and relation != "eq":
            return self._comparison("le" if relation == "lt" else "lt", b, a, True)
        x, y = self.value(a), self.value(b)
        gap = y - x
        if gap.value is not None:
            # Or else every identity would be `0 = 0`.
            sides = (self._as_written(a), self._as_written(b))
            written = frozenset(sides) if relation == "eq" else sides
            return _signed(Form(relation, (written, a == b)), holds)
        if relation == "eq":
            zero, other = (x, b) if x.value == 0 else (y, a)
            if zero.value == 0 and self._whole(other) == NAT:
                return self._comparison("le", other, ZERO, holds)
            return _signed(Form("zero", gap.primitive.unsigned), holds)
        if relation == "lt" and self._whole(a) and self._whole(b):
            relation, gap = "le", gap - constant(1)
        return Form(relation, gap.primitive)

    def _as_written(self, term: Term) -> Hashable:
        """Up to the order and grouping of sums and of products."""
        term = bare(term)
        if not isinstance(term, App) or not self._is_exact(term):
            return self.value(term)
        if term.concept in ("add", "mul"):
            parts = Counter(map(self._as_written, operands(term.concept, term)))
            return Form(term.concept, frozenset(parts.items()))
        return Form(term.concept, tuple(map(self._as_written, term.args)))

    def _series(self, kind: str, indices: App, summand: Bind) -> Polynomial:
        """Counted from zero, and from the first term that matters."""
        first = self.value(indices.args[0]) if indices.concept == "from_to" else constant(0)
        count = self.value(indices.args[-1]) - first + constant(indices.concept == "from_to")
        inner = self.under(summand.name, NAT)

        def at(index: Polynomial) -> Polynomial:
            bindings = {**inner.bindings, summand.name: Binding(index, NAT)}
            return replace(inner, bindings=bindings).value(summand.body)

        if at(first).value == (kind == "product"):
            first, count = first + constant(1), count - constant(1)
        return atom((kind, count, at(first + atom(self.depth))))

    def _quantified(self, term: Bind, holds: bool) -> Form:
        """Quantifiers of one kind, and the conditions between them, count in any order."""
        binders, conditions, rest = _block(term)
        forms = set()
        for order in permutations(binders) if len(binders) <= _MOST_REORDERED_BINDERS else [binders]:
            scope = self
            for binder in order:
                scope = scope.under(binder.name, narrowed(binder.name, binder.domain, conditions))
            scope = replace(scope, facts=[*scope.facts, *conditions])
            body = rest
            for condition in conditions:
                if not scope.is_idle(condition):
                    body = app("implies" if term.binder == "forall" else "and", condition, body)
            domains = (scope.form(scope.bindings[binder.name].type) for binder in order if not self.loose)
            forms.add((len(order), tuple(domains), scope.claim(body, holds)))
        return Form("forall" if (term.binder == "forall") == holds else "exists", frozenset(forms))

    def _opaque(self, term: Term) -> Form:
        match term:
            case Var(name):
                return Form("variable", self.bindings[name].key if name in self.bindings else name)
            case App(concept, args) if concept in _SYMMETRIC:
                return Form(concept, frozenset(map(self.form, args)))
            case App(head, args) | Const(head, args):
                return Form(head, tuple(map(self.form, args)))
            case Call(function, args):
                return Form("call", tuple(map(self.form, (function, *args))))
            case Bind(binder, name, domain, body):
                return Form(binder, (self.loose or self.form(domain), self.under(name, domain).form(body)))
        assert isinstance(term, Verbatim)
        # Any variable may occur in the text, so it is the same only where they keep their names.
        renamed = frozenset((name, b.key) for name, b in self.bindings.items() if name in term.text)
        return Form("verbatim", (" ".join(term.text.split()), renamed))


def narrowed(name: str, type: Term, facts: Sequence[Term]) -> Term:
    """An integer that is said not to be negative is a natural number."""
    # A prime integer may be negative.
    bounds = [f for f in facts if not any(isinstance(p, App) and p.concept == "prime" for p in subterms(f))]
    return NAT if type == INT and at_most(ZERO, Var(name, type=INT), bounds) else type


def _block(term: Bind) -> tuple[list[Bind], list[Term], Term]:
    binders: list[Bind] = []
    conditions: list[Term] = []
    rest: Term = term
    while True:
        taken = {binder.name for binder in binders}.union(*map(free_names, conditions))
        match rest:
            case Bind(binder, name, _, body) if binder == term.binder and name not in taken:
                binders.append(rest)
                rest = body
            case App("implies", (condition, conclusion)) if term.binder == "forall":
                first, *others = operands("and", condition)
                rest = app("implies", joined("and", others), conclusion) if others else conclusion
                match first:
                    case Bind("exists", name) if name not in free_names(rest):
                        rest = replace(first, binder="forall", body=app("implies", first.body, rest))
                    case _:
                        conditions.append(first)
            case App("and") if term.binder == "exists":
                *others, rest = sorted(operands("and", rest), key=lambda part: isinstance(part, Bind))
                conditions += others
            case _:
                return binders, conditions, rest


def _members(connective: str, form: Form) -> frozenset[Hashable]:
    return form.parts if form.head == connective and isinstance(form.parts, frozenset) else frozenset([form])


def _joined(connective: str, forms: Iterable[Form]) -> Form:
    members = frozenset(member for form in forms for member in _members(connective, form))
    only = next(iter(members)) if len(members) == 1 else None
    return only if isinstance(only, Form) else Form(connective, members)


def _signed(form: Form, holds: bool) -> Form:
    return form if holds else Form("not", form)
