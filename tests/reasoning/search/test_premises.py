import pytest

from formalist.provers.protocols import Known
from formalist.reasoning.search.premises import Clues, ranked

FOUND = [
    Known("List.length_map", "Eq List.length List.map"),
    Known("List.length_zip", "Eq List.length List.zip"),
    Known("List.length_take", "Eq List.length List.take"),
    Known("Tree.h", "Eq List.length Tree"),
]


@pytest.mark.parametrize(
    ("symbols", "clues", "first"),
    [
        ({"List.length", "List.zip"}, Clues(), "List.length_zip"),
        ({"List.length"}, Clues(name="size_take"), "List.length_take"),
        ({"List.length"}, Clues("rw [length_take]; exact (List.length_zip h)"), "List.length_zip"),
    ],
)
def test_constants_names_and_the_text_above_each_count(symbols, clues, first):
    assert ranked(FOUND, frozenset(symbols), clues)[0].name == first
