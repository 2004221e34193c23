"""Diagnostics as the user types, kept per producer: the scanner's at once, the prover's when they come."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from lsprotocol import types

from formalist.actions.check import HINT, PRODUCERS, RELAY, scan
from formalist.lsp.buffers import Buffer
from formalist.lsp.editor import Editor
from formalist.lsp.progress import NOTICEABLE_SECONDS, progress
from formalist.statement.source import Diagnostic, FormalistError, Span

SCANNER = "scanner"
DECLINED = "declined"
# Long enough to merge a burst of changes, and too short to show beside the prover's own time.
BURST_SECONDS = 0.01
GLANCE_SECONDS = 0.05


def register(editor: Editor) -> None:
    editor.on_change.append(lambda buffer: editor.start(buffer, "diagnostics", _refresh(editor, buffer)))
    editor.code_actions.append(lambda buffer, params: _fixes(editor, buffer, params))


def publish(editor: Editor, buffer: Buffer, producer: str, found: list[Diagnostic]) -> None:
    buffer.diagnostics[producer] = found
    everything = [to_protocol(buffer, each) for produced in buffer.diagnostics.values() for each in produced]
    params = types.PublishDiagnosticsParams(buffer.uri, everything, buffer.document.version)
    editor.server.text_document_publish_diagnostics(params)


def to_protocol(buffer: Buffer, diagnostic: Diagnostic) -> types.Diagnostic:
    return types.Diagnostic(
        range=buffer.positions.range(diagnostic.span),
        message=diagnostic.message,
        severity=types.DiagnosticSeverity[diagnostic.severity.title()],
        code=diagnostic.code or None,
        source=diagnostic.source,
    )


async def _refresh(editor: Editor, buffer: Buffer) -> None:
    """The next change cancels this, so the snapshot is current whenever it publishes."""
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
        publish(editor, buffer, SCANNER, hints if editor.settings.hints else [])
        for producer, produce in PRODUCERS.items():
            if producer == RELAY and quiet:
                continue
            await asyncio.sleep(BURST_SECONDS if producer == RELAY else editor.settings.pause)
            # The first check loads the imports, which is always worth a bar.
            after = NOTICEABLE_SECONDS if producer in buffer.diagnostics else 0
            with progress(editor, document.path.name, after=after) as report:
                with _relaying_early(editor, buffer) if producer == RELAY else nullcontext():
                    found = await produce(prover, document, report)
                publish(editor, buffer, producer, found)
    except FormalistError as error:
        # A diagnostic stays in view, where a message would pop up at each keystroke.
        first_line = buffer.positions.whole_lines(Span(0, 0))
        publish(
            editor, buffer, producer, [Diagnostic(first_line, "error", "not-run", "formalist", str(error))]
        )


@contextmanager
def _relaying_early(editor: Editor, buffer: Buffer) -> Iterator[None]:
    """An error at the top of a long file must not wait until the whole file is checked."""

    async def glance() -> None:
        while True:
            await asyncio.sleep(GLANCE_SECONDS)
            found = editor.prover(buffer).so_far(buffer.document)
            if found and found != buffer.diagnostics.get(RELAY):
                publish(editor, buffer, RELAY, found)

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
        for found in buffer.diagnostics.values()
        for diagnostic in found
        if diagnostic.span.touches(selection)
        for fix in diagnostic.fixes
    ]
