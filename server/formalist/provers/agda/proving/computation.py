"""Evaluation by the clauses of definitions, so that a term stays as Agda would show it after a rewrite."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from formalist.provers.agda.proving.rules import unified
from formalist.provers.agda.proving.trees import Tree, applied, head, is_numeral, substituted

Clause = tuple[Tree, Tree]
"""Its two sides, with unknowns for the pattern variables."""
_FUEL = 60


@dataclass(slots=True)
class Computation:
    clauses: Mapping[str, Sequence[Clause]] = field(default_factory=dict)
    constructors: Collection[str] = ()
    _fuel: int = 0
    _normal: dict[Tree, Tree] = field(default_factory=dict)

    def normal(self, tree: Tree) -> Tree:
        self._fuel = _FUEL
        return self._reduced(tree)

    def unfolded(self, tree: Tree) -> Tree:
        """By one clause."""
        for left, right in self.clauses.get(str(head(tree)), ()):
            if (values := unified(left, tree, {})) is not None:
                return substituted(right, values)
            if not self._clashes(left, tree):
                break
        return tree

    def _reduced(self, tree: Tree) -> Tree:
        if not isinstance(tree, tuple) or tree[0] == "λ":
            return tree
        if tree not in self._normal:
            self._normal[tree] = self._step((tree[0], *map(self._reduced, tree[1:])))
        return self._normal[tree]

    def _step(self, tree: tuple[Tree, ...]) -> Tree:
        if isinstance(function := tree[0], tuple) and function[0] == "λ":
            body = ("λ", *function[2:]) if len(function) > 3 else function[2]
            return self._reduced(applied(substituted(body, {str(function[1]): tree[1]}), *tree[2:]))
        if len(tree) == 2 and tree[0] == "suc" and is_numeral(tree[1]):
            return "1" if tree[1] == "zero" else str(int(str(tree[1])) + 1)
        if self._fuel > 0 and (unfolded := self.unfolded(tree)) != tree:
            self._fuel -= 1
            return self._reduced(unfolded)
        return tree

    def _clashes(self, pattern: Tree, tree: Tree) -> bool:
        """Agda goes on to the next clause only when this one can never match."""
        if isinstance(pattern, tuple) and isinstance(tree, tuple) and pattern[0] == tree[0]:
            return any(map(self._clashes, pattern[1:], tree[1:]))
        is_value = head(tree) in self.constructors or is_numeral(tree)
        return is_value and unified(pattern, tree, {}) is None
