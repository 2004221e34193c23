"""Formalize every unformalized comment of one snapshot, keeping only what needs no choice."""

from collections.abc import Iterable

from formalist.actions.formalize import Formalization, formalize_at, require_scannable
from formalist.provers.protocols import Comment, Draft, Progress, Prover
from formalist.statement.source import Document, Edit


def unformalized(prover: Prover, document: Document) -> list[Comment]:
    return [comment for comment in prover.scanner.comments(document) if comment.state == "unformalized"]


async def formalize_all(prover: Prover, document: Document, progress: Progress) -> list[Formalization]:
    require_scannable(prover, document)
    comments = unformalized(prover, document)
    results: list[Formalization] = []
    earlier: list[Draft] = []
    for number, comment in enumerate(comments, 1):
        progress(f"comment {number} of {len(comments)}")
        place = await prover.place(document, comment)
        results.append(await formalize_at(place, document, comment, tuple(earlier)))
        if offer := results[-1].settled:
            earlier.append(offer.draft)
    return results


def settled_edits(results: Iterable[Formalization]) -> list[Edit]:
    return [edit for result in results if result.settled for edit in result.settled.draft.edits]
