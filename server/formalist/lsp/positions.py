"""The one place where the protocol's positions and our offsets are converted."""

import re
from bisect import bisect_right
from functools import cached_property

from lsprotocol.types import Position, Range

from formalist.statement.source import Span

# Not `splitlines`, which also breaks at form feeds and U+2028.
_LINE_END = re.compile(r"\r\n?|\n")
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    def __init__(self, text: str, encoding: str) -> None:
        self._text = text
        self._codec, self._unit = _CODECS[encoding]

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(match.end() for match in _LINE_END.finditer(self._text))]

    def _line(self, number: int) -> str:
        end = self._starts[number + 1] if number + 1 < len(self._starts) else len(self._text)
        return self._text[self._starts[number] : end].rstrip("\r\n")

    def _width(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._unit

    def offset(self, position: Position) -> int:
        """A position past the end of its line or of the text means that end, as the protocol says."""
        if position.line >= len(self._starts):
            return len(self._text)
        line = self._line(position.line)[: position.character]
        fitting = bisect_right(range(len(line) + 1), position.character, key=lambda n: self._width(line[:n]))
        return self._starts[position.line] + fitting - 1

    def position(self, offset: int) -> Position:
        number = bisect_right(self._starts, offset) - 1
        return Position(number, self._width(self._line(number)[: offset - self._starts[number]]))

    def span(self, range: Range) -> Span:
        return Span(*sorted((self.offset(range.start), self.offset(range.end))))

    def range(self, span: Span) -> Range:
        return Range(self.position(span.start), self.position(span.end))

    def whole_lines(self, span: Span) -> Span:
        first, last = self.position(span.start).line, self.position(span.end).line
        return Span(self._starts[first], self._starts[last] + len(self._line(last)))
