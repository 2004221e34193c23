"""A goal as Agda shows it, with its hypotheses, and whether it is a proposition."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from formalist.provers.agda.mixfix import Group, Items
from formalist.provers.agda.proving.rules import DATA, Rule
from formalist.provers.agda.proving.trees import Pi, Tree, binders, conclusion, head, items_of, leaves, shown
from formalist.provers.agda.scope import short_name
from formalist.provers.agda.terms import INDEXED_DATA

_CONTAINERS = INDEXED_DATA | {"List", "List⁺", "Vec", "Maybe", "Stream", "Tree", "Set", "Type", "Prop"}
_LEVEL = re.compile(r"(Level|Primitive)\.|\b(0ℓ|lzero|lsuc|ℓ-zero|ℓ-suc)$")
_CONNECTIVES = ("Σ", "_⊎_", "_×_", "Dec")


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    type: Tree
    in_scope: bool


@dataclass(frozen=True, slots=True)
class Sequent:
    context: tuple[Variable, ...]
    target: Tree
    """Normalised."""

    @property
    def hypotheses(self) -> list[Rule]:
        return [Rule(each.name, each.type) for each in reversed(self.context) if each.in_scope]

    @property
    def is_equation(self) -> bool:
        return str(head(conclusion(self.target))).endswith(("_≡_", ".≡_"))

    @property
    def is_proposition(self) -> bool:
        types = {each.name for each in self.context if is_sort(each.type)}
        return _is_proposition(self.target, types)

    def written(self, term: Tree) -> list[str]:
        """Without its hidden arguments, then with them, then with all that is no proof left to Agda."""
        unnamed = {"_", *(each.name for each in self.context if not each.in_scope)}

        def spelled(tree: Tree, hidden: bool, data: bool) -> Tree:
            if not isinstance(tree, tuple):
                return "_" if tree in unnamed else tree
            if tree[0] == DATA:
                return spelled(tree[1], hidden, data) if data and _is_writable(tree[1], unnamed) else "_"
            parts = [(part, spelled(part, hidden, data)) for part in tree]
            kept = [new for old, new in parts if not _is_hidden(old, hidden and new)]
            return tuple(kept) if len(kept) > 1 else kept[0]

        ways = [(False, True), (True, True), (False, False)]
        return list(dict.fromkeys(shown(spelled(term, *way)) for way in ways))


def is_sort(tree: Tree) -> bool:
    return bool(re.fullmatch(r"(Set|Prop|Type)[₀-₉ω]*|Level", short_name(str(head(tree)))))


def induction_hypotheses(function: Rule, left: str, variables: Collection[str]) -> Iterator[Rule]:
    """The function on a variable that its clause has under a constructor, in that argument's place."""
    telescope, position = binders(function.type), 0
    for pattern in items_of(left)[1:]:
        bracket, inner = (pattern.text, pattern.items) if isinstance(pattern, Group) else ("(", [])
        label = inner[0].text if [item.text for item in inner[1:2]] == ["="] else None
        fits = (
            index
            for index, each in enumerate(telescope)
            if index >= position and each.bracket == bracket and label in (None, each.label)
        )
        position = next(fits, len(telescope)) + 1
        words = list(_words(inner[2:] if label else inner))
        if len(words) > 1 and position <= len(telescope):
            yield from (
                Rule(function.term, function.type, (position - 1, w)) for w in words if w in variables
            )


def _words(items: Items) -> Iterator[str]:
    for item in items:
        yield from _words(item.items) if isinstance(item, Group) else [item.text]


def _is_hidden(old: Tree, wanted: Tree | bool) -> bool:
    """Whether it is a hidden argument that is left out. One that makes a call recursive never is."""
    if not isinstance(old, tuple) or old[0] != "{":
        return False
    return head(old[2]) == DATA and not (isinstance(wanted, tuple) and wanted[2] != "_")


def _is_writable(tree: Tree, unnamed: Collection[str]) -> bool:
    return all(isinstance(leaf, str) and leaf not in unnamed and "." not in leaf for leaf in leaves(tree))


def _is_proposition(tree: Tree, types: Collection[str]) -> bool:
    """Agda does not say. A family of types over values is taken for one, unless it is a container."""
    types = {*types, *(each.name for each in binders(tree) if is_sort(each.domain))}
    says = conclusion(tree)
    name = re.sub(r"[^_.]+\.", "", str(head(says)))
    if not isinstance(says, tuple):
        return name in ("⊥", "⊤", "Empty")
    if name in _CONNECTIVES:
        parts = [part[-1] if isinstance(part, tuple) and part[0] == "λ" else part for part in says[1:]]
        is_witness = name == "Σ" and isinstance(says[-1], tuple) and says[-1][1] in list(leaves(parts[-1]))
        return all(_is_proposition(part, types) for part in parts[is_witness:])
    deciding: Sequence[Tree] = says[1:] if "_" in name else says[1:2]
    return name not in _CONTAINERS and not all(_is_type(part, types) for part in deciding)


def _is_type(tree: Tree, types: Collection[str]) -> bool:
    """Or a universe level, which is all that a bundle such as `Monoid 0ℓ 0ℓ` is applied to."""
    if _LEVEL.search(str(head(tree))):
        return True
    if isinstance(tree, tuple) and tree[0] in ("_⊔_", "suc"):
        return all(_is_type(part, types) for part in tree[1:])
    name = short_name(str(head(tree)))
    return (
        isinstance(tree, Pi)
        or name in types
        or name in ("ℕ", "ℤ", "ℚ", "Nat", "Bool", "String", *_CONTAINERS)
    )
