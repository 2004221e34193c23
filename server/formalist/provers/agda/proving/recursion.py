"""A plain termination check, for where the user has turned Agda's own off."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from formalist.provers.agda.declarations import Written
from formalist.provers.agda.mixfix import Group, Items, Word
from formalist.provers.agda.outline import Outline
from formalist.provers.agda.proving.trees import items_of, words_of_items
from formalist.provers.agda.tokens import ARROWS, KEYWORDS, name_parts, short_name

UNCHECKED = "--no-termination-check"
_ENDS_PATTERNS = ("=", "with", "rewrite", "|")


def is_structural(written: Written, outline: Outline) -> bool:
    """Whether one and the same explicit argument gets smaller in every recursive call."""
    name = written.name.text
    patterns: Items = []
    shrinking: list[set[int]] = []
    for clause in written.clauses:
        items = items_of(clause.span.of(outline.text))
        left = list(takewhile(lambda item: item.text not in _ENDS_PATTERNS, items))
        rest = items[len(left) :]
        if "_" in name and set(name_parts(name)) <= set(words_of_items(rest)):
            return False
        patterns = patterns if left[:1] and left[0].text == "..." else _explicit(left[1:])
        rebound = set(_bound(rest))
        for arguments in _calls(name, rest):
            pairs = enumerate(zip(arguments, patterns, strict=False))
            shrinking.append({at for at, (new, old) in pairs if new.text in _under(old) - rebound})
    return not shrinking or bool(set.intersection(*shrinking))


def _explicit(items: Items) -> Items:
    return [item for item in items if item.text not in ("{", "⦃")]


def _under(pattern: Word | Group) -> set[str]:
    """The variables under a constructor."""
    words = list(words_of_items(pattern.items)) if isinstance(pattern, Group) else []
    return set(words) - KEYWORDS if len(words) > 1 and not {".", "@"} & set(words) else set()


def _calls(name: str, items: Items) -> Iterator[Items]:
    for index, item in enumerate(items):
        if isinstance(item, Group):
            yield from _calls(name, item.items)
        elif short_name(item.text) == name:
            yield _explicit(items[index + 1 :])


def _bound(items: Items) -> Iterator[str]:
    """Generously: all that stands before an arrow after a λ, or anywhere after `let` or `where`."""
    words: Sequence[str] = list(words_of_items(items))
    for index, word in enumerate(words):
        if word in ("λ", "\\"):
            yield from takewhile(lambda each: each not in ARROWS, words[index:])
        elif word in ("let", "where") and words[index + 1 : index + 2] != ["open"]:
            yield from takewhile("in".__ne__, words[index:])
