"""Text, places in it, and what is said about them. Offsets count code points, as Python's do."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Severity = Literal["error", "warning", "information", "hint"]


class FormalistError(Exception):
    """The work could not run. The message is for the user, and says what to do."""


@dataclass(frozen=True, slots=True, order=True)
class Span:
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)

    def touches(self, other: "Span") -> bool:
        return self.start <= other.end and other.start <= self.end


@dataclass(frozen=True, slots=True)
class Edit:
    span: Span
    text: str

    @property
    def growth(self) -> int:
        """By how much it moves what follows."""
        return len(self.text) - (self.span.end - self.span.start)


@dataclass(frozen=True, slots=True)
class Document:
    """One snapshot of a file, saved or not, with its line ends as they are."""

    path: Path
    text: str
    version: int = 0

    @property
    def newline(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"

    def line_of(self, offset: int) -> int:
        """Counted from 1, as messages give it."""
        return self.text.count("\n", 0, offset) + 1

    def edited(self, edits: Iterable[Edit]) -> "Document":
        """Apply edits that do not overlap. Insertions at one offset keep their order."""
        pieces, done = [], 0
        for edit in sorted(edits, key=lambda edit: edit.span):
            pieces += [self.text[done : edit.span.start], edit.text]
            done = edit.span.end
        return Document(self.path, "".join(pieces) + self.text[done:], self.version + 1)


@dataclass(frozen=True, slots=True)
class Fix:
    title: str
    edits: tuple[Edit, ...]


@dataclass(frozen=True, slots=True)
class Diagnostic:
    span: Span
    severity: Severity
    code: str
    source: Literal["lean", "agda", "formalist"]
    message: str
    fixes: tuple[Fix, ...] = ()
