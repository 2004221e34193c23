"""The lexicon's model. A file is one layer; layers merge concept by concept, the later one first."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict

Language = Literal["en", "fr", "sv"]
Library = Literal["mathlib", "lean", "agda_stdlib", "agda"]

ATOM = 1024
APPLICATION = 1023
_OF_ENTRIES = ("first_entry", "list_max", "list_min", "take", "list_filter")
OF_DEFINITIONS = ("if", "filter", "largest", "smallest", "chosen", "natural", *_OF_ENTRIES)
"""Concepts that only definitions are written with. A prover's terms come back as its own constants."""


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)


class Spelling(Entry):
    """How one library writes a concept."""

    text: str
    """`{1}` is the first argument as an atom, and `{1:65}` at precedence 65. Real braces are doubled."""
    precedence: int = APPLICATION
    on: tuple[str, ...] = ()
    """It serves only when the first argument has one of these types, such as `nat` or `list`."""
    needs: tuple[str, ...] = ()
    """The constants that must exist at the place."""


class Concept(Entry):
    takes: tuple[str, ...] = ()
    """Argument types, such as `nat` or `function A (set B)`. `N` is any number, `Z` any whole number."""
    gives: str = "prop"
    means: str | None = None
    """A formula in `#1`, `#2`… that stands for it, so that no library needs to spell it."""
    constant: str | None = None
    """The project's own constant that it stands for."""
    overloads: str | None = None
    """It is what that concept's words and notation mean for arguments of these types."""
    notation: tuple[str, ...] = ()
    """Names under which formulas apply it, such as `gcd`."""
    en: tuple[str, ...] = ()
    """Wordings, such as `#1 is divisible by #2` or `the sum of #1 and #2`. The first is the one written."""
    fr: tuple[str, ...] = ()
    sv: tuple[str, ...] = ()
    mathlib: tuple[Spelling, ...] = ()
    lean: tuple[Spelling, ...] = ()
    agda_stdlib: tuple[Spelling, ...] = ()
    agda: tuple[Spelling, ...] = ()

    def wordings(self, language: Language) -> tuple[str, ...]:
        wordings: tuple[str, ...] = getattr(self, language)
        return wordings

    def spellings(self, libraries: Iterable[Library]) -> list[Spelling]:
        return [spelling for library in libraries for spelling in getattr(self, library)]

    def under(self, later: "Concept") -> "Concept":
        """Wordings and spellings add up; anything else that the later entry sets replaces ours."""
        changes = {name: getattr(later, name) for name in later.model_fields_set}
        lists = {name for name, value in changes.items() if isinstance(value, tuple)} - {"takes"}
        return self.model_copy(update=changes | {name: changes[name] + getattr(self, name) for name in lists})


class Lexicon(Entry):
    version: Literal[1] = 1
    concepts: dict[str, Concept] = {}
    macros: dict[str, str] = {}
    """LaTeX macros by name, with `#1`, `#2`… for their arguments."""

    def __hash__(self) -> int:
        """By identity, so that what is derived from a lexicon can be cached cheaply."""
        return id(self)

    def __eq__(self, other: object) -> bool:
        return self is other

    def under(self, later: "Lexicon") -> "Lexicon":
        if not later.concepts and not later.macros:
            return self
        merged = {
            name: self.concepts[name].under(concept) if name in self.concepts else concept
            for name, concept in later.concepts.items()
        }
        return Lexicon.model_construct(concepts=self.concepts | merged, macros=self.macros | later.macros)
