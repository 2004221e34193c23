"""Lean's tokens, as far as text alone tells them. Notation is not known, so symbols come one at a time."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal, NamedTuple, cast

Kind = Literal["word", "literal", "symbol", "line", "block", "docstring", "moduledoc"]

_STRING = r'"(?:[^"\\]|\\.)*+"'
_INTERPOLATED = rf'(?<=\w!)"(?:[^"\\{{]|\\.|\{{(?:[^}}"]|{_STRING}){{0,1000}}+\}})*+"'
_PART = r"(?:«[^»]*»|[^\W\dλΠΣ¹²³][\w'!?]*)"
_TOKEN = re.compile(
    rf"""(?P<line>--[^\n]*?(?=\r?\n|\Z))
      | (?P<docstring>/--) | (?P<moduledoc>/-!) | (?P<block>/-.?)
      | (?P<literal>r(?P<hashes>\#*)".*?(?:"(?P=hashes)|\Z) | {_INTERPOLATED} | {_STRING}
          | '(?:[^'\\\n]|\\(?:x\w\w|u\w{{4}}|.))' | \d\w*)
      | (?P<word>\#?{_PART}(?:\.{_PART})*)
      | (?P<symbol>@\[ | := | [^\s\ufeff])""",
    re.VERBOSE | re.DOTALL,
)
_DELIMITER = re.compile(r"/-|-/")
START = attrgetter("start")


class Token(NamedTuple):
    kind: Kind
    text: str
    start: int
    end: int
    column: int
    breaks: int
    """How many line ends part it from the token or comment before. Two make a blank line."""


@dataclass(frozen=True, slots=True)
class Lexed:
    code: list[Token]
    """All that Lean's parser sees, which includes docstrings."""
    comments: list[Token]
    """All comments, docstrings included."""
    unterminated: Token | None
    """The opening of a comment that runs to the end of the text."""
    has_stray_quote: bool = False


def lex(text: str, after: Token | None = None, until: Callable[[Token], bool] | None = None) -> Lexed:
    """All of the text, or from after one token up to and with the first token of code that `until` takes."""
    code: list[Token] = []
    comments: list[Token] = []
    previous, done = (after.start, after.end) if after else (0, 0)
    line_start = after.start - after.column if after else int(text.startswith("\ufeff"))
    searched = text
    while found := _TOKEN.search(searched, done):
        if found[0] in ('"', "«"):
            # Nothing closes it, so the rest need not be searched again for each one that follows.
            searched = searched.replace(found[0], "\0")
        kind, start = cast(Kind, found.lastgroup), found.start()
        breaks = text.count("\n", done, start) if done else 2
        line_start = text.rfind("\n", previous, start) + 1 or line_start
        nests = kind in ("block", "docstring", "moduledoc")
        end = _comment_end(text, found.end()) if nests else found.end()
        if end is None:
            return Lexed(
                code, comments, Token(kind, found[0], start, found.end(), 0, breaks), searched != text
            )
        token = Token(kind, text[start:end], start, end, start - line_start, breaks)
        if nests or kind == "line":
            comments.append(token)
        if kind not in ("line", "block"):
            code.append(token)
            if until and until(token):
                break
        previous, done = start, end
    return Lexed(code, comments, None, searched != text)


def heads(text: str) -> set[str]:
    """The first part of each token, which for `h.symm` is the variable that it uses."""
    return {token.text.partition(".")[0] for token in lex(text).code}


def _comment_end(text: str, start: int) -> int | None:
    depth = 1
    for delimiter in _DELIMITER.finditer(text, start):
        depth += 1 if delimiter[0] == "/-" else -1
        if not depth:
            return delimiter.end()
    return None
