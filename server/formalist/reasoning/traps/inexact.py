"""Subtraction that truncates and division that rounds, judged by comparison with the exact reading."""

from dataclasses import replace
from functools import partial

from formalist.reasoning.counterexamples import Witness, search
from formalist.reasoning.evaluation.logic import Problem, negated
from formalist.reasoning.evaluation.values import Values
from formalist.reasoning.traps.exactness import exact, widened
from formalist.reasoning.traps.findings import Finding, Rewrite, head
from formalist.reasoning.traps.sites import ROUNDING, TRUNCATION
from formalist.reasoning.traps.trials import FUEL, Trial, value_of
from formalist.statement.source import Severity
from formalist.statement.terms import App, Num, Term, children, free_names, subterms
from formalist.statement.tree import decompose
from formalist.statement.types import INT, NAT, REAL

_RULES = {
    TRUNCATION: "subtraction of natural numbers stops at 0",
    ROUNDING: "division of whole numbers rounds",
}


def is_fraction(term: Term) -> bool:
    """Such as `2 / 3` or `1 / n`, which hardly anyone means to round."""
    match term:
        case App("div", (Num("1"), _) | (Num(), Num())):
            return term.type in (NAT, INT)
    return False


def fraction(trial: Trial) -> Finding | None:
    term = trial.site.term
    if trial.hazard.code != ROUNDING or not is_fraction(term):
        return None
    found = trial.failing() if free_names(term) else trial.example(Problem().requiring(trial.failure))
    return _finding(trial, "warning", found) if found and not is_deliberate(trial) else None


def is_deliberate(trial: Trial) -> bool:
    """The remainder is used too, or the statement needs the convention to be true."""
    subject, divisor = trial.subject, children(trial.site.term)[1]
    if trial.hazard.code == ROUNDING:
        if divisor in (children(part)[-1] for part in subject.parts if head(part) in ("mod", "congruent")):
            return True
        halves = divisor == Num("2", type=divisor.type)
        if halves and not subject.is_refuted and any(head(part) in ("even", "odd") for part in subject.parts):
            return True
    if not subject.is_theorem or subject.is_refuted or (subject.is_open and not subject.search.cases):
        return False
    meant = decompose(exact(subject.statement.as_term(), trial.hazard.code))
    return search(meant, FUEL).counterexample is not None


def judged(trial: Trial, found: Witness) -> Finding | None:
    """The condition fails for `found`. Does that change what the declaration says?"""
    if trial.subject.is_theorem:
        return _in_premise(trial, found) if trial.host else _in_claim(trial, found)
    changed = _changing(trial) if trial.site.cast else None
    return _finding(trial, "warning" if changed else "hint", changed or found)


def _in_premise(trial: Trial, found: Witness) -> Finding | None:
    """The premise may let in a case that was not meant, or shut out one that was."""
    subject, site, exactly = trial.subject, trial.site, partial(exact, code=trial.hazard.code)
    admitted = trial.failing(site.atom, negated(exactly(site.atom)))
    meant = site.problem(trial.failure, site.atom)
    lost = trial.example(replace(meant, facts=list(map(exactly, meant.facts))).requiring(negated(site.atom)))
    if not (differing := admitted or lost):
        return None if value_of(site.atom, found.values) else _finding(trial, "hint", found)
    if trial.hazard.code == TRUNCATION:
        # Such as `∀ n, f n = 2 * n - 1`, where `f 0` plays no part.
        harmless = site.quantified and subject.is_open and subject.search.cases > 0
    else:
        harmless = not (lost or site.cast or _is_root(trial))
    return _finding(trial, "hint" if harmless and not subject.is_refuted else "warning", differing)


def _in_claim(trial: Trial, found: Witness) -> Finding | None:
    subject, site = trial.subject, trial.site
    meant = exact(site.atom, trial.hazard.code)
    if subject.is_refuted and (cause := trial.failing(negated(site.atom), meant)):
        return _finding(trial, "warning", cause)
    satisfied = [site.atom] if site.sought else []
    if changed := _changing(trial, *satisfied):
        striking = trial.hazard.code == TRUNCATION or site.cast or site.summed or _is_root(trial)
        return _finding(trial, "warning" if striking else "hint", changed)
    if value_of(site.atom, found.values) and value_of(meant, found.values):
        return None
    return _finding(trial, "warning" if site.cast or subject.is_refuted or _is_root(trial) else "hint", found)


def _is_root(trial: Trial) -> bool:
    """As in `x ^ (n / 2)` for a real `x`. A sign such as `(-1) ^ (n / 2)` is meant to round."""
    powers = (children(part) for part in subterms(trial.site.atom) if head(part) == "pow")
    return trial.hazard.code == ROUNDING and any(
        exponent is trial.site.term and base.type == REAL and head(base) != "neg" for base, exponent in powers
    )


def _changing(trial: Trial, *facts: Term) -> Witness | None:
    """The failure must show in the atom or in one of its sides, as it never does in `n * (n - 1)`."""
    readings = [
        (part, exact(part, trial.hazard.code)) for part in (trial.site.atom, *children(trial.site.atom))
    ]

    def differ(values: Values) -> bool:
        pairs = ((value_of(ours, values), value_of(meant, values)) for ours, meant in readings)
        return any(ours and meant and ours != meant for ours, meant in pairs)

    return trial.example(trial.site.problem(trial.failure, *facts), differ)


def _finding(trial: Trial, severity: Severity, found: Witness) -> Finding:
    site, code = trial.site, trial.hazard.code
    ours, meant = (value_of(term, found.values) for term in (site.term, exact(site.term, code)))
    fact = f"{trial.quoted} is {ours}{meant and f', not {meant}'}: {_RULES[code]}."
    finding = trial.finding(severity, found, fact)
    if site.atom in trial.subject.parts and (atom := widened(site.atom, site.term)):
        finding = replace(finding, rewrite=Rewrite("Compute exactly, in a wider type", site.atom.span, atom))
    if site.cast:
        return replace(finding, code="late-cast", message=f"{finding.message} The cast comes too late.")
    return finding
