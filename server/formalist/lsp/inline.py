"""Inline completion. Each file has one search, which begins at the edit and ends at the next."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from weakref import WeakKeyDictionary

from lsprotocol import types

from formalist.actions.proofs import Suggestion
from formalist.actions.prove import complete
from formalist.lsp import ghost_text
from formalist.lsp.buffers import Buffer
from formalist.lsp.commands import ACCEPT_STEP
from formalist.lsp.diagnostics import BURST_SECONDS
from formalist.lsp.editor import Editor
from formalist.lsp.offers import cost
from formalist.lsp.snapshots import on_snapshot
from formalist.provers.proving import Hole
from formalist.statement.source import Document, FormalistError

SETTLE_SECONDS = 0.1
"""Keys that come faster than this start nothing in the prover."""


def register(editor: Editor) -> None:
    completer = Completer(editor)
    editor.commands[ACCEPT_STEP] = partial(ghost_text.accept, editor)
    if editor.supports("text_document.inline_completion"):
        editor.on_change.append(completer.look_ahead)

    @editor.server.feature(types.TEXT_DOCUMENT_INLINE_COMPLETION)
    async def inline_completion(params: types.InlineCompletionParams) -> list[types.InlineCompletionItem]:
        with suppress(FormalistError):  # The diagnostics already say why a prover cannot run.
            buffer = editor.buffer(params.text_document.uri)
            return await completer.items(buffer, buffer.positions.offset(params.position))
        return []


@dataclass(frozen=True, slots=True)
class _Search:
    document: Document
    hole: Hole
    task: asyncio.Task[Suggestion | None]


class Completer:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._searches: WeakKeyDictionary[Buffer, _Search] = WeakKeyDictionary()

    def look_ahead(self, buffer: Buffer) -> None:
        known = self._searches.get(buffer)
        if known and known.document is buffer.document:
            if known.task.done():  # An import or a setting may have changed.
                del self._searches[buffer]
        elif buffer.cursor is not None:
            self._editor.start(buffer, "look ahead", self._begin(buffer, buffer.cursor))

    async def items(self, buffer: Buffer, cursor: int) -> list[types.InlineCompletionItem]:
        if not (search := self._search_at(buffer, cursor)):
            return []
        # Waiting in this way leaves the search running when the editor withdraws its request.
        await asyncio.wait([search.task])
        if search.task.cancelled() or not self._editor.is_current(buffer, search.document):
            return []
        suggestion = search.task.result()
        found = ghost_text.item(self._editor, buffer, cursor, suggestion) if suggestion else None
        return [found] if found else []

    async def _begin(self, buffer: Buffer, cursor: int) -> None:
        await asyncio.sleep(BURST_SECONDS)
        known = self._searches.get(buffer)
        if not known or known.document is not buffer.document:  # A request knows the cursor better.
            with suppress(FormalistError):
                self._search_at(buffer, cursor)

    def _search_at(self, buffer: Buffer, cursor: int) -> _Search | None:
        editor, document = self._editor, buffer.document
        if not editor.settings.at(buffer.document.path).inline_proofs:
            return None
        if not (hole := editor.prover(buffer).tactician.hole_at(document, cursor)):
            return None
        if known := self._searches.get(buffer):
            if known.document is document and known.hole == hole:
                return known
            known.task.cancel()
        task = asyncio.create_task(self._suggestion(buffer, document, hole))
        search = self._searches[buffer] = _Search(document, hole, task)
        return search

    async def _suggestion(self, buffer: Buffer, document: Document, hole: Hole) -> Suggestion | None:
        with suppress(FormalistError):
            if self._editor.is_current(buffer, document):
                return await on_snapshot(self._editor, buffer, partial(self._complete, buffer, hole))
        return None

    async def _complete(self, buffer: Buffer, hole: Hole, document: Document) -> Suggestion | None:
        editor, model = self._editor, None
        with suppress(FormalistError):  # A faulty model setting must not cost the steps that need no model.
            model = editor.models.for_action(lambda _: None) if editor.models.while_typing else None
        await asyncio.sleep(editor.settings.pause if model else SETTLE_SECONDS)
        try:
            return await complete(
                editor.prover(buffer),
                document,
                hole,
                editor.settings.at(buffer.document.path).proof_seconds,
                model,
            )
        finally:
            if spent := cost(model):
                editor.log(f"Looked for a step ahead.{spent}")
