"""Filling a library's spelling of a concept with printed arguments, with only the needed parentheses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import Formatter

from formalist.lexicon.concepts import ATOM, Spelling


@dataclass(frozen=True, slots=True)
class Printed:
    text: str
    precedence: int = ATOM

    def at(self, precedence: int) -> str:
        return self.text if self.precedence >= precedence else f"({self.text})"


def fill(spelling: Spelling, args: Sequence[Printed], named: Mapping[str, Printed]) -> Printed:
    """`named` holds the slots that are not arguments, such as bound variables."""
    pieces = []
    for literal, slot, precedence, _ in Formatter().parse(spelling.text):
        pieces.append(literal)
        if slot:
            value = args[int(slot) - 1] if slot.isdigit() else named[slot]
            pieces.append(value.at(int(precedence or ATOM)))
    return Printed("".join(pieces), spelling.precedence)
