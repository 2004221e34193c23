"""Side conditions that fail: truncation, rounding, and functions outside their domains."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from formalist.reasoning.counterexamples import Witness, search, witness
from formalist.reasoning.evaluation.evaluator import Evaluator
from formalist.reasoning.evaluation.logic import Problem, negated
from formalist.reasoning.evaluation.values import Value, Values, shown
from formalist.reasoning.traps.arithmetic import proves
from formalist.reasoning.traps.exactness import exact, widened
from formalist.reasoning.traps.findings import Finding, Rewrite, Subject, head
from formalist.reasoning.traps.sites import ROUNDING, TRUNCATION, Hazard, Site, hazards, sites
from formalist.statement.source import Severity
from formalist.statement.terms import App, Num, Term, children, free_names
from formalist.statement.tree import Premise, decompose
from formalist.statement.types import INT, NAT

_FUEL = 1500
_FUEL_IN_DEFINITIONS = 100
_MOST_SITES = 24
_MOST_EXAMPLES = 200
_RULES = {
    TRUNCATION: "subtraction of natural numbers stops at 0",
    ROUNDING: "division of whole numbers rounds",
}


def side_conditions(subject: Subject) -> Iterator[Finding]:
    proved = subject.is_theorem and subject.declaration.proved
    if proved and not any(map(_is_fraction, subject.parts)):
        return
    reported: list[tuple[str, Term]] = []
    for site in islice(sites(subject), _MOST_SITES):
        for hazard in hazards(site.term):
            if (hazard.code, hazard.condition) in reported:
                continue
            case = _Case(subject, site, hazard)
            if finding := case.fraction() or (None if proved else case.judged()):
                reported += [(hazard.code, hazard.condition)] * (finding.severity == "warning")
                yield finding


def _is_fraction(term: Term) -> bool:
    """Such as `1 / 3` or `1 / n`, which no one means to round."""
    match term:
        case App("div", (Num("1"), _) | (Num(), Num())):
            return any(hazard.code == ROUNDING for hazard in hazards(term))
    return False


@dataclass(frozen=True)
class _Case:
    subject: Subject
    site: Site
    hazard: Hazard

    def fraction(self) -> Finding | None:
        if self.hazard.code != ROUNDING or not _is_fraction(self.site.term):
            return None
        problem = self.site.problem(self._failure)
        found = self._example(problem if free_names(self.site.term) else Problem().requiring(self._failure))
        return self._inexact("warning", found) if found and not self._is_deliberate() else None

    def judged(self) -> Finding | None:
        if proves(self.site.whole_problem(*self._host).facts, self.hazard.condition):
            return None
        if self.hazard.code in _RULES and self._is_deliberate():
            return None
        found = self._example(self.site.problem(self._failure))
        if found is None:
            return None if self._example(self.site.problem(self.hazard.condition)) else self._suspicion()
        if self.hazard.code not in _RULES:
            return self._undefined(found)
        if not self.subject.is_theorem:
            changed = self._example(self.site.problem(self._failure), self._changes_a_value)
            return self._inexact("warning" if changed and self.site.cast else "hint", changed or found)
        return self._in_premise(found) if isinstance(self.site.clause, Premise) else self._in_claim(found)

    @property
    def _failure(self) -> Term:
        return negated(self.hazard.condition)

    @property
    def _host(self) -> list[Term]:
        """A premise may itself rule the failure out, as `x / y = 3` does."""
        return [self.site.clause.term] * isinstance(self.site.clause, Premise)

    def _exact(self, term: Term) -> Term:
        return exact(term, self.hazard.code)

    def _example(self, problem: Problem, wanted: Callable[[Values], bool] = lambda _: True) -> Witness | None:
        evaluator = Evaluator(_FUEL if self.subject.is_theorem else _FUEL_IN_DEFINITIONS)
        values = next(filter(wanted, islice(evaluator.examples(problem), _MOST_EXAMPLES)), None)
        return None if values is None else witness(problem.variables, values)

    def _is_deliberate(self) -> bool:
        """The remainder is used too, or the statement needs the convention to be true."""
        subject, divisor = self.subject, children(self.site.term)[1]
        if self.hazard.code == ROUNDING:
            moduli = [children(part)[-1] for part in subject.parts if head(part) in ("mod", "congruent")]
            parity = any(head(part) in ("even", "odd") for part in subject.parts)
            if divisor in moduli or (
                parity and divisor == Num("2", type=divisor.type) and not self._is_refuted
            ):
                return True
        if not subject.is_theorem or self._is_refuted:
            return False
        return search(decompose(self._exact(subject.statement.as_term())), _FUEL).counterexample is not None

    @property
    def _is_refuted(self) -> bool:
        return self.subject.is_open and self.subject.search.counterexample is not None

    def _changes_a_value(self, values: Values) -> bool:
        atom = self.site.atom
        pairs = [
            (_value(part, values), _value(self._exact(part), values)) for part in (atom, *children(atom))
        ]
        return any(ours and theirs and ours != theirs for ours, theirs in pairs)

    def _in_premise(self, found: Witness) -> Finding | None:
        """The premise lets in a case that was not meant, or shuts out one that was."""
        site, atom = self.site, self.site.atom
        admitted = self._example(site.problem(self._failure, atom, negated(self._exact(atom))))
        meant = site.problem(self._failure, atom)
        meant.facts = list(map(self._exact, meant.facts))
        lost = self._example(meant.requiring(negated(atom)))
        if not (differing := admitted or lost):
            return None if _value(atom, found.values) else self._inexact("hint", found)
        tested = self.subject.is_open and self.subject.search.cases > 0
        harmless = tested and site.quantified if self.hazard.code == TRUNCATION else not (lost or site.cast)
        return self._inexact("hint" if harmless and not self._is_refuted else "warning", differing)

    def _in_claim(self, found: Witness) -> Finding | None:
        site, atom = self.site, self.site.atom
        if self._is_refuted and (
            cause := self._example(site.problem(self._failure, negated(atom), self._exact(atom)))
        ):
            return self._inexact("warning", cause)
        changed = self._example(
            site.problem(self._failure, *[atom] * bool(site.sought)), self._changes_a_value
        )
        if changed:
            striking = self.hazard.code == TRUNCATION or site.cast or site.summed
            return self._inexact("warning" if striking else "hint", changed)
        if all(_value(part, found.values) for part in (atom, self._exact(atom))):
            return None
        return self._inexact("warning" if site.cast or self._is_refuted else "hint", found)

    def _undefined(self, found: Witness) -> Finding | None:
        site, subject = self.site, self.subject
        if not free_names(self.hazard.condition) and not self._is_about_the_convention():
            return self._outside("warning", found)
        if not subject.is_open or (site.quantified and self._host):
            return self._outside("hint", found)
        denial = negated(subject.statement.claim)
        if self._is_refuted and (
            cause := self._example(site.whole_problem(self._failure, *self._host, denial))
        ):
            return self._outside("warning", cause, " The statement is false there.")
        if site.sought:
            cheap = self._example(site.problem(self._failure, site.atom))
            return cheap and self._outside(
                "warning", cheap, " That is enough to satisfy the existence claim."
            )
        if allowed := self._example(site.problem(self._failure, *self._host)):
            divides = self.hazard.code == "division-by-zero" and head(site.term) != "mod"
            certain = divides and not self._host and not site.quantified and site.term.type not in (NAT, INT)
            return self._outside("warning" if certain else "hint", allowed)
        return None if _value(site.atom, found.values) else self._suspicion()

    def _is_about_the_convention(self) -> bool:
        """As `x / 0 = 0` is."""
        atom = self.site.atom
        return head(atom) == "eq" and children(atom)[0] is self.site.term and not self._is_refuted

    def _suspicion(self) -> Finding | None:
        if not self.subject.is_theorem:
            return None
        risk = f"may not be exact: {_RULES[self.hazard.code]}" if self.hazard.code in _RULES else ""
        message = (
            f"{self._quoted} {risk}."
            if risk
            else f"Nothing was found to rule out that {self._quoted} {self.hazard.action}."
        )
        goal = self.site.obligation(self.hazard.condition, *self._host)
        return replace(self._finding("hint", message[0].upper() + message[1:], None), unless=goal)

    @property
    def _quoted(self) -> str:
        return self.subject.quoted(self.site.term.span, "an operation here")

    def _inexact(self, severity: Severity, found: Witness) -> Finding:
        site, code = self.site, self.hazard.code
        assert isinstance(site.term, App)
        ours, theirs = (_value(term, found.values) for term in (site.term, self._exact(site.term)))
        message = _sentence(found, f"{self._quoted} is {ours}{theirs and f', not {theirs}'}: {_RULES[code]}.")
        atom = widened(site.atom, site.term) if site.atom in self.subject.parts else None
        rewrite = atom and Rewrite("Compute exactly, in a wider number type", site.atom.span, atom)
        finding = self._finding(severity, message, rewrite or self._assumption())
        if site.cast:
            return replace(finding, code="late-cast", message=f"{message} The cast comes too late to help.")
        return finding

    def _outside(self, severity: Severity, found: Witness, consequence: str = "") -> Finding:
        value = _value(self.site.term, found.values)
        fact = f"{self._quoted} {self.hazard.action}{value and f', and counts as {value}'}.{consequence}"
        return self._finding(severity, _sentence(found, fact), self._assumption())

    def _assumption(self) -> Rewrite | None:
        names = free_names(self.hazard.condition)
        stated = {variable.name for variable in self.subject.declaration.statement.variables}
        if self.subject.is_theorem and names and stated.issuperset(names) and self.hazard.code != ROUNDING:
            return self.subject.assuming("Assume that this does not happen", self.hazard.condition)
        return None

    def _finding(self, severity: Severity, message: str, rewrite: Rewrite | None) -> Finding:
        span = self.subject.located(self.site.term.span, self.site.atom.span, self.site.clause.span)
        return Finding(self.hazard.code, severity, span, message, rewrite)


def _sentence(found: Witness, fact: str) -> str:
    return f"For {found}, {fact}" if str(found) else fact[0].upper() + fact[1:]


def _value(term: Term, values: Values) -> str:
    """As it is shown, or empty if it is unknown."""
    try:
        value: Value = Evaluator(_FUEL).compile(term)(values)
    except ArithmeticError:
        return ""
    return shown(value)
