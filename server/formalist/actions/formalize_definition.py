"""A comment that defines something becomes a definition.

/-- We call n *small* if n < 10. -/
def IsSmall (n : ℕ) : Prop := n < 10
"""

from collections.abc import Sequence

from formalist.actions.offers import (
    Choice,
    Formalization,
    Offer,
    notes_on,
    problems_at,
    rejection,
    reservations,
)
from formalist.actions.standing import standing_texts
from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.defined import with_definitions
from formalist.prose.definitions.reader import read_passage
from formalist.prose.definitions.spotting import is_definition
from formalist.prose.readings import Reading
from formalist.provers.defining import using
from formalist.provers.protocols import Comment, Draft, Inexpressible, Scanner
from formalist.reasoning.translation.candidates import Workplace
from formalist.reasoning.translation.outline import Outline
from formalist.reasoning.translation.quotes import sentences
from formalist.statement.definitions import NewDefinition
from formalist.statement.source import Document
from formalist.statement.tree import Conclusion, Statement


def definitions_in(
    scanner: Scanner, document: Document, comment: Comment, lexicon: Lexicon
) -> tuple[Sequence[NewDefinition], Reading] | None:
    """With a reading that tells what was assumed and left out. None unless all that it defines is read."""
    if not is_definition(comment.prose):
        return None
    found = read_passage(comment.prose, lexicon, standing_texts(scanner, document, comment.span.start))
    if found.problems or not found.definitions:
        return None
    last = found.definitions[-1]
    end = last.span.end if last.span else len(comment.prose)
    notes = tuple(note for each in found.definitions for note in each.notes)
    left_out = tuple(span for span in sentences(comment.prose) if span.start >= end)
    return found.definitions, Reading(
        Statement(last.parameters, (Conclusion(last.result),)), notes, (), left_out
    )


async def as_definition(at: Workplace) -> Formalization | None:
    comment, definer, lexicon = at.comment, at.prover.definer, at.lexicon
    if not (found := definitions_in(at.prover.scanner, at.document, comment, lexicon)):
        return None
    (definitions, reading), drafts, names = found, list[Draft](), dict[str, str]()
    for given in definitions:
        definition, earlier = using(given, names), (*at.earlier, *drafts)
        try:
            drafts.append(draft := await definer.draft(at.document, definition, lexicon, comment, earlier))
        except Inexpressible as error:
            return Formalization(comment, (), problems_at(comment, "inexpressible", str(error)))
        verdict = await definer.check(at.document, draft, comment, earlier)
        if verdict.status != "elaborates":
            return Formalization(comment, (), rejection(comment, verdict, draft))
        names[given.name] = draft.name
        lexicon = with_definitions(lexicon, [definition.renamed(draft.name)])
    edits = tuple(edit for each in drafts for edit in each.edits)
    whole = Draft(", ".join(each.name for each in drafts), "\n\n".join(each.text for each in drafts), edits)
    offer = Offer(
        reading, Choice(1, 1, notes_on(reading, comment)), whole, verdict, "grammar", Outline(()), ""
    )
    return Formalization(comment, (offer,), reservations(comment, [offer]))
