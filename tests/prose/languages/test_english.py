import pytest

from formalist.lexicon.concepts import Concept
from formalist.lexicon.files import builtin
from formalist.prose.languages.english import entries
from formalist.prose.reader import read


@pytest.mark.parametrize(
    "forms",
    [
        "divides divide dividing",
        "has have having",
        "lies lie lying",
        "satisfies satisfy satisfying",
        "increases increase increasing",
        "passes pass passing",
        "vanishes vanish vanishing",
        "touches touch touching",
        "fixes fix fixing",
        "goes go going",
        "agrees agree agreeing",
        "equals equal equaling",
    ],
)
def test_a_verb_has_its_stem_and_its_participle(forms):
    wording = f"#1 {forms.split()[0]}"
    assert [entry.words for entry in entries(wording, Concept())] == forms.split()


def test_a_denied_verb_is_read_by_its_stem():
    [verb], [adjective] = (
        read(f"Let $x$ be a real number. If $x > 2$, then $x$ {denial} strictly between 0 and 1.", builtin())
        for denial in ("does not lie", "is not")
    )
    assert verb.statement == adjective.statement
