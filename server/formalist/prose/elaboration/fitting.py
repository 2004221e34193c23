"""Fitting typed arguments to the parameters of a concept, which tells more of their types."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NoReturn

from formalist.lexicon.concepts import Concept, Lexicon
from formalist.lexicon.signatures import parse_type
from formalist.prose.elaboration.holes import Hole, Holes, Traits, Use
from formalist.prose.elaboration.overloads import NUMERAL
from formalist.prose.readings import Unreadable
from formalist.statement.source import Span
from formalist.statement.terms import (
    App,
    Bind,
    Cast,
    Const,
    Num,
    Term,
    Var,
    Verbatim,
    children,
    concept_of,
    free_names,
    operands,
    substitute,
    subterms,
)
from formalist.statement.types import COMPLEX, INT, NAT, NUMBERS, PROP, RAT, TYPE, set_of, widest

USES: dict[Term, Use] = {NAT: "index", INT: "whole", COMPLEX: "complex", Var("Z"): "whole"}
USES |= {App("whole"): "whole", App("coefficient"): "coefficient"}
_FLOORS = {"sub": INT, "neg": INT, "div": RAT}


class Fitting:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._holes = lexicon, Holes()
        self._span: Span | None = None

    def _fail(self, message: str, term: Term) -> NoReturn:
        raise Unreadable(message, *filter(None, [term.span or self._span]))

    def _concept(self, term: App, args: Sequence[Term]) -> Term:
        concept = self._lexicon.concepts[term.concept]
        parameters, result = [parse_type(text) for text in concept.takes], parse_type(concept.gives)
        if term.concept == "pow":
            self._meet(args[1:], "exponent")
            return replace(term, args=tuple(args), type=NUMERAL)
        if term.concept == "cardinality" and isinstance(args[0], Bind):
            self._refuse_entries(args[0])
        if is_operator(concept):
            return self._operator(replace(term, args=tuple(args)), parameters[0], result)
        holes: dict[str, Term] = {}
        for name in free_names(App("signature", (*parameters, result))):
            numeric = name in ("M", "N", "Z")
            holes[name] = self._holes.new(Traits({"number"} if numeric else set(), follows=name != "N"))
        targets = [substitute(parameter, holes) for parameter in parameters]
        passed = list(args)
        # Containers first, so that they tell the types of their elements.
        for index in sorted(range(len(args)), key=lambda index: not children(parameters[index])):
            passed[index] = self._passed(args[index], targets[index])
        type = (
            None
            if result == PROP
            else NUMERAL
            if term.concept in ("sum", "product")
            else substitute(result, holes)
        )
        if concept.constant:
            return Const(concept.constant, tuple(passed), type=type, span=term.span)
        return replace(term, args=tuple(passed), type=type)

    def _refuse_entries(self, counted: Bind) -> None:
        tests = (part for part in operands("and", counted.body) if concept_of(part) == "list_member")
        if any(counted.name in free_names(children(test)[0]) for test in tests):
            self._fail("it is unclear whether repeated entries count", counted)

    def _operator(self, term: App, parameter: Term, result: Term) -> Term:
        """Its arguments share a type, which for numbers is the widest of theirs."""
        if parameter != Var("A") and any(isinstance(arg, Bind) for arg in term.args):
            self._fail("a number is needed here", term)
        if result == parameter and parameter != Var("Z"):
            return replace(term, type=NUMERAL)
        if parameter != Var("A") or any(map(self._is_number, term.args)):
            defined = term.args[0].type if term.concept == "eq" and isinstance(term.args[0], Var) else None
            use = "index" if term.concept == "prime" else USES.get(parameter, "number")
            self._meet(term.args, use, defined=defined)
        else:
            left, right = map(self._type_of, term.args)
            if not self._holes.unify(left, right) and not (
                isinstance(left, Const) and isinstance(right, Const)
            ):
                self._fail("the two sides are of different kinds", term)
        return replace(term, type=None if result == PROP else NUMERAL if result == parameter else result)

    def _passed(self, arg: Term, target: Term, exact: bool = True) -> Term:
        """Fit an argument to a parameter's type."""
        type, target = self._type_of(arg), self._holes.resolved(target)
        if isinstance(type, Hole) and (isinstance(target, Hole) or (exact and target not in NUMBERS)):
            if not self._holes.unify(type, target):
                self._fail("a number cannot stand here", arg)
            return arg
        if type == TYPE and concept_of(target) == "set":
            element = replace(arg, type=None)
            return self._passed(Bind("set", "x", element, App("true"), type=set_of(element)), target)
        if concept_of(arg) == "universe" and concept_of(target) == "set":
            (own,), (wanted,) = children(type), children(target)
            if own in NUMBERS and wanted in NUMBERS and widest(own, wanted) != own:
                # As "the set of integers" is among sets of reals.
                return Bind("set", "x", wanted, App("is_a", (Var("x", type=wanted), own)), type=target)
        if self._is_number(arg) or self._holes.is_number(target):
            if isinstance(target, App) and target not in NUMBERS:
                self._fail("a number cannot stand here", arg)
            self._meet([arg], USES.get(target, "number"), target)
            return Cast(arg, type=target, span=arg.span)
        # A project's own types may be aliases of each other, or coerce; the prover will say.
        is_own = any(isinstance(part, Const) for part in subterms(App("both", (type, target))))
        if not self._holes.unify(type, target) and not is_own:
            self._fail("this is not of the kind that is needed here", arg)
        return arg

    def _meet(self, terms: Sequence[Term], use: Use, *others: Term, defined: Term | None = None) -> None:
        parts = [part for term in terms for part in arithmetic(term)]
        floors = (_FLOORS.get(part.concept, NAT) for part in parts if isinstance(part, App))
        decimals = (RAT for part in parts if isinstance(part, Num) and "." in part.digits)
        leaves = [self._type_of(part) for part in parts if part.type != NUMERAL]
        self._holes.meet([*leaves, *others], widest(NAT, *floors, *decimals), use, defined)
        for part in parts:
            if use in ("whole", "index") and isinstance(part, App) and part.concept == "pow":
                self._meet(part.args[1:], "index")

    def _type_of(self, term: Term) -> Term:
        return self._holes.resolved(term.type or (self._holes.new() if isinstance(term, Verbatim) else PROP))

    def _is_number(self, term: Term) -> bool:
        return term.type == NUMERAL or self._holes.is_number(self._type_of(term))

    def _shape(self, term: Term) -> Term:
        """What is known of a value's type so far. Of a long sum, the last operands tell enough."""
        leaves = [self._type_of(part) for part in islice(arithmetic(term), 16) if part.type != NUMERAL]
        known = [type for type in leaves if not isinstance(type, Hole)]
        foreign = [type for type in known if type not in NUMBERS]
        return foreign[0] if foreign else widest(*known) if known else leaves[0] if leaves else NUMERAL


def is_operator(concept: Concept) -> bool:
    """Its arguments are all of one type, whichever that is: `eq`, `add`, `divides`."""
    shared = set(concept.takes)
    return shared in ({"A"}, {"N"}, {"Z"}) and not concept.constant and " " not in concept.gives


def arithmetic(term: Term) -> Iterator[Term]:
    """The operations and operands that are at one number type with this term."""
    waiting = [term]
    while waiting:
        yield (part := waiting.pop())
        if isinstance(part, App) and part.type == NUMERAL:
            waiting += operands_of(part)


def operands_of(term: App) -> Sequence[Term]:
    match term:
        case App("pow", (base, _)):
            return [base]
        case App("sum" | "product", (_, Bind(_, _, _, body))):
            return [body.value if isinstance(body, Cast) else body]
    return term.args
