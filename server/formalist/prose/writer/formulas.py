"""What plain formulas and code have in common: signs, and the brackets that make grouping plain."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import ClassVar

from formalist.lexicon.concepts import Concept
from formalist.prose.formula.relations import NUMBER_SETS
from formalist.prose.writer.ascriptions import ASCRIBED
from formalist.statement.terms import App, Num, Term, concept_of


class Level(IntEnum):
    BINDER = 0
    CONNECTIVE = 1
    RELATION = 2
    LOOSE = 3
    """Operators whose precedence a person may not know, so that they are bracketed among any others."""
    SUM = 4
    PRODUCT = 5
    APPLICATION = 6
    ATOM = 7


Written = tuple[str, Level]

RELATIONS = {"eq": "=", "ne": "≠", "lt": "<", "le": "≤", "gt": ">", "ge": "≥", "divides": "∣"}
RELATIONS |= {"member": "∈", "list_member": "∈", "subset": "⊆", "proper_subset": "⊊"}
DENIED = {"member": "∉", "list_member": "∉", "subset": "⊈", "divides": "∤"}
_CONNECTIVES = {"and": "∧", "or": "∨", "implies": "⇒", "iff": "↔"}
_LOOSE = {"monus": "∸", "quotient": "div", "union": "∪", "intersection": "∩", "set_difference": "∖"}
_LOOSE |= {"append": "++", "compose": "∘", "cartesian": "×", "cons": "::", "function": "→", "pair": "×"}
_TO_THE_LEFT = frozenset(["monus", "union", "intersection", "append"])
_TO_THE_RIGHT = frozenset(["and", "or", "implies", "function", "cons"])
_FENCES = {"floor": "⌊⌋", "ceil": "⌈⌉"} | dict.fromkeys(["abs", "modulus", "cardinality"], "||")
_FENCES |= {"finset_cardinality": "||"}
_CONSTANTS = {"pi": "π", "empty_set": "∅", "nil": "[]"}
_CONSTANTS |= {type.concept: sign for sign, type in NUMBER_SETS.items() if isinstance(type, App)}


class Formulas(ABC):
    """Writes terms that have been through `Ascriptions`."""

    times: ClassVar[str]
    over: ClassVar[str]
    modulo: ClassVar[str]

    def __init__(self, concepts: Mapping[str, Concept]) -> None:
        self.concepts = concepts

    @abstractmethod
    def particular(self, term: Term) -> Written:
        """A term that the notations write differently."""

    def text(self, term: Term, level: Level = Level.BINDER) -> str:
        text, own = self.written(term)
        return text if own >= level else f"({text})"

    def listed(self, terms: Sequence[Term]) -> str:
        return ", ".join(self.text(term, Level.CONNECTIVE) for term in terms)

    def names(self, concept: str) -> tuple[str, ...]:
        entry = self.concepts.get(concept, Concept())
        return entry.notation or (self.names(entry.overloads) if entry.overloads else ())

    def written(self, term: Term) -> Written:
        match term:
            case Num(digits):
                return digits, Level.ATOM
            case App(concept, ()) if concept in _CONSTANTS:
                return _CONSTANTS[concept], Level.ATOM
            case App(concept, (value, type)) if concept == ASCRIBED:
                return f"({self.text(value, Level.CONNECTIVE)} : {self.text(type)})", Level.ATOM
            case App("tuple", parts):
                return f"({self.listed(parts)})", Level.ATOM
            case App("insert") if found := elements(term, "insert", "empty_set"):
                return f"{{{self.listed(found)}}}", Level.ATOM
            case App(concept, (value,)) if concept in _FENCES:
                inside, fences = self.text(value, Level.LOOSE), _FENCES[concept]
                inside = f"({inside})" if fences == "||" and "|" in inside else inside
                return inside.join(fences), Level.ATOM
            case App("neg", (value,)):
                return "-" + self.text(value, Level.APPLICATION), Level.SUM
            case App("not", (App(concept, (left, right)),)) if concept in DENIED:
                return self._infix(left, f" {DENIED[concept]} ", right, Level.LOOSE), Level.RELATION
            case App("not", (claim,)):
                return "¬" + self.text(claim, Level.APPLICATION), Level.RELATION
            case App(concept, (left, right)):
                return self._binary(concept, left, right) or self.particular(term)
        return self.particular(term)

    def _binary(self, concept: str, left: Term, right: Term) -> Written | None:
        if concept in RELATIONS:
            return self._infix(left, f" {RELATIONS[concept]} ", right, Level.LOOSE), Level.RELATION
        if concept in ("add", "sub"):
            sign = "+" if concept == "add" else "-"
            return f"{self.text(left, Level.SUM)} {sign} {self.text(right, Level.PRODUCT)}", Level.SUM
        if concept in ("mul", "div"):
            first = self.text(left, Level.PRODUCT if concept_of(left) == "mul" else Level.APPLICATION)
            sign = self.times if concept == "mul" else self.over
            return first + sign + self.text(right, Level.APPLICATION), Level.PRODUCT
        loose = {**_LOOSE, "mod": self.modulo}
        if concept not in loose and concept not in _CONNECTIVES:
            return None
        own, inner = (
            (Level.LOOSE, Level.APPLICATION) if concept in loose else (Level.CONNECTIVE, Level.RELATION)
        )
        first = self.text(left, own if concept_of(left) == concept in _TO_THE_LEFT else inner)
        second = self.text(right, own if concept_of(right) == concept in _TO_THE_RIGHT else inner)
        return f"{first} {loose.get(concept) or _CONNECTIVES[concept]} {second}", own

    def _infix(self, left: Term, sign: str, right: Term, level: Level) -> str:
        return self.text(left, level) + sign + self.text(right, level)


def elements(term: Term, add: str, empty: str) -> list[Term]:
    """Those of a set or list that is written out, and otherwise none."""
    found = []
    while isinstance(term, App) and term.concept == add and len(term.args) == 2:
        found.append(term.args[0])
        term = term.args[1]
    return found if concept_of(term) == empty else []
