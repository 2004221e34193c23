"""Where the statement of a comment goes in the text, and how it is laid out there."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from formalist.provers.lean import keywords
from formalist.provers.lean.outline import Outline, outline
from formalist.provers.lean.stubs import Stub, stub_at
from formalist.provers.protocols import Draft
from formalist.statement.source import Document, Edit, Span

_TWO_LINES = re.compile(r"([^\n]*)\n?([^\n]*)")


@dataclass(frozen=True, slots=True)
class Site:
    document: Document
    kept: Span
    """What is already typed of the declaration. It starts between two commands, and may be empty."""
    indent: str
    stub: Stub | None = None
    prefixes: tuple[str, ...] = ()
    """The `open X` of each `open X in` that the kept text starts with."""
    docstring: str = ""
    leading: str = "\n"
    """What parts a declaration with no stub from the text before it."""

    @staticmethod
    def before(document: Document, offset: int, prefixes: tuple[str, ...] = ()) -> "Site":
        """For questions about the environment in which the command at an offset stands."""
        return Site(document, Span(offset, offset), "", prefixes=prefixes)

    @property
    def binders(self) -> str:
        return self.stub.binders.of(self.document.text) if self.stub and self.stub.binders else ""

    @property
    def preamble(self) -> tuple[str, ...]:
        """Commands that make the scope before the kept text into the scope of the statement."""
        return (*self.prefixes, f"variable {self.binders}") if self.binders else self.prefixes

    @property
    def bound(self) -> set[str]:
        """The names that the partial header binds."""
        groups = re.findall(r"[({⦃]([^:(){}⦃⦄]*)", self.binders)
        return {name for group in groups for name in group.split()}

    def column(self, name: str) -> int:
        """Where the signature will begin on its line."""
        return len(f"{self.indent}{self._header(name)} ".rpartition("\n")[2])

    def draft(self, name: str, signature: str, include: Sequence[str] = ()) -> Draft:
        """Complete the declaration. `include` names the section's hypotheses that it assumes."""
        stub, name = self.stub, self._name(name)
        opening = f"include {' '.join(include)} in\n" if include else ""
        whole = _spaced(self._header(name), signature) + " := by\n  sorry"
        edits = [self.insertion(self.kept.start, opening)] if stub and opening else []
        if stub is None:
            addition = self.leading + opening + whole
        elif not stub.keyword:
            addition = (" " if stub.last and stub.last.text in keywords.MODIFIERS else "\n") + whole
        elif stub.binders:
            edits += [self.insertion(stub.binders.start, f"{name} ")] if name != stub.name else []
            addition = whole.removeprefix(self._header(name))
        else:
            addition = whole.removeprefix(_spaced(stub.keyword, stub.name))
        return Draft(name, opening + whole, (*edits, self._ending(addition)))

    def exact_text(self, edits: Sequence[Edit]) -> str:
        """The whole command that the edits make of the kept text."""
        text, start = self.document.text, self.kept.start
        own = [edit for edit in edits if edit.span.start >= start]
        end = max([self.kept.end, *(edit.span.end for edit in own)])
        piece = Document(self.document.path, text[start:end])
        edited = piece.edited(Edit(edit.span.shifted(-start), edit.text) for edit in own)
        return self.indent + edited.text.replace("\r\n", "\n")

    def _name(self, proposed: str) -> str:
        """A name that the user has typed is kept, and an `example` has none."""
        stub = self.stub
        return stub.name if stub and (stub.name or stub.keyword == "example") else proposed

    def _header(self, name: str) -> str:
        return _spaced((self.stub and self.stub.keyword) or "theorem", self._name(name), self.binders)

    def insertion(self, offset: int, text: str) -> Edit:
        return Edit(Span(offset, offset), self.laid_out(text))

    def _ending(self, addition: str) -> Edit:
        """It takes the place of a typed colon, since binders may have to come before that."""
        text, end = self.document.text, self.kept.end
        start = self.stub.end if self.stub else end
        rest, following = _next_lines(text, end)
        if rest.strip():
            return Edit(Span(start, end + len(rest) - len(rest.lstrip(" "))), self.laid_out(addition + "\n"))
        gap = "" if following.split()[:1] in ([], ["end"]) else self.document.newline
        return Edit(Span(start, end), self.laid_out(addition) + gap)

    def laid_out(self, text: str) -> str:
        return re.sub(r"\n(?!\n)", "\n" + self.indent, text).replace("\n", self.document.newline)


def site_of(document: Document, comment: Span) -> Site:
    """After a docstring that waits for it; for any other comment, at the next boundary between commands."""
    text, cut = document.text, outline(document.text)
    index = cut.last_starting_by(comment.start)
    command = cut.commands[index] if index >= 0 else None
    docstring = command and command.docstring
    if command and docstring and docstring.start == comment.start and (stub := stub_at(text, cut, index)):
        kept = Span(command.span.start, stub.colon.end if stub.colon else stub.end)
        prefixes = command.prefixes(text)
        return Site(document, kept, indent_at(text, comment.start), stub, prefixes, docstring.text)
    last = _last_to_pass(cut, index, comment)
    if _dangles(cut, index if last is None else last):
        # A declaration put here would take that waiting docstring for its own.
        first = next(i for i in range(index, -1, -1) if not _dangles(cut, i - 1))
        start = cut.commands[first].span.start
        return Site(document, Span(start, start), indent_at(text, start), leading="")
    if last is None:
        return Site(document, Span(comment.end, comment.end), indent_at(text, comment.start))
    end = max(_end_with_comments(cut, last), comment.end)
    return Site(document, Span(end, end), indent_at(text, cut.commands[last].span.start), leading="\n\n")


def _dangles(cut: Outline, index: int) -> bool:
    return index >= 0 and not cut.commands[index].keyword and cut.commands[index].docstring is not None


def _last_to_pass(cut: Outline, index: int, comment: Span) -> int | None:
    """The command that must end before a declaration can stand, if any: no theorem fits inside one."""
    words = [command.keyword for command in cut.commands]
    if comment.start < cut.header_end:
        return cut.last_starting_by(cut.header_end - 1)
    if cut.mutual_around(index) and "end" in words[index:]:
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


def indent_at(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip(" "))]


def _next_lines(text: str, offset: int) -> tuple[str, str]:
    """The rest of this line, and the whole of the next."""
    found = _TWO_LINES.match(text, offset)
    assert found, "the pattern matches the empty text"
    return found[1], found[2]


def above(document: Document, declaration: int, text: str) -> Edit:
    """It puts a command before the one at an offset, before its `mutual` block, and before its comments."""
    cut = outline(document.text)
    index = cut.last_starting_by(declaration)
    first = (cut.mutual_around(index) or cut.commands[index]).tokens[0]
    for comment in reversed(cut.lexed.comments):
        touches = comment.end <= first.start and document.text[comment.end : first.start].isspace()
        if touches and first.breaks == 1 and comment.breaks and comment.kind in ("line", "block"):
            first = comment
    site = Site(document, Span(first.start, first.start), indent_at(document.text, first.start))
    return site.insertion(first.start, f"{text}\n\n")
