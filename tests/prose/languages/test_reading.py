"""`variants.txt` holds model-written French and Swedish, each with its readings said in English."""

from pathlib import Path
from unicodedata import normalize

import pytest

from formalist.lexicon.files import builtin
from formalist.prose.languages.language import language_of
from formalist.prose.reader import read
from formalist.prose.readings import Unreadable
from formalist.prose.writer import say

BLOCKS = Path(__file__).with_name("variants.txt").read_text("utf-8").strip().split("\n\n")
CASES = {prose: [line.strip() for line in lines] for prose, *lines in map(str.splitlines, BLOCKS)}


def in_english(prose):
    return sorted(say(reading.statement, builtin()) for reading in read(prose, builtin()))


@pytest.mark.parametrize("prose", CASES)
def test_variant(prose):
    assert in_english(prose) == CASES[prose]


def test_accents_apostrophes_and_spaces_may_be_typed_in_any_way():
    for prose, expected in CASES.items():
        assert in_english(normalize("NFD", prose).replace("'", "’").replace(" :", "\u202f:")) == expected


@pytest.mark.parametrize(
    "prose",
    [
        "Soit n un entier. Alors n n'est que pair.",
        "Soit n un entier. Alors n n'est pas pair et impair.",
        "Soit n un entier remarquable. Alors n est pair.",
        "Låt n vara ett märkligt heltal. Då är n jämnt.",
    ],
)
def test_declined(prose):
    with pytest.raises(Unreadable):
        read(prose, builtin())


@pytest.mark.parametrize(
    ("prose", "language"),
    [
        ("3 divise 6.", "fr"),
        ("3 delar 6.", "sv"),
        ("3 divides 6.", "en"),
        ("$x + y = y + x$", "en"),
        ("For θ ∈ ℝ, (sin θ + cos θ)² − sin 2θ = 1.", "en"),
    ],
)
def test_language_of(prose, language):
    assert language_of(prose, builtin()) == language


@pytest.mark.parametrize("language", ["fr", "sv"])
def test_every_worded_concept_has_words(language):
    concepts = builtin().concepts.items()
    assert [name for name, concept in concepts if concept.en and not concept.wordings(language)] == []
