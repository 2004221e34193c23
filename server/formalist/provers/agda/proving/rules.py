"""Lemmas and hypotheses as rules, applied by first-order unification."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from formalist.provers.agda.proving.trees import (
    Pi,
    Tree,
    applied,
    binders,
    conclusion,
    head,
    leaves,
    substituted,
)

Values = dict[str | int, Tree]

DATA = "·"
"""It marks an argument that is no proof, which may be left to Agda."""


@dataclass(frozen=True, slots=True)
class Instance:
    term: Tree
    conclusion: Tree
    premises: tuple[tuple[int, Tree], ...]
    """The unknown that stands for each one's proof in the term, and its type."""


@dataclass(frozen=True)
class Rule:
    term: Tree
    type: Tree
    smaller: tuple[int, str] | None = None
    """For an induction hypothesis, the argument that is fixed, by its position among all binders."""
    kept: tuple[tuple[int, Tree], ...] = ()
    """The patterns before that one. They are passed on as they are, so that all calls descend together."""

    @cached_property
    def head(self) -> Tree | None:
        """Of its conclusion. There is none if that is a variable."""
        found = head(conclusion(self.type))
        return None if any(each.name == found for each in binders(self.type)) else found

    @cached_property
    def _dependent(self) -> list[tuple[Pi, bool]]:
        return [(each, each.name in leaves(each.body)) for each in binders(self.type)]

    def instance(self, unknowns: Iterator[int]) -> Instance:
        names: Values = {}
        args: list[Tree] = []
        premises = []
        for index, (binder, is_data) in enumerate(self._dependent):
            unknown = next(unknowns)
            fixed = self.smaller[1] if self.smaller and self.smaller[0] == index else None
            kept = dict(self.kept).get(index) if is_data and binder.bracket == "(" else None
            if kept:
                args.append((DATA, kept))
                names[binder.name] = kept
                continue
            if binder.bracket != "(":
                if binder.bracket == "{" and "." not in binder.label:
                    args.append(("{", binder.label, fixed or (DATA, unknown)))
            elif is_data:
                args.append(fixed or (DATA, unknown))
            else:
                args.append(unknown)
                domain = substituted(binder.domain, names)
                premises.append((unknown, (DATA, fixed, domain) if fixed else domain))
            names[binder.name] = fixed or unknown
        return Instance(applied(self.term, *args), substituted(conclusion(self.type), names), tuple(premises))


def generalized(type_: Tree) -> Tree:
    """Agda infers a constructor's type with metavariables for its hidden arguments."""
    for leaf in dict.fromkeys(leaves(type_)):
        if isinstance(leaf, str) and re.fullmatch(r"_\S+_\d+", leaf):
            type_ = Pi(leaf, "_", type_, "{", ".")
    return type_


def unified(left: Tree, right: Tree, values: Values) -> Values | None:
    left, right = _resolved(left, values), _resolved(right, values)
    if left == right:
        return values
    if isinstance(right, int) or (isinstance(right, tuple) and isinstance(left, str)):
        left, right = right, left
    if isinstance(left, int):
        return None if left in leaves(substituted(right, values)) else {**values, left: right}
    if isinstance(left, tuple) and isinstance(right, str) and right.isascii() and right.isdigit():
        right = ("suc", str(int(right) - 1) if right != "1" else "zero")
    if isinstance(left, Pi) and isinstance(right, Pi):
        body = substituted(right.body, {right.name: left.name}) if left.name else right.body
        left, right = ("→", left.domain, left.body), ("→", right.domain, body)
    if not (isinstance(left, tuple) and isinstance(right, tuple)):
        return None
    if left[0] == right[0] == "λ" and len(left) == len(right) == 3 and isinstance(right[1], str):
        return unified(left[2], substituted(right[2], {right[1]: left[1]}), values)
    if len(left) > len(right):
        left, right = right, left
    if extra := len(right) - len(left):
        right = (right[: extra + 1], *right[extra + 1 :])
    for mine, theirs in zip(left, right, strict=True):
        if (found := unified(mine, theirs, values)) is None:
            return None
        values = found
    return values


def _resolved(tree: Tree, values: Values) -> Tree:
    while isinstance(tree, int) and tree in values:
        tree = values[tree]
    if isinstance(tree, tuple) and isinstance(tree[0], int) and tree[0] in values:
        return applied(_resolved(tree[0], values), *tree[1:])
    return tree
