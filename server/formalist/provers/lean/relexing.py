"""The tokens of an edited text, lexed only around the edit. They are those that `lex` would give."""

from bisect import bisect_left
from collections.abc import Sequence

from formalist.provers.lean.lexer import START, Lexed, Token, lex
from formalist.statement.changes import shared_ends

_LOOKAHEAD = 16
"""More than the lexer reads past the end of a line, quotes aside."""


def relex(old: str, lexed: Lexed, text: str) -> Lexed:
    if lexed.unterminated or lexed.has_stray_quote:
        return lex(text)
    head, tail = shared_ends(old, text)
    growth, unchanged = len(text) - len(old), text.find("\n", len(text) - tail) + 1

    def rejoins(token: Token) -> bool:
        """Whether the old text had a token here too, on a line that the edit left alone."""
        if not 0 < unchanged <= token.start:
            return False
        index = _before(lexed.code, token.start - growth)
        return index < len(lexed.code) and lexed.code[index].start == token.start - growth

    kept = _last_kept(lexed.code, old, head)
    middle = lex(text, kept, rejoins)
    start = kept.end if kept else 0
    end = middle.code[-1].end - growth if middle.code and rejoins(middle.code[-1]) else len(old) + 1
    if middle.has_stray_quote:
        return lex(text)

    def spliced(before: list[Token], new: list[Token]) -> list[Token]:
        return before[: _before(before, start)] + new + _shifted(before[_before(before, end) :], growth)

    code, comments = spliced(lexed.code, middle.code), spliced(lexed.comments, middle.comments)
    return Lexed(code, comments, middle.unterminated)


def _last_kept(code: Sequence[Token], old: str, head: int) -> Token | None:
    """One that the edit cannot affect. Whether a string is interpolated can depend on all that follows."""
    interpolated = old.find('!"', 0, head)
    limit = old.rfind("\n", 0, max((head if interpolated < 0 else interpolated) - _LOOKAHEAD, 0))
    index = bisect_left(code, limit, key=lambda token: token.end)
    return code[index - 1] if index else None


def _before(tokens: Sequence[Token], offset: int) -> int:
    return bisect_left(tokens, offset, key=START)


def _shifted(tokens: Sequence[Token], by: int) -> list[Token]:
    make = Token._make
    return [make((kind, text, a + by, b + by, column, breaks)) for kind, text, a, b, column, breaks in tokens]
