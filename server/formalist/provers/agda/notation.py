"""A module's own operators, connectives and number types, which are used before any library's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from formalist.lexicon.concepts import APPLICATION, ATOM
from formalist.provers.spelling import Printed
from formalist.statement.terms import App, Const, Term, Var, children, map_children
from formalist.statement.tree import Definition
from formalist.statement.types import PROP, TYPE

DECODER = "Elem"
"""The usual name of the function that takes the code of a type to the type."""

# The names under which projects define each concept, with the arguments in the concept's order.
_TYPES = {"nat": "ℕ Nat", "int": "ℤ Int", "rat": "ℚ Rat", "real": "ℝ Real", "complex": "ℂ Complex"}
_CONNECTIVES = {
    "true": "⊤ True true",
    "false": "⊥ False false",
    "not": "¬_ ¬ not Not",
    "and": "_∧_ and And _×_",
    "or": "_∨_ or Or _⊎_",
    "iff": "_⇔_ iff Iff _↔_",
    "implies": "_⇒_ if implies",
}
_BINDERS = {"exists": "∃ exists Exists Σ", "exists_unique": "∃!", "forall": "forAll Forall all"}
_RELATIONS = {
    "eq": "_≈_ Eq _≡_ _＝_ _==_",
    "ne": "_≉_ Neq _≢_ _≠_",
    "lt": "_<_ Lt",
    "le": "_≤_ Leq",
    "gt": "_>_ Gt",
    "ge": "_≥_ Geq",
    "divides": "_∣_ divides divide",
    "even": "Even even",
    "odd": "Odd odd",
    "prime": "Prime prime",
    "coprime": "Coprime coprime",
    "irrational": "Irrational irrational",
    "congruent": "congruent",
    "member": "_∈_",
    "list_member": "_∈_",
    "subset": "_⊆_",
}
_OPERATIONS = {
    "add": "_+_ plus",
    "sub": "_-_ _∸_ minus",
    "mul": "_*_ _·_ _∙_ times",
    "div": "_/_ _÷_ div",
    "neg": "-_ neg",
    "pow": "_^_ pow",
    "abs": "∣_∣ abs",
    **{name: name for name in ("gcd", "lcm", "exp", "sin", "cos", "tan", "arcsin", "arccos", "arctan")},
    "sqrt": "√_ sqrt",
    "factorial": "_! factorial",
    "union": "_∪_",
    "intersection": "_∩_",
    "append": "_++_",
    "reverse": "reverse",
    "length": "length",
    "inverse": "_⁻¹",
    "zero": "0# zero",
    "one": "1# ε",
    "successor": "suc succ",
}
_NAMES = {
    concept: names.split()
    for concept, names in (_TYPES | _CONNECTIVES | _BINDERS | _RELATIONS | _OPERATIONS).items()
}
CONVENTIONAL_NAMES = tuple(dict.fromkeys(name for names in _NAMES.values() for name in names))

_ASSOCIATIVITY = {"infix": 0, "infixl": 1, "infixr": 2}


@dataclass(frozen=True, slots=True)
class Fixity:
    keyword: str = "infix"
    level: float = 20

    @property
    def precedence(self) -> int:
        """Ten times the level, as in the spellings. Operators that associate differently differ in it."""
        return min(max(10 * round(self.level), 0), 900) + 3 + _ASSOCIATIVITY[self.keyword]

    def operand(self, printed: Printed, keyword: str) -> str:
        """`keyword` is the associativity under which an operator of this level needs no parentheses."""
        is_whole = self.level == round(self.level) and 0 < self.level < 90
        if is_whole and self.keyword == keyword and printed.precedence == self.precedence:
            return printed.text
        return printed.at(self.precedence // 10 * 10 + 10 if is_whole else APPLICATION)


@dataclass(frozen=True, slots=True)
class Notation:
    definitions: Mapping[str, Definition] = field(default_factory=dict)
    fixities: Mapping[str, Fixity] = field(default_factory=dict)
    aliases: Mapping[str, Term] = field(default_factory=dict)
    """What each of the project's types unfolds to."""
    carrier: Term | None = None
    """That of the setoid or bundle which the module has opened."""
    literal: Term | None = None
    """The type of numerals."""

    def own_type(self, type_: Term) -> Term:
        """With the project's number types in place of the shared ones."""
        if isinstance(type_, App) and type_.concept in _TYPES:
            return next(filter(None, map(self._as_type, self._named(type_.concept))), type_)
        return map_children(type_, self.own_type)

    def normal(self, type_: Term | None) -> Term | None:
        return type_ and self._unfolded(self.own_type(type_))

    def operator(self, concept: str, args: Sequence[Term], result: Term | None = None) -> Definition | None:
        """The module's own name for a concept, if it takes these arguments."""
        fitting = [each for each in self._named(concept) if self._fits(concept, each, args, result)]
        specific = (each for each in fitting if not any(isinstance(p.type, Var) for p in each.parameters))
        return next(specific, None) or next(iter(fitting), None)

    def quantifier(self, binder: str) -> Definition | None:
        """It takes a predicate, and perhaps its domain before that."""
        for definition in self._named(binder) if binder in _BINDERS else ():
            kinds = [parameter.type for parameter in definition.parameters]
            takes_predicate = (
                kinds and isinstance(kinds[-1], App) and kinds[-1].concept in ("function", "set")
            )
            if takes_predicate and len(kinds) <= 2 and definition.result in (PROP, TYPE):
                return definition
        return None

    @property
    def judgment(self) -> Definition | None:
        """`Proof`, in a module whose propositions are not types themselves."""
        proof = self.definitions.get("Proof")
        return proof if proof and [each.type for each in proof.parameters] == [PROP] else None

    def apply(self, name: str, args: Sequence[Printed]) -> Printed:
        """A mixfix name gets its operands in place."""
        qualifier, dot, base = name.rpartition(".")
        parts = base.split("_")
        holes = len(parts) - 1
        if holes == 0 or len(args) < holes:
            return application(Printed(name), args)
        fixity = self.fixities.get(name, Fixity())
        first = next(index for index, part in enumerate(parts) if part)
        parts[first] = qualifier + dot + parts[first]
        words = [parts[0]]
        for index, arg in enumerate(args[:holes]):
            if index == 0 and not parts[0]:
                words.append(fixity.operand(arg, "infixl"))
            elif index == holes - 1 and not parts[-1]:
                words.append(fixity.operand(arg, "infixr"))
            else:
                words.append(arg.at(1))
            words.append(parts[index + 1])
        precedence = ATOM if parts[0] and parts[-1] else fixity.precedence
        return application(Printed(" ".join(filter(None, words)), precedence), args[holes:])

    def _named(self, concept: str) -> list[Definition]:
        return [self.definitions[name] for name in _NAMES.get(concept, ()) if name in self.definitions]

    def _as_type(self, definition: Definition) -> Term | None:
        """A type, or the code of one in a module that decodes them with `Elem`."""
        elements = self.definitions.get(DECODER)
        if definition.parameters:
            return None
        if definition.result == TYPE:
            return Const(definition.name)
        is_code = elements and [each.type for each in elements.parameters] == [definition.result]
        return Const(DECODER, (Const(definition.name),)) if is_code else None

    def _unfolded(self, type_: Term) -> Term:
        if isinstance(type_, Const) and not type_.args:
            return self.aliases.get(type_.name, type_)
        return map_children(type_, self._unfolded)

    def _fits(self, concept: str, definition: Definition, args: Sequence[Term], result: Term | None) -> bool:
        kinds = [self._unfolded(parameter.type) for parameter in definition.parameters]
        if len(kinds) != len(args):
            return False
        if concept in _CONNECTIVES:
            return all(kind in (PROP, TYPE) for kind in (*kinds, definition.result))
        if (definition.result in (PROP, TYPE)) != (concept in _RELATIONS):
            return False
        pairs = [(kind, self.normal(arg.type)) for kind, arg in zip(kinds, args, strict=True)]
        if result:
            pairs.append((self._unfolded(definition.result), self.normal(result)))
        return all(_matches(*pair) for pair in pairs)


def application(function: Printed, args: Sequence[Printed]) -> Printed:
    if not args:
        return function
    return Printed(" ".join([function.at(APPLICATION), *(arg.at(ATOM) for arg in args)]), APPLICATION)


def _matches(pattern: Term, type_: Term | None) -> bool:
    match pattern, type_:
        case (Var(), _):
            return True
        case (App(one, _), App(other, _)) | (Const(one, _), Const(other, _)) if type_ and one == other:
            return all(map(_matches, children(pattern), children(type_)))
    return False
