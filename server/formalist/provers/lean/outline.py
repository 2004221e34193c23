"""A Lean file cut into commands by its keywords and layout, however broken it is."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from formalist.provers.lean import keywords
from formalist.provers.lean.lexer import START, Lexed, Token, lex
from formalist.provers.lean.relexing import relex
from formalist.statement.source import Span

_CLOSERS = {"(": ")", "[": "]", "@[": "]", "{": "}", "⦃": "⦄", "⟨": "⟩"}
_MOST_MODIFIERS = 12
_MAY_OPEN = frozenset(["@[", *keywords.MODIFIERS, *keywords.COMMANDS])
_LONG = 10_000
_last_long: dict[str, Lexed] = {}
"""The last long text that was lexed. The next is nearly always that one with an edit."""


@dataclass(frozen=True, slots=True)
class Command:
    """Its `tokens` run: `open X in` prefixes, docstring, attributes and modifiers, keyword, the rest."""

    tokens: Sequence[Token]
    preamble: tuple[Span, ...]
    """The prefixes, each without its `in`."""
    docstring: Token | None
    keyword: str
    """Empty for a docstring or attributes that nothing follows."""

    @property
    def span(self) -> Span:
        return Span(self.tokens[0].start, self.tokens[-1].end)

    def prefixes(self, text: str, starting: str = "") -> tuple[str, ...]:
        """Those of the `preamble` that start so, as written."""
        return tuple(span.of(text) for span in self.preamble if text.startswith(starting, span.start))


@dataclass(frozen=True, slots=True)
class Outline:
    lexed: Lexed
    commands: list[Command]
    closings: dict[int, int]
    """Where each opening bracket is closed, both as offsets."""

    @property
    def imports(self) -> list[str]:
        return [command.tokens[-1].text for command in self._header if command.keyword == "import"]

    @property
    def header_end(self) -> int:
        return max((command.span.end for command in self._header), default=0)

    @property
    def _header(self) -> Iterator[Command]:
        return takewhile(lambda command: command.keyword in keywords.HEADER, self.commands)

    def last_starting_by(self, offset: int) -> int:
        """The index of the last command that starts at or before the offset, or -1."""
        return bisect_right(self.commands, offset, key=lambda command: command.tokens[0].start) - 1

    def command_at(self, offset: int) -> Command:
        """For an offset that is known to lie in one."""
        return self.commands[self.last_starting_by(offset)]

    def mutual_around(self, index: int) -> Command | None:
        marks = (each for each in reversed(self.commands[: index + 1]) if each.keyword in ("mutual", "end"))
        last = next(marks, None)
        return last if last and last.keyword == "mutual" else None

    def after_group(self, tokens: Sequence[Token], index: int) -> int:
        """The index after a token, or after all that it encloses if it opens a bracket."""
        return _after_group(tokens, index, self.closings)


@lru_cache(maxsize=16)
def outline(text: str) -> Outline:
    lexed = _lexed(text)
    closings = _closings(lexed.code)
    return Outline(lexed, list(_Cutter(lexed.code, closings).commands()), closings)


@lru_cache(maxsize=4)
def name_parts(text: str) -> frozenset[str]:
    words = {token.text for token in outline(text).lexed.code if token.kind == "word"}
    return frozenset(part.strip("«»") for word in words for part in word.split("."))


def outline_of_header(text: str) -> Outline:
    """That of a prefix which holds the whole header. It is short, and the same from one edit to the next."""
    length = 2048
    while True:
        cut = outline(text[:length])
        if length >= len(text) or any(
            command.keyword not in keywords.HEADER for command in cut.commands[:-1]
        ):
            return cut
        length *= 4


def _lexed(text: str) -> Lexed:
    if len(text) < _LONG:
        return lex(text)
    try:
        lexed = relex(*_last_long.popitem(), text)
    except KeyError:
        lexed = lex(text)
    _last_long[text] = lexed
    return lexed


def _closings(tokens: Sequence[Token]) -> dict[int, int]:
    closings: dict[int, int] = {}
    opened: list[Token] = []
    for token in tokens:
        if token.text in _CLOSERS:
            opened.append(token)
        elif opened and token.text == _CLOSERS[opened[-1].text]:
            closings[opened.pop().start] = token.start
        elif token.column == 0 and token.text in keywords.COMMANDS:
            # A bracket left open must not hide the rest of the file.
            opened.clear()
    return closings


def _after_group(tokens: Sequence[Token], index: int, closings: dict[int, int]) -> int:
    closing = closings.get(tokens[index].start)
    if closing is None:
        return index + 1
    return bisect_right(tokens, closing, lo=index, key=START)


class _Cutter:
    def __init__(self, tokens: list[Token], closings: dict[int, int]) -> None:
        self._tokens, self._closings = tokens, closings

    def commands(self) -> Iterator[Command]:
        tokens, start = self._tokens, 0
        while start < len(tokens):
            preamble, first = [], start
            while True:
                keyword = self._keyword(first)
                end = self._end(first, keyword)
                if end == len(tokens) or tokens[end - 1].text != "in" or end - first < 2:
                    break
                preamble.append(Span(tokens[first].start, tokens[end - 2].end))
                first = end
            docstring = tokens[first] if tokens[first].kind == "docstring" else None
            word = tokens[keyword].text if keyword < end and tokens[keyword].kind == "word" else ""
            yield Command(tokens[start:end], tuple(preamble), docstring, word)
            start = end

    def _text(self, index: int) -> str:
        return self._tokens[index].text if index < len(self._tokens) else ""

    def _keyword(self, first: int) -> int:
        """The index after any docstring, attributes and modifiers."""
        index = first + (self._tokens[first].kind == "docstring")
        for _ in range(_MOST_MODIFIERS):
            if self._text(index) != "@[" and self._text(index) not in keywords.MODIFIERS:
                break
            index += self._text(index) == "scoped" and self._text(index + 1) == "["
            index = _after_group(self._tokens, index, self._closings)
        return index

    def _takes_none(self, index: int) -> bool:
        """Whether a docstring before this token would be left without a declaration."""
        if index == len(self._tokens) or self._tokens[index].kind in ("docstring", "moduledoc"):
            return True
        return self._tokens[index].text in keywords.UNDOCUMENTED

    def _end(self, first: int, keyword: int) -> int:
        tokens = self._tokens
        if tokens[first].kind == "moduledoc":
            return first + 1
        if tokens[first].kind == "docstring" and self._takes_none(keyword):
            return first + 1 if self._text(keyword) in ("section", "import") else keyword
        if keyword > first and (keyword == len(tokens) or tokens[keyword].kind != "word"):
            return keyword
        if self._text(keyword) in keywords.HEADER:
            named = self._text(keyword) == "import" and self._text(keyword + 1) not in keywords.COMMANDS
            index = keyword + 1 + (self._text(keyword + 1) == "all")
            return index + (named and index < len(tokens) and tokens[index].kind == "word")
        index = keyword + 1 + (self._text(keyword) in ("deriving", "class"))
        if self._text(keyword) in keywords.NOTES:
            note = (i for i in range(index, min(index + 2, len(tokens))) if tokens[i].kind == "docstring")
            index = next(note, keyword) + 1
        while index < len(tokens):
            kind, text, start = tokens[index][:3]
            is_plain = kind not in ("docstring", "moduledoc") and text not in _MAY_OPEN
            if (not is_plain or tokens[index - 1].text == "in") and self._opens(index, first, keyword):
                break
            index = _after_group(tokens, index, self._closings) if start in self._closings else index + 1
        return min(index, len(tokens))

    def _opens(self, index: int, first: int, current: int) -> bool:
        """Whether a new command starts here, while that at `first` has its keyword at `current`."""
        token, previous = self._tokens[index], self._tokens[index - 1]
        if token.kind == "moduledoc":
            return True
        if previous.text in keywords.NOTES and token.kind == "docstring":
            return False
        if previous.text == "in" and self._text(current) in keywords.UNDOCUMENTED | {"#guard_msgs"}:
            return True
        # A keyword can name a constructor, or be quoted.
        if previous.text in ("|", "`", ".") and token.kind == "word" and not token.breaks:
            return False
        outdented = token.column <= self._tokens[first].column
        if token.kind == "docstring" or token.text == "@[" or token.text in keywords.MODIFIERS:
            keyword = self._keyword(index)
            if self._text(keyword) in keywords.COMMANDS or self._takes_none(keyword):
                return True
            has_members = self._text(current) in ("structure", "class")
            return outdented and self._tokens[keyword].kind == "word" and not has_members
        if token.text not in keywords.COMMANDS:
            return False
        if token.text == "deriving":
            return self._text(index + 1) == "instance"
        if token.text in keywords.ALSO_TACTICS:
            return outdented or self._text(current) in keywords.UNDOCUMENTED
        return token.breaks > 0 or outdented or token.text in ("theorem", "def", "end", "namespace")
