"""Side conditions: first a proof that one holds, then values for which it fails."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from formalist.reasoning.traps import inexact, undefined
from formalist.reasoning.traps.arithmetic import proves
from formalist.reasoning.traps.findings import Finding, Subject
from formalist.reasoning.traps.sites import ROUNDING, TRUNCATION, hazards, sites
from formalist.reasoning.traps.trials import Trial
from formalist.statement.terms import App, Num, Term, Var, children

_MOST_SITES = 32


def side_conditions(subject: Subject) -> Iterator[Finding]:
    """One warning of a kind is enough for a clause, and one witness for a condition."""
    proved = subject.is_theorem and subject.declaration.proved
    if proved and not any(map(inexact.is_fraction, subject.parts)):
        return
    settled: list[tuple[str, Term]] = []
    for site in islice(sites(subject), _MOST_SITES):
        for hazard in hazards(site.term):
            keys = [(hazard.code, hazard.condition), (hazard.code, site.clause.term)]
            if not any(key in settled for key in keys):
                trial = Trial(subject, site, hazard)
                if finding := inexact.fraction(trial) or (None if proved else _judged(trial)):
                    if finding.severity == "warning":
                        settled += keys
                    yield finding


def _judged(trial: Trial) -> Finding | None:
    site, condition = trial.site, trial.hazard.condition
    is_inexact = trial.hazard.code in (TRUNCATION, ROUNDING)
    if proves(site.whole_problem(*trial.host).facts, condition) or _holds_on_simple_grounds(trial):
        return None
    if is_inexact and inexact.is_deliberate(trial):
        return None
    if found := trial.failing():
        return inexact.judged(trial, found) if is_inexact else undefined.judged(trial, found)
    return None if trial.example(site.problem(condition)) else trial.suspicion()


def _holds_on_simple_grounds(trial: Trial) -> bool:
    """It passed every test under the plainest premises alone, whatever the others may say."""
    site = trial.site
    plain = replace(site, others=replace(site.others, facts=list(filter(_is_simple, site.others.facts))))
    relaxed = replace(trial, site=replace(plain, atom=site.term))
    return not relaxed.failing() and bool(relaxed.example(relaxed.site.problem(trial.hazard.condition)))


def _is_simple(fact: Term) -> bool:
    return isinstance(fact, App) and all(isinstance(side, Var | Num) for side in children(fact))
