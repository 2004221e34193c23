"""An outline, composed into a declaration that the prover has checked as a whole."""

from collections.abc import Sequence
from dataclasses import dataclass

from formalist.lexicon.concepts import Lexicon
from formalist.provers.inspection import Elaborated
from formalist.provers.protocols import Comment, Draft, Inexpressible, Place, Prover, Verdict
from formalist.reasoning.equivalence import Prove
from formalist.reasoning.translation.checking import composed, names_in
from formalist.reasoning.translation.outline import Outline, Part
from formalist.reasoning.traps.vacuity import contradictory_premises, trivial_conclusions
from formalist.statement.source import Document, Span
from formalist.statement.tree import Statement


@dataclass(frozen=True, slots=True)
class Workplace:
    """One comment of one snapshot, and all that is known of where its statement will stand."""

    prover: Prover
    document: Document
    comment: Comment
    place: Place
    lexicon: Lexicon
    earlier: Sequence[Draft] = ()
    """The drafts that go into the same snapshot."""

    def snapshot_with(self, draft: Draft) -> Document:
        return self.document.edited(edit for each in (*self.earlier, draft) for edit in each.edits)


@dataclass(frozen=True, slots=True)
class Candidate:
    outline: Outline
    verdict: Verdict
    draft: Draft | None = None
    elaborated: Elaborated | None = None
    """None unless it elaborates and the prover can be inspected."""

    @property
    def vacuities(self) -> tuple[str, ...]:
        """Signs that it says less than it seems to. The text itself may be to blame."""
        found = [f"the variable {name} is never used" for name in _unused(self.outline.parts)]
        if self.elaborated and contradictory_premises(self.elaborated.statement):
            found.append("the premises contradict each other")
        if self.elaborated and trivial_conclusions(self.elaborated.statement):
            found.append("a conclusion is trivial, or repeats a premise")
        return tuple(found)


async def assembled(outline: Outline, at: Workplace) -> Candidate:
    """The outline has been checked clause by clause."""
    if fault := outline.fault:
        part = fault.part
        message = f"clause {fault.label} ({part.says or part.translation}): {part.message or part.status}"
        return Candidate(
            outline, Verdict("not checked" if part.status == "not checked" else "failed", message)
        )
    draft, verdict = await drafted(composed(outline, at.place), outline, at)
    elaborated = await elaborated_draft(draft, at) if draft and verdict.status == "elaborates" else None
    return Candidate(outline, verdict, draft, elaborated)


async def drafted(statement: Statement, outline: Outline, at: Workplace) -> tuple[Draft | None, Verdict]:
    try:
        draft = await at.place.draft(
            statement, at.lexicon, at.earlier, name=outline.name, attributes=outline.attributes
        )
    except Inexpressible as error:
        return None, Verdict("failed", str(error))
    [verdict] = await at.place.check([draft], at.earlier)
    return draft, verdict


async def elaborated_draft(draft: Draft, at: Workplace) -> Elaborated | None:
    last = max(draft.edits, key=lambda edit: len(edit.text))
    others = (edit for each in (*at.earlier, draft) for edit in each.edits if edit is not last)
    shift = sum(e.growth for e in others if e.span <= last.span)
    start = last.span.start + shift
    found = await at.prover.inspector.elaborated(
        at.snapshot_with(draft), [Span(start, start + len(last.text))]
    )
    return next((each for each in found if each.name.endswith(draft.name)), None)


def automation(candidate: Candidate, at: Workplace) -> Prove | None:
    """The prover's quick tactics, at the candidate's place."""
    draft, declaration = candidate.draft, candidate.elaborated
    if not (draft and declaration):
        return None
    snapshot = at.snapshot_with(draft)
    return lambda goals: at.prover.inspector.provable(snapshot, [(declaration, goal) for goal in goals])


def _unused(parts: Sequence[Part]) -> list[str]:
    unused = []
    for index, part in enumerate(parts):
        if part.role == "variable" and not part.in_scope and not _mention(parts[index + 1 :], part.name):
            unused.append(part.name)
        unused += _unused(part.parts)
    return unused


def _mention(parts: Sequence[Part], name: str) -> bool:
    return any(name in names_in(part.term) for part in parts if part.term)
