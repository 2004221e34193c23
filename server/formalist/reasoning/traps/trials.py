"""Trying one side condition at one site: the evidence, and how it is worded."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice

from formalist.reasoning.counterexamples import Witness, witness
from formalist.reasoning.evaluation.evaluator import Evaluator
from formalist.reasoning.evaluation.logic import Problem, negated
from formalist.reasoning.evaluation.values import Values, shown
from formalist.reasoning.traps.findings import Finding, Rewrite, Subject
from formalist.reasoning.traps.sites import ROUNDING, Hazard, Site
from formalist.statement.source import Severity
from formalist.statement.terms import Term, free_names
from formalist.statement.tree import Premise

FUEL = 1500
_FUEL_IN_DEFINITIONS = 100
_MOST_EXAMPLES = 200


@dataclass(frozen=True)
class Trial:
    subject: Subject
    site: Site
    hazard: Hazard

    @property
    def failure(self) -> Term:
        return negated(self.hazard.condition)

    @property
    def host(self) -> list[Term]:
        """The premise that the site is in. It may itself rule the failure out, as `x / y = 3` does."""
        return [self.site.clause.term] if isinstance(self.site.clause, Premise) else []

    @property
    def quoted(self) -> str:
        return self.subject.quoted(self.site.term.span, self.hazard.noun)

    def example(self, problem: Problem, wanted: Callable[[Values], bool] = lambda _: True) -> Witness | None:
        evaluator = Evaluator(FUEL if self.subject.is_theorem else _FUEL_IN_DEFINITIONS)
        values = next(filter(wanted, islice(evaluator.examples(problem), _MOST_EXAMPLES)), None)
        shown_names = free_names(self.site.term)
        relevant = (variable for variable in problem.variables if variable.name in shown_names)
        return None if values is None else witness(relevant, values)

    def failing(self, *facts: Term) -> Witness | None:
        """Values that reach the site and satisfy the facts, and for which the condition fails."""
        return self.example(self.site.problem(self.failure, *facts))

    def finding(self, severity: Severity, found: Witness | None, fact: str) -> Finding:
        values = found and str(
            replace(found, texts={self._written(name): text for name, text in found.texts.items()})
        )
        message = f"For {values}, {fact}" if values else fact[0].upper() + fact[1:]
        span = self.subject.located(self.site.term.span, self.site.atom.span, self.site.clause.span)
        return Finding(self.hazard.code, severity, span, message, self._assumption())

    def suspicion(self) -> Finding | None:
        """There is no witness and no proof of ours. The prover may yet find one."""
        if not self.subject.is_theorem:
            return None
        fact = f"nothing was found to rule out that {self.quoted} {self.hazard.action}."
        goal = self.site.obligation(self.hazard.condition, *self.host)
        return replace(self.finding("hint", None, fact), unless=goal)

    def _written(self, name: str) -> str:
        """A variable that is bound twice was given a mark to tell it apart."""
        return name if name in self.subject.declaration.span.of(self.subject.text) else name.rstrip("'₁₂₃")

    def _assumption(self) -> Rewrite | None:
        names = free_names(self.hazard.condition)
        if names and self.subject.nameable.issuperset(names) and self.hazard.code != ROUNDING:
            return self.subject.assuming("Assume that this does not happen", self.hazard.condition)
        return None


def value_of(term: Term, values: Values) -> str:
    """As it is shown, or empty if it is unknown."""
    try:
        return shown(Evaluator(FUEL).compile(term)(values))
    except ArithmeticError:
        return ""
