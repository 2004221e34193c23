"""What the writer needs of a language."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, Literal

from formalist.lexicon.concepts import Language

Order = Literal["main", "subordinate", "inverted"]
"""Of the words of a clause. It is inverted after "then"."""

OPEN, CLOSE = "\x02", "\x03"
"""They enclose each formula until the end, to keep capitals and elision out of it."""


@dataclass(frozen=True, slots=True)
class Agreement:
    marked: bool = False
    """Feminine in French, neuter in Swedish."""
    plural: bool = False

    def chosen(self, template: str) -> str:
        """Picks from each `[unmarked|marked|unmarked plural|marked plural]`."""
        return _chosen(template, self.marked + 2 * self.plural)


@lru_cache(maxsize=1024)
def _chosen(template: str, form: int) -> str:
    return re.sub(r"\[(.*?)\]", lambda forms: forms[1].split("|")[form], template)


class Voice(ABC):
    language: ClassVar[Language]
    phrases: ClassVar[dict[str, str]]
    """Templates under the same names in every language. "not, main" stands for "not" in that `Order`."""
    copula: ClassVar[str]
    articles: ClassVar[tuple[str, str]]
    """The indefinite ones."""
    attributive: ClassVar[str]
    """A pattern for the adjectives that can stand beside a noun."""

    def phrase(self, name: str, agreement: Agreement | None = None, /, **parts: str) -> str:
        return (agreement or Agreement()).chosen(self.phrases[name]).format(**parts)

    def ordered(self, name: str, order: Order) -> str:
        return variant if (variant := f"{name}, {order}") in self.phrases else name

    def listed(self, items: Sequence[str]) -> str:
        return self.phrase("and", left=", ".join(items[:-1]), right=items[-1]) if items[1:] else items[0]

    def is_marked(self, noun: str) -> bool:
        """The gender of a noun phrase that has its article."""
        return False

    def inverts(self, predicate: str) -> bool:
        return False

    def sentence(self, text: str) -> str:
        pieces = re.split(f"[{OPEN}{CLOSE}]", text)
        words = self.polished(OPEN.join(pieces[::2]))
        pieces[::2] = (words[0].upper() + words[1:]).split(OPEN)
        return "".join(pieces) + "."

    def polished(self, sentence: str) -> str:
        """With the changes that neighbouring words make to each other."""
        return sentence

    @abstractmethod
    def nominal(self, noun: str, adjectives: Sequence[str], agreement: Agreement) -> str:
        """From "an integer" and "odd", "odd integer" or "odd integers"."""

    @abstractmethod
    def clause(self, subject: str, predicate: str, agreement: Agreement, negated: bool, order: Order) -> str:
        """`predicate` is the rest of a wording, from its verb on."""
