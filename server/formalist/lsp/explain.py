"""The code action that writes a declaration's read-back as its docstring."""

from functools import partial

from lsprotocol import types

from formalist.actions.explain import docstring_edit
from formalist.lsp.buffers import Buffer
from formalist.lsp.commands import WRITE_DOCSTRING
from formalist.lsp.editor import CHANGED, Editor
from formalist.lsp.entries import entry
from formalist.lsp.progress import progress
from formalist.statement.source import FormalistError, Span

WRITE = "Write the read-back as the docstring"
REPLACE = "Replace the docstring with the read-back"


def register(editor: Editor) -> None:
    editor.code_actions.append(partial(_list, editor))
    editor.commands[WRITE_DOCSTRING] = partial(_run, editor)


def _list(editor: Editor, buffer: Buffer, params: types.CodeActionParams) -> list[types.CodeAction]:
    lines = buffer.positions.whole_lines(buffer.positions.span(params.range))
    headings = editor.prover(buffer).inspector.headings(buffer.document)
    match [each for each in headings if lines.start <= each.name_span.start < lines.end]:
        case [heading]:
            title = REPLACE if heading.documented else WRITE
            place = buffer.uri, buffer.document.version, heading.name_span.end
            return [entry(title, types.CodeActionKind.RefactorRewrite, WRITE_DOCSTRING, *place)]
    return []


async def _run(editor: Editor, uri: str, version: int, offset: int) -> None:
    buffer = editor.buffer(uri)
    prover, document = editor.prover(buffer), buffer.document
    if document.version != version:
        raise FormalistError(CHANGED)
    with progress(editor, "Reading back", cancellable=True):
        found = await prover.inspector.elaborated(document, [Span(offset, offset)])
        if not found:
            raise FormalistError(
                "This declaration does not elaborate, so it has no read-back. Mend it first."
            )
        edit = await docstring_edit(prover, document, found[0])
    editor.require_current(buffer, document)
    await editor.apply(WRITE, editor.workspace_edit(buffer, [edit]))
