"""LeanArchitect's stubs, whose statement is written in LaTeX but not yet in Lean.

@[blueprint "even-square" (statement := /-- If $n$ is even, then $n^2$ is even. -/)]
theorem even_square : (sorry : Prop) := by
  sorry
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from formalist.provers.lean import keywords
from formalist.provers.lean.lexer import Token
from formalist.provers.lean.outline import Command, outline
from formalist.provers.lean.sites import Site
from formalist.provers.lean.stubs import Stub
from formalist.provers.protocols import Comment, Draft, Excerpt
from formalist.statement.source import Document, Edit, Span

_OPEN_CLAIM = [":", "(", "sorry", ":", "Prop", ")"]


@dataclass(frozen=True, slots=True)
class _Node:
    command: Command
    statement: Token
    header: Stub
    """Its `colon` is the whole of `: (sorry : Prop)`."""


@dataclass(frozen=True, slots=True)
class _StubSite(Site):
    """Only the claim is replaced: the attribute, the name and the proof with its `sorry_using` stay."""

    def draft(self, name: str, signature: str, include: Sequence[str] = ()) -> Draft:
        assert self.stub and self.stub.colon
        whole = Site.draft(self, name, signature, include)
        claim = signature if signature.startswith("\n") else f" {signature}"
        ending = Edit(Span(self.stub.end, self.stub.colon.end), self.laid_out(claim))
        return replace(whole, edits=(*whole.edits[:-1], ending))


def marked(text: str, comments: list[Comment]) -> list[Comment]:
    """The comments of a file, among which the statement of each stub is now unformalized."""
    stubs = list(_stubs(text))
    named = _by_name(text) if stubs else {}
    uses = {node.statement.start: _uses(text, node.command, named) for node in stubs}
    return [
        replace(comment, state="unformalized", uses=uses[comment.span.start])
        if comment.span.start in uses
        else comment
        for comment in comments
    ]


def site_of(document: Document, comment: Span) -> Site | None:
    for node in _stubs(document.text):
        if node.statement.start == comment.start:
            command = node.command
            prefixes = command.prefixes(document.text)
            return _StubSite(document, command.span, " " * command.tokens[0].column, node.header, prefixes)
    return None


def _stubs(text: str) -> Iterator[_Node]:
    if "blueprint" not in text:
        return
    cut = outline(text)
    for command in cut.commands:
        if command.keyword not in keywords.THEOREMS or not (statement := _statement(command)):
            continue
        tokens, index = command.tokens, 0
        while tokens[index].text != command.keyword:
            index = cut.after_group(tokens, index)
        first = index = index + 2
        while index < len(tokens) and tokens[index].start in cut.closings:
            index = cut.after_group(tokens, index)
        claim = tokens[index : index + len(_OPEN_CLAIM) + 1]
        if [token.text for token in claim] == [*_OPEN_CLAIM, ":="]:
            last, name = tokens[index - 1], tokens[first - 1].text
            binders = Span(tokens[first].start, last.end) if index > first else None
            colon = Span(claim[0].start, claim[-2].end)
            yield _Node(
                command,
                statement,
                Stub("unformalized", last.end, last, command.keyword, name, binders, colon),
            )


def _statement(command: Command) -> Token | None:
    """Without the option, the docstring serves."""
    if not any(token.text in ("blueprint", "blueprint?") for token in command.tokens):
        return None
    given = next(_option(command, "statement"), None)
    return given if given and given.kind == "docstring" else command.docstring


def _option(command: Command, name: str) -> Iterator[Token]:
    texts = [token.text for token in command.tokens]
    starts = (index + 3 for index in range(len(texts)) if texts[index : index + 3] == ["(", name, ":="])
    for token in command.tokens[next(starts, len(texts)) :]:
        if token.text == ")":
            return
        yield token


def _by_name(text: str) -> dict[str, list[Token]]:
    """The names of the file's nodes, under their own last parts and under their labels."""
    named = defaultdict(list)
    for command in outline(text).commands:
        after = {token.text: following for token, following in reversed(list(pairwise(command.tokens)))}
        if name := after.get(command.keyword):
            for token in filter(None, (name, after.get("blueprint"))):
                named[token.text.rpartition(".")[2]].append(name)
    return named


def _uses(text: str, stub: Command, named: dict[str, list[Token]]) -> tuple[Excerpt, ...]:
    """The nodes of this file that `uses :=` names."""
    wanted = {token.text.rpartition(".")[2] for token in _option(stub, "uses")} - {"[", "]", ","}
    spans = sorted({Span(name.start, name.end) for each in wanted for name in named.get(each, ())})
    return tuple(excerpt(text, outline(text).command_at(span.start), span, span.of(text)) for span in spans)


def excerpt(text: str, command: Command, name: Span, full_name: str) -> Excerpt:
    source = f"{command.keyword} {full_name}{text[name.end : command.span.end]}"
    if command.keyword in keywords.THEOREMS:
        source = re.split(r":=\s*(?:by|sorry)\b", source)[0].rstrip()
    documentation = _statement(command) or command.docstring
    return Excerpt(full_name, source, documentation.text[3:-2].strip() if documentation else "")
