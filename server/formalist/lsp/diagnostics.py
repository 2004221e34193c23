"""Diagnostics as the user types, kept per producer: the scanner's, the prover's, and on a pause our own."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from lsprotocol import types

from formalist.actions.check import HINT, scan
from formalist.actions.silence import audible
from formalist.lsp.buffers import Buffer
from formalist.lsp.editor import Editor
from formalist.lsp.meaning import Meanings
from formalist.lsp.progress import NOTICEABLE_SECONDS, progress
from formalist.lsp.status import Statuses
from formalist.lsp.watching import watch
from formalist.provers.protocols import Progress
from formalist.statement.source import Diagnostic, FormalistError, Span

SCANNER = "scanner"
RELAY = "prover"
MEANING = "meaning"
DECLINED = "declined"
_IN_TURN = (SCANNER, RELAY, MEANING)
# Long enough to merge a burst of changes, and too short to show beside the prover's own time.
BURST_SECONDS = 0.01
GLANCE_SECONDS = 0.05


def register(editor: Editor) -> None:
    meanings, statuses = Meanings(editor), Statuses(editor)

    def refresh(buffer: Buffer) -> None:
        editor.start(buffer, "diagnostics", _refresh(editor, buffer, meanings, statuses))

    def start_afresh(buffer: Buffer) -> None:
        meanings.forget(buffer)
        refresh(buffer)

    editor.on_change.append(refresh)
    watch(editor, start_afresh)
    editor.code_actions.append(lambda buffer, params: _fixes(editor, buffer, params))


def publish(editor: Editor, buffer: Buffer, producer: str, found: list[Diagnostic]) -> None:
    with suppress(FormalistError):  # The meaning checks report broken settings.
        found = audible(editor.prover(buffer), buffer.document, found) if found else found
    buffer.diagnostics[producer] = found
    everything = [to_protocol(buffer, each) for each in buffer.all_diagnostics]
    params = types.PublishDiagnosticsParams(buffer.uri, everything, buffer.document.version)
    # In VS Code, each of these cancels a menu of code actions that the user has just asked for.
    if params != buffer.published:
        buffer.published = params
        editor.server.text_document_publish_diagnostics(params)


def to_protocol(buffer: Buffer, diagnostic: Diagnostic) -> types.Diagnostic:
    return types.Diagnostic(
        range=buffer.positions.range(diagnostic.span),
        message=diagnostic.message,
        severity=types.DiagnosticSeverity[diagnostic.severity.title()],
        code=diagnostic.code or None,
        source=diagnostic.source,
    )


async def _refresh(editor: Editor, buffer: Buffer, meanings: Meanings, statuses: Statuses) -> None:
    """The next change cancels this, so the snapshot is current whenever it publishes."""
    paused = time.monotonic() + editor.settings.pause
    await asyncio.sleep(BURST_SECONDS)
    document, quiet, producer = buffer.document, editor.is_quiet(buffer), SCANNER
    if quiet:
        buffer.diagnostics.pop(RELAY, None)
    try:
        prover = editor.prover(buffer)
        scanned = scan(prover, document)
        hints = [each for each in scanned if each.code == HINT]
        problems = [each for each in scanned if each.code != HINT]
        if problems:
            # The prover would only say the same again, less clearly.
            buffer.diagnostics.clear()
            publish(editor, buffer, SCANNER, [] if quiet else problems)
            return
        marks = buffer.diagnostics.get(DECLINED, [])
        marks[:] = [mark for mark in marks if any(mark.span.touches(hint.span) for hint in hints)]
        publish(editor, buffer, SCANNER, hints if editor.settings.at(document.path).hints else [])
        if not quiet:
            producer = RELAY
            with statuses.checking(buffer), _bar(editor, buffer) as report, _relaying_early(editor, buffer):
                publish(editor, buffer, RELAY, await prover.diagnostics(document, report))
        await asyncio.sleep(paused - time.monotonic())
        producer = MEANING
        with statuses.checking(buffer), _bar(editor, buffer) as report:
            publish(editor, buffer, MEANING, await meanings.diagnostics(buffer, report))
    except FormalistError as error:
        # What the checks that did not run have said is about an earlier text.
        for skipped in _IN_TURN[_IN_TURN.index(producer) :]:
            buffer.diagnostics.pop(skipped, None)
        # A diagnostic stays in view, where a message would pop up at each keystroke.
        first_line = buffer.positions.whole_lines(Span(0, 0))
        publish(
            editor, buffer, producer, [Diagnostic(first_line, "error", "not-run", "formalist", str(error))]
        )


def _bar(editor: Editor, buffer: Buffer) -> AbstractContextManager[Progress]:
    """The first check loads the imports, which is always worth a bar."""
    loads = not buffer.diagnostics.keys() & {RELAY, MEANING}
    return progress(editor, buffer.document.path.name, after=0 if loads else NOTICEABLE_SECONDS)


@contextmanager
def _relaying_early(editor: Editor, buffer: Buffer) -> Iterator[None]:
    """An error at the top of a long file must not wait until the whole file is checked."""

    async def glance() -> None:
        shown: list[Diagnostic] = []
        while True:
            await asyncio.sleep(GLANCE_SECONDS)
            found = editor.prover(buffer).so_far(buffer.document)
            if found and found != shown:
                publish(editor, buffer, RELAY, shown := found)

    glancing = asyncio.create_task(glance())
    try:
        yield
    finally:
        glancing.cancel()


def _fixes(editor: Editor, buffer: Buffer, params: types.CodeActionParams) -> list[types.CodeAction]:
    selection = buffer.positions.span(params.range)
    return [
        types.CodeAction(
            fix.title,
            types.CodeActionKind.QuickFix,
            diagnostics=[to_protocol(buffer, diagnostic)],
            edit=editor.workspace_edit(buffer, fix.edits),
        )
        for diagnostic in buffer.all_diagnostics
        if diagnostic.span.touches(selection)
        for fix in diagnostic.fixes
    ]
