"""Report where a theorem differs from its comment, with a fix for either side.

/-- If n ≥ 4, then n² ≤ 2ⁿ. -/      The comment says `n ≥ 4`; the theorem has no such premise.
theorem t (n : ℕ) : n ^ 2 ≤ 2 ^ n
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from formalist.actions.explain import docstring_edit
from formalist.actions.formalize import formalize
from formalist.actions.silence import without_directives
from formalist.actions.standing import standing_above
from formalist.lexicon.concepts import Lexicon
from formalist.model.client import Model
from formalist.prose.readings import Reading
from formalist.provers.inspection import Elaborated
from formalist.provers.protocols import Comment, Inexpressible, Prover
from formalist.reasoning.drift.comparison import compare_readings
from formalist.reasoning.drift.differences import Comparison, Difference
from formalist.reasoning.drift.docstrings import compare_prose
from formalist.statement.relations import CONNECTIVES
from formalist.statement.source import Diagnostic, Document, Edit, Fix, Severity, Span
from formalist.statement.terms import App, Bind, Term, Var, subterms
from formalist.statement.tree import Statement, Variable

DRIFT, DRIFT_TYPE, UNMATCHED = CODES = ("drift", "drift-type", "drift-unmatched")
_MESSAGES = {
    "type": "The comment has {said}; the theorem has {found}.",
    "changed": "The comment says {said}; the theorem says {found}.",
    "logic": "The comment says {said}; the theorem joins or quantifies these clauses differently.",
    "missing premise": "The comment says {said}; the theorem has no such premise.",
    "extra premise": "The theorem assumes {found}; the comment does not.",
    "missing conclusion": "The comment concludes {said}; the theorem does not.",
    "extra conclusion": "The theorem also concludes {found}; the comment does not.",
}


@dataclass(frozen=True, slots=True)
class Drift:
    diagnostics: Sequence[Diagnostic]
    compared: bool
    """The whole comment was set against the whole theorem."""


@dataclass(frozen=True, slots=True)
class Documented:
    """A theorem that has a comment."""

    prover: Prover
    document: Document
    theorem: Elaborated
    comment: Comment

    async def by_grammar(self, lexicon: Lexicon) -> Drift:
        prose = without_directives(self.comment.prose)
        with suppress(RecursionError):  # What is nested that deeply counts as not compared.
            standing = standing_above(self.prover.scanner, self.document, self.comment.span.start, lexicon)
            comparison = await compare_prose(prose, self.theorem.statement, lexicon, self._prove, standing)
            return await self._report(comparison)
        return Drift((), compared=False)

    async def by_model(self, model: Model) -> Drift:
        """The model formalizes the comment afresh, without seeing the theorem."""
        before = replace(
            self.document, text=self.document.text[: self.comment.span.end] + self.document.newline
        )
        result = await formalize(self.prover, before, self.prover.scanner.comments(before)[-1], model)
        readings = []
        for offer in result.offers:
            drafted = before.edited(offer.draft.edits)
            last = [heading.name_span for heading in self.prover.inspector.headings(drafted)[-1:]]
            found = await self.prover.inspector.elaborated(drafted, last)
            readings += [_with_open_types(each.statement) for each in found]
        if not readings:
            reason = result.problems[0].message if result.problems else "Its statement did not elaborate."
            return self._unmatched(f"This comment was not compared with its theorem. {reason}")
        comparison = await compare_readings(readings, self.theorem.statement, self._prove)
        if not comparison.complete and not comparison.differences:
            text = result.offers[0].draft.text.strip()
            return self._unmatched(f"The model's reading could not be matched with the theorem:\n{text}")
        drift = await self._report(comparison, located=False)
        marked = [
            replace(each, message=f"{each.message} (As a model reads it.)") for each in drift.diagnostics
        ]
        return Drift(marked, drift.compared)

    def _unmatched(self, message: str) -> Drift:
        return Drift([Diagnostic(self.comment.span, "information", UNMATCHED, "formalist", message)], False)

    async def _prove(self, goals: Sequence[Statement]) -> Sequence[bool | None]:
        return await self.prover.inspector.provable(self.document, [(self.theorem, goal) for goal in goals])

    async def _report(self, comparison: Comparison, located: bool = True) -> Drift:
        """`located`: the spans of the comment's terms are offsets into its prose."""
        if not comparison.differences:
            return Drift((), comparison.complete)
        restatement = await self._restatement(comparison.stated)
        reworded = await docstring_edit(self.prover, self.document, self.theorem)
        diagnostics = []
        for difference in comparison.differences:
            said, found = difference.said, difference.found
            words = difference.words or (said.span if said and located else None)
            written = words.of(self.comment.prose) if words else None
            message = _MESSAGES[difference.kind].format(
                said=said and await self._quoted(difference, said, written),
                found=found and await self._quoted(difference, found, self._source(found)),
            )
            edit = await self._correction(difference) or restatement
            fixes = [Fix("Make the theorem say what the comment says", (edit,))] if edit else []
            fixes.append(Fix("Make the comment say what the theorem says", (reworded,)))
            in_comment = words.shifted(self.comment.span.start) if words else self.comment.span
            span = in_comment if found is None else self._span(found) or self.theorem.name_span
            code = DRIFT_TYPE if difference.kind == "type" else DRIFT
            severity: Severity = "information" if difference.harmless else "warning"
            diagnostics.append(Diagnostic(span, severity, code, "formalist", message, tuple(fixes)))
        return Drift(diagnostics, comparison.complete)

    def _span(self, term: Term) -> Span | None:
        """A section's variable is written outside the theorem."""
        span, whole = term.span, self.theorem.span
        return span if span and whole.start <= span.start <= whole.end else None

    def _source(self, term: Term) -> str | None:
        span = self._span(term)
        return span.of(self.document.text) if span else None

    async def _quoted(self, difference: Difference, term: Term, written: str | None) -> str:
        if difference.kind == "type" and isinstance(term, Var) and term.type:
            return f"`{term.name} : {await self._phrase(term.type) or written}`"
        printed = None if written and term is difference.found else await self._phrase(term)
        return f"`{' '.join((printed or written or self.comment.prose).split())}`"

    async def _phrase(self, term: Term) -> str | None:
        with suppress(Inexpressible):
            return await self.prover.inspector.phrase(self.document, self.theorem, term)
        return None

    async def _correction(self, difference: Difference) -> Edit | None:
        """Of one clause, which leaves the names of hypotheses and the layout alone."""
        mended, span = difference.mended, difference.found and self._span(difference.found)
        if not (mended and span and (text := await self._phrase(mended))):
            return None
        loose = isinstance(mended, Bind) or (
            isinstance(mended, App) and mended.concept in CONNECTIVES - {"not"}
        )
        return Edit(span, f"({text})" if loose else text)

    async def _restatement(self, stated: Statement | None) -> Edit | None:
        if stated is None:
            return None
        declared = {(variable.name, variable.type) for variable in self.theorem.scope}
        context = (
            replace(each, in_scope=(each.name, each.type) in declared) if isinstance(each, Variable) else each
            for each in stated.context
        )
        with suppress(Inexpressible):
            stated = replace(stated, context=tuple(context))
            text = await self.prover.inspector.signature(self.document, self.theorem, stated)
            return Edit(self.theorem.signature_span, text)
        return None


def _with_open_types(statement: Statement) -> Reading:
    """A model chooses a type where the prose has none, and we cannot tell where that was."""
    bound = (part.name for part in subterms(statement.as_term()) if isinstance(part, Bind))
    return Reading(statement, unstated=frozenset(bound))
