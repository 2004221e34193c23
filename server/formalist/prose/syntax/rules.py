"""The notation of grammar files.

    <clause>
      if <clause> [,] then <clause> => implies(1, 2)
      <clause> (provided | given) that <clause> => implies(2, 1) @1 @open

`[…]` is optional and `(… | …)` a choice. A number is the value of that `<category>` of the rule, or None
if it was left out; `here` is the discourse. With no `=>`, a rule passes on its first value. Of two parses
the one with the lower sum of `@costs` wins. An `@open` rule costs more if it stops where it could go on.
"""

import ast
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any

Action = Callable[[Any, Mapping[int, Any]], Any]
Step = tuple[str, int]
"""A word with the number 0, or a category with its number in the rule."""


@dataclass(frozen=True, slots=True)
class Rule:
    action: Action
    numbers: tuple[int, ...]
    cost: int = 0
    open: bool = False


@dataclass
class State:
    """A node in the trie of one category's rules."""

    words: dict[str, "State"] = field(default_factory=dict)
    categories: dict[str, "State"] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """Of all its rules. None is added once this is asked."""
        found, waiting = set[str](), [self]
        while waiting:
            found.update((state := waiting.pop()).words)
            waiting += (*state.words.values(), *state.categories.values())
        return frozenset(found)

    def add(self, steps: tuple[Step, ...], action: Action, cost: int = 0, open: bool = False) -> None:
        state = self
        for text, number in steps:
            branches = state.categories if number else state.words
            state = branches.get(text) or branches.setdefault(text, State())
        state.rules.append(Rule(action, tuple(number for _, number in steps if number), cost, open))


def load(source: str, actions: Mapping[str, Callable[..., Any]]) -> dict[str, State]:
    categories: dict[str, State] = {}
    state = State()
    for line in source.splitlines():
        if line.startswith("<"):
            state = categories.setdefault(line.strip(), State())
        elif line.strip() and not line.lstrip().startswith("#"):
            rule, *marks = line.split(" @")
            pattern, _, expression = rule.partition("=>")
            action = _action(ast.parse(expression.strip() or "1", mode="eval").body, actions)
            cost = sum(int(mark) for mark in marks if mark != "open")
            for steps in _expanded(
                iter(re.findall(r"<[\w ]+>|'[()]'|[][()|]|[^][()|\s]+", pattern)), count(1)
            ):
                state.add(steps, action, cost, "open" in marks)
    return categories


def _expanded(pieces: Iterator[str], numbers: Iterator[int]) -> list[tuple[Step, ...]]:
    """Every sequence that a pattern stands for, up to its closing bracket."""
    finished: list[tuple[Step, ...]] = []
    current: list[tuple[Step, ...]] = [()]
    for piece in pieces:
        if piece in ("]", ")"):
            break
        if piece == "|":
            finished, current = finished + current, [()]
            continue
        if piece in ("[", "("):
            tails = _expanded(pieces, numbers) + [()] * (piece == "[")
        else:
            word = piece[1] if re.fullmatch("'.'", piece) else piece
            tails = [((word, next(numbers) if word.startswith("<") else 0),)]
        current = [head + tail for head in current for tail in tails]
    return finished + current


def _action(node: ast.expr, actions: Mapping[str, Callable[..., Any]]) -> Action:
    match node:
        case ast.Constant(int(number)) if not isinstance(number, bool):
            return lambda here, values: values.get(number)
        case ast.Constant(text):
            return lambda here, values: text
        case ast.Name("here"):
            return lambda here, values: here
        case ast.Call(ast.Name(name), args):
            function, arguments = actions[name], [_action(arg, actions) for arg in args]
            return lambda here, values: function(*[argument(here, values) for argument in arguments])
    raise ValueError(f"not an action: {ast.unparse(node)}")
