"""What an entry of the menu stands for. It travels to the editor and back, while the user may type."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from lsprotocol import types
from pydantic import TypeAdapter

from formalist.actions.offers import Choice
from formalist.lsp.buffers import Buffer
from formalist.lsp.editor import CHANGED
from formalist.provers.protocols import Comment, Scanner
from formalist.statement.source import FormalistError, Span


@dataclass(frozen=True, slots=True)
class Ticket:
    uri: str
    version: int
    span: Span
    selected: bool
    """Whether the span is a selection, or a whole hinted comment."""
    choice: Choice | None = None
    """What the user was shown."""
    with_model: bool = False

    @classmethod
    def parse(cls, data: object) -> Self:
        return TypeAdapter(cls).validate_python(data)

    def comment(self, scanner: Scanner, buffer: Buffer) -> Comment:
        """In the current text."""
        span = buffer.track(self.span, self.version)
        if not span or not (comment := _comment_at(scanner, buffer, span, self.selected)):
            raise FormalistError(CHANGED)
        return comment


def ticket_at(
    scanner: Scanner, buffer: Buffer, range: types.Range, marks: Sequence[types.Diagnostic] = ()
) -> tuple[Ticket, Comment] | None:
    span = buffer.positions.span(range)
    # Editors ask about a diagnostic by giving its range, and a selected word is only a cursor.
    selected = all(range != mark.range for mark in marks) and len(span.of(buffer.document.text).split()) > 1
    if not (comment := _comment_at(scanner, buffer, span, selected)):
        return None
    ticket = Ticket(buffer.uri, buffer.document.version, span if selected else comment.span, selected)
    return ticket, comment


def _comment_at(scanner: Scanner, buffer: Buffer, span: Span, selected: bool) -> Comment | None:
    if selected:
        return scanner.selected(buffer.document, span)
    line = buffer.positions.whole_lines(span)
    near = [c for c in scanner.comments(buffer.document) if c.state != "other" and c.span.touches(line)]
    return min(near, key=lambda comment: not comment.span.touches(span), default=None)
