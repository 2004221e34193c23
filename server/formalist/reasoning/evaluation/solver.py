"""Finding values that satisfy a problem, the smallest first."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count

from formalist.reasoning.evaluation.candidates import Candidates
from formalist.reasoning.evaluation.definitions import Compile
from formalist.reasoning.evaluation.logic import Problem
from formalist.reasoning.evaluation.values import Code, Unknown, Value, Values, every
from formalist.statement.terms import free_names

_DONE = object()


@dataclass
class Fuel:
    """Work is counted, not timed, so that a search gives the same answer on every machine."""

    left: float

    def spend(self, amount: float = 1) -> None:
        self.left -= amount
        if self.left < 0:
            raise Unknown


@dataclass(frozen=True)
class _Step:
    name: str
    candidates: Callable[[Values], tuple[Iterable[Value], bool]]
    checks: list[Code]


class Solver:
    """Gives the variables their values one by one, and checks each fact as soon as it can be."""

    def __init__(self, problem: Problem, compile: Compile, fuel: Fuel) -> None:
        self._fuel = fuel
        waiting, facts = list(problem.variables), list(problem.facts)
        unset = {variable.name for variable in waiting}

        def ready() -> list[Code]:
            checked = [fact for fact in facts if unset.isdisjoint(free_names(fact))]
            facts[:] = [fact for fact in facts if not any(fact is other for other in checked)]
            return list(map(compile, checked))

        self._checks = ready()
        self._steps: list[_Step] = []
        while waiting:
            typed = [variable for variable in waiting if unset.isdisjoint(free_names(variable.type))]
            options = (Candidates(variable, facts, frozenset(unset)) for variable in typed or waiting)
            best = min(options, key=lambda option: option.breadth)
            candidates = best.compiled(compile)
            waiting = [variable for variable in waiting if variable.name != best.name]
            unset.remove(best.name)
            if best.definition:
                facts.remove(best.definition.fact)
            self._steps.append(_Step(best.name, candidates, ready()))

    def solutions(self, values: Values, patience: int | None = None) -> Iterator[Values]:
        """Ends by raising `Unknown`, unless it has given every solution.

        Once it is clear that it cannot, it tries only `patience` more values.
        """
        verdict = every(self._checks, values)
        if verdict is None:
            raise Unknown
        queue: list[tuple[int, int, int, Values, Iterator[Value]]] = []
        order, doubt = count(0, -1), False

        def open_step(cost: int, depth: int, values: Values) -> bool:
            try:
                candidates, complete = self._steps[depth].candidates(values)
            except ArithmeticError:
                return False
            heappush(queue, (cost, next(order), depth, values, iter(candidates)))
            return complete

        if verdict and not self._steps:
            yield values
        elif verdict:
            doubt = not open_step(0, 0, values)
        while queue:
            cost, _, depth, earlier, candidates = heappop(queue)
            if (value := next(candidates, _DONE)) is _DONE:
                continue
            self._fuel.spend()
            if doubt and patience is not None and (patience := patience - 1) < 0:
                break
            heappush(queue, (cost + 1, next(order), depth, earlier, candidates))
            step = self._steps[depth]
            values = {**earlier, step.name: value}
            verdict = every(step.checks, values)
            if verdict and depth + 1 == len(self._steps):
                yield values
            elif verdict is None or (verdict and not open_step(cost, depth + 1, values)):
                doubt = True
        if doubt:
            raise Unknown
