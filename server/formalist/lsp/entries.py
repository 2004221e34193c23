"""Entries of the menu that run a command. The user may move its span by typing before it runs."""

from lsprotocol import types

from formalist.lsp.buffers import Buffer
from formalist.lsp.editor import CHANGED
from formalist.statement.source import FormalistError, Span


def entry(title: str, kind: types.CodeActionKind, command: str, *arguments: object) -> types.CodeAction:
    return types.CodeAction(title, kind, command=types.Command(title, command, arguments=list(arguments)))


def located(buffer: Buffer, span: Span) -> tuple[str, int, int, int]:
    """The first arguments of such a command."""
    return buffer.uri, buffer.document.version, span.start, span.end


def followed(buffer: Buffer, version: int, start: int, end: int) -> Span:
    if not (span := buffer.track(Span(start, end), version)):
        raise FormalistError(CHANGED)
    return span
