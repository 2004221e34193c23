"""Where Lean finds the type of each part of a term.

Lean elaborates a tree of arithmetic operators, with the relation above it, as one unit: it finds the
widest type among the leaves and the expected type, and casts every leaf to it. Parentheses do not end
the tree; exponents and the arguments of functions do. So a cast may go unwritten just where the type is
known in time, and each tree needs one leaf that tells its type. What is left open becomes `ℕ`.
"""

import re
from collections.abc import Sequence

from formalist.lexicon.concepts import Concept, Spelling
from formalist.provers.lean.phrases import Phrase, Typing
from formalist.statement.terms import App, Call, Term, Var
from formalist.statement.types import NAT, NUMBERS

OPERATORS = frozenset({"add", "sub", "mul", "div", "mod", "neg", "pow"})
_FIXED_ARGUMENTS = frozenset({"Finset.range", "List.range", "List.range'", "Irrational"})
"""Constants whose arguments have one type, like those in the namespace of a number type."""


def head_of(term: Term | None) -> str:
    return term.concept if isinstance(term, App) else ""


def tree_operands(term: App) -> Sequence[Term]:
    return term.args[:1] if term.concept == "pow" else term.args


def tree_leaves(term: Term) -> list[Term]:
    if isinstance(term, App) and term.concept in OPERATORS:
        return [leaf for operand in tree_operands(term) for leaf in tree_leaves(operand)]
    return [term]


def has_fragile_power(term: Term) -> bool:
    """Whether the tree has a power other than the safe kind, whose exponent is a natural variable."""
    if not isinstance(term, App) or term.concept not in OPERATORS:
        return False
    fragile = term.concept == "pow" and not (isinstance(term.args[1], Var) and term.args[1].type == NAT)
    return fragile or any(map(has_fragile_power, tree_operands(term)))


def least_typing(term: Term) -> Typing:
    return Typing.OPEN if term.type == NAT else Typing.LATE


def type_variables(pattern: str) -> set[str]:
    return set(re.findall(r"\b[A-Z]\b", pattern))


def dot_receivers(spelling: Spelling) -> list[int]:
    """The arguments that stand before the dot of dot notation."""
    return [int(slot) - 1 for slot in re.findall(r"\{(\d+)\}\.[A-Za-z]", spelling.text)]


def is_plain(term: Term) -> bool:
    """It is made of variables, so its type is known before the dot without an ascription."""
    if isinstance(term, App):
        return term.concept not in ("pow", "insert") and bool(term.args) and is_plain(term.args[0])
    return isinstance(term, Var | Call)


def fixes(spelling: Spelling, argument: Term) -> bool:
    namespace = f"{head_of(argument.type).capitalize()}."
    fixing = (name.startswith(namespace) or name in _FIXED_ARGUMENTS for name in spelling.needs)
    return argument.type in NUMBERS and any(fixing)


def is_told_elsewhere(taken: str, entry: Concept) -> bool:
    """Whether the result tells this type, or a set, list or function among the arguments does."""
    if taken == entry.gives:
        return bool(type_variables(taken)) and entry.takes != ("A", "set A")
    others = (*entry.takes, entry.gives) if entry.gives.startswith("pair") else entry.takes
    return any(taken in type_variables(other) for other in others if other != taken)


def result_typing(concept: str, entry: Concept, args: Sequence[Phrase]) -> Typing:
    def told(variable: str) -> Typing:
        pairs = zip(entry.takes, args, strict=True)
        return max(
            (arg.typing for taken, arg in pairs if variable in type_variables(taken)), default=Typing.OPEN
        )

    if concept == "append" and min(arg.typing for arg in args) < Typing.FIRM:
        return min(Typing.LATE, told("A"))  # The sides of `++` need not have one type.
    if variables := type_variables(entry.gives):
        return min(Typing.FIRM, *map(told, variables))
    return Typing.RIGID
