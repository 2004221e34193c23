"""Turn one comment into statements that the prover has elaborated at that place.

/-- The sum of two odd integers is even. -/
theorem even_add_of_odd (m n : ℤ) (hm : Odd m) (hn : Odd n) : Even (m + n) := by
  sorry
"""

from collections.abc import Sequence
from dataclasses import dataclass

from formalist.actions.limits import PROSE_LENGTH
from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.project import lexicon_at
from formalist.prose.reader import read
from formalist.prose.readings import Reading, Unreadable
from formalist.provers.protocols import Comment, Draft, Inexpressible, Place, Prover, Verdict
from formalist.statement.source import Diagnostic, Document, FormalistError, Span
from formalist.statement.tree import Origin, Variable


@dataclass(frozen=True, slots=True)
class Choice:
    """One way to take a comment, as far as it can be told without a prover."""

    number: int
    count: int
    notes: tuple[str, ...]
    """What was assumed, added or left out, in words for the user."""


@dataclass(frozen=True, slots=True)
class Offer:
    reading: Reading
    choice: Choice
    draft: Draft
    verdict: Verdict
    origin: Origin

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
    """Those that elaborate."""
    problems: tuple[Diagnostic, ...]
    """Why no offer may be written unseen. With no problems there is exactly one offer."""

    @property
    def settled(self) -> Offer | None:
        return None if self.problems else self.offers[0]


def require_scannable(prover: Prover, document: Document) -> None:
    """Comments cannot be told from code after, say, an unterminated comment."""
    for problem in prover.scanner.problems(document):
        line = document.text.count("\n", 0, problem.span.start) + 1
        raise FormalistError(f"Line {line}: {problem.message}")


def _read(comment: Comment, lexicon: Lexicon, variables: Sequence[Variable]) -> list[Reading]:
    if len(comment.prose) > PROSE_LENGTH:
        raise Unreadable(f"The text is longer than the limit of {PROSE_LENGTH:,} characters. Select a part.")
    return read(comment.prose, lexicon, variables)


def foresee(document: Document, comment: Comment) -> list[Choice]:
    """The choices to expect. The variables and definitions at the place can change them."""
    try:
        return _choices(_read(comment, lexicon_at(document.path, ()), ()), comment)
    except (Unreadable, FormalistError):
        return []


def _choices(readings: list[Reading], comment: Comment) -> list[Choice]:
    return [Choice(n, len(readings), _notes(reading, comment)) for n, reading in enumerate(readings, 1)]


def _notes(reading: Reading, comment: Comment) -> tuple[str, ...]:
    added = ["adds a premise that the text does not state"] if reading.added else []
    left_out = [f"leaves out “{' '.join(span.of(comment.prose).split())}”" for span in reading.left_out]
    return (*added, *reading.notes, *left_out)


async def formalize(prover: Prover, document: Document, comment: Comment) -> Formalization:
    require_scannable(prover, document)
    return await formalize_at(await prover.place(document, comment), document, comment)


async def formalize_at(
    place: Place, document: Document, comment: Comment, earlier: Sequence[Draft] = ()
) -> Formalization:
    lexicon = lexicon_at(document.path, place.definitions)
    try:
        readings = _read(comment, lexicon, place.variables)
    except Unreadable as error:
        return Formalization(comment, (), _problems(comment, "unreadable", str(error), error.spans))

    drafted: list[tuple[Reading, Choice, Draft]] = []
    problems: list[Diagnostic] = []
    for reading, choice in zip(readings, _choices(readings, comment), strict=True):
        try:
            drafted.append((reading, choice, await place.draft(reading.statement, lexicon, earlier)))
        except Inexpressible as error:
            problems += _problems(comment, "inexpressible", str(error))

    verdicts = await place.check([draft for *_, draft in drafted], earlier) if drafted else []
    offers: list[Offer] = []
    for (reading, choice, draft), verdict in zip(drafted, verdicts, strict=True):
        if verdict.status == "elaborates":
            offers.append(Offer(reading, choice, draft, verdict, "grammar"))
        else:
            problems += _rejection(comment, draft, verdict)
    if offers:
        problems = list(_reservations(comment, readings, offers))
    return Formalization(comment, tuple(offers), tuple(dict.fromkeys(problems)))


def _rejection(comment: Comment, draft: Draft, verdict: Verdict) -> tuple[Diagnostic, ...]:
    outcome = "does not elaborate here" if verdict.status == "failed" else "could not be checked"
    message = f"The statement {outcome}: {verdict.message}\n{draft.text.strip()}"
    return _problems(comment, verdict.status.replace(" ", "-"), message)


def _reservations(comment: Comment, readings: list[Reading], offers: list[Offer]) -> tuple[Diagnostic, ...]:
    """A reading that fails to elaborate may be the one that was meant, so it still counts."""
    if len(readings) > 1:
        drafts = "\n".join(offer.draft.text.strip() for offer in offers)
        message = f"The text has {len(readings)} readings. Reword it, or choose in the editor:\n{drafts}"
        return _problems(comment, "ambiguous", message)
    [offer] = offers
    if offer.reading.is_whole:
        return ()
    message = (
        f"The statement differs from the text: {'; '.join(offer.notes)}. "
        f"Reword it, or accept this in the editor:\n{offer.draft.text.strip()}"
    )
    return _problems(comment, "partial", message, offer.reading.left_out[:1])


def _problems(
    comment: Comment, code: str, message: str, words: Sequence[Span] = ()
) -> tuple[Diagnostic, ...]:
    spans = [span.shifted(comment.span.start) for span in words] or [comment.span]
    return tuple(Diagnostic(span, "warning", code, "formalist", message) for span in spans)
