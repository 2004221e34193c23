"""Typed terms from parsed Agda, in which propositions are types and most variables have no annotation."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from formalist.lexicon.files import builtin
from formalist.lexicon.signatures import parse_type
from formalist.provers.agda.mixfix import ANONYMOUS, INSTANCE
from formalist.provers.agda.patterns import Matcher, Pattern
from formalist.provers.agda.proposition import names_in
from formalist.provers.agda.tokens import short_name
from formalist.provers.unfolding import kind_of, part_of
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
    Verbatim,
    children,
    free_names,
    map_children,
    subterms,
)
from formalist.statement.tree import Definition
from formalist.statement.types import INT, NAT, NUMBERS, PROP, RAT, TYPE, UNKNOWN, function

LEVEL = Const("Level")

Locals = Mapping[str, tuple[str, Term, Span | None]]
"""For a name as written: what it is called in the term, its type, and where it is bound."""

_SORT = re.compile(r"(Set|Prop|Type)[₀-₉0-9ω]*")
INDEXED_DATA = frozenset({"Fin", "Fin′", "Subset", "Permutation", "Permutation′", "Expansion"})


class Typer:
    """One pass learns the types of variables from their use, and the next one has them from the start."""

    def __init__(self, matcher: Matcher, describe: Callable[[Const], Definition]) -> None:
        self._matcher, self._describe = matcher, describe
        self._concepts = builtin().concepts
        self.inferred: dict[Span | None, Term] = {}
        self.stated: Mapping[str, Term] = {}
        """The types that Agda prints for the variables, where their use does not tell."""
        self.constants: dict[str, Definition] = {}

    def bind(self, name: str, domain: Term, place: Span | None, scope: Locals) -> tuple[str, Term, Locals]:
        taken, fresh = {called for called, _, _ in scope.values()}, "x" if name == ANONYMOUS else name
        while fresh in taken:
            fresh += "′"
        found = self.inferred.get(place) or self.stated.get(fresh, UNKNOWN)
        type_ = found if domain == UNKNOWN else self.term(domain, scope)
        shadowed = {f"{name} {fresh}": scope[name]} if name in scope else {}
        return fresh, type_, {**scope, **shadowed, name: (fresh, type_, place)}

    def term(self, raw: Term, scope: Locals) -> Term:
        match raw:
            case Var(name) if name in scope:
                called, type_, _ = scope[name]
                return Var(called, type=_as_type_of_value(type_), span=raw.span)
            case Var(name):
                return Verbatim(name, span=raw.span)
            case Num():
                return replace(raw, type=NAT)
            case Bind():
                return self._binding(raw, scope)
            case Const():
                return self._quantifier(raw, scope) or self._concept(raw, scope) or self._constant(raw, scope)
            case Call(head, args):
                return self._call(self.term(head, scope), args, raw.span, scope)
        return raw

    def is_proposition(self, term: Term) -> bool:
        """Agda does not say. A family of types over values is taken for one, unless it is a container."""
        match term:
            case App("function" | "implies", (_, body)) | Bind("forall", _, _, body):
                return self.is_proposition(body)
            case App(concept):
                return concept in self._concepts and self._concepts[concept].gives == "prop"
            case Const(name, args) if args and short_name(name) not in INDEXED_DATA:
                deciding = args if "_" in name else args[:1]
                return not all(map(self._is_type, deciding))
            case Call(_, args):
                return not all(map(self._is_type, args))
            case Var():
                return False
        return not isinstance(term, Const)

    def _is_type(self, term: Term) -> bool:
        if (isinstance(term, Var) and term.type is None) or term.type == LEVEL:
            return True
        if isinstance(term, App):
            return term.concept in ("true", "false") or (
                term.concept in self._concepts and self._concepts[term.concept].gives == "type"
            )
        is_capital = isinstance(term, Const) and short_name(term.name)[0].isupper()
        return (is_capital or isinstance(term, Call)) and term.type is None and not self.is_proposition(term)

    def _binding(self, raw: Bind, scope: Locals) -> Term:
        name, domain, inner = self.bind(raw.name, raw.domain, raw.span, scope)
        is_named = raw.name not in (ANONYMOUS, INSTANCE)
        body = self.term(raw.body, inner if is_named else scope)
        is_used = is_named and name in names_in(body)
        if raw.binder == "lambda":
            type_ = function(domain, body.type or PROP)
            return Bind("lambda", name, domain, body, type=type_, span=raw.span)
        if domain == LEVEL:
            return body
        is_claim, assumes = self.is_proposition(body), self.is_proposition(domain) and not is_used
        if assumes and is_claim:
            return App("implies" if raw.binder == "forall" else "and", (domain, body), span=raw.span)
        if raw.binder == "forall" and not is_claim and not is_used:
            is_predicate = body == TYPE and domain != TYPE
            return App("function", (domain, PROP if is_predicate else body), span=raw.span)
        return Bind(raw.binder, name, domain, body, span=raw.span)

    def _quantifier(self, raw: Const, scope: Locals) -> Term | None:
        named = self._matcher.is_named
        match raw.args:
            case [Bind("lambda") as claim] if named(raw, "Data.Product.∃", "Data.Product.∃-syntax"):
                return self._binding(replace(claim, binder="exists", span=raw.span), scope)
            case [Bind("lambda", body=Bind("lambda") as inner) as outer] if named(raw, "Data.Product.∃₂"):
                both = replace(outer, binder="exists", body=replace(inner, binder="exists"), span=raw.span)
                return self._binding(both, scope)
            case [domain, Bind("lambda") as claim] if named(raw, "Agda.Builtin.Sigma.Σ"):
                return self._binding(replace(claim, binder="exists", domain=domain, span=raw.span), scope)
            case [equality, Bind("lambda") as claim] if named(raw, "Data.Product.∃!") and named(
                equality, "Agda.Builtin.Equality._≡_"
            ):
                return self._binding(replace(claim, binder="exists_unique", span=raw.span), scope)
        return None

    def _concept(self, raw: Const, scope: Locals) -> Term | None:
        """Patterns are tried on shape alone, so that no argument is read more than once."""
        fitting = [each for each in self._matcher.matches(raw) if self._has_finite_sets(*each)]
        if not fitting:
            return None
        pattern, holes = fitting[0]
        args = [self.term(hole, scope) for hole in holes]
        if {"and", "pair"} <= {each.concept for each, _ in fitting}:
            return App("and" if any(map(self.is_proposition, args)) else "pair", tuple(args), span=raw.span)
        if pattern.concept == "or" and not any(map(self.is_proposition, args)):
            return self._described(raw, args, scope)
        if pattern.concept == "set":
            return App("set", tuple(args), span=raw.span)
        if pattern.concept in ("successor", "zero") or pattern.concept not in self._concepts:
            return self._phrase(pattern, args, raw, scope)
        return self._typed(pattern, args, raw.span, scope)

    def _has_finite_sets(self, pattern: Pattern, holes: Sequence[Term]) -> bool:
        """A list is a finite set only as the range of a sum, and only if it is spelled as one."""
        entry = self._concepts.get(pattern.concept)
        if entry is None or pattern.spelling.on == ("finset",):
            return entry is None
        return all(
            isinstance(hole, Const) and any(self._gives_finset(p) for p, _ in self._matcher.matches(hole))
            for taken, hole in zip(entry.takes, holes, strict=False)
            if taken.startswith("finset")
        )

    def _gives_finset(self, pattern: Pattern) -> bool:
        return pattern.concept in self._concepts and self._concepts[pattern.concept].gives.startswith(
            "finset"
        )

    def _phrase(self, pattern: Pattern, args: Sequence[Term], raw: Const, scope: Locals) -> Term:
        span = raw.span
        match pattern.concept.split(), args:
            case ["zero"], []:
                return Num("0", type=NAT, span=span)
            case ["int" | "rat" as number, digits], []:
                return Num(digits, type=App(number), span=span)
            case ["successor" | "suc"], [value]:
                return App(
                    "add", (self._expecting(value, NAT, scope), Num("1", type=NAT)), type=NAT, span=span
                )
            case ["as_int"], [Num(digits)]:
                return Num(digits, type=INT, span=span)
            case ["as_int"], [value]:
                return Cast(self._expecting(value, NAT, scope), type=INT, span=span)
            case ["fraction"], [top, bottom]:
                sides = (self._expecting(top, INT, scope), self._expecting(bottom, NAT, scope))
                whole, divisor = map(_as_rational, sides)
                is_whole = divisor == Num("1", type=RAT)
                return whole if is_whole else App("div", (whole, divisor), type=RAT, span=span)
            case ["nonzero"], [value]:
                type_ = App(pattern.spelling.on[0])
                return App("ne", (self._expecting(value, type_, scope), Num("0", type=type_)), span=span)
        return self._constant(raw, scope)

    def _typed(self, pattern: Pattern, args: Sequence[Term], span: Span | None, scope: Locals) -> Term:
        entry, solved = self._concepts[pattern.concept], {"M": NAT}
        takes = [parse_type(taken) for taken in entry.takes]
        if (number := next(map(App, pattern.spelling.on), None)) in NUMBERS:
            solved |= dict.fromkeys("NZ", number)
        known: dict[str, Term] = dict(solved)
        for declared, arg in sorted(zip(takes, args, strict=True), key=lambda pair: isinstance(pair[1], Num)):
            _solve(declared, arg.type, known)
        args = [
            self._expecting(arg, _filled(each, known), scope) for each, arg in zip(takes, args, strict=True)
        ]
        gives = _filled(parse_type(entry.gives), known)
        return App(pattern.concept, tuple(args), type=_as_type_of_value(gives), span=span)

    def _constant(self, raw: Const, scope: Locals) -> Term:
        if _SORT.fullmatch(raw.name) and self._matcher.site(raw).module == "Agda.Primitive":
            for name in (name for level in raw.args for name in free_names(level)):
                self._expecting(self.term(Var(name), scope), LEVEL, scope)
            return App("type", span=raw.span)
        if self._matcher.is_named(raw, "Agda.Primitive.Level"):
            return LEVEL
        return self._described(raw, [self.term(arg, scope) for arg in raw.args], scope)

    def _described(self, raw: Const, args: Sequence[Term], scope: Locals) -> Term:
        definition = self.constants[raw.name] = self._describe(raw)
        if len(definition.parameters) != len(args):
            return Const(raw.name, tuple(args), span=raw.span)
        args = [
            self._expecting(arg, each.type, scope) if each.type in (*NUMBERS, LEVEL) else arg
            for each, arg in zip(definition.parameters, args, strict=True)
        ]
        is_plain = not free_names(definition.result) and definition.result != UNKNOWN
        type_ = _as_type_of_value(definition.result) if is_plain else None
        return Const(raw.name, tuple(args), type=type_, span=raw.span)

    def _call(self, head: Term, raws: Sequence[Term], span: Span | None, scope: Locals) -> Term:
        args, type_ = [], head.type
        for raw in raws:
            is_function = kind_of(type_) in ("function", "set")
            args.append(
                self._expecting(self.term(raw, scope), part_of(type_) if is_function else UNKNOWN, scope)
            )
            type_ = PROP if kind_of(type_) == "set" else part_of(type_, 1) if is_function else PROP
        return Call(head, tuple(args), type=_as_type_of_value(type_ or PROP), span=span)

    def _expecting(self, term: Term, type_: Term, scope: Locals) -> Term:
        """The term in a place that takes this type."""
        if type_ in (PROP, TYPE):
            return term
        if UNKNOWN in subterms(type_):
            return term if term.type or isinstance(term, Var | Bind) else replace(term, type=type_)
        if isinstance(term, Var) and term.type and UNKNOWN in subterms(term.type):
            self.inferred |= {place: type_ for called, _, place in scope.values() if called == term.name}
        if isinstance(term, Bind) and term.domain == UNKNOWN and kind_of(type_) == "function":
            self.inferred[term.span] = part_of(type_)
        is_open = term.type is None or UNKNOWN in subterms(term.type) or isinstance(term, Num)
        return replace(term, type=type_) if is_open else term


def _as_type_of_value(type_: Term) -> Term | None:
    return None if type_ in (PROP, TYPE) else type_


def _as_rational(term: Term) -> Term:
    if isinstance(term, Num):
        return replace(term, type=RAT)
    return Cast(term.value if isinstance(term, Cast) else term, type=RAT, span=term.span)


def _solve(declared: Term, actual: Term | None, solved: dict[str, Term]) -> None:
    if isinstance(declared, Var) and actual and actual != UNKNOWN:
        if declared.name not in solved or UNKNOWN in subterms(solved[declared.name]):
            solved[declared.name] = actual
    elif actual and kind_of(declared) == kind_of(actual):
        for part, arg in zip(children(declared), children(actual), strict=False):
            _solve(part, arg, solved)


def _filled(declared: Term, solved: Mapping[str, Term]) -> Term:
    if isinstance(declared, Var):
        return solved.get(declared.name, UNKNOWN)
    return map_children(declared, lambda part: _filled(part, solved))
