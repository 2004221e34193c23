"""Testing a statement on small and boundary values."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from formalist.reasoning.evaluation.evaluator import Evaluator
from formalist.reasoning.evaluation.logic import Problem, negated
from formalist.reasoning.evaluation.values import Values, shown, truth
from formalist.statement.terms import App, Term, free_names
from formalist.statement.tree import Statement, Variable

FUEL = 4000
"""About the number of values that one search tries."""
_MOST_CASES = 500
_MOST_UNDECIDED = 100


@dataclass(frozen=True, slots=True)
class Witness:
    values: Values
    texts: Mapping[str, str]
    """Each value as it is shown. A function or set that the statement itself defines has none."""

    def __str__(self) -> str:
        return ", ".join(f"{name} = {text}" for name, text in self.texts.items())


def witness(variables: Iterable[Variable], values: Values) -> Witness:
    texts = {variable.name: shown(values[variable.name], variable.type) for variable in variables}
    return Witness(values, {name: text for name, text in texts.items() if text})


@dataclass(frozen=True, slots=True)
class Search:
    counterexample: Witness | None
    """Values for which every premise is certainly true and the claim is certainly false."""
    cases: int
    """In how many the premises and the claim were true."""
    satisfiable: bool | None
    """Whether some values satisfy the premises. False only if every value was ruled out."""
    exhaustive: bool = False
    """There are no other cases, so the statement is true."""


def search(statement: Statement, fuel: int = FUEL) -> Search:
    """The statement must be typed. The search is deterministic, and takes some tens of milliseconds."""
    proposition = statement.as_term()
    problem = Problem(set(free_names(proposition)))
    claim = problem.assume(proposition)
    evaluator = Evaluator(fuel)
    code = evaluator.compile(claim)
    cases = undecided = 0
    finished = False
    try:
        for values in evaluator.solver(problem).solutions({}):
            verdict = truth(code, values)
            if verdict is False:
                sharper = _refutation(problem, claim, fuel) if _hides_variables(claim) else None
                return Search(sharper or witness(problem.variables, values), cases, True)
            cases, undecided = cases + (verdict is True), undecided + (verdict is None)
            if cases >= _MOST_CASES or undecided >= _MOST_UNDECIDED + cases:
                break
        else:
            finished = True
    except ArithmeticError:
        pass
    satisfiable = True if cases or undecided else False if finished else None
    if finished and not undecided:
        return Search(None, cases, satisfiable, exhaustive=True)
    guides = _hides_variables(claim) or (isinstance(claim, App) and claim.concept in ("ne", "not"))
    found = _refutation(problem, claim, fuel) if guides else None
    return Search(found, cases, satisfiable or (True if found else None))


def _hides_variables(claim: Term) -> bool:
    denial = Problem()
    denial.require(negated(claim))
    return bool(denial.variables)


def _refutation(problem: Problem, claim: Term, fuel: int) -> Witness | None:
    """Let the denial steer the search: `¬ ∃ x, …` has a variable to show, and `a ≠ b` can be solved."""
    denial = problem.requiring(negated(claim))
    values = next(Evaluator(fuel).examples(denial), None)
    return None if values is None else witness(denial.variables, values)
