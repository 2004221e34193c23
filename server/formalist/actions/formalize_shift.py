"""Offsets between a snapshot and a later one, for results that must apply to the first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from formalist.actions.offers import Formalization
from formalist.provers.protocols import Comment
from formalist.statement.source import Edit, Span


@dataclass(frozen=True, slots=True)
class Shift:
    steps: tuple[tuple[Edit, ...], ...] = ()
    """Each step's edits are in order, and were made to the result of the step before."""

    def then(self, edits: Sequence[Edit]) -> "Shift":
        return Shift((*self.steps, tuple(sorted(edits, key=lambda edit: edit.span))))

    def forth(self, comment: Comment) -> Comment:
        """No edit has touched it."""
        span = comment.span
        for edits in self.steps:
            span = span.shifted(sum(edit.growth for edit in edits if edit.span.end <= span.start))
        return replace(comment, span=span)

    def back(self, result: Formalization, comment: Comment) -> Formalization:
        offers = []
        for offer in result.offers:
            edits = tuple(replace(edit, span=self._before(edit.span)) for edit in offer.draft.edits)
            offers.append(replace(offer, draft=replace(offer.draft, edits=edits)))
        problems = tuple(replace(each, span=self._before(each.span)) for each in result.problems)
        return replace(result, comment=comment, offers=tuple(offers), problems=problems)

    def _before(self, span: Span) -> Span:
        for edits in reversed(self.steps):
            span = Span(_before(span.start, edits), _before(span.end, edits))
        return span


def _before(offset: int, edits: Sequence[Edit]) -> int:
    """One inside new text goes to where that was put."""
    for edit in edits:
        if offset > edit.span.start:
            offset = max(offset - edit.growth, edit.span.end)
    return offset
