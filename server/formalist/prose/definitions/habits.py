"""What a text's lists, sets and numbers are where it has no convention, but only ever names one kind."""

import re
from collections import defaultdict
from collections.abc import Iterable

from formalist.prose.definitions.conventions import ANY_NUMBERS

_NUMBERS = re.sub(r"\?P<\w+>", "?:", ANY_NUMBERS)
_WORDS = {"nat": "natural numbers", "int": "integers", "rat": "rationals", "real": "reals"}
_HELD = re.compile(
    rf"\b(?<!the )(?:sub)?(?P<kind>list|set|sequence)s? (?:\S+ )?of (?:\$?(?:{_NUMBERS}))"
    rf"|(?:⊆|\\subset(?:eq)?) ?(?:{_NUMBERS})"
)
_MAPPED = re.compile(rf"(?:{_NUMBERS})\}}? ?(?:\\to\b|→|->) ?(?:{_NUMBERS})")
_COUNTED = re.compile(r"\b0, ?1, ?2, ?(?:3, ?)?(?:\\l?dots|…|\.\.\.)")
_FOREIGN = {"matrices": r"\b[Mm]atri(?:x|ces)\b", "vectors": r"\b[Vv]ectors?\b"}
_OFTEN = 3
_NOT_WHOLE = re.compile(r"ε|epsilon|\\sqrt|√|\d\.\d+\$|\bfraction|\\lim\b|\binterval")


def habits_of(passages: Iterable[str]) -> str:
    """As a convention. Those that the text states come after it, and so prevail."""
    text = " ".join(" ".join(passages).split())
    kinds: dict[str, set[str]] = defaultdict(set)
    for found in _HELD.finditer(text):
        kinds[f"{found['kind'] or 'set'}s are"].add(f"of {_named(found[0])[-1]}")
    for found in _MAPPED.finditer(text):
        kinds["functions go"].add("from {} to {}".format(*_named(found[0])))
    numbers = {*_named(text), *[_WORDS["nat"]] * bool(_COUNTED.search(text))}
    if numbers == {_WORDS["nat"]} and not _NOT_WHOLE.search(text):
        kinds["numbers are"] = numbers
    habits = [f"All {kind} {each.pop()}." for kind, each in kinds.items() if len(each) == 1]
    often = (noun for noun, pattern in _FOREIGN.items() if len(re.findall(pattern, text)) >= _OFTEN)
    return " ".join([*habits, *(f"Some things are {noun}." for noun in often)])


def _named(text: str) -> list[str]:
    return [_WORDS.get(found.lastgroup or "", "complex") for found in re.finditer(ANY_NUMBERS, text)]
