"""The values worth trying for one variable, given the facts and the variables that already have values."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from fractions import Fraction
from itertools import chain

from formalist.reasoning.evaluation.definitions import Compile, definitions
from formalist.reasoning.evaluation.domains import Domain, as_domain, with_exceptions
from formalist.reasoning.evaluation.linear import forced, is_linear
from formalist.reasoning.evaluation.operations import ratio
from formalist.reasoning.evaluation.values import Code, Value, Values, is_rational
from formalist.statement.terms import App, Call, Cast, Num, Term, Var, free_names, subterms
from formalist.statement.tree import Variable
from formalist.statement.types import COMPLEX, INT, NAT, NUMBERS

_FIRST_SAMPLES = 6
"""So many of a type's own samples come before the numerals of the statement."""


class Candidates:
    def __init__(self, variable: Variable, facts: Sequence[Term], unset: Set[str]) -> None:
        """`unset` names the variables that have no value yet, this one among them."""
        self.name, self.type, self._unset, self._facts = variable.name, variable.type, unset, facts
        self._definitions = list(definitions(variable, facts))
        self.definition = next((each for each in self._definitions if unset.isdisjoint(each.needs)), None)
        self._equations: list[App] = []
        self._collections: list[Term] = []
        self._lows: list[Term] = []
        self._highs: list[Term] = []
        self._multiples: list[Term] = []
        self._points: list[tuple[Term, Term]] = []
        for fact in facts:
            self._note(fact)
        # With the variable last, if the equations may suffice to fix it.
        self._unknowns = self._solvable()

    @property
    def breadth(self) -> int:
        """The variable with the least goes first. One that others will define waits for them."""
        if self.definition:
            return 0
        if self._unknowns:
            return 1
        if self._collections or (self.type in (NAT, INT) and (self._highs or self._multiples)):
            return 2 if self.type != INT or self._lows or self._multiples else 3
        return 4 if self._definitions else 3

    def _is_known(self, term: Term) -> bool:
        return self._unset.isdisjoint(free_names(term))

    def _solvable(self) -> list[str]:
        involved = [self._unset & set(free_names(equation)) for equation in self._equations]
        others = sorted({name for names in involved for name in names} - {self.name})
        mine = any(self.name in names for names in involved)
        enough = {self.name} in involved or len(involved) > len(others)
        return [*others, self.name] if mine and enough else []

    def _note(self, fact: Term) -> None:
        match fact:
            case App("member" | "list_member", (Var(self.name), elements)) if self._is_known(elements):
                self._collections.append(elements)
            case App("eq", (Call(Var(self.name), (point,)), value)):
                if self._is_known(point) and self._is_known(value):
                    self._points.append((point, value))
            case App(_, (a, _)) if self.type not in NUMBERS or a.type not in NUMBERS:
                pass
            case App("divides", (Var(self.name), multiple)) if self._is_known(multiple):
                self._multiples.append(multiple)
            case App("lt" | "le", (a, b)) | App("gt" | "ge", (b, a)):
                self._note_order(a, b)
            case App("eq", (a, b)):
                self._note_order(a, b)
                self._note_order(b, a)
                if is_linear(a, self._unset) and is_linear(b, self._unset):
                    self._equations.append(fact)

    def _note_order(self, smaller: Term, larger: Term) -> None:
        if self.type == COMPLEX or smaller.type == COMPLEX:
            return
        may_bound_me = isinstance(smaller, Var | Cast) or smaller.type == NAT
        if self._is_known(larger) and may_bound_me and self._is_at_least_me(smaller):
            self._highs.append(larger)
        if self._is_known(smaller) and self._is_variable(larger):
            self._lows.append(smaller)

    def _is_variable(self, term: Term) -> bool:
        if isinstance(term, Cast):
            return self._is_variable(term.value)
        return isinstance(term, Var) and term.name == self.name

    def _is_at_least_me(self, term: Term) -> bool:
        def at_least(least: int, term: Term) -> bool:
            return isinstance(term, Num) and Fraction(term.digits) >= least

        grows = self._is_at_least_me
        match term:
            case App("add", (a, b), type=type) if type == NAT:
                return grows(a) or grows(b)
            case App("mul", (a, b), type=type) if type == NAT:
                return (grows(a) and (grows(b) or at_least(1, b))) or (at_least(1, a) and grows(b))
            case App("pow", (a, b), type=type) if type == NAT:
                return (grows(a) and at_least(1, b)) or (at_least(2, a) and grows(b))
            case App("factorial", (a,)):
                return grows(a)
        return self._is_variable(term)

    def compiled(self, compile: Compile) -> Callable[[Values], tuple[Iterable[Value], bool]]:
        """Gives the values, and whether they are all. Only a definition is not checked afterwards."""
        if self.definition:
            defined, unique = self.definition.compiled(compile), self.definition.unique
            return lambda values: (self._of_my_type([defined(values)]), unique)
        type = compile(self.type)
        equations, points = (
            [(compile(a), compile(b)) for a, b in pairs]
            for pairs in ([each.args for each in self._equations if self._unknowns], self._points)
        )
        collections, lows, highs, multiples = (
            list(map(compile, terms))
            for terms in (self._collections, self._lows, self._highs, self._multiples)
        )
        landmarks = self._landmarks()

        def candidates(values: Values) -> tuple[Iterable[Value], bool]:
            if equations and (only := forced(equations, self._unknowns, values)) is not None:
                return self._of_my_type([only]), True
            for elements in _computable(collections, values):
                if isinstance(elements, tuple | frozenset):
                    return elements, True
            domain = as_domain(type(values))
            if points and not domain.complete:
                fixed = [(point(values), value(values)) for point, value in points]
                return (with_exceptions(usual, fixed) for usual in domain.samples), False
            if not domain.number:
                return domain.samples, domain.complete
            sizes = [abs(multiple) for multiple in _computable(multiples, values) if multiple]
            below = [*filter(is_rational, _computable(lows, values)), *(-size for size in sizes)]
            above = [*filter(is_rational, _computable(highs, values)), *sizes]
            if domain.number == NAT:
                below.append(0)
            low = max(below, default=None)
            return _between(domain, low, min(above, default=None), landmarks)

        return candidates

    def _of_my_type(self, values: list[Value]) -> list[Value]:
        if self.type not in (NAT, INT):
            return values
        return [int(n) for n in values if n.denominator == 1 and (self.type == INT or n >= 0)]

    def _landmarks(self) -> list[Value]:
        """The numerals beside the variable, and their neighbours."""
        if self.type not in NUMBERS:
            return []
        near = (part for fact in self._facts if self.name in free_names(fact) for part in subterms(fact))
        numerals = dict.fromkeys(Fraction(part.digits) for part in near if isinstance(part, Num))
        return self._of_my_type([n + step for step in (0, 1, -1) for n in numerals])


def _computable(codes: Iterable[Code], values: Values) -> Iterator[Value]:
    for code in codes:
        try:
            yield code(values)
        except ArithmeticError:
            continue


def _between(domain: Domain, low: Value, high: Value, landmarks: list[Value]) -> tuple[Iterable[Value], bool]:
    samples = domain.samples
    if domain.number in (NAT, INT):
        low, high = low and math.ceil(low), high and math.floor(high)
        if low is not None and high is not None:
            return range(low, high + 1), True
    elif low is not None and high is not None:
        landmarks = [ratio(low + high, 2), *landmarks]
    edges = [edge + step * sign for step in (0, 1, 2) for edge, sign in ((low, 1), (high, -1)) if edge]
    beyond = (low + sample for sample in samples) if low else ()

    def values() -> Iterator[Value]:
        seen = set()
        for value in chain(samples[:_FIRST_SAMPLES], edges, landmarks, samples, beyond):
            if value not in seen and (low is None or low <= value) and (high is None or value <= high):
                seen.add(value)
                yield value

    return values(), False
