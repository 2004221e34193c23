"""Trying definitions: on the examples that the prose gives, and for being always true or always false."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from formalist.reasoning.counterexamples import search
from formalist.reasoning.equivalence import Prove, alike
from formalist.reasoning.evaluation.evaluator import Evaluator
from formalist.reasoning.evaluation.logic import Problem
from formalist.reasoning.evaluation.values import Code, Value, Values, is_rational, shown, unknown
from formalist.reasoning.learning.library import applied
from formalist.reasoning.learning.unfolding import Definitions, unfolded
from formalist.statement.definitions import Equation, NewDefinition
from formalist.statement.terms import App, Const, Num, Term, Var, app
from formalist.statement.tree import Conclusion, Statement, decompose
from formalist.statement.types import PROP

_FUEL, _EXAMPLE_FUEL = 6000, 100_000
_CASES, _TELLING = 150, 30


class _Interpreter(Evaluator):
    """An evaluator that knows the project's definitions, recursive ones too."""

    def __init__(self, definitions: Definitions, fuel: int) -> None:
        super().__init__(fuel)
        self._definitions = definitions
        self._cases: dict[str, list[tuple[Sequence[Term], Code]]] = {}
        self._results: dict[tuple[Value, ...], Value] = {}

    def compile(self, term: Term) -> Code:
        if isinstance(term, App) and term.concept == "if":
            return super().compile(Const("ite", term.args))
        definition = self._definitions.get(term.name) if isinstance(term, Const) else None
        if not (definition and isinstance(term, Const) and len(term.args) == len(definition.parameters)):
            return super().compile(term)
        codes = list(map(self.compile, term.args))
        return lambda values: self._call(definition, [code(values) for code in codes])

    def _call(self, definition: NewDefinition, arguments: Sequence[Value]) -> Value:
        key = (definition.name, *arguments) if all(map(is_rational, arguments)) else ()
        if not key or key not in self._results:
            self.fuel.spend(0.25)
            try:
                self._results[key] = self._matching(definition, arguments)
            except RecursionError:
                unknown()
        return self._results[key]

    def _matching(self, definition: NewDefinition, arguments: Sequence[Value]) -> Value:
        if definition.name not in self._cases:
            body, variables = definition.body, applied("", definition).args
            equations = body if isinstance(body, tuple) else (Equation(variables, body),)
            self._cases[definition.name] = [(each.patterns, self.compile(each.value)) for each in equations]
        for patterns, code in self._cases[definition.name]:
            values: dict[str, Value] = {}
            if all(_matches(*pair, values) for pair in zip(patterns, arguments, strict=True)):
                return code(values)
        return unknown()


def _matches(pattern: Term, value: Value, values: dict[str, Value]) -> bool:
    match pattern:
        case Var(name):
            values[name] = value
            return True
        case Num(digits):
            return bool(value == int(digits))
        case App("add", (rest, Num(digits))):
            return value >= int(digits) and _matches(rest, value - int(digits), values)
        case App("cons", (head, tail)):
            return bool(value) and _matches(head, value[0], values) and _matches(tail, value[1:], values)
        case App(_, ()) if isinstance(value, tuple):
            return not value
    return unknown()


def holds(example: Statement, definitions: Definitions) -> bool | None:
    return _Interpreter(definitions, _EXAMPLE_FUEL).truth(example.as_term(), {})


def samples(definition: NewDefinition, definitions: Definitions) -> Iterator[Value | None]:
    """Its values at small arguments, which are the same for all definitions of one type."""
    problem = Problem()
    problem.assume(_universal(definition, app("true")).as_term())
    interpreter = _Interpreter(definitions, _FUEL)
    code = interpreter.compile(applied(definition.name, definition))
    for values in islice(Evaluator(_FUEL).examples(problem), _CASES):
        yield _value(code, values)


def differs(definition: NewDefinition, body: Term, definitions: Definitions) -> bool:
    """Whether small arguments show that it would mean something else with this body."""
    other = replace(definition, name="", body=body)
    known = {**definitions, definition.name: definition, other.name: other}
    pairs = zip(samples(definition, known), samples(other, known), strict=True)
    sides = (unfolded(applied(each.name, each), known) for each in (definition, other))
    try:
        if any(is_rational(ours) and is_rational(theirs) and ours != theirs for ours, theirs in pairs):
            return True
        agreement = app("iff" if definition.result == PROP else "eq", *sides)
        return search(_universal(definition, agreement)).counterexample is not None
    except (TypeError, AttributeError):
        return True  # No prover has checked the body, and a namesake may take other types.


def is_respelling(first: NewDefinition, second: NewDefinition, definitions: Definitions) -> bool:
    """Unfolded, they have one normal form."""
    sides = (unfolded(applied(each.name, first), definitions) for each in (first, second))
    claims = (side if first.result == PROP else app("eq", side, applied("", first)) for side in sides)
    return alike(*(Statement(first.parameters, (Conclusion(claim),)) for claim in claims))


def fingerprint(definition: NewDefinition, definitions: Definitions) -> tuple[str, ...]:
    """Equivalent definitions have the same one. It is empty where the samples tell nothing."""
    values = islice(samples(definition, definitions), _TELLING)
    found = tuple(shown(each) if is_rational(each) or isinstance(each, tuple) else "" for each in values)
    return found if len(set(found) - {""}) > 1 else ()


@dataclass(frozen=True, slots=True)
class Constancy:
    value: bool
    cases: int
    is_proved: bool

    def __str__(self) -> str:
        value = str(self.value).lower()
        return f"it is always {value}" if self.is_proved else f"it is {value} in all {self.cases} cases tried"


async def constancy(definition: NewDefinition, definitions: Definitions, prove: Prove) -> Constancy | None:
    """Of a predicate that was never seen to be true, or never to be false."""
    if definition.result != PROP or not definition.parameters:
        return None
    seen, is_decided = list[bool](), True
    for value in samples(definition, definitions):
        seen += [value] if isinstance(value, bool) else []
        # A search for a witness can only ever confirm, so what it leaves open may be the other value.
        is_decided &= isinstance(value, bool)
        if seen and seen[0] != seen[-1]:
            return None
    body = unfolded(applied(definition.name, definition), definitions)
    guesses = seen[:1] or [True, False]
    proved = await prove([_universal(definition, body if each else app("not", body)) for each in guesses])
    if any(proved):
        return Constancy(guesses[proved.index(True)], len(seen), is_proved=True)
    return Constancy(seen[0], len(seen), is_proved=False) if is_decided and len(seen) >= _TELLING else None


def _value(code: Callable[[Values], Value], values: Values) -> Value | None:
    try:
        return code(values)
    except ArithmeticError:
        return None


def _universal(definition: NewDefinition, claim: Term) -> Statement:
    return decompose(Statement(definition.parameters, (Conclusion(claim),)).as_term())
