"""Markdown and plain text. Only blocks are parsed, since inline rules would mangle the formulas."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

from formalist.prose.corpus.passages import Block, Kind, Malformed, Passage, is_labelled, passages_of, plain

_UNSEEN = re.compile(
    r"<!--.*?(?:-->|(?P<unclosed>\Z))|\A---[ \t]*\n(?=[\w-]+:).*?\n(?:---|\.\.\.)[ \t]*$",
    re.DOTALL | re.MULTILINE,
)
_FENCE = re.compile(r"[\s>]*(?:```|~~~)[^`]*$")
_ITEM = re.compile(r"\s*(?:[-+*•]|\d+[.)])\s")
_LETTERED = re.compile(r"^([\s>]*)(?:\((?:[ivx]{1,4}|[a-h]|\d\d?)\)|(?:[ivx]{1,4}|[a-h])\)|•)\s+(?=\S)")
_LEADS_A_LIST = re.compile(r"(?:[.:;,?!*]|\b(?:if|iff|and|or|that|when|by|as))$")
_HEADING = re.compile(r"\s*#")
_CALLOUT = re.compile(r"\[!(\w+)\][+-]?[ \t]*(.*)|:::+[ \t]*\{?[.#]?(?:prf:)?([A-Za-z]*).*")
_DECORATION = re.compile(
    r"(?<![\w\]])\[([^\[\]]+)\]\((?:https?:|#|[\w./-]+\.md)[^()\s]*\)|\[\^\w+\]|<br ?/?>|\\$"
)
_NO_SENTENCE = re.compile(r"[\s>]*(?:#|[-=]{3}|\||:::|\[!|$)")
_LAST_OPERAND = re.compile(r"(?:\b[^\W\d]|[\d)²³])$")
_FIRST_OPERAND = re.compile(r"$| (?:[\d(]|\w\b(?! (?:is|has|divides)\b))")
_ODD_SPACE = re.compile(r"[^\S\n\t]|&nbsp;")
_TAG = re.compile(r"</?(?:em|i|b|strong|dfn)>")
_LONGEST_JOINED = 20_000
"""No formula wraps that far, and each line that is joined costs a pass over those before it."""


def markdown_passages(text: str, path: Path, first_line: int = 1, kind: Kind = "prose") -> list[Passage]:
    text = _UNSEEN.sub(_line_ends, _ODD_SPACE.sub(" ", text))
    numbers, lines = zip(*_unwrapped(text.split("\n"), path, first_line), strict=True)
    blocks = (Block(b.text, numbers[b.line], b.form) for b in _blocks("\n".join(lines)))
    return list(passages_of(blocks, path, kind))


def _line_ends(unseen: re.Match[str]) -> str:
    return unseen[0] if unseen["unclosed"] is not None else "\n" * unseen[0].count("\n")


@cache
def _parser() -> MarkdownIt:
    """Notes indent their prose, and keep code in fences."""
    return MarkdownIt("commonmark").enable("table").disable(["code", "html_block", "inline", "reference"])


def _blocks(text: str) -> Iterator[Block]:
    tokens = _parser().parse(text)
    for index, token in enumerate(tokens):
        line = token.map[0] if token.map else 0
        if token.type == "fence" and token.info.strip() == "math":
            yield Block(f"$${token.content.strip()}$$", line)
        elif token.type == "inline" and tokens[index - 1].type == "heading_open":
            yield Block(token.content, line, "heading")
        elif token.type == "inline" and tokens[index - 1].type == "paragraph_open":
            yield from _paragraph(token.content, line, tokens[index - 2].type == "list_item_open")


def _paragraph(text: str, line: int, is_item: bool) -> Iterator[Block]:
    """A label at the start of a line begins a passage, with or without a blank line above it."""
    start, rows = 0, [_TAG.sub("*", _DECORATION.sub(r"\1", row)).strip() for row in text.split("\n")]
    for index, row in enumerate([*rows, ":::"]):
        callout = _CALLOUT.fullmatch(row)
        if callout or (index and re.search(r"[.?!$∎□]\W*$", rows[index - 1]) and is_labelled(row)):
            at = line + min(start, len(rows) - 1)
            yield Block(" ".join(rows[start:index]), at, "item" if is_item and not start else "paragraph")
            start = index + bool(callout)
        if callout and index < len(rows):
            yield Block(f"{callout[1] or callout[3]}: {plain(callout[2] or '')}", line + index, "heading")


def _unwrapped(lines: list[str], path: Path, first_line: int) -> Iterator[tuple[int, str]]:
    """Wrapping can put a formula's `+`, `-`, `>` or `=` at the start of a line, where it would be markup."""
    number, held, fence, in_list = first_line, "", 0, False
    opened: str | None = None
    for index, line in enumerate([*lines, ""], first_line):
        quotes = held.count(">", 0, len(held) - len(held.lstrip("> \t")))
        rest = re.sub(rf"^(?:[ \t]*>){{0,{quotes}}}", "", line).strip()
        is_text = not fence and not _FENCE.match(held)
        opened = opened if is_text else None
        if opened in ("$$", r"\[") and not rest:
            raise Malformed(path, number, f"The formula that {opened} opens is not closed in its paragraph.")
        if is_text and rest and len(held) < _LONGEST_JOINED and (opened or _is_wrapped(held, rest, in_list)):
            held = f"{held.rstrip()} {rest}"
            # A backtick may close a code span, and so hide a mark that was counted.
            opened = _open_formula(held) if "`" in rest else _open_formula(rest, opened)
            continue
        yield number, held
        if _FENCE.match(line):
            fence = 0 if fence else index
        number, held = index, _LETTERED.sub(r"\1- ", line) if _may_list(held, in_list) else line
        opened = _open_formula(held)
        in_list = bool(rest) and (in_list or bool(_ITEM.match(held.lstrip("> "))))
    if fence:
        raise Malformed(path, fence, "This code block is never closed.")


def _may_list(above: str, in_list: bool) -> bool:
    return (
        in_list
        or not above.strip("> \t")
        or bool(_HEADING.match(above) or _LEADS_A_LIST.search(_ending(above)))
    )


def _ending(line: str) -> str:
    """Enough for its last word. A pattern that ends in `$` would be tried all along the line."""
    return line.rstrip()[-20:]


def _is_wrapped(above: str, line: str, in_list: bool) -> bool:
    """The line looks like an item or a quotation, but goes on with a formula that has no delimiters."""
    if _NO_SENTENCE.match(above):
        return False
    if _ITEM.match(f"{line} ") and not _may_list(above, in_list):
        return True
    is_sign = line[0] in "+-*>" and line[0] != above.lstrip("> \t")[0]
    return is_sign and bool(_LAST_OPERAND.search(_ending(above)) and _FIRST_OPERAND.match(line[1:]))


def _open_formula(text: str, opened: str | None = None) -> str | None:
    """The delimiter that is still open at the end, given the one that is open at the start."""
    for mark in re.findall(r"`[^`]*`|\\.|\$\$?", text):
        if opened is None:
            opened = mark if mark in ("$", "$$", r"\(", r"\[") else None
        elif mark == {r"\(": r"\)", r"\[": r"\]"}.get(opened, opened):
            opened = None
    return opened
