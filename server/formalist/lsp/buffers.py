"""Our copy of an open file. pygls keeps none, because it would split lines at form feeds."""

import asyncio
from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from lsprotocol import types

from formalist.lsp.positions import Positions
from formalist.provers.registry import Language
from formalist.statement.changes import shared_ends
from formalist.statement.source import Diagnostic, Document, Edit, Span

REMEMBERED_CHANGES = 1000


class Buffer:
    def __init__(self, uri: str, language: Language, document: Document, encoding: str) -> None:
        self.uri, self.language, self.document = uri, language, document
        self.positions = Positions(document.text, encoding)
        self.diagnostics: dict[str, list[Diagnostic]] = {}
        """By producer, always located in the current text."""
        self.published: types.PublishDiagnosticsParams | None = None
        self.last_edited = len(document.text)
        self.cursor: int | None = None
        """Where the last edit has left it, as far as a server can tell."""
        self.outdated = asyncio.Event()
        """Set once the present text is edited or closed."""
        self._encoding = encoding
        self._changes: deque[tuple[int, Edit]] = deque(maxlen=REMEMBERED_CHANGES)
        """Each with the version that it was made to."""
        self._forgotten = document.version - 1
        """The latest version whose changes are not all remembered."""

    @property
    def all_diagnostics(self) -> list[Diagnostic]:
        return [each for produced in self.diagnostics.values() for each in produced]

    def change(self, version: int, changes: Iterable[types.TextDocumentContentChangeEvent]) -> None:
        before = self.document.version
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                edit = Edit(self.positions.span(change.range), change.text)
            else:
                edit = difference(self.document.text, change.text)
            self.document = self.document.edited([edit])
            self.positions = Positions(self.document.text, self._encoding)
            self.last_edited, self.cursor = edit.span.start, edit.span.start + len(edit.text)
            if len(self._changes) == REMEMBERED_CHANGES:
                self._forgotten = self._changes[0][0]
            self._changes.append((before, edit))
            for found in self.diagnostics.values():
                found[:] = [replace(d, span=span, fixes=()) for d in found if (span := _moved(d.span, edit))]
        self.document = replace(self.document, version=version)
        self.outdate()

    def outdate(self) -> None:
        self.outdated.set()
        self.outdated = asyncio.Event()

    def was_typing_in(self, span: Span) -> bool:
        return bool(self._changes) and span.start <= self.last_edited <= span.end

    def track(self, span: Span, version: int) -> Span | None:
        """Where the text that a span of that version covered is now, unless it was edited."""
        if version == self.document.version:
            return span
        if not self._changes or version <= self._forgotten:
            return None
        tracked: Span | None = span
        for made_to, edit in self._changes:
            if tracked and made_to >= version:
                tracked = _moved(tracked, edit)
        return tracked


def _moved(span: Span, edit: Edit) -> Span | None:
    if edit.span.end <= span.start:
        return span.shifted(edit.growth)
    return span if span.end <= edit.span.start else None


def difference(old: str, new: str) -> Edit:
    """It takes in a CRLF whole, since no position lies between the CR and the LF."""
    start, tail = shared_ends(old, new)
    if _splits_line_end(old, start):
        start -= 1
    if _splits_line_end(old, len(old) - tail):
        tail -= 1
    return Edit(Span(start, len(old) - tail), new[start : len(new) - tail])


def _splits_line_end(text: str, offset: int) -> bool:
    return text[offset - 1 : offset + 1] == "\r\n" and offset > 0
