"""The comments and declarations of a Lean file, from its text alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from formalist.provers.lean import architect, keywords
from formalist.provers.lean.lexer import Token
from formalist.provers.lean.outline import Command, outline
from formalist.provers.lean.stubs import stub_at
from formalist.provers.protocols import Comment
from formalist.statement.source import Diagnostic, Document, Span

OPEN_ANSWER = re.compile(r"\banswer\(\s*sorry\s*\)")
"""The slot of a question whose answer is not yet given."""


@dataclass(frozen=True, slots=True)
class Declaration:
    keyword: str
    name: str
    """As written. An `example` or an anonymous instance has the empty name."""
    name_span: Span
    """That of the keyword where there is no name."""
    span: Span
    """From any `open X in` before the docstring to the end of the body."""
    docstring: Comment | None


class LeanScanner:
    def comments(self, document: Document) -> list[Comment]:
        return list(_comments(document.text))

    def selected(self, document: Document, selection: Span) -> Comment | None:
        chosen = []
        for comment in self.comments(document):
            start = max(selection.start - comment.span.start, 0)
            words = comment.prose[start : max(selection.end - comment.span.start, 0)]
            if words.strip():
                chosen.append(replace(comment, prose=(" " * start + words).ljust(len(comment.prose))))
        return chosen[0] if len(chosen) == 1 else None

    def problems(self, document: Document) -> list[Diagnostic]:
        opening = outline(document.text).lexed.unterminated
        if opening is None:
            return []
        message = "This comment is never closed. End it with `-/`."
        if "/-" in document.text[opening.end :]:
            message += " Each `/-` inside it, even in `+/-`, opens a comment that needs its own `-/`."
        span = Span(opening.start, opening.end)
        return [Diagnostic(span, "error", "unterminated-comment", "formalist", message)]

    def declarations(self, document: Document) -> list[Declaration]:
        return list(_declarations(document.text))


@lru_cache(maxsize=4)
def _comments(text: str) -> list[Comment]:
    cut = outline(text)
    stubs = {
        command.docstring.start: stub
        for index, command in enumerate(cut.commands)
        if command.docstring and (stub := stub_at(text, cut, index))
    }
    comments = (_comment(text, run) for run in _runs(text, cut.lexed.comments))
    found = [replace(c, state=stubs[c.span.start].state) if c.span.start in stubs else c for c in comments]
    return architect.marked(text, found)


@lru_cache(maxsize=4)
def _declarations(text: str) -> list[Declaration]:
    return [_declaration(text, c) for c in outline(text).commands if c.keyword in keywords.DECLARATIONS]


def _runs(text: str, comments: list[Token]) -> Iterator[list[Token]]:
    """`--` comments that have adjacent lines to themselves go together."""
    run: list[Token] = []
    for comment in comments:
        continues = run and run[-1].kind == comment.kind == "line" and run[-1].breaks and comment.breaks == 1
        if run and not (continues and text[run[-1].end : comment.start].isspace()):
            yield run
            run = []
        run.append(comment)
    if run:
        yield run


def _comment(text: str, run: list[Token]) -> Comment:
    pieces, done = [], run[0].start
    for token in run:
        if token.kind == "line":
            words = token.text.lstrip("-").rjust(len(token.text))
        else:
            opening = 2 if token.kind == "block" else 3
            words = " " * opening + token.text[opening:-2] + "  "
        pieces += [text[done : token.start], words]
        done = token.end
    return Comment(Span(run[0].start, done), "".join(pieces), "other")


def _declaration(text: str, command: Command) -> Declaration:
    cut, tokens = outline(text), command.tokens
    own = command.preamble[-1].end if command.preamble else 0
    index = 0
    while tokens[index].start < own or tokens[index].text != command.keyword:
        index = cut.after_group(tokens, index)
    keyword, rest = tokens[index], tokens[index + 1 :]
    if rest and rest[0].text in ("inductive", "abbrev"):
        rest = rest[1:]
    if len(rest) > 1 and rest[1].text == "priority":
        rest = rest[cut.after_group(rest, 0) :]
    name = rest[0] if rest and rest[0].kind == "word" and command.keyword != "example" else None
    return Declaration(
        command.keyword,
        name.text if name else "",
        Span((name or keyword).start, (name or keyword).end),
        command.span,
        _comment(text, [command.docstring]) if command.docstring else None,
    )
