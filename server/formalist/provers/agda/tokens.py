"""Agda's tokens, as far as comments, pragmas, holes and layout need them."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from typing import Literal

from formalist.provers.agda.literate import LINE_ENDS, lines
from formalist.statement.source import Span

Kind = Literal["word", "mark", "literal", "comment", "pragma", "hole"]

KEYWORDS = frozenset(
    "= | -> → : ? \\ λ ∀ .. ... _ abstract coinductive constructor data do eta-equality field forall hiding "  # noqa: SIM905
    "import in inductive infix infixl infixr instance interleaved let macro module mutual no-eta-equality "
    "opaque open overlap pattern postulate primitive private public quote quoteTerm record renaming rewrite "
    "syntax tactic unfolding unquote unquoteDecl unquoteDef using variable where with".split()
)
BRACKETS = {"(": ")", "{": "}", "⦃": "⦄"}
ARROWS = ("→", "->")

_TOKEN = re.compile(
    rf"""(?P<comment>--[^{LINE_ENDS}]*|\{{-(?!\#))
       | (?P<pragma>\{{-\#)
       | (?P<hole>\{{!|\?(?![^\s(){{}};]))
       | (?P<literal>"(?:\\.|[^"\\\n])*"|'(?:\\.[^'\s]*|[^'\\])')
       | (?P<word>[^\s(){{}};"@.\ufeff][^\s(){{}};"@]*)
       | (?P<mark>\.+|"(?:\\.|[^"\\{LINE_ENDS}])*+|[^\s\ufeff])""",
    re.VERBOSE,
)
_NESTING = {"{-": re.compile(r"\{-|-\}"), "{-#": re.compile(r"\{-#|#-\}"), "{!": re.compile(r"\{!|!\}")}


@dataclass(frozen=True, slots=True)
class Token:
    kind: Kind
    text: str
    span: Span
    line: int
    column: int
    closed: bool = True


def line_starts(text: str) -> list[int]:
    """A byte order mark is no part of the first line."""
    ends = (line.end() for line in lines(text) if line[0][-1] in LINE_ENDS)
    return [int(text.startswith("\ufeff")), *ends]


def tokenize(code: str) -> list[Token]:
    starts = line_starts(code)
    tokens, position = [], 0
    while found := _TOKEN.search(code, position):
        start, end = found.start(), found.end() if found[0] not in _NESTING else _closing(code, found)
        position = end or len(code)
        line = bisect_right(starts, start) - 1
        kind: Kind = found.lastgroup  # type: ignore[assignment]
        span = Span(start, position)
        tokens.append(Token(kind, span.of(code), span, line, start - starts[line], closed=end is not None))
    return tokens


def _closing(code: str, opening: re.Match[str]) -> int | None:
    depth = 1
    for delimiter in _NESTING[opening[0]].finditer(code, opening.end()):
        depth += 1 if delimiter[0] == opening[0] else -1
        if depth == 0:
            return delimiter.end()
    return None


def name_parts(name: str) -> list[str]:
    """`if_then_else_` is written with `if`, `then` and `else`."""
    return [part for part in name.split("_") if part]


def module_of(name: str) -> str:
    return name.rpartition(".")[0]


def short_name(name: str) -> str:
    return name.rpartition(".")[2]
