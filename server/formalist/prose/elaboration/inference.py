"""Finding the type of every variable and value. Which number type an operation is at is left to casting.

Arithmetic comes out with the type `NUMERAL`, and a number that must be of one certain type inside a `Cast`.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.signatures import parse_type
from formalist.lexicon.signs import POINTWISE
from formalist.prose.elaboration.fitting import USES, Fitting
from formalist.prose.elaboration.foresight import foreseen, is_image
from formalist.prose.elaboration.holes import COUNTING_LETTERS, Hole, Traits
from formalist.prose.elaboration.overloads import NUMERAL, PROJECTS_ONLY, overloads
from formalist.prose.elaboration.pointwise import at_every_point, pointwise, reduced
from formalist.prose.formula.definitions import expansion
from formalist.prose.formula.relations import INDEXED, VAGUE, as_list
from formalist.prose.formula.series import index_ends
from formalist.prose.meaning.discourse import ANONYMOUS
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
    concept_of,
    free_names,
    fresh_name,
    map_children,
    substitute,
    subterms,
)
from formalist.statement.types import (
    COMPLEX,
    INT,
    NAT,
    NUMBERS,
    PROP,
    RAT,
    REAL,
    TYPE,
    UNKNOWN,
    function,
    set_of,
)

Types = Mapping[str, Term]
_LIMITS = ("converges_to", "convergent", "divergent", "cauchy")
_UNREAD = {
    "equivalent": "this congruence has no modulus",
    "infinity": "∞ is not a number",
    "…": "the pattern of the dots is unclear",
    "limit": "a limit is read only in an equation, on its left",
}


class Inference(Fitting):
    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon)
        self._overloads = overloads(lexicon)
        self._variables: list[Term] = []
        self.unstated: list[Bind] = []
        """The binders whose type the prose does not give."""

    def run(self, term: Term) -> Term:
        typed = self._proposition(term, {})
        taken = {part.name for part in subterms(term) if isinstance(part, Var | Bind)}
        variables = self._holes.settle(self._variables, taken, self._type)
        self.unstated = [
            replace(binder, domain=self._holes.resolved(binder.domain)) for binder in self.unstated
        ]
        self._refuse_guesses(typed)
        typed = self._filled(typed)
        used = {name for part in subterms(typed) if part.type for name in free_names(part.type)}
        for name in reversed(variables):
            typed = Bind("forall", name, TYPE, typed) if name in {*used, *free_names(typed)} else typed
        return typed

    def _refuse_guesses(self, term: Term) -> None:
        """Use says nothing of a variable in the prover's own text, nor of p in "x is of the form p/q"."""
        code = " ".join(part.text for part in subterms(term) if isinstance(part, Verbatim))
        coefficients = {
            part.args[0]
            for part in subterms(term)
            if isinstance(part, App) and part.args[1:] == (App("coefficient"),)
        }
        for binder in self.unstated:
            is_free_form = binder.name in map(_name, coefficients) and binder.domain in (RAT, REAL, COMPLEX)
            is_point = binder.name == "x" and binder.domain == function(REAL, REAL)
            if is_free_form or is_point or binder.name in re.findall(r"[\w']+", code):
                self._fail(f"say what kind of thing {binder.name} is", binder)

    def _filled(self, term: Term) -> Term:
        if isinstance(term, Hole):
            return self._holes.resolved(term)
        term = map_children(term, self._filled)
        return replace(term, type=self._holes.resolved(term.type)) if term.type else term

    def _proposition(self, term: Term, types: Types) -> Term:
        self._span = term.span or self._span
        typed = self._infer(term, types)
        if typed.type is not None and not self._holes.unify(typed.type, PROP):
            self._fail("a claim is needed here, not a value", term)
        return typed

    def _type(self, type: Term, follows: bool = True) -> Term:
        match type:
            case App("unknown" | "whole"):
                return self._holes.new(Traits(follows=follows))
            case App("function", (domain, codomain)):
                return function(self._type(domain, follows=True), self._type(codomain, follows=False))
            case App("set", (App("unknown"),)) if self._overloads.sets_are_types:
                return TYPE
            case App(concept, args) if own := self._overloads.own(concept):
                given = [*args, *[UNKNOWN] * len(own.takes)][: len(own.takes)]
                return Const(own.constant or concept, tuple(map(self._type, given)))
        return map_children(type, self._type)

    def _infer(self, term: Term, types: Types) -> Term:
        if term.type not in (None, PROP, INDEXED) and not isinstance(term, Cast):
            return term
        match term:
            case Var(name) if name not in types:
                self._fail(f"{name} is used both as a type and as a value", term)
            case Var(name):
                return replace(term, type=types[name])
            case Num():
                return replace(term, type=NUMERAL)
            case Bind():
                return self._binder(term, types)
            case Call(App(concept) as head, args) if concept in POINTWISE and (
                (lifted := self._pointwise(head, types)) != head
            ):
                return self._infer(reduced(Call(lifted, args)), types)
            case Call(App() as head, args) if isinstance(written := self._written_out(head), Bind):
                return self._infer(reduced(replace(term, function=written)), types)
            case Call(Bind("lambda") as head) if head.type is None:
                return self._infer(reduced(term), types)
            case Call(head, args):
                return self._call(self._infer(head, types), [self._infer(arg, types) for arg in args], term)
            case Cast(value, type=Term() as type):
                target = self._type(type)
                typed = self._passed(self._infer(value, types), target)
                return typed if isinstance(typed, Cast) else replace(typed, type=target)
            case App():
                return self._application(term, types)
        return term

    def _binder(self, term: Bind, types: Types) -> Term:
        follows = term.binder.startswith("exists") or term.name.startswith(ANONYMOUS) or is_image(term)
        traits = Traits(follows=follows, counts=term.name[0] in COUNTING_LETTERS)
        known = foreseen(term, self._lexicon) if term.domain == UNKNOWN else term.domain
        domain = self._holes.new(traits) if known == UNKNOWN else self._type(known)
        self._variables.append(domain)
        if term.span and UNKNOWN in subterms(term.domain):
            self.unstated.append(replace(term, domain=domain))
        inner = {**types, term.name: domain}
        if term.binder != "lambda":
            body = self._proposition(term.body, inner)
            if (term.binder, domain) == ("exists", RAT):
                # Who finds a rational between x and y does not take them for rational.
                sides = (
                    side for p in subterms(term.body) if concept_of(p) in ("lt", "gt") for side in children(p)
                )
                for side in (each for each in sides if isinstance(each, Var) and each.name in types):
                    self._holes.meet([types[side.name], REAL], NAT, "number")
            if term.binder == "exists_unique":
                self._refuse_entries(replace(term, body=body))
            return replace(
                term, domain=domain, body=body, type=set_of(domain) if term.binder == "set" else None
            )
        result = self._holes.new()
        body = self._passed(self._infer(term.body, inner), result, exact=False)
        return replace(term, domain=domain, body=body, type=function(domain, result))

    def _call(self, head: Term, args: Sequence[Term], term: Term) -> Term:
        type, passed = self._type_of(head), []
        for arg in args:
            domain, result = self._holes.new(Traits(follows=True)), self._holes.new()
            if not self._holes.unify(type, function(domain, result)):
                self._fail("this is applied, but it is not a function", head)
            if term.type == INDEXED:
                self._holes.unify(domain, NAT)
            is_of_set = not args[1:] and concept_of(self._type_of(arg)) == "set"
            if is_of_set and concept_of(self._holes.resolved(domain)) != "set":
                return self._concept(App("image", span=term.span), [head, arg])
            passed.append(self._passed(arg, domain))
            type = result
        is_claim = self._holes.resolved(type) == PROP
        return Call(head, tuple(passed), type=None if is_claim else type, span=term.span)

    def _application(self, term: App, types: Types) -> Term:
        match term:
            case App("native", (inner,)):
                typed = self._infer(inner, types)
                return App("native", (typed,), type=typed.type, span=term.span)
            case App("bracketed_fraction"):
                return self._infer(
                    replace(term, concept="legendre" if self._overloads.own("legendre") else "div"), types
                )
            case App("sum", (indices, summand)) if self._overloads.own("sum_between") and (
                ends := index_ends(indices)
            ):
                return self._infer(App("sum_between", (*ends, summand), span=term.span), types)
            case App("never", (subject, denial)):
                is_function = self._is_function(subject, types)
                return self._infer(at_every_point(subject, term) if is_function else denial, types)
            case App("mul", (head, arg), span=Span()) if self._is_application(head, arg, types):
                return self._infer(Call(head, (arg,), span=term.span), types)
            case App("lt" | "gt", sides) if any(self._is_plainly_function(side, types) for side in sides):
                # A prover's own order on functions is strict at one point only.
                point = Var(fresh_name("xtn", free_names(term)))
                there = tuple(Call(s, (point,)) if self._is_plainly_function(s, types) else s for s in sides)
                return self._infer(Bind("forall", point.name, UNKNOWN, replace(term, args=there)), types)
            case App("at_point", (value, point)):
                return self._infer(Call(value, (point,)) if self._is_function(value, types) else value, types)
            case App("is_a", (value, type)):
                return self._kind(term, self._infer(value, types), type)
            case App("not" | "and" | "or" | "implies" | "iff", parts):
                return replace(term, args=tuple(self._proposition(part, types) for part in parts), type=None)
        if (lifted := self._pointwise(term, types)) != term:
            return self._infer(lifted, types)
        concept = self._lexicon.concepts.get(term.concept)
        if concept is None or (term.concept in PROJECTS_ONLY and not self._overloads.own(term.concept)):
            self._fail(_UNREAD.get(term.concept, "nothing here defines this"), term)
        if concept.gives == "type":
            named = self._type(term)
            return (
                replace(named, type=TYPE) if isinstance(named, Const) else App("universe", type=set_of(named))
            )
        if len(concept.takes) != len(term.args):
            self._fail(f"this takes {len(concept.takes)} arguments", term)
        if term.concept in _LIMITS:
            is_unnamed = term.concept in ("convergent", "divergent")
            term = replace(
                term, args=(self._in_the_reals(term.args[0], types if is_unnamed else {}), *term.args[1:])
            )
        args = [
            self._infer(self._for(text, arg), types)
            for text, arg in zip(concept.takes, term.args, strict=True)
        ]
        self._make_room(term.concept, args)
        chosen = self._overloads.choose(term.concept, list(map(self._shape, args)), list(map(_name, args)))
        if (formula := expansion(chosen, self._lexicon)) and not self._lexicon.concepts[chosen].constant:
            if understood := [name for name in free_names(formula) if name[0] != "#" and name not in types]:
                self._fail(f"this depends on {understood[0]}; say what {understood[0]} is", term)
            if not self._overloads.sets_are_types:
                self._concept(replace(term, concept=chosen), args)
            # A lambda goes in untyped, so that it can be applied at once.
            applied = {part.function for part in subterms(formula) if isinstance(part, Call)}
            values = {
                f"#{index}": said
                if isinstance(self._written_out(said), Bind) and Var(f"#{index}") in applied
                else typed
                for index, (said, typed) in enumerate(zip(term.args, args, strict=True), 1)
            }
            return self._infer(replace(substitute(formula, values), span=term.span), types)
        return self._concept(replace(term, concept=chosen), args)

    def _make_room(self, concept: str, args: Sequence[Term]) -> None:
        """A root, and an interval that is spoken of as a whole, are real unless something says otherwise."""
        if concept in ("is_square_root", "is_cube_root"):
            self._meet(args[:1], "number", REAL)
        for arg in args if concept != "member" else ():
            if (concept_of(arg) or "").endswith("_interval"):
                self._holes.meet([*children(self._type_of(arg)), REAL], NAT, "number")

    def _written_out(self, term: Term) -> Term:
        """The formula of a concept that stands for a function."""
        concept = (
            self._lexicon.concepts.get(term.concept) if isinstance(term, App) and not term.type else None
        )
        is_function = concept and not concept.constant and concept.gives.startswith("function")
        formula = expansion(concept_of(term) or "", self._lexicon) if is_function else None
        return (
            substitute(formula, {f"#{i}": arg for i, arg in enumerate(children(term), 1)})
            if formula
            else term
        )

    def _is_application(self, left: Term, right: Term, types: Types) -> bool:
        """`a(n + 1)` and `(τ * u)(n)` are parsed as products if nothing tells by then what is a function."""
        if isinstance(left, Var) and concept_of(right) in ("add", "sub"):
            return self._is_function(left, types) and not self._is_function(right, types)
        is_of_functions = concept_of(left) in POINTWISE and any(
            isinstance(operand, Bind) and operand.binder == "lambda" for operand in children(left)
        )
        return is_of_functions and (isinstance(right, Num) or _name(right) in {*COUNTING_LETTERS, "x", "t"})

    def _is_function(self, term: Term, types: Types) -> bool:
        if isinstance(term, Call):
            return concept_of(self._type_of(self._infer(term, types))) == "function"
        return isinstance(self._pointwise(App("neg", (term,)), types), Bind)

    def _is_plainly_function(self, term: Term, types: Types) -> bool:
        is_named = isinstance(term, Var) and term.type is None
        return concept_of(term) == "derivative" or (is_named and self._is_function(term, types))

    def _pointwise(self, term: App, types: Types) -> Term:
        own = term.concept in POINTWISE and self._overloads.own(term.concept)
        if term.concept not in POINTWISE or (own and own.takes[0].startswith("function")):
            return term
        functions = {n for n in free_names(term) if concept_of(self._holes.resolved(types[n])) == "function"}
        written = map(self._written_out, term.args)
        has_lambda = any(isinstance(arg, Bind) and arg.binder == "lambda" for arg in written)
        return pointwise(term, functions, self._written_out) if functions or has_lambda else term

    def _for(self, parameter: str, arg: Term) -> Term:
        """`(a, b)` is an interval where a set is needed, and `[a, b]` a list where one is."""
        if parameter.startswith("list"):
            return as_list(arg)
        is_pair = isinstance(arg, App) and arg.concept == "tuple" and parameter.startswith("set")
        return App("open_interval", children(arg), span=arg.span) if is_pair else arg

    def _in_the_reals(self, sequence: Term, types: Types) -> Term:
        """A sequence of rational numbers may well have an irrational limit."""
        if isinstance(sequence, Var) and self._holes.resolved(types.get(sequence.name, UNKNOWN)) == function(
            NAT, RAT
        ):
            index = Var(fresh_name("nk", [sequence.name]))
            return Bind("lambda", index.name, NAT, Cast(Call(sequence, (index,)), type=REAL))
        if isinstance(sequence, App) and not sequence.args and sequence.concept in self._lexicon.concepts:
            sequence = expansion(sequence.concept, self._lexicon) or sequence
        match sequence:
            case Bind("lambda", _, _, App(concept) as value, type=None) if own := self._overloads.own(
                concept
            ):
                if parse_type(own.gives) in (NAT, INT, RAT):
                    return replace(sequence, body=Cast(value, type=REAL))
        return sequence

    def _kind(self, term: App, value: Term, kind: Term) -> Term:
        """As in "x is a T" where it is not the declaration of x."""
        if kind == App("whole") and self._overloads.own("int"):
            kind = INT
        type = kind if kind in VAGUE else self._type(kind)
        if kind in VAGUE or type in NUMBERS:
            # To say that y is not rational is idle among the rationals.
            wider = [REAL] * (type == RAT and isinstance(value, Var))
            self._meet([value], USES.get(kind, "number") if kind in VAGUE else "number", *wider)
        elif not self._holes.unify(self._shape(value), type):
            if not isinstance(type, Const):
                self._fail("this is not of the kind that is said", term)
            witness = Var(fresh_name("kmr", free_names(value)))
            return self._infer(Bind("exists", witness.name, kind, App("eq", (value, witness))), {})
        return App("is_a", (value, type), span=term.span)


def _name(term: Term) -> str | None:
    return term.name if isinstance(term, Var) else None
