"""A goal as Agda shows it, with its hypotheses."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import takewhile

from formalist.provers.agda.mixfix import Group
from formalist.provers.agda.proving.rules import DATA, Rule
from formalist.provers.agda.proving.trees import (
    Syntax,
    Tree,
    binders,
    conclusion,
    head,
    items_of,
    leaves,
    shown,
    words_of_items,
)
from formalist.provers.agda.tokens import short_name


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    type: Tree
    in_scope: bool
    text: str
    """Its type, as Agda prints it."""


@dataclass(frozen=True, slots=True)
class Sequent:
    context: tuple[Variable, ...]
    target: Tree
    text: str
    syntax: Syntax

    @property
    def hypotheses(self) -> list[Rule]:
        return [Rule(each.name, each.type) for each in reversed(self.context) if each.in_scope]

    @property
    def is_equation(self) -> bool:
        return str(head(conclusion(self.target))).endswith(("_≡_", ".≡_"))

    @property
    def is_reflexive(self) -> bool:
        return self.is_equation and isinstance(self.target, tuple) and self.target[-1] == self.target[-2]

    def can_name(self, term: Tree) -> bool:
        return "|" not in leaves(term) and _is_writable(self.syntax.abbreviated(term), self._unnamed)

    @property
    def _unnamed(self) -> set[str]:
        return {"_", *(each.name for each in self.context if not each.in_scope)}

    def written(self, term: Tree) -> list[str]:
        return list(dict.fromkeys(self.ways(term)))

    def ways(self, term: Tree) -> list[str]:
        """As one would write it, in full parentheses, with its hidden arguments, and with proofs alone."""
        unnamed, term = self._unnamed, self.syntax.abbreviated(term)

        def spelled(tree: Tree, hidden: bool, data: bool, sections: bool = False) -> Tree:
            if not isinstance(tree, tuple):
                return "_" if tree in unnamed else tree
            if tree[0] == DATA:
                return spelled(tree[1], hidden, data) if data and _is_writable(tree[1], unnamed) else "_"
            parts = [(part, spelled(part, hidden, data, sections)) for part in tree]
            kept = [new for old, new in parts if not _is_hidden(old, hidden and new)]
            if len(kept) > 1 and sections:
                return _section(tuple(kept), self.syntax)
            return tuple(kept) if len(kept) > 1 else kept[0]

        plain = [shown(spelled(term, *way)) for way in [(False, True), (True, True), (False, False)]]
        return [shown(spelled(term, False, True, True), 0, self.syntax.operators), *plain]


def is_sort(tree: Tree) -> bool:
    return bool(re.fullmatch(r"(Set|Prop|Type)[₀-₉ω]*|Level", short_name(str(head(tree)))))


def induction_hypotheses(
    function: Rule, left: str, variables: Collection[str], syntax: Syntax
) -> Iterator[Rule]:
    """The function on a variable that its clause has under a constructor, in that argument's place."""
    telescope, position = binders(function.type), 0
    kept: list[tuple[int, Tree]] = []
    for pattern in takewhile(lambda item: item.text not in ("with", "rewrite", "|"), items_of(left)[1:]):
        bracket, inner = (pattern.text, pattern.items) if isinstance(pattern, Group) else ("(", [])
        label = inner[0].text if [item.text for item in inner[1:2]] == ["="] else None
        fits = (
            index
            for index, each in enumerate(telescope)
            if index >= position and each.bracket == bracket and label in (None, each.label)
        )
        position = next(fits, len(telescope)) + 1
        words = list(words_of_items(inner[2:] if label else inner))
        is_dotted = left[: pattern.span.start].rstrip().endswith(".")
        if len(words) > 1 and position <= len(telescope) and not is_dotted:
            smaller = [word for word in words if word in variables]
            yield from (Rule(function.term, function.type, (position - 1, e), tuple(kept)) for e in smaller)
            if smaller and "_" not in words:
                kept.append((position - 1, syntax.read(pattern.span.of(left))))


def _section(tree: tuple[Tree, ...], syntax: Syntax) -> Tree:
    """`λ x → x + n` is `(_+ n)`."""
    match tree:
        case (str(operator), left) if re.fullmatch(r"_[^_.]+_", operator):
            return f"({shown(left, 1, syntax.operators)} {operator[1:]})"
        case ("λ", str(name), (str(operator), left, right)) if re.fullmatch(r"_[^_.]+_", operator):
            if left == name and name not in leaves(right):
                return f"({operator[:-1]} {shown(right, 1, syntax.operators)})"
            if right == name and name not in leaves(left):
                return f"({shown(left, 1, syntax.operators)} {operator[1:]})"
    return tree


def _is_hidden(old: Tree, wanted: Tree | bool) -> bool:
    """Whether it is a hidden argument that is left out. One that makes a call recursive never is."""
    if not isinstance(old, tuple) or old[0] != "{":
        return False
    return head(old[2]) == DATA and not (isinstance(wanted, tuple) and wanted[2] != "_")


def _is_writable(tree: Tree, unnamed: Collection[str]) -> bool:
    return all(isinstance(leaf, str) and leaf not in unnamed and "." not in leaf for leaf in leaves(tree))
