"""Offsets in a document against positions in Lean, for which only LF and CRLF end a line."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property
from itertools import accumulate

from leanclient.aio.convert import codepoint_to_utf16, utf16_to_codepoint

from formalist.statement.source import Span

BOM = "\ufeff"


class Positions:
    def __init__(self, text: str) -> None:
        self.text = text
        self._first = int(text.startswith(BOM))

    @cached_property
    def sent(self) -> str:
        """The text that Lean is given: it can read neither a byte order mark nor half a surrogate pair."""
        return self.text[self._first :].encode(errors="replace").decode()

    @cached_property
    def _starts(self) -> list[int]:
        return [self._first, *(found.end() for found in re.finditer("\n", self.text))]

    @property
    def lines(self) -> int:
        return len(self._starts)

    @cached_property
    def _encoded(self) -> list[bytes]:
        return [self._line(line).encode(errors="replace") for line in range(self.lines)]

    @cached_property
    def _byte_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self._encoded[:-1]), initial=0))

    def byte(self, offset: int) -> int:
        line = max(bisect_right(self._starts, offset) - 1, 0)
        before = self._line(line)[: max(offset - self._starts[line], 0)]
        return self._byte_starts[line] + len(before.encode(errors="replace"))

    def offset(self, byte: int) -> int:
        line = bisect_right(self._byte_starts, byte) - 1
        return self._starts[line] + len(self._encoded[line][: byte - self._byte_starts[line]].decode())

    def position(self, offset: int) -> dict[str, int]:
        line = max(bisect_right(self._starts, offset) - 1, 0)
        return {"line": line, "character": codepoint_to_utf16(self._line(line), offset - self._starts[line])}

    def span(self, lsp_range: Mapping[str, Mapping[str, int]]) -> Span:
        return Span(self._offset(lsp_range["start"]), self._offset(lsp_range["end"]))

    def _offset(self, position: Mapping[str, int]) -> int:
        line = position["line"]
        if line >= self.lines:
            return len(self.text)
        return self._starts[line] + utf16_to_codepoint(self._line(line), position["character"])

    def _line(self, line: int) -> str:
        end = self._starts[line + 1] - 1 if line + 1 < self.lines else len(self.text)
        return self.text[self._starts[line] : end].removesuffix("\r")
