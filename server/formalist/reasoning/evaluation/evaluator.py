"""Compiling typed terms to Python closures."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, reduce
from itertools import islice

from formalist.reasoning.evaluation import domains
from formalist.reasoning.evaluation.constants import CONSTANTS, ON_WHOLE_NUMBERS
from formalist.reasoning.evaluation.logic import Problem, expansion, negated
from formalist.reasoning.evaluation.operations import (
    ON_LISTS_OF_NUMBERS,
    Operation,
    operation,
    product,
    total,
)
from formalist.reasoning.evaluation.reals import inverse
from formalist.reasoning.evaluation.solver import Fuel, Solver
from formalist.reasoning.evaluation.values import (
    Code,
    Comprehension,
    Function,
    Value,
    Values,
    every,
    finite,
    truth,
    unknown,
    weight,
)
from formalist.statement.terms import App, Bind, Call, Cast, Const, Num, Term, Var, app, free_names
from formalist.statement.types import COMPLEX, INT, NAT, NUMBERS, RAT, REAL, list_of

_PATIENCE = 40
"""How many values an inner quantifier tries when it cannot try them all."""
_CALL = 0.25
"""The fuel for one call of a function. Lighter work is free."""


class Evaluator:
    """All the code of one evaluator draws on the same fuel. When that is spent, loops are unknown."""

    def __init__(self, fuel: int) -> None:
        self.fuel = Fuel(fuel)

    def solver(self, problem: Problem) -> Solver:
        return Solver(problem, self.compile, self.fuel)

    def examples(self, problem: Problem) -> Iterator[Values]:
        """The solutions that the fuel suffices for."""
        with suppress(ArithmeticError):
            yield from self.solver(problem).solutions({})

    def truth(self, proposition: Term, values: Values) -> bool | None:
        return truth(self.compile(proposition), values)

    def compile(self, term: Term) -> Code:
        match term:
            case Var(name):
                return lambda values: values[name] if name in values else unknown()
            case Num(digits) if term.type in NUMBERS:
                number = int(digits) if digits.isdigit() else Fraction(digits)
                return lambda _: number
            case Cast(value) if value.type in NUMBERS and term.type in NUMBERS:
                return self.compile(value)
            case Cast(Term(type=Const("Fin")) as value) if term.type in NUMBERS:
                return self.compile(value)
            case Call(function, args):
                return self._applied(_call, (function, *args), _CALL)
            case Bind():
                return self._binding(term)
            case Const("ite", (condition, then, otherwise)):
                test, yes, no = map(self.compile, (condition, then, otherwise))
                return lambda values: yes(values) if test(values) else no(values)
            case Const("Inv.inv", (_,)) if term.type in (RAT, REAL, COMPLEX):
                return self._applied(inverse, term.args)
            case Const(name, args):
                known = CONSTANTS.get((name, len(args)))
                if not known and args and args[0].type in (NAT, INT):
                    known = ON_WHOLE_NUMBERS.get((name, len(args)))
                return self._applied(known, args) if known else unknown
            case App():
                return self._concept(term)
        return unknown

    def _concept(self, term: App) -> Code:
        match term:
            case App("and", parts):
                codes = list(map(self.compile, parts))
                return lambda values: _settled(every(codes, values))
            case App("or", parts):
                return self.compile(app("not", app("and", *(app("not", part) for part in parts))))
            case App("implies", (premise, claim)):
                return self.compile(app("not", app("and", premise, app("not", claim))))
            case App("not", (App("not", (inner,)),)):
                return self.compile(inner)
            case App("sum" | "product", (_, _)) if term.type in NUMBERS:
                combine = total if term.concept == "sum" else product
                return self._applied(lambda indices, f: combine(map(f, finite(indices))), term.args)
            case App("lt" | "le" | "gt" | "ge", (Term(type=Const("Fin")), _)):
                return self._applied(operation(app(term.concept, Num("0", type=NAT))) or unknown, term.args)
            case App(concept, (numbers,)) if concept in ON_LISTS_OF_NUMBERS:
                real = any(numbers.type == list_of(number) for number in NUMBERS if number != COMPLEX)
                return self._applied(ON_LISTS_OF_NUMBERS[concept], term.args) if real else unknown
            case App(concept, (Term(type=App("function")) as function,)) if term.type is None:
                f, expanded = self.compile(function), self.compile(expansion(term) or Term())
                return lambda values: concept in f(values).properties or expanded(values)
            case App(_, ()) if domain := domains.basic(term):
                return lambda _: domain
        if build := domains.constructor(term):
            code = self._applied(lambda *parts: build(*map(domains.as_domain, parts)), term.args)
            built = cache(lambda: code({}))
            return code if free_names(term) else lambda _: built()
        if expanded_term := expansion(term):
            return self.compile(expanded_term)
        known = operation(term)
        return self._applied(known, term.args) if known else unknown

    def _applied(self, known: Operation, args: Sequence[Term], fee: float = 0) -> Code:
        codes, fuel = list(map(self.compile, args)), self.fuel

        def run(values: Values) -> Value:
            result = known(*[code(values) for code in codes])
            if (cost := fee + weight(result)) >= _CALL:
                fuel.spend(cost)
            return result

        return run

    def _binding(self, term: Bind) -> Code:
        name = term.name
        match term:
            case Bind("lambda"):
                body = self.compile(term.body)
                return lambda values: Function(lambda x: body({**values, name: x}))
            case Bind("set") if not (isinstance(term.type, App) and term.type.concept == "finset"):
                body = self.compile(term.body)
                return lambda values: Comprehension(lambda x: body({**values, name: x}))
        problem = Problem(set(free_names(term)))
        opened = problem.bind(term)
        problem.require(negated(opened) if term.binder == "forall" else opened)
        solver, name = self.solver(problem), problem.variables[0].name

        def members(values: Values) -> Iterator[Value]:
            seen: list[Value] = []
            for solution in solver.solutions(values, _PATIENCE):
                if solution[name] not in seen:
                    seen.append(solution[name])
                    yield solution[name]

        match term.binder:
            case "set":
                return lambda values: frozenset(members(values))
            case "exists_unique":
                return lambda values: len(list(islice(members(values), 2))) == 1
        wanted = term.binder == "exists"
        return lambda values: (next(solver.solutions(values, _PATIENCE), None) is not None) == wanted


def _call(function: Value, *args: Value) -> Value:
    return reduce(lambda f, x: f(x) if isinstance(f, Function) else unknown(), args, function)


def _settled(verdict: bool | None) -> bool:
    return unknown() if verdict is None else verdict
