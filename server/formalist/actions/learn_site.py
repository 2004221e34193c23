"""Where learned definitions go in a file: below its own, and above the comments that will use them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Self

from formalist.actions.breakage import described, new_errors
from formalist.prose.corpus.passages import plain, without_label
from formalist.provers.protocols import Prover
from formalist.statement.source import Document, Edit, FormalistError, Span

_PREFIX = re.compile(r"(?m)^(?:[ \t]*@\[.*\]|.* in)[ \t]*\r?\n\Z")


@dataclass(frozen=True, slots=True)
class Site:
    prover: Prover
    document: Document
    offset: int

    @classmethod
    async def of(cls, prover: Prover, document: Document, before: int | None) -> Self:
        waiting = [
            each.span.start for each in prover.scanner.comments(document) if each.state == "unformalized"
        ]
        if before is None and waiting:
            declared = await prover.inspector.elaborated(document)
            last = max((each.span.end for each in declared if each.kind == "definition"), default=0)
            before = next((start for start in waiting if start >= last), None)
        return cls(prover, document, len(document.text) if before is None else _top(prover, document, before))

    @property
    def above(self) -> Document:
        return Document(self.document.path, self.document.text[: self.offset], self.document.version)

    async def edits(self, grown: Document) -> tuple[Edit, ...]:
        """They make `above` into `grown`, and raise if that would break what is below."""
        if grown.text == self.above.text:
            return ()
        below, newline = self.document.text[self.offset :], self.document.newline
        line_ends = grown.text[len(grown.text.rstrip()) :].count("\n")
        gap = newline * (2 - line_ends) if below else ""
        # The text above may have had no line end to go by.
        added = (
            replace(each, text=re.sub(r"\r?\n", newline, each.text))
            for each in _differences(self.above.text, grown.text + gap)
        )
        edits = (*added, *self._removals(grown))
        if any(each.name_span.start >= self.offset for each in self.prover.inspector.headings(self.document)):
            after = self.document.edited(edits)
            for error in await new_errors(self.prover, self.document, after):
                raise FormalistError(
                    f"The definitions would break what is below them, at {described(error, after)}"
                )
        return edits

    def _removals(self, grown: Document) -> Iterator[Edit]:
        """A comment that has become a definition's docstring waits for nothing any more."""
        text, comments = self.document.text, self.prover.scanner.comments
        above = {each.prose for each in comments(self.above)}
        new = [plain(each.prose) for each in comments(grown) if each.prose not in above]
        for comment in (each for each in comments(self.document) if each.span.start >= self.offset):
            words = without_label(plain(comment.prose))
            if comment.state == "unformalized" and words and any(each.startswith(words) for each in new):
                end = len(text) - len(text[comment.span.end :].lstrip("\r\n"))
                yield Edit(Span(comment.span.start, end), "")


def _top(prover: Prover, document: Document, offset: int) -> int:
    """The start of the declaration or comment at the offset, with all that is attached above it."""
    text, comments = document.text, prover.scanner.comments(document)
    starts = [each.name_span.start for each in prover.inspector.headings(document)]
    starts += [each.span.start for each in comments if each.span.start <= offset <= each.span.end]
    lines = (text.rfind("\n", 0, start) + 1 for start in starts)
    top = max((line for line in lines if line <= offset), default=text.rfind("\n", 0, offset) + 1)
    attached = {
        text.find("\n", each.span.end) + 1: each.span.start for each in comments if each.state == "other"
    }
    while top:
        line = text.rfind("\n", 0, attached.get(top, top - 1)) + 1
        if not (
            _PREFIX.match(text[line:top]) or (top in attached and not text[line : attached[top]].strip())
        ):
            break
        top = line
    return top


def _differences(old: str, new: str) -> Iterator[Edit]:
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    starts = [0, *accumulate(map(len, before))]
    for how, first, last, start, end in SequenceMatcher(None, before, after).get_opcodes():
        if how != "equal":
            yield Edit(Span(starts[first], starts[last]), "".join(after[start:end]))
