"""The order in which notions are defined."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from graphlib import CycleError, TopologicalSorter

from formalist.reasoning.learning.mentions import Mentions, phrase_of, spellings
from formalist.reasoning.learning.notions import Notion

_NORM = r"(?:‖|\\\||\\[lr]Vert)"
_OWN_NORM = re.compile(
    rf"\b(?:denoted|written|write|by|is|Notation:|[Dd]efine|[Ll]et|[Pp]ut) \$?{_NORM} ?\w ?{_NORM}"
)
"""The sign would otherwise be read as an absolute value, with nothing amiss to show."""


class Users:
    """Finds the notions that a text uses."""

    def __init__(self, notions: Sequence[Notion]) -> None:
        self._defining: dict[str, list[Notion]] = defaultdict(list)
        for notion in notions:
            # `f` may be one passage's definition and the next one's variable.
            for word in (word for word in notion.words if len(word) > 1 or not word.isascii()):
                self._defining[word].append(notion)
        self._mentions = Mentions(self._defining)
        self._norm = next((each for each in notions if _OWN_NORM.search(each.says)), None)
        self._first = {token: each for each in reversed(notions) for token in phrase_of(each.says)}

    def defining(self, unknown: str) -> Notion | None:
        """A symbol belongs to the first notion that has it."""
        words = self._mentions.within(unknown)
        is_symbol = len(unknown) == 1 or not unknown.isalpha()
        symbols = (self._first.get(each[0]) for each in spellings(unknown) if each and is_symbol)
        return self._defining[words[0]][0] if words else next(filter(None, symbols), None)

    def needed_by(self, notion: Notion, text: str) -> list[Notion]:
        words = (word for word in self._mentions.within(text) if word not in notion.words)
        norm = [self._norm] if self._norm and self._norm is not notion and re.search(_NORM, text) else []
        return list(dict.fromkeys([*(self._defining[word][0] for word in words), *norm]))


def layers(notions: Sequence[Notion]) -> list[list[Notion]]:
    """Each needs only earlier layers. A cycle is broken at the notion that the corpus has first."""
    rank = {notion: index for index, notion in enumerate(notions)}
    while True:
        sorter = TopologicalSorter({each: [need for need in each.needs if need in rank] for each in notions})
        try:
            sorter.prepare()
            break
        except CycleError as error:
            cycle: list[Notion] = error.args[1]
            first = min(cycle, key=rank.__getitem__)
            need = cycle[cycle.index(first, 1) - 1]
            first.needs.remove(need)
            first.severed.append(need)
    found = []
    while ready := sorter.get_ready():
        found.append(sorted(ready, key=rank.__getitem__))
        sorter.done(*ready)
    return found


def in_order(notions: Sequence[Notion]) -> list[Notion]:
    """As the corpus has them, except that each follows what it needs."""
    place = {notion: index for index, notion in enumerate(notions)}
    ordered = [notion for layer in layers(notions) for notion in layer]
    keys: dict[Notion, tuple[int, int]] = {}
    for index, notion in enumerate(ordered):
        keys[notion] = max([place[notion], *(keys[need][0] for need in notion.needs if need in keys)]), index
    return sorted(ordered, key=keys.__getitem__)


def with_needs(wanted: Iterable[Notion]) -> set[Notion]:
    found, waiting = set[Notion](), list(wanted)
    while waiting:
        if (notion := waiting.pop()) not in found:
            found.add(notion)
            waiting += notion.needs
    return found
