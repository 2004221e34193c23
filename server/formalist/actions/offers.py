"""What formalizing a comment gives: statements that elaborate, and the reasons not to write one unseen."""

from collections.abc import Sequence
from dataclasses import dataclass

from formalist.actions.explain import read_back
from formalist.prose.readings import Reading
from formalist.provers.protocols import Comment, Draft, Verdict
from formalist.reasoning.suspicions import suspicions
from formalist.reasoning.translation.candidates import Candidate, Workplace
from formalist.reasoning.translation.checking import composed
from formalist.reasoning.translation.outline import Outline
from formalist.statement.source import Diagnostic, Span
from formalist.statement.tree import Origin

_LEAVES_OUT = "leaves out"


@dataclass(frozen=True, slots=True)
class Choice:
    """One way to take a comment, as far as it can be told without a prover."""

    number: int
    count: int
    notes: tuple[str, ...]
    """What was assumed, added or left out, in words for the user."""

    @property
    def is_partial(self) -> bool:
        return any(note.startswith(_LEAVES_OUT) for note in self.notes)


@dataclass(frozen=True, slots=True)
class Offer:
    reading: Reading
    choice: Choice
    draft: Draft
    verdict: Verdict
    origin: Origin
    outline: Outline
    read_back: str
    """What the statement says, in words. Empty if the prover's term could not be had."""
    doubts: tuple[str, ...] = ()
    """The notes that call for a look before it is written."""

    @property
    def notes(self) -> tuple[str, ...]:
        return self.choice.notes

    @property
    def summary(self) -> str:
        return "; ".join((f"{self.draft.name} {self.verdict.status} (from the {self.origin})", *self.notes))


@dataclass(frozen=True, slots=True)
class Formalization:
    comment: Comment
    offers: tuple[Offer, ...]
    """Those that elaborate, the likeliest first."""
    problems: tuple[Diagnostic, ...]
    """Why no offer may be written unseen. With no problems there is exactly one offer."""
    unfinished: tuple[Outline, ...] = ()
    """Outlines that do not elaborate, for the user to correct."""

    @property
    def settled(self) -> Offer | None:
        return None if self.problems else self.offers[0]


def notes_on(reading: Reading, comment: Comment) -> tuple[str, ...]:
    added = ["adds a premise that the text does not state"] if reading.added else []
    left_out = [f"{_LEAVES_OUT} “{' '.join(span.of(comment.prose).split())}”" for span in reading.left_out]
    return (*added, *reading.notes, *left_out)


def offer_of(candidate: Candidate, at: Workplace) -> Offer:
    """The candidate elaborates."""
    outline, elaborated = candidate.outline, candidate.elaborated
    assert candidate.draft
    parts = [entry.part for entry in outline.leaves]
    unworded = [p for p in parts if p.role != "variable" and p.span is None and p.origin != "user"]
    doubts = (
        *(f"has `{part.translation}`, which the text does not state" for part in unworded),
        *outline.doubts,
        *(doubt for part in parts for doubt in part.doubts),
        # The model is not told that its statement is false, or it would mend what the text says.
        *dict.fromkeys([*candidate.vacuities, *(suspicions(elaborated.statement) if elaborated else ())]),
        *(() if elaborated else ["its meaning could not be read back from the prover"]),
    )
    notes = (*outline.notes, *dict.fromkeys(note for part in parts for note in part.notes), *doubts)
    reading = Reading(composed(outline, at.place), notes, left_out=outline.left_out)
    return Offer(
        reading,
        Choice(1, 1, notes_on(reading, at.comment)),
        candidate.draft,
        candidate.verdict,
        outline.origin,
        outline,
        read_back(at.document.path, elaborated) if elaborated else "",
        doubts,
    )


def rejection(comment: Comment, verdict: Verdict, draft: Draft | None) -> tuple[Diagnostic, ...]:
    outcome = "does not elaborate here" if verdict.status == "failed" else "could not be checked"
    message = f"The statement {outcome}: {verdict.message}\n{draft.text if draft else ''}"
    return problems_at(comment, verdict.status.replace(" ", "-"), message.strip())


def reservations(comment: Comment, offers: Sequence[Offer]) -> tuple[Diagnostic, ...]:
    """A reading that fails to elaborate may be the one that was meant, so it still counts."""
    offer = offers[0]
    if offer.choice.count > 1:
        drafts = "\n".join(offer.draft.text.strip() for offer in offers)
        message = f"The text has {offer.choice.count} readings. Reword it, or choose in the editor:\n{drafts}"
        return problems_at(comment, "ambiguous", message)
    if offer.reading.is_whole and not offer.doubts:
        return ()
    code, lead = (
        ("doubtful", "needs a look") if offer.reading.is_whole else ("partial", "differs from the text")
    )
    message = (
        f"The statement {lead}: {'; '.join(offer.notes)}. "
        f"Reword it, or accept this in the editor:\n{offer.draft.text.strip()}"
    )
    return problems_at(comment, code, message, offer.reading.left_out[:1])


def problems_at(
    comment: Comment, code: str, message: str, words: Sequence[Span] = ()
) -> tuple[Diagnostic, ...]:
    spans = [span.shifted(comment.span.start) for span in words] or [comment.span]
    return tuple(Diagnostic(span, "warning", code, "formalist", message) for span in spans)
