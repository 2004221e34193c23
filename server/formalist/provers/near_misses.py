"""Which declaration a misspelt name can only have meant.

A letter more or less makes another notion, as in `sin` and `sinh`, so that is never a near miss.
"""

from collections.abc import Sequence

from formalist.provers.catalog import IndexedCatalog
from formalist.provers.index import squeezed

_SHORTEST = 3
"""A shorter name is likelier a variable that was never bound."""
_SHORTEST_TRANSPOSED = 6


async def intended(name: str, catalog: IndexedCatalog) -> list[str]:
    """The nearest full names: alike but for namespace, else case, else `is` or two swapped letters."""
    word = squeezed(name)
    if len(name) < _SHORTEST:
        return []
    variants = [word, f"is{word}", word.removeprefix("is"), *_transpositions(word)]
    found = [each for each in await catalog.named(variants) if _has_qualifiers(each, name)]
    alike = [each for each in found if squeezed(each) == word]
    same = [each for each in alike if f".{each}".endswith(f".{name}")]
    return _fully_qualified(same or alike or found, name)


def _transpositions(word: str) -> list[str]:
    places = range(1, len(word) - 1) if len(word) >= _SHORTEST_TRANSPOSED and word.isalpha() else ()
    return [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in places]


def _qualifiers(name: str) -> list[str]:
    return [squeezed(part) for part in name.split(".")[:-1]]


def _has_qualifiers(candidate: str, name: str) -> bool:
    written = _qualifiers(name)
    return not written or _qualifiers(candidate)[-len(written) :] == written


def _fully_qualified(candidates: Sequence[str], name: str) -> list[str]:
    """One that needs no further namespace goes before those that do."""
    return [each for each in candidates if each.count(".") == name.count(".")] or list(candidates)
