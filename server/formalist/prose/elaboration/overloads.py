"""Choosing by type between the concepts that share a word or a sign."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.signatures import parse_type
from formalist.prose.elaboration.holes import Hole
from formalist.statement.terms import App, Const, Term, Var
from formalist.statement.types import NUMBERS

NUMERAL = App("number")
"""The type of arithmetic on numerals alone, which fits any type of numbers."""
_MISFIT = -100


class Overloads:
    def __init__(self, lexicon: Lexicon) -> None:
        self._concepts = lexicon.concepts
        self._over: defaultdict[str, list[str]] = defaultdict(list)
        for name, concept in lexicon.concepts.items():
            if concept.overloads:
                self._over[concept.overloads].append(name)
        kinds = ("nat", "int", "rat", "real", "complex", "number")
        self.own_numbers = {self._concepts[name].constant for kind in kinds for name in self._over[kind]}

    def own(self, concept: str) -> str | None:
        """The project's own version of a type or a constant, the nearest if it has several."""
        versions = (self._concepts[name].constant for name in reversed(self._over[concept]))
        return self._concepts[concept].constant or next(filter(None, versions), None)

    def choose(self, concept: str, types: Sequence[Term]) -> str:
        if not self._over.get(concept):
            return concept
        family = [name for name in self._family(concept) if len(self._concepts[name].takes) == len(types)]
        return max(family, key=lambda name: self._score(name, types), default=concept)

    def _family(self, concept: str) -> list[str]:
        return [
            concept,
            *(name for other in reversed(self._over.get(concept, [])) for name in self._family(other)),
        ]

    def _score(self, name: str, types: Sequence[Term]) -> float:
        concept = self._concepts[name]
        parameters = [parse_type(text) for text in concept.takes]
        score = sum(map(self._fit, parameters, types))
        if not concept.constant:
            return score
        # The project's word wins a tie, unless nothing is known and it is about other things than numbers.
        about_numbers = all(p in NUMBERS or self._is_own_number(p) for p in parameters)
        return score + (0.5 if score > 0 or about_numbers else -0.5)

    def _is_own_number(self, type: Term) -> bool:
        return isinstance(type, Const) and type.name in self.own_numbers

    def _fit(self, parameter: Term, type: Term) -> int:
        if isinstance(type, Hole):
            return 0
        numeric = type in NUMBERS or type == NUMERAL
        match parameter:
            case Var(name):
                return int(numeric) if name not in "MNZ" or numeric or not isinstance(type, App) else _MISFIT
            case App(concept) if parameter in NUMBERS and numeric:
                if concept == "complex":
                    return 2 if type == parameter else 0
                return 1 if type == NUMERAL or NUMBERS.index(type) <= NUMBERS.index(parameter) else _MISFIT
            case App(concept):
                return 2 if isinstance(type, App) and type.concept == concept else _MISFIT
            case Const(name) if isinstance(type, Const) and type.name == name:
                return 2
        return (
            1
            if self._is_own_number(parameter) and (type == NUMERAL or self._is_own_number(type))
            else _MISFIT
        )


@lru_cache(maxsize=16)
def overloads(lexicon: Lexicon) -> Overloads:
    return Overloads(lexicon)
