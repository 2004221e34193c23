import pytest

from formalist.lexicon.files import builtin
from formalist.prose.corpus.passages import Passage
from formalist.prose.definitions.paragraphs import with_tacit_definitions


def parts(paragraph):
    return [(each.kind, each.text) for each in with_tacit_definitions([Passage(paragraph)], builtin())]


def test_each_definition_of_a_paragraph_stands_alone_with_its_assumptions():
    assert parts(
        "Lamps are fun. Let n be odd. The glow of n is n + 1. So 3 has glow 4. We call m *dim* if m < 2."
    ) == [
        ("prose", "Lamps are fun. Let n be odd."),
        ("definition", "Let n be odd. The glow of n is n + 1."),
        ("prose", "So 3 has glow 4."),
        ("definition", "We call m *dim* if m < 2."),
    ]


def test_further_cases_and_amendments_stay_with_their_definition():
    for paragraph in (
        "If n is even, put f(n) = 0. If n is odd, put f(n) = 1.",
        "We call n *good* if n is odd. By convention, 1 is excluded.",
    ):
        assert parts(paragraph) == [("definition", paragraph)]


def test_a_paragraph_that_defines_nothing_stays_whole():
    for paragraph in ("Conventions. Here f and g are maps ℕ → ℕ.", "Let f(x) = 2x. Then f is injective."):
        assert parts(paragraph) == [("prose", paragraph)]


def test_a_convention_in_the_next_paragraph_belongs_to_its_definition():
    passages = [
        Passage("n is *lucky* if 7 divides n.", "definition"),
        Passage("By convention, 1 is also lucky."),
    ]
    [joined] = with_tacit_definitions(passages, builtin())
    assert joined.text == "n is *lucky* if 7 divides n. By convention, 1 is also lucky."


@pytest.mark.parametrize(
    "sentence",
    [
        "The familiar one first: let $A(a, b) = (a + b)/2$.",
        "For $n \\ge 1$ define $J(n)$ by $J(1) = 1$ and $J(n+1) = 2J(n)$.",
        "Then put E(n) = n! + 1.",
        'The "munch" of a and b is a + 2b.',
        "The even part of f is the function x ↦ (f(x) + f(−x))/2.",
        "A real number p is a period of f if p > 0 and f(p) = f(0).",
    ],
)
def test_a_definition_is_spotted_in_running_text(sentence):
    assert parts(f"Lamps are fun. {sentence}") == [("prose", "Lamps are fun."), ("definition", sentence)]


def test_a_fact_in_known_words_is_no_definition():
    assert parts(fact := "A number is even if it is divisible by 4.") == [("prose", fact)]
