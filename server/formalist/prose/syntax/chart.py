"""Finding every parse of a sentence: memoized descent through the rule tries, cheapest parses first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nsmallest
from operator import itemgetter

from formalist.prose.syntax.rules import Rule, State
from formalist.prose.syntax.terminals import TERMINALS, Token
from formalist.statement.source import Span

MOST_PARSES = 120
Key = tuple[str, int, int]
Derivations = dict[int, list[tuple[Rule, tuple[Key, ...]]]]


@dataclass(frozen=True, slots=True)
class Tree:
    rule: Rule
    children: tuple["Tree | Token", ...]
    span: Span


class Grammar:
    """No category may be empty, or begin with itself."""

    def __init__(self, categories: Mapping[str, State]) -> None:
        self.categories = categories
        self._firsts = {terminal: frozenset([terminal]) for terminal in TERMINALS}

    def first(self, category: str) -> frozenset[str]:
        if category not in self._firsts:
            state = self.categories.get(category, State())
            self._firsts[category] = frozenset(state.words).union(*map(self.first, state.categories))
        return self._firsts[category]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset[str]().union(*(state.vocabulary for state in self.categories.values()))


class Chart:
    def __init__(self, grammar: Grammar, tokens: Sequence[Token]) -> None:
        self.grammar, self._tokens = grammar, tokens
        self._derivations: dict[tuple[str, int], Derivations] = {}
        self._trees: dict[Key, Sequence[tuple[int, Tree | Token]]] = {}
        self.reached = 0
        """The first token that no rule could take."""

    def parses(
        self, category: str, start: int = 0, end: int | None = None
    ) -> Sequence[tuple[int, Tree | Token]]:
        """With their costs, cheapest first, at most `MOST_PARSES`. By default, of the whole sentence."""
        end = len(self._tokens) if end is None else end
        return self._cheapest((category, start, end)) if end in self.ends(category, start) else []

    def ends(self, category: str, start: int) -> Derivations:
        if start == len(self._tokens) or self._tokens[start].keys.isdisjoint(self.grammar.first(category)):
            return {}
        if category in TERMINALS:
            return {start + 1: []}
        found = self._derivations.get((category, start))
        if found is None:
            found = self._derivations[category, start] = {}
            self._walk(self.grammar.categories[category], start, (), found)
        return found

    def _walk(self, state: State, at: int, children: tuple[Key, ...], found: Derivations) -> None:
        if at > self.reached:
            self.reached = at
        for rule in state.rules:
            found.setdefault(at, []).append((rule, children))
        if at == len(self._tokens):
            return
        for key in self._tokens[at].keys:
            if key in state.words:
                self._walk(state.words[key], at + 1, children, found)
        for category, following in state.categories.items():
            for end in self.ends(category, at):
                self._walk(following, end, (*children, (category, at, end)), found)

    def _cheapest(self, key: Key) -> Sequence[tuple[int, Tree | Token]]:
        category, start, end = key
        if category in TERMINALS:
            return [(0, self._tokens[start])]
        if key not in self._trees:
            span = Span(self._tokens[start].span.start, self._tokens[end - 1].span.end)
            trees: list[tuple[int, Tree]] = []
            for rule, children in self._derivations[category, start][end]:
                cost = rule.cost + (rule.open and bool(self.ends("<continuation>", end)))
                partial: list[tuple[int, tuple[Tree | Token, ...]]] = [(cost, ())]
                for child in children:
                    longer = [
                        (a + b, (*done, tree)) for a, done in partial for b, tree in self._cheapest(child)
                    ]
                    partial = nsmallest(MOST_PARSES, longer, key=itemgetter(0)) if longer[1:] else longer
                trees += [(total, Tree(rule, parts, span)) for total, parts in partial]
            self._trees[key] = sorted(trees, key=itemgetter(0))[:MOST_PARSES]
        return self._trees[key]
