"""Types as Agda prints them, read roughly. A misreading costs a candidate, since Agda checks them all."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise

from formalist.provers.agda.mixfix import Group, Items, unresolved
from formalist.provers.agda.tokens import name_parts, short_name, tokenize

DEFAULT_PRECEDENCE = 20


@dataclass(frozen=True, slots=True)
class Pi:
    name: str
    domain: "Tree"
    body: "Tree"
    bracket: str = "("
    label: str = ""
    """The name by which a hidden argument is passed."""


Tree = str | int | tuple["Tree", ...] | Pi
"""A name, an unknown, an application or a function type. `a + b` is `("_+_", "a", "b")`."""
Fixities = Mapping[str, tuple[float, bool]]


@dataclass(slots=True)
class Syntax:
    operators: dict[str, tuple[float, bool]] = field(default_factory=dict)
    """The precedence of each, and whether it groups to the right."""
    closers: dict[str, set[str]] = field(default_factory=dict)
    """For `⌊_/2⌋`, the last word by the first."""
    abbreviations: dict[tuple[Tree, ...], str] = field(default_factory=dict)
    """The names of some partial applications."""

    def abbreviated(self, tree: Tree) -> Tree:
        if not isinstance(tree, tuple):
            return tree
        for start, name in self.abbreviations.items():
            if tree[: len(start)] == start:
                return applied(name, *map(self.abbreviated, tree[len(start) :]))
        return tuple(map(self.abbreviated, tree))

    def learn(self, name: str, precedence: float = DEFAULT_PRECEDENCE, to_right: bool = False) -> None:
        parts = name_parts(name)
        if len(parts) > 1 and name[0] != "_" != name[-1]:
            self.closers.setdefault(parts[0], set()).add(parts[-1])
        elif len(parts) == 1 and "_" in name:
            self.operators.setdefault(name, (precedence, to_right))

    def read(self, text: str) -> Tree:
        return self._type(items_of(text))

    def _type(self, items: Items) -> Tree:
        words = [item.text for item in items]
        if words[:1] == ["if"] and "then" in words and "else" in words:
            then, other = words.index("then"), words.index("else")
            return (
                "if_then_else_",
                *map(self._type, (items[1:then], items[then + 1 : other], items[other + 1 :])),
            )
        if "|" in words and not {"→", "λ"} & set(words):
            bars = [-1, *(index for index, word in enumerate(words) if word == "|"), len(words)]
            return ("|", *(self._type(items[start + 1 : end]) for start, end in pairwise(bars)))
        arrow = next((index for index, item in enumerate(items) if item.text == "→"), None)
        if arrow is None or any(item.text == "λ" for item in items[:arrow]):
            return self._term(self._enclosed(items))
        left, body = items[:arrow], self._type(items[arrow + 1 :])
        if words[0] == "∀":
            return self._quantified(left[1:], body)
        binders = [
            item for item in left if isinstance(item, Group) and any(i.text == ":" for i in item.items)
        ]
        if len(binders) < len(left):
            return Pi("", self._type(left), body)
        for binder in reversed(binders):
            words = [item.text for item in binder.items]
            names, domain = words[: words.index(":")], self._type(binder.items[words.index(":") + 1 :])
            for name in reversed(names[-1:] if "=" in names else names):
                body = Pi(name, domain, body, binder.text, names[0] if "=" in names else name)
        return body

    def _quantified(self, binders: Items, body: Tree) -> Tree:
        """In source text, a binder may lack its type."""
        for each in reversed(binders):
            items = each.items if isinstance(each, Group) else [each]
            colon = next((index for index, item in enumerate(items) if item.text == ":"), len(items))
            for name in reversed(items[:colon]):
                bracket = each.text if isinstance(each, Group) else "("
                body = Pi(name.text, self._type(items[colon + 1 :]), body, bracket, name.text)
        return body

    def _enclosed(self, items: Items) -> list[Tree]:
        parts: list[Tree] = []
        index = 0
        while index < len(items):
            item, words = items[index], [each.text for each in items[index + 1 :]]
            is_infix = f"_{item.text}_" in self.operators and parts and not self._infix(parts[-1])
            ends = [at for at, word in enumerate(words) if at and word in self.closers.get(item.text, ())]
            if isinstance(item, Group):
                parts.append(self._type(item.items) if item.text == "(" else "{}")
            elif item.text == "λ" and "→" in words:
                body = self._type(items[index + words.index("→") + 2 :])
                return [*parts, ("λ", *words[: words.index("→")], body)]
            elif ends and not is_infix:
                inner = self._type(items[index + 1 : index + 1 + ends[0]])
                parts.append((f"{item.text}_{words[ends[0]]}", inner))
                index += ends[0] + 1
            else:
                parts.append("zero" if item.text == "0" else item.text)
            index += 1
        return [part for part in parts if part != "{}"]

    def _infix(self, part: Tree) -> tuple[float, bool] | None:
        return self.operators.get(f"_{short_name(part)}_") if isinstance(part, str) else None

    def _term(self, parts: Sequence[Tree]) -> Tree:
        if len(parts) < 2:
            return parts[0] if parts else "_"
        found = [
            (fixity[0], index if fixity[1] else -index)
            for index in range(1, len(parts) - 1)
            if (fixity := self._infix(parts[index])) and not (index > 1 and self._infix(parts[index - 1]))
        ]
        if found:
            at = abs(min(found)[1])
            return f"_{parts[at]}_", self._term(parts[:at]), self._term(parts[at + 1 :])
        if len(parts) == 2 and (section := _section(parts, self.operators)):
            return section
        if f"{parts[0]}_" in self.operators:
            return f"{parts[0]}_", self._term(parts[1:])
        if f"_{parts[-1]}" in self.operators:
            return f"_{parts[-1]}", self._term(parts[:-1])
        return applied(parts[0], *parts[1:])


def _section(parts: Sequence[Tree], operators: Collection[str]) -> Tree | None:
    """`x ∷_` is the operator with its first argument."""
    return (f"_{parts[1]}", parts[0]) if f"_{parts[1]}" in operators and str(parts[1]).endswith("_") else None


def items_of(text: str) -> Items:
    return unresolved(tokenize(text))


def words_of_items(items: Items) -> Iterator[str]:
    for item in items:
        yield from words_of_items(item.items) if isinstance(item, Group) else [item.text]


def is_numeral(tree: Tree) -> bool:
    return tree == "zero" or (isinstance(tree, str) and tree.isascii() and tree.isdigit())


def applied(function: Tree, *args: Tree) -> Tree:
    if not args:
        return function
    return (*function, *args) if isinstance(function, tuple) and function[0] != "λ" else (function, *args)


def head(tree: Tree) -> Tree:
    return tree[0] if isinstance(tree, tuple) else tree


def conclusion(tree: Tree) -> Tree:
    return conclusion(tree.body) if isinstance(tree, Pi) else tree


def binders(tree: Tree) -> list[Pi]:
    return [tree, *binders(tree.body)] if isinstance(tree, Pi) else []


def leaves(tree: Tree) -> Iterator[str | int]:
    if isinstance(tree, str | int):
        yield tree
    else:
        for part in (tree.domain, tree.body) if isinstance(tree, Pi) else tree:
            yield from leaves(part)


def substituted(tree: Tree, values: Mapping[str | int, Tree]) -> Tree:
    """An unknown's value may hold other unknowns, which are replaced too."""
    if isinstance(tree, tuple):
        return applied(*[substituted(part, values) for part in tree])
    if isinstance(tree, Pi):
        return replace(tree, domain=substituted(tree.domain, values), body=substituted(tree.body, values))
    if isinstance(tree, int) and tree in values:
        return substituted(values[tree], values)
    return values.get(tree, tree)


def shown(tree: Tree, level: int = 0, operators: Fixities | None = None) -> str:
    """At level 1 it is an operand, and at level 2 an argument. Known fixities save parentheses."""
    if isinstance(tree, str):
        return "0" if tree == "zero" else tree
    if not isinstance(tree, tuple):
        return "_"
    first, *args = tree
    inner = partial(shown, operators=operators)
    if first == "λ":
        text, own = f"λ {' '.join(map(shown, args[:-1]))} → {inner(args[-1])}", 0
    elif first == "let":
        text, own = f"let {args[0]} in {inner(args[1])}", 0
    elif first == "{":
        text, own = f"{{{args[0]} = {inner(args[1])}}}", 2
    elif isinstance(first, str) and name_parts(first) and 0 < first.count("_") <= len(args):
        slots, is_closed = first.count("_"), first[0] != "_" != first[-1]
        if slots < len(args):
            text, own = " ".join(inner(each, 2) for each in (tree[: slots + 1], *args[slots:])), 1
        else:
            bare = (
                is_closed or _binds_tighter(arg, first, at, operators or {}) for at, arg in enumerate(args)
            )
            operands = [*(inner(arg, int(not is_bare)) for arg, is_bare in zip(args, bare, strict=True)), ""]
            text = " ".join(f"{a} {b}" for a, b in zip(first.split("_"), operands, strict=True)).strip()
            own = 2 * is_closed
    else:
        text, own = " ".join(inner(part, 2) for part in tree), 1
    return f"({text})" if own < level else text


def _binds_tighter(operand: Tree, operator: str, position: int, operators: Fixities) -> bool:
    if not isinstance(operand, tuple) or len(operand) != 3 or not operators.keys() >= {operand[0], operator}:
        return False
    (mine, _), (theirs, to_right) = operators[str(operand[0])], operators[operator]
    is_associated = operand[0] == operator and operator in ("_+_", "_*_", "_∷_") and position == to_right
    return mine < DEFAULT_PRECEDENCE and (mine > theirs or is_associated)
