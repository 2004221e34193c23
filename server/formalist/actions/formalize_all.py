"""Formalize every unformalized comment of one snapshot, keeping only what needs no choice."""

import asyncio
from collections.abc import Iterable
from dataclasses import replace

from formalist.actions.formalize import by_grammar, by_model, needs_model, require_scannable, workplace
from formalist.actions.formalize_definition import as_definition
from formalist.actions.formalize_shift import Shift
from formalist.actions.offers import Formalization, rejection
from formalist.model.client import Model
from formalist.prose.definitions.spotting import is_definition
from formalist.provers.protocols import Comment, Draft, Progress, Prover
from formalist.reasoning.translation.agreement import all_of
from formalist.reasoning.translation.candidates import Workplace, drafted
from formalist.statement.source import Document, Edit


def unformalized(prover: Prover, document: Document) -> list[Comment]:
    return [comment for comment in prover.scanner.comments(document) if comment.state == "unformalized"]


async def formalize_all(
    prover: Prover, document: Document, progress: Progress, model: Model | None = None
) -> list[Formalization]:
    """Definitions go first, each into a snapshot of its own, so that the other comments have their words."""
    require_scannable(prover, document)
    comments = unformalized(prover, document)
    results: dict[Comment, Formalization] = {}
    shift = Shift()
    for comment in (each for each in comments if is_definition(each.prose)):
        at = await workplace(prover, document, shift.forth(comment))
        result = await as_definition(at)
        # A model would make a statement of a definition that failed.
        if result and (result.settled or not (await by_grammar(at)).offers):
            results[comment] = shift.back(result, comment)
        if result and result.settled:
            edits = result.settled.draft.edits
            document, shift = document.edited(edits), shift.then(edits)
    rest = [each for each in comments if each not in results]
    stated = await _statements(prover, document, [shift.forth(each) for each in rest], progress, model)
    results |= {comment: shift.back(result, comment) for comment, result in zip(rest, stated, strict=True)}
    return [results[comment] for comment in comments]


async def _statements(
    prover: Prover, document: Document, comments: list[Comment], progress: Progress, model: Model | None
) -> list[Formalization]:
    work: list[tuple[Workplace, Formalization]] = []
    earlier: list[Draft] = []
    for number, comment in enumerate(comments, 1):
        progress(f"comment {number} of {len(comments)}")
        at = await workplace(prover, document, comment, tuple(earlier))
        work.append((at, result := await by_grammar(at)))
        if offer := result.settled:
            earlier.append(offer.draft)
    if model and any(needs_model(result) for _, result in work):
        return await _in_one_snapshot(await _with_model(work, model))
    return [result for _, result in work]


def settled_edits(results: Iterable[Formalization]) -> list[Edit]:
    return [edit for result in results if result.settled for edit in result.settled.draft.edits]


async def _with_model(
    work: list[tuple[Workplace, Formalization]], model: Model
) -> list[tuple[Workplace, Formalization]]:
    """Side by side, since waiting for replies is most of the work."""
    slots = asyncio.Semaphore(model.endpoint.settings.concurrency)

    async def finish(at: Workplace, result: Formalization) -> tuple[Workplace, Formalization]:
        if not needs_model(result):
            return at, result
        async with slots:
            return at, await by_model(replace(at, earlier=()), model, result)

    return await all_of([finish(at, result) for at, result in work])


async def _in_one_snapshot(work: list[tuple[Workplace, Formalization]]) -> list[Formalization]:
    """Draft each settled statement again after those above it, which take names and make imports."""
    results: list[Formalization] = []
    earlier: list[Draft] = []
    for at, result in work:
        if offer := result.settled:
            draft, verdict = await drafted(
                offer.reading.statement, offer.outline, replace(at, earlier=earlier)
            )
            if draft and verdict.status == "elaborates":
                result = replace(result, offers=(replace(offer, draft=draft),))
                earlier = [*earlier, draft]
            else:
                result = replace(result, offers=(), problems=rejection(at.comment, verdict, draft))
        results.append(result)
    return results
