"""Premise selection: theorems that the catalog finds by words, ranked by the rare constants they share."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from math import log

from formalist.provers.index import words_of
from formalist.provers.protocols import Catalog, Known
from formalist.provers.proving import Goal

CANDIDATES = 150
SELECTED = 16
QUERIES = 3
"""In one search. Later goals choose among what these have found, which costs far less."""


class Premises:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._asked: list[frozenset[str]] = []
        self._found: dict[Known, None] = {}
        self._described: dict[str, Known | None] = {}
        self._turn = asyncio.Lock()

    async def for_goal(self, goal: Goal) -> list[Known]:
        """The likeliest first, named as they are written at the goal."""
        symbols = frozenset(goal.symbols)
        async with self._turn:
            if len(self._asked) < QUERIES and symbols.difference(*self._asked):
                words = dict.fromkeys(word for symbol in goal.symbols for word in words_of(symbol))
                [found] = await self._catalog.search([list(words)], CANDIDATES, theorems=True)
                self._found.update(dict.fromkeys(found))
                self._asked.append(symbols)
            return await self._as_written(ranked(list(self._found), symbols)[:SELECTED])

    async def _as_written(self, best: Sequence[Known]) -> list[Known]:
        new = [each for each in best if each.name not in self._described]
        self._described.update(
            zip((each.name for each in new), await self._catalog.describe(new), strict=True)
        )
        return [known for each in best if (known := self._described[each.name])]


def ranked(found: Sequence[Known], symbols: frozenset[str]) -> list[Known]:
    """As Meng and Paulson's filter does. A constant that few of the matches mention counts for more."""
    mentions = {each: set(each.signature.split()) for each in found}
    frequency = Counter(symbol for each in mentions.values() for symbol in each)

    def relevance(premise: Known) -> float:
        shared = sum(log(1 + len(found) / frequency[symbol]) for symbol in mentions[premise] & symbols)
        return shared / (1 + 0.35 * len(mentions[premise] - symbols))

    return sorted(mentions, key=relevance, reverse=True)
