"""Where the statement of a comment goes in the text, and how it is laid out there."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from formalist.provers.lean import keywords
from formalist.provers.lean.outline import Outline, outline
from formalist.provers.lean.stubs import Stub, stub_at
from formalist.statement.source import Document, Edit, Span

_REST_OF_LINE = re.compile(r"[^\r\n]*")
_TWO_LINES = re.compile(r"[^\n]*\n?([^\n]*)")


@dataclass(frozen=True, slots=True)
class Site:
    document: Document
    kept: Span
    """What is already typed of the declaration. It starts between two commands, and may be empty."""
    indent: str
    stub: Stub | None = None
    prefixes: tuple[str, ...] = ()
    """The `open X` of each `open X in` that the kept text starts with."""
    apart: bool = False
    """The declaration follows other code, not its comment."""

    @property
    def binders(self) -> str:
        return self.stub.binders.of(self.document.text) if self.stub and self.stub.binders else ""

    @property
    def preamble(self) -> tuple[str, ...]:
        """Commands that make the scope before the kept text into the scope of the statement."""
        return (*self.prefixes, f"variable {self.binders}") if self.binders else self.prefixes

    @property
    def typed_name(self) -> str | None:
        """The name, if the user has settled it. An `example` has the empty one."""
        return self.stub.name if self.stub and (self.stub.name or self.stub.keyword == "example") else None

    def declaration(self, name: str, signature: str) -> str:
        keyword = (self.stub and self.stub.keyword) or "theorem"
        return _spaced(keyword, name, self.binders, signature) + " := by\n  sorry"

    def edits(self, name: str, signature: str, include: Sequence[str] = ()) -> tuple[Edit, ...]:
        """Complete the declaration. `include` names the section's hypotheses that it assumes."""
        stub, text, end = self.stub, self.document.text, self.kept.end
        whole = self.declaration(name, signature)
        edits = []
        opening = f"include {' '.join(include)} in\n" if include else ""
        if stub and opening:
            edits.append(self._edit(Span(self.kept.start, self.kept.start), opening))
        if stub and stub.keyword:
            if stub.binders and self.typed_name is None:
                edits.append(Edit(Span(stub.binders.start, stub.binders.start), name + " "))
            typed = _spaced(stub.keyword, name if stub.binders else stub.name, self.binders)
            addition = whole.removeprefix(typed)
        elif stub and stub.last and stub.last.text in keywords.MODIFIERS:
            addition = " " + whole
        elif stub:
            addition = "\n" + whole
        else:
            addition = "\n" * (1 + self.apart) + opening + whole
        span = Span(stub.end if stub else end, end)
        rest = _rest_of_line(text, end)
        if rest.strip():
            addition += "\n"
        else:
            span = Span(span.start, end + len(rest))
            if _crowded(text, end):
                return (*edits, self._edit(span, addition, self.document.newline))
        return (*edits, self._edit(span, addition))

    def exact_text(self, edits: Sequence[Edit]) -> str:
        """The whole command that the edits make of the kept text."""
        text, start = self.document.text, self.kept.start
        own = [edit for edit in edits if edit.span.start >= start]
        end = max([self.kept.end, *(edit.span.end for edit in own)])
        piece = Document(self.document.path, text[start:end])
        edited = piece.edited(Edit(edit.span.shifted(-start), edit.text) for edit in own)
        return self.indent + edited.text.replace("\r\n", "\n")

    def _edit(self, span: Span, text: str, after: str = "") -> Edit:
        laid_out = re.sub(r"\n(?!\n)", lambda _: "\n" + self.indent, text)
        return Edit(span, laid_out.replace("\n", self.document.newline) + after)


def site_of(document: Document, comment: Span) -> Site:
    """After a docstring that waits for it; for any other comment, at the next boundary between commands."""
    text, cut = document.text, outline(document.text)
    index = cut.last_starting_by(comment.start)
    command = cut.commands[index] if index >= 0 else None
    docstring = command and command.docstring
    if command and docstring and docstring.start == comment.start and (stub := stub_at(text, cut, index)):
        kept = Span(command.span.start, stub.colon.end if stub.colon else stub.end)
        prefixes = tuple(span.of(text) for span in command.preamble)
        return Site(document, kept, _indent(text, comment.start), stub, prefixes)
    last = _last_to_pass(cut, index, comment)
    if last is None:
        return Site(document, Span(comment.end, comment.end), _indent(text, comment.start))
    end = max(_end_with_comments(cut, last), comment.end)
    return Site(document, Span(end, end), _indent(text, cut.commands[last].span.start), apart=True)


def _last_to_pass(cut: Outline, index: int, comment: Span) -> int | None:
    """The command that must end before a declaration can stand, if any: no theorem fits inside one."""
    words = [command.keyword for command in cut.commands]
    if comment.start < cut.header_end:
        return cut.last_starting_by(cut.header_end - 1)
    block = next((word for word in reversed(words[: index + 1]) if word in ("mutual", "end")), "")
    if block == "mutual" and "end" in words[index:]:
        return words.index("end", index)
    if index < 0 or cut.commands[index].tokens[0].kind == "moduledoc":
        return None
    return index if comment.start < _end_with_comments(cut, index) else None


def _end_with_comments(cut: Outline, index: int) -> int:
    """A command keeps the comments on its last line, and those indented under it."""
    command, comments = cut.commands[index], cut.lexed.comments
    end = command.span.end
    limit = cut.commands[index + 1].span.start if index + 1 < len(cut.commands) else float("inf")
    for comment in comments[bisect_left(comments, end, key=lambda token: token.start) :]:
        if comment.start >= limit or (comment.breaks and comment.column <= command.tokens[0].column):
            break
        end = comment.end
    return end


def _spaced(*parts: str) -> str:
    """A signature that was wrapped before its first binder brings its own line end."""
    return " ".join(filter(None, parts)).replace(" \n", "\n")


def _indent(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip(" "))]


def _rest_of_line(text: str, offset: int) -> str:
    found = _REST_OF_LINE.match(text, offset)
    return found[0] if found else ""


def _crowded(text: str, offset: int) -> bool:
    """Whether the next line starts something that a blank line should set apart."""
    found = _TWO_LINES.match(text, offset)
    return bool(found and found[1].split()[:1] not in ([], ["end"]))
