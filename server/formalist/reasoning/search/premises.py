"""Premise selection: theorems that the catalog finds by words, ranked by what they share with the goal."""

import asyncio
import re
from collections import Counter
from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from math import log

from formalist.provers.index import squeezed, words_of
from formalist.provers.protocols import Catalog, Known
from formalist.provers.proving import Goal

CANDIDATES = 150
SELECTED = 40
QUERIES = 3
"""In one search. Later goals choose among what these have found, which costs far less."""
_REMEMBERED = 20_000
"""Characters before the hole."""
_RECENT_NAMES = 60
_LONGEST_VARIABLE = 3
_HALF_LIFE = 150
"""In names."""
_NAME = re.compile(r"[^\s()\[\]{}⟨⟩,.;:@←`]+")
_COMPOUND = re.compile(r".[_-].")


@dataclass(frozen=True)
class Clues:
    """A proof tends to use the theorems named just before it, and those with a name like its own."""

    before: str = ""
    name: str = ""

    @cached_property
    def ages(self) -> dict[str, int]:
        """For the last part of each name in the text, how many have come since. The latest first."""
        ages: dict[str, int] = {}
        for age, name in enumerate(reversed(_NAME.findall(self.before[-_REMEMBERED:]))):
            if len(name) > _LONGEST_VARIABLE:
                ages.setdefault(name, age)
        return ages

    @property
    def recent(self) -> list[str]:
        """Those that look like a theorem's, as the index spells whole names."""
        return [squeezed(name) for name in self.ages if _COMPOUND.search(name)][:_RECENT_NAMES]


class Premises:
    def __init__(self, catalog: Catalog, clues: Clues) -> None:
        self._catalog, self._clues = catalog, clues
        self._asked: list[frozenset[str]] = []
        self._found: dict[Known, None] = {}
        self._described: dict[str, Known | None] = {}
        self._turn = asyncio.Lock()

    async def for_goal(self, goal: Goal) -> list[Known]:
        """The likeliest first, named as they are written at the goal."""
        symbols = frozenset(goal.symbols)
        async with self._turn:
            if len(self._asked) < QUERIES and symbols.difference(*self._asked):
                queries = [[word for name in (self._clues.name, *goal.symbols) for word in words_of(name)]]
                queries += [] if self._asked else [self._clues.recent]
                for found in await self._catalog.search(queries, CANDIDATES, theorems=True):
                    self._found.update(dict.fromkeys(found))
                self._asked.append(symbols)
            return await self._as_written(ranked(list(self._found), symbols, self._clues)[:SELECTED])

    async def _as_written(self, best: Sequence[Known]) -> list[Known]:
        new = [each for each in best if each.name not in self._described]
        self._described.update(
            zip((each.name for each in new), await self._catalog.describe(new), strict=True)
        )
        return [known for each in best if (known := self._described[each.name])]


def ranked(found: Sequence[Known], symbols: frozenset[str], clues: Clues) -> list[Known]:
    """By the sum of four shares: of the goal's constants that a premise has, of its own that the goal has,
    of the declaration's name in its name, and of how lately the text has named it.
    """
    constants = {each: set(each.signature.split()) for each in found}
    words = {each: _name_words(each.name) for each in found}
    by_constant, by_word = _Rarity(constants.values()), _Rarity(words.values())
    own_words = _name_words(clues.name)

    def relevance(premise: Known) -> float:
        age = clues.ages.get(premise.name.rpartition(".")[2])
        return (
            by_constant.share(constants[premise], of=symbols)
            + by_constant.share(symbols, of=constants[premise])
            + by_word.share(words[premise], of=own_words)
            + (0 if age is None else 0.3 + _HALF_LIFE / (_HALF_LIFE + age))
        )

    return sorted(constants, key=relevance, reverse=True)


class _Rarity:
    """As in Meng and Paulson's filter, what few of the matches have counts for more."""

    def __init__(self, groups: Collection[Set[str]]) -> None:
        frequency = Counter(each for group in groups for each in group)
        self._weights = {each: log(1 + len(groups) / count) for each, count in frequency.items()}

    def share(self, held: Set[str], of: Set[str]) -> float:
        weights = {each: self._weights.get(each, 0) for each in of}
        return sum(weights[each] for each in of & held) / (sum(weights.values()) or 1)


def _name_words(name: str) -> set[str]:
    return set(words_of(name.rpartition(".")[2]))
