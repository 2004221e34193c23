"""The rules that a wording of the lexicon adds to a grammar, for the shapes that languages share."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from formalist.lexicon.concepts import Concept

Role = Literal[
    "predicate",
    "plural predicate",
    "mutual",
    "joint",
    "triple",
    "triples",
    "plural mutual",
    "owned",
    "modular",
    "possessed",
    "of both",
    "word",
    "plural word",
    "concept",
    "type",
    "value",
    "fact",
]
WORDS = r"[^#]+"
"""A pattern for words with no slot among them."""


@dataclass(frozen=True, slots=True)
class Entry:
    """A rule that a wording adds to `category`. Its `words` may hold slots, such as `#2`."""

    category: str
    words: str
    role: Role
    subject: int = 1
    modulus: int = 0
    function: int = 0
    """The slots of a modulus, and of a function or relation, that the words leave out."""


class Wordings(Protocol):
    """A module of this package, beside the grammar files of the same name."""

    @property
    def GLOSSARY(self) -> Mapping[str, str]:
        """The English words that it translates one for one."""

    @property
    def SPELLING(self) -> Mapping[str, tuple[str, ...]]:
        """What its rules call contracted and inflected words."""

    @property
    def LETTER_WORDS(self) -> str:
        """Its words that look like variables."""

    def entries(self, wording: str, concept: Concept) -> Iterable[Entry]: ...


@dataclass(frozen=True, slots=True)
class Nouns:
    """For a language whose articles stand apart from the noun. Each pattern captures the noun."""

    indefinite: str
    """As in "a divisor"."""
    function: str
    """As in "the square of #1"."""
    operation: str
    """As in "the sum of #1 and #2"."""
    relation: str
    """As in "a divisor of #2"."""
    plural: Callable[[str], str]

    def sorts(self, wording: str) -> list[Entry]:
        """Of a wording that names a type."""
        if not (found := re.fullmatch(self.indefinite, wording)) or "#" in found[1]:
            return []
        length = "compound" if " " in found[1] else "simple"
        return [
            Entry(f"<{length} sort>", found[1], "type"),
            Entry(f"<{length} sorts>", self.plural(found[1]), "type"),
        ]

    def values(self, wording: str) -> Iterator[Entry]:
        if found := re.fullmatch(self.function, wording):
            yield Entry("<function>", found[1], "concept")
            yield Entry("<functions>", self.plural(found[1]), "concept")
        elif found := re.fullmatch(self.operation, wording):
            yield Entry("<operation>", found[1], "concept")
        elif not wording.startswith("#"):
            yield Entry("<worded value>", wording, "value")

    def complements(self, words: str, subject: int, compound: str = "<worded noun>") -> list[Entry]:
        """Of the words after "is", if they are a noun. One of several words is in the category `compound`."""
        if subject == 1 and (found := re.fullmatch(self.relation, words)):
            return [
                Entry("<relation word>", found[1], "word"),
                Entry("<relation word>", self.plural(found[1]), "plural word"),
            ]
        if found := re.fullmatch(self.indefinite, words):
            category = compound if " " in found[1] else "<worded noun>"
            return [
                Entry(category, found[1], "predicate", subject),
                Entry(category, self.plural(found[1]), "plural predicate", subject),
            ]
        return []


def glossary(rows: str) -> dict[str, str]:
    """From "and et; or ou"."""
    return dict(map(str.split, rows.split(";")))


def spellings(rows: str) -> dict[str, tuple[str, ...]]:
    """From "de le: du; le: la l'"."""
    pairs = (row.split(":") for row in rows.split(";"))
    return {form: tuple(words.split()) for words, forms in pairs for form in forms.split()}
