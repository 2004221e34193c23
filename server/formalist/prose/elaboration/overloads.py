"""Choosing by type between the concepts that share a word or a sign."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from formalist.lexicon.concepts import Concept, Lexicon
from formalist.lexicon.signatures import parse_type
from formalist.prose.elaboration.holes import Hole
from formalist.statement.terms import App, Const, Term, Var, concept_of
from formalist.statement.types import NUMBERS

NUMERAL = App("number")
"""The type of arithmetic on numerals alone, which fits any type of numbers."""
PROJECTS_ONLY = ("legendre", "perpendicular", "parallel", "sum_between")
_KINDS = (
    dict.fromkeys("fgh", "function") | dict.fromkeys("ABS", "set") | dict.fromkeys(["l", "ℓ", "xs"], "list")
)
_MISFIT = -100
_ARITHMETIC = ("eq", "ne", "add", "sub", "mul", "abs")


class Overloads:
    def __init__(self, lexicon: Lexicon) -> None:
        self._concepts = lexicon.concepts
        self._over: defaultdict[str, list[str]] = defaultdict(list)
        for name, concept in lexicon.concepts.items():
            if concept.overloads:
                self._over[concept.overloads].append(name)
        kinds = ("nat", "int", "rat", "real", "complex", "number")
        self.own_numbers = {self._concepts[name].constant for kind in kinds for name in self._over[kind]}

        self.sets_are_types = any(
            concept.overloads and "type" in concept.takes and concept.gives != "type"
            for concept in lexicon.concepts.values()
        )
        """The project says "finite" or "subset" of types, so those are its sets."""

    def own(self, concept: str) -> Concept | None:
        """The project's own version of a concept, the nearest if it has several."""
        versions = (self._concepts.get(name) for name in (*reversed(self._over.get(concept, [])), concept))
        return next((version for version in versions if version and version.constant), None)

    def choose(self, concept: str, types: Sequence[Term], names: Sequence[str | None] = ()) -> str:
        """Where a variable's type is not known yet, its name in `names` may suggest it."""
        if not self._over.get(concept):
            return concept
        family = [name for name in self._family(concept) if len(self._concepts[name].takes) == len(types)]
        if concept == "abs":
            # A project's "length" of a number is not what bars around a number mean.
            family = [name for name in family if name in self._over[concept] or not self._is_of_numbers(name)]
        hints = [
            _KINDS.get(name or "") if isinstance(type, Hole) else None
            for name, type in zip(names, types, strict=False)
        ]

        def score(name: str) -> float:
            own = self._concepts[name]
            is_hinted = own.constant and any(
                text.split()[0] == hint for text, hint in zip(own.takes, hints, strict=False)
            )
            return self._score(name, types) + bool(is_hinted) * 1.5

        return max(family, key=score, default=concept)

    def _is_of_numbers(self, name: str) -> bool:
        concept = self._concepts[name]
        return bool(concept.constant) and all(parse_type(text) in NUMBERS for text in concept.takes)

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
            return score - 2 * (name in PROJECTS_ONLY)
        # The project's word wins a tie, unless nothing is known and it is about other things than numbers.
        about_numbers = all(p in NUMBERS or self._is_own_number(p) for p in parameters)
        theirs = self._concepts[concept.overloads or name].takes
        is_alike = [text.split()[0] for text in theirs] == [text.split()[0] for text in concept.takes]
        return score + (0.5 if score > 0 or about_numbers or is_alike or self._is_only(name) else -0.5)

    def _is_only(self, name: str) -> bool:
        """Its word is of sets or of nothing known, and the project has no other kind of those."""
        concept = self._concepts[name]
        return self.sets_are_types and "type" in concept.takes and concept.overloads not in _ARITHMETIC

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
                return 2 if concept_of(type) == concept and not _clash(parameter, type) else _MISFIT
            case Const(name) if isinstance(type, Const) and type.name == name:
                return 2
        return (
            1
            if self._is_own_number(parameter) and (type == NUMERAL or self._is_own_number(type))
            else _MISFIT
        )


def _clash(parameter: Term, type: Term) -> bool:
    """A word for real functions says nothing of sequences."""
    if not (isinstance(parameter, App) and isinstance(type, App)) or NUMERAL in (parameter, type):
        return False
    # A function's values can be cast.
    parts = slice(1 if parameter.concept == "function" else None)
    return parameter.concept != type.concept or any(map(_clash, parameter.args[parts], type.args[parts]))


@lru_cache(maxsize=16)
def overloads(lexicon: Lexicon) -> Overloads:
    return Overloads(lexicon)
