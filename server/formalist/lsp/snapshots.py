"""Work that a keystroke stops. A search that went on would keep pulling the prover back to the old text."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from formalist.lsp.buffers import Buffer
from formalist.lsp.editor import CHANGED, Editor
from formalist.statement.source import Document, FormalistError

Result = TypeVar("Result")
Work = Callable[[Document], Coroutine[Any, Any, Result]]


class Outdated(FormalistError):
    def __init__(self) -> None:
        super().__init__(CHANGED)


async def on_snapshot(editor: Editor, buffer: Buffer, work: Work[Result]) -> Result:
    """The result fits the current text. Raises `Outdated` as soon as it no longer would."""
    document = buffer.document
    working, waiting = asyncio.create_task(work(document)), asyncio.create_task(buffer.outdated.wait())
    try:
        await asyncio.wait([working, waiting], return_when=asyncio.FIRST_COMPLETED)
        if not working.done() or not editor.is_current(buffer, document):
            raise Outdated
        return working.result()
    finally:
        working.cancel()
        waiting.cancel()


async def between_edits(editor: Editor, buffer: Buffer, work: Work[Result]) -> Result:
    """Work that an edit has stopped starts again after a pause."""
    while editor.buffers.get(buffer.uri) is buffer:
        with suppress(Outdated):
            return await on_snapshot(editor, buffer, work)
        await asyncio.sleep(editor.settings.pause)
    raise Outdated
