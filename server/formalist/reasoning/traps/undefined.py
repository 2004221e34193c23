"""Division by zero, and functions outside their domains, where the library supplies some value."""

from formalist.reasoning.counterexamples import Witness
from formalist.reasoning.evaluation.logic import negated
from formalist.reasoning.traps.findings import Finding, head
from formalist.reasoning.traps.trials import Trial, value_of
from formalist.statement.source import Severity
from formalist.statement.terms import children, free_names
from formalist.statement.types import INT, NAT


def judged(trial: Trial, found: Witness) -> Finding | None:
    """The condition fails for `found`. Does that change what the declaration says?"""
    subject, site = trial.subject, trial.site
    if not free_names(trial.hazard.condition):
        # `x / 0 = 0` is about the convention.
        stated = head(site.atom) == "eq" and children(site.atom)[0] is site.term and not subject.is_refuted
        return None if stated else _finding(trial, "warning", found)
    if not subject.is_open or (site.quantified and trial.host):
        return _finding(trial, "hint", found)
    if subject.is_refuted:
        falsity = site.whole_problem(trial.failure, *trial.host, negated(subject.statement.claim))
        if cause := trial.example(falsity):
            return _finding(trial, "warning", cause, " The statement is false there.")
    if site.sought:
        cheap, consequence = trial.failing(site.atom), " That is enough to satisfy the existence claim."
        return _finding(trial, "warning", cheap, consequence) if cheap else None
    if allowed := trial.failing(*trial.host):
        divides = trial.hazard.code == "division-by-zero" and site.term.type not in (NAT, INT)
        claimed = not trial.host and not site.quantified
        return _finding(trial, "warning" if divides and claimed else "hint", allowed)
    return None if value_of(site.atom, found.values) else trial.suspicion()


def _finding(trial: Trial, severity: Severity, found: Witness, consequence: str = "") -> Finding:
    value = value_of(trial.site.term, found.values)
    fact = f"{trial.quoted} {trial.hazard.action}{value and f', and counts as {value}'}.{consequence}"
    return trial.finding(severity, found, fact)
