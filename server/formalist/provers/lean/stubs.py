"""A docstring that waits for its statement, with whatever the user has typed of the declaration."""

from dataclasses import dataclass
from typing import Literal

from formalist.provers.lean import keywords
from formalist.provers.lean.lexer import Token
from formalist.provers.lean.outline import Outline
from formalist.statement.source import Span


@dataclass(frozen=True, slots=True)
class Stub:
    state: Literal["unformalized", "inviting"]
    end: int
    """Where the kept text ends: the docstring, then any attributes, modifiers, keyword, name and binders."""
    last: Token | None = None
    """The last kept token after the docstring."""
    keyword: str = ""
    name: str = ""
    binders: Span | None = None
    colon: Span | None = None


def stub_at(text: str, outline: Outline, index: int) -> Stub | None:
    """The stub that the command with this index opens with, if it does."""
    command = outline.commands[index]
    docstring = command.docstring
    if docstring is None:
        return None
    tokens = [token for token in command.tokens if token.start > docstring.start]
    if not tokens:
        following = outline.commands[index + 1 : index + 2]
        # The docstring of a declaration, put by mistake above its `open X in`.
        if following and following[0].preamble and not following[0].docstring:
            gap = text[docstring.end : following[0].span.start]
            if following[0].keyword in keywords.DECLARATIONS and gap.count("\n") < 2:
                return None
        return Stub("unformalized", docstring.end)
    if command.keyword and command.keyword not in keywords.DECLARATIONS:
        return None
    return _partial_header(outline, docstring, tokens)


def _partial_header(outline: Outline, docstring: Token, tokens: list[Token]) -> Stub | None:
    def at(index: int) -> Token | None:
        """The header stops at a blank line."""
        return tokens[index] if index < len(tokens) and tokens[index].breaks < 2 else None

    index, keyword, name, binders, colon = 0, "", "", None, None
    while (token := at(index)) and (token.text == "@[" or token.text in keywords.MODIFIERS):
        index = outline.after_group(tokens, index)
    if token is None:
        last = tokens[index - 1] if index else None
        return Stub("inviting", (last or docstring).end, last)
    if token.text not in keywords.THEOREMS:
        return None
    keyword, index = token.text, index + 1
    if index < len(tokens) and tokens[index].kind == "word" and keyword != "example":
        name, index = tokens[index].text, index + 1
    while index < len(tokens) and tokens[index].start in outline.closings:
        start = binders.start if binders else tokens[index].start
        index = outline.after_group(tokens, index)
        binders = Span(start, tokens[index - 1].end)
    last = tokens[index - 1]
    if index < len(tokens) and tokens[index].text == ":":
        colon, index = Span(tokens[index].start, tokens[index].end), index + 1
    if index < len(tokens):
        return None
    return Stub("inviting", last.end, last, keyword, name, binders, colon)
