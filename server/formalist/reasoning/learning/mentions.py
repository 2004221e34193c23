"""Which of the defined words and symbols a text uses."""

import re
from collections.abc import Iterable
from functools import lru_cache

from formalist.lexicon.files import builtin
from formalist.prose.formula.symbols import symbols

Phrase = tuple[str, ...]

_TOKEN = re.compile(r"\\[A-Za-z]+|[A-Za-z][(_]|[^\W\d_]+|[^\s\w$*{}-]")
_PLURAL = re.compile(r"(?<=\w{3})(?:(?<=[sx])es|(?<![su])s)$")


def phrase_of(text: str) -> Phrase:
    return tuple(filter(None, map(_stem, _TOKEN.findall(text))))


def words_of(wording: str) -> str:
    """`#1 is a multiple of #2` is about a "multiple"."""
    words = re.sub(
        r"^(?:\(?#\d(?:, #\d)*\)? (?:and #\d )?)?(?:(?:is|are) )?(?:(?:an?|the) )?(?:#\d-\w+ )?", "", wording
    )
    return re.sub(r"(?: (?:of|between|to))? ?\(?#\d.*", "", words) or wording


def spellings(word: str) -> list[Phrase]:
    """Of a word, or a notation such as `T_#1`. A letter with no argument is mostly a variable."""
    bare = re.sub(r"#\d|[()_^{},]", " ", word).strip()
    return [(f"{bare}(",), (f"{bare}_",)] if re.fullmatch("[A-Za-z]", bare) else [phrase_of(bare)]


class Mentions:
    """The longest phrase wins, so "a perfect square" does not mention "perfect"."""

    def __init__(self, words: Iterable[str]) -> None:
        wordings = (wording for concept in builtin().concepts.values() for wording in concept.en)
        self._words: dict[Phrase, str | None] = dict.fromkeys(phrase_of(words_of(each)) for each in wordings)
        for word in words:
            self._words |= dict.fromkeys(spellings(word), word)
        self._longest = max(map(len, self._words))

    def within(self, text: str) -> list[str]:
        tokens, found, start = phrase_of(text), list[str | None](), 0
        while start < len(tokens):
            ends = range(min(start + self._longest, len(tokens)), start, -1)
            end = next((end for end in ends if tokens[start:end] in self._words), start + 1)
            found.append(self._words.get(tokens[start:end]))
            start = end
        return [word for word in dict.fromkeys(found) if word]


@lru_cache(maxsize=8192)
def _stem(token: str) -> str:
    if token[0] == "\\":
        return "".join(symbol.text for symbol in symbols(token, 0, "latex", {}))
    return _PLURAL.sub("", token.lower()) if len(token) > 2 else token
