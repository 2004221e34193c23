"""Proving by the informal proof. Each step's status stands beside its sentence while the work goes on."""

import asyncio
from contextlib import suppress
from functools import partial

from lsprotocol import types

from formalist.actions.extract import Options, extract
from formalist.actions.extractions import Extraction
from formalist.lsp.buffers import Buffer
from formalist.lsp.commands import EXTRACT
from formalist.lsp.editor import Editor
from formalist.lsp.entries import entry, located
from formalist.lsp.offers import cost
from formalist.lsp.progress import progress
from formalist.lsp.prove import MODEL_SECONDS, followed_hole
from formalist.lsp.snapshots import between_edits
from formalist.lsp.step_marks import StepMarks
from formalist.reasoning.extraction.informal import informal_proofs
from formalist.reasoning.extraction.store import ProjectStore
from formalist.statement.source import Document, Span

THIS = "Prove by the informal proof"
WITH_MODEL = "Prove by the informal proof, with the model"
INSERT = "Insert the skeleton"


def register(editor: Editor) -> None:
    editor.code_actions.append(partial(_list, editor))
    editor.commands[EXTRACT] = partial(_extract, editor, StepMarks(editor))


def _list(editor: Editor, buffer: Buffer, params: types.CodeActionParams) -> list[types.CodeAction]:
    prover, document = editor.prover(buffer), buffer.document
    lines = buffer.positions.whole_lines(buffer.positions.span(params.range))
    holes = prover.tactician.holes(document)
    following = next((hole.declaration for hole in holes if hole.declaration.end >= lines.start), None)
    found = informal_proofs(prover, document, [hole for hole in holes if hole.declaration == following])
    meant = [
        hole for hole, each in found.items() if hole.span.touches(lines) or each.comment.span.touches(lines)
    ]
    titles = [THIS, WITH_MODEL] if editor.models.is_configured else [THIS]
    return [
        entry(title, types.CodeActionKind.QuickFix, EXTRACT, *located(buffer, hole.span), title == WITH_MODEL)
        for hole in meant[:1]
        for title in titles
    ]


async def _extract(
    editor: Editor, marks: StepMarks, uri: str, version: int, start: int, end: int, with_model: bool = False
) -> None:
    buffer, stop = editor.buffer(uri), asyncio.Event()
    seconds = max(editor.settings.at(buffer.document.path).proof_seconds, MODEL_SECONDS if with_model else 0)
    with progress(editor, "Following the proof", cancellable=True, after=0) as report:
        model = editor.models.for_action(report) if with_model else None

        async def work(document: Document) -> Extraction:
            hole = followed_hole(editor, buffer, version, Span(start, end))
            watch = partial(marks.show, buffer, document)
            options = Options(ProjectStore(document.path), seconds, model, watch=watch, stop=stop)
            return await extract(editor.prover(buffer), document, hole, options)

        working = asyncio.create_task(between_edits(editor, buffer, work))
        # The cancel button cancels this task, and the work then ends with what it has.
        with suppress(asyncio.CancelledError):
            await asyncio.shield(working)
        stop.set()
        result = await working
    marks.keep_for(buffer, buffer.document.edited(result.edits))
    await _offer(
        editor, buffer, result, f"{result.attempt.hole.name or 'The goal'}: {result.summary}{cost(model)}"
    )


async def _offer(editor: Editor, buffer: Buffer, result: Extraction, message: str) -> None:
    """A proof goes in at once, and a skeleton if the user wants it."""
    document = buffer.document
    if result.skeleton:
        if await editor.ask(message, [INSERT]) is not None:
            editor.require_current(buffer, document)
            await editor.apply(INSERT, editor.workspace_edit(buffer, result.skeleton))
        return
    if result.edits:
        await editor.apply(THIS, editor.workspace_edit(buffer, result.edits))
    editor.tell(
        message, types.MessageType.Info if result.attempt.status == "proved" else types.MessageType.Warning
    )
