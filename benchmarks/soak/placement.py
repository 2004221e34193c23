"""Whether an edit lands where it was asked for. It shares no arithmetic with the server."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from lsprotocol import types

_BLANK_LINES = re.compile(r"\n(?:\r?\n)+")
_IMPORTS = re.compile(r"(\s*(open |import ).*)+\s*")
_NUMBER = re.compile(r"(?<!\d)\d{3}(?!\d)")


class Misplaced(Exception):
    pass


@dataclass(frozen=True)
class Wish:
    """What a request allows the server to edit."""

    offset: int | None
    """In the paragraph to be edited. There is none for the whole file."""
    is_minimal: bool = False
    """The edit is the least difference of two texts, so it may begin inside a word."""


def offset_of(text: str, position: types.Position) -> int:
    lines = text.split("\n")
    if position.line >= len(lines):
        raise Misplaced(f"{position} is past the end of the text")
    units = lines[position.line].removesuffix("\r").encode("utf-16-le")
    if 2 * position.character > len(units):
        raise Misplaced(f"{position} is past the end of its line")
    try:
        before = units[: 2 * position.character].decode("utf-16-le")
    except UnicodeDecodeError:
        raise Misplaced(f"{position} is inside a character") from None
    return sum(len(line) + 1 for line in lines[: position.line]) + len(before)


def paragraphs(text: str) -> list[tuple[int, int]]:
    """Each with the blank lines after it."""
    starts = [0, *(found.end() for found in _BLANK_LINES.finditer(text) if found.end() < len(text))]
    return list(zip(starts, [*starts[1:], len(text)], strict=True))


def require_placed(text: str, edits: Sequence[types.TextEdit], wishes: Sequence[Wish]) -> None:
    spans = sorted((offset_of(text, e.range.start), offset_of(text, e.range.end), e.new_text) for e in edits)
    if any(one[1] > other[0] for one, other in pairwise(spans)):
        raise Misplaced("the edits overlap")
    for start, end, new in spans:
        if "\r\n" in text and re.search(r"(?<!\r)\n", new):
            raise Misplaced(f"{new!r} has a bare LF, in a file of CRLF")
        if not any(_fits(text, start, end, new, wish) for wish in wishes):
            place = f"{text[max(start - 60, 0) : start]}«{text[start:end]}»{text[end : end + 30]}"
            raise Misplaced(f"{new!r} at {place!r} is not where any of {wishes} asked")


def _declarations(text: str) -> list[tuple[int, int]]:
    """A docstring belongs to the declaration after it, across blank lines too."""
    documented = [
        (one[0], other[1]) for one, other in pairwise(paragraphs(text)) if _is_split(text, other[0])
    ]
    return [*paragraphs(text), *documented]


def _is_split(text: str, offset: int) -> bool:
    return text[:offset].rstrip().endswith("-/") and text.startswith(("theorem", "def"), offset)


def _fits(text: str, start: int, end: int, new: str, wish: Wish) -> bool:
    if not wish.is_minimal and any(
        re.fullmatch(r"\w\w", text[max(at - 1, 0) : at + 1]) for at in (start, end)
    ):
        return False
    if start == end and _IMPORTS.fullmatch(new):
        return True
    touched = [(first, last) for first, last in _declarations(text) if first <= end and start <= last]
    if wish.offset is not None:
        return any(first <= wish.offset <= last for first, last in touched)
    # A statement repeats the number of its comment.
    numbers = set(_NUMBER.findall(new)) & set(_NUMBER.findall(text))
    near = (number in text[first:last] for number in numbers for first, last in touched)
    return wish.is_minimal or not numbers or any(near)
