"""Statements that elaborate and mean something else, judged on their types and without their prose."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from formalist.provers.inspection import Elaborated, Inspector
from formalist.provers.protocols import Inexpressible
from formalist.reasoning.evaluation.constants import CONSTANTS, ON_WHOLE_NUMBERS
from formalist.reasoning.traps import conditions, names, quantifiers, refutation, vacuity, variables
from formalist.reasoning.traps.findings import Finding, Rewrite, Subject, head
from formalist.statement.source import Diagnostic, Document, Edit, Fix
from formalist.statement.terms import Bind, Verbatim
from formalist.statement.tree import Conclusion, Statement

CODES = (
    "truncated-subtraction",
    "rounded-division",
    "late-cast",
    "division-by-zero",
    "outside-domain",
    "default-value",
    "false-friend",
    "auto-bound",
    "shadowed-variable",
    "unused-variable",
    "number-type",
    "exists-implies",
    "binder-scope",
    "contradictory-premises",
    "trivial-conclusion",
    "counterexample",
    "missing-bound",
    "no-counterexample",
)

_CHECKS = (
    conditions.side_conditions,
    names.misleading,
    variables.auto_bound,
    variables.shadowed,
    variables.unused,
    variables.signs,
    quantifiers.scopes,
    vacuity.contradictions,
    vacuity.trivialities,
    refutation.counterexamples,
)
_VERDICTS = ("contradictory-premises", "counterexample", "missing-bound", "no-counterexample")
"""Each answers whether the statement is true, so only the first that stands is reported."""


async def find(
    inspector: Inspector, document: Document, declarations: Sequence[Elaborated]
) -> list[Diagnostic]:
    diagnostics = []
    for declaration in declarations:
        subject = await _subject(inspector, document, declaration)
        if subject.is_open:
            findings = await asyncio.to_thread(suspected, subject)
        else:
            findings = suspected(subject)
            await asyncio.sleep(0)
        for finding in await _confirmed(inspector, document, declaration, findings):
            span = subject.located(finding.span) or declaration.name_span
            fixes = await _fixes(inspector, document, subject, finding.rewrite)
            diagnostics.append(
                Diagnostic(span, finding.severity, finding.code, "formalist", finding.message, fixes)
            )
    return list(dict.fromkeys(diagnostics))


def suspected(subject: Subject) -> list[Finding]:
    """All that needs no prover."""
    try:
        return [finding for check in _CHECKS for finding in check(subject)]
    except Exception as error:  # One odd declaration must not cost the rest of the file its checks.
        logging.getLogger(__name__).debug("Checking %s failed", subject.declaration.name, exc_info=True)
        cause = (
            "it is nested too deeply" if isinstance(error, RecursionError) else f"Formalist failed: {error!r}"
        )
        return [
            Finding("no-counterexample", "information", None, f"This was not checked for traps: {cause}.")
        ]


async def _subject(inspector: Inspector, document: Document, declaration: Elaborated) -> Subject:
    subject = Subject(declaration, document.text, declaration.statement)
    if any(name in declaration.own for name, _ in (*CONSTANTS, *ON_WHOLE_NUMBERS)):
        # The project has its own meaning for a name that the evaluator would take for the library's.
        return replace(subject, statement=Statement((), (Conclusion(Verbatim(declaration.name)),)))
    if subject.is_open and declaration.own:
        return replace(subject, statement=(await inspector.expanded(document, declaration)).statement)
    return subject


async def _confirmed(
    inspector: Inspector, document: Document, declaration: Elaborated, findings: list[Finding]
) -> list[Finding]:
    goals = [(declaration, goal) for finding in findings if (goal := finding.unless or finding.provided)]
    answers = iter(await inspector.provable(document, goals) if goals else ())
    kept: list[Finding] = []
    for finding in findings:
        if (finding.unless or finding.provided) and bool(next(answers)) != bool(finding.provided):
            continue
        if not any(_repeats(finding, earlier) for earlier in kept):
            kept.append(finding)
    return kept


def _repeats(finding: Finding, earlier: Finding) -> bool:
    if finding.code in _VERDICTS:
        return earlier.code in _VERDICTS
    return finding.code == earlier.code and finding.unless is not None


async def _fixes(
    inspector: Inspector, document: Document, subject: Subject, rewrite: Rewrite | None
) -> tuple[Fix, ...]:
    if rewrite and (span := subject.located(rewrite.span)):
        with suppress(Inexpressible):
            text = await inspector.phrase(document, subject.declaration, rewrite.term)
            loose = isinstance(rewrite.term, Bind) or head(rewrite.term) in ("implies", "iff")
            last = span.end >= subject.declaration.signature_span.end or document.text[span.end] == ")"
            return (Fix(rewrite.title, (Edit(span, f"({text})" if loose and not last else text),)),)
    return ()
