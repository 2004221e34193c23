"""A progress bar in the editor, whose cancel button stops the work."""

import asyncio
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from formalist.lsp.editor import Editor
from formalist.provers.protocols import Progress

NOTICEABLE_SECONDS = 0.5


@contextmanager
def progress(
    editor: Editor, title: str, *, cancellable: bool = False, after: float = NOTICEABLE_SECONDS
) -> Iterator[Progress]:
    """Work that ends sooner than `after` seconds shows nothing."""
    bars, token, worker = editor.server.work_done_progress, uuid.uuid4().hex, asyncio.current_task()
    latest: str | None = None

    async def show() -> None:
        await asyncio.sleep(after)
        with suppress(JsonRpcException):  # The editor may decline to show a bar.
            await bars.create_async(token)
            bars.begin(token, types.WorkDoneProgressBegin(title, cancellable=cancellable, message=latest))
            if worker and cancellable:
                # pygls cancels only this future.
                bars.tokens[token].add_done_callback(lambda _: worker.cancel())

    def report(message: str) -> None:
        nonlocal latest
        if token in bars.tokens and message != latest:
            bars.report(token, types.WorkDoneProgressReport(message=message))
        latest = message

    showing = asyncio.create_task(show()) if editor.supports("window.work_done_progress") else None
    try:
        yield report
    finally:
        if showing:
            showing.cancel()
        if token in bars.tokens:
            bars.end(token, types.WorkDoneProgressEnd())
