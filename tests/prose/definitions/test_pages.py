"""In pages.txt, each definition or theorem is followed by its Lean, and may use those above it."""

from pathlib import Path

import pytest

from formalist.prose.definitions.spotting import is_convention, is_definition
from formalist.prose.reader import read
from formalist.prose.readings import Unreadable
from tests.prose.definitions.pages import defined, last_as_lean
from tests.prose.lean_text import readings

PAGES = Path(__file__).with_name("pages.txt").read_text("utf-8").split("\n\n")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.splitlines()[1].split()[0])
def test_page(page):
    lines, definitions = page.splitlines(), []
    for prose, expected in zip(lines[::2], map(str.strip, lines[1::2]), strict=True):
        if prose.startswith("Definition."):
            definitions.append(prose)
            assert last_as_lean(*definitions) == expected
        else:
            assert readings(prose, defined(definitions)[1]) == [expected]


@pytest.mark.parametrize(
    ("convention", "definition", "expected"),
    [
        (
            r"A sequence is a function $\mathbb{N}\to\mathbb{R}$, with $\mathbb{N}=\{0,1,2,\dots\}$.",
            "A sequence $a$ is *low* if $a_n \\le 1$ for all $n$.",
            "IsLow (a : ℕ → ℝ) : Prop := ∀ n : ℕ, a n ≤ 1",
        ),
        (
            "Unless the contrary is stated, f and g are maps ℕ → ℕ.",
            "f is *modest* if f(n) ≤ n for all n.",
            "IsModest (f : ℕ → ℕ) : Prop := ∀ n : ℕ, f n ≤ n",
        ),
        (
            "The letters A, B denote subsets of ℤ.",
            "A is called *balanced* if −A = A.",
            "IsBalanced (A : Set ℤ) : Prop := -A = A",
        ),
        (
            "The letters A, B denote subsets of ℤ.",
            "Let $S_0(A) = \\{0\\}$ and $S_{n+1}(A) = S_n(A) \\cup A$.",
            "S : ℕ → Set ℤ → Set ℤ | 0, A => {0} | n + 1, A => S n A ∪ A",
        ),
        (
            "All letters stand for positive integers.",
            "We call n *split* if n = a + 2^k for some a and some k ≥ 0.",
            "IsSplit (n : ℕ) : Prop := 0 < n ∧ ∃ a : ℕ, 0 < a ∧ ∃ k : ℕ, k ≥ 0 ∧ n = a + 2 ^ k",
        ),
        (
            "Coins are worth a and b crowns, where a and b are positive integers.",
            "We say that $a$ is *cheaper* than $b$ if $a < b$.",
            "IsCheaperThan (a b : ℕ) : Prop := 0 < a ∧ 0 < b ∧ a < b",
        ),
        (
            "Numbers today are natural numbers.",
            "S is *rooted* if 0 ∈ S.",
            "IsRooted (S : Set ℕ) : Prop := 0 ∈ S",
        ),
        (
            "The letter p always denotes a prime, and m, n positive integers.",
            "We say p *marks* n if p² divides n.",
            "Marks (p n : ℕ) : Prop := Nat.Prime p ∧ 0 < n ∧ p ^ 2 ∣ n",
        ),
    ],
)
def test_a_convention_types_functions_and_letters(convention, definition, expected):
    assert last_as_lean(definition, standing=[convention]) == expected


def test_a_sequences_letter_before_a_bracket_is_no_factor():
    with pytest.raises(Unreadable, match="a product or a term of a"):
        defined(["A real sequence a is *low* if a_n < 1 for all n.", "The *next* of a at n is a(n+1)."])


def test_counting_a_lists_elements_is_declined():
    with pytest.raises(Unreadable, match="repeated entries"):
        read("For a list l of integers, the number of elements of l greater than 0 is even.", defined([])[1])


@pytest.mark.parametrize(
    ("convention", "definition"),
    [
        ("Let * be a binary operation on a set S.", "An element a is *idempotent* if a * a = a."),
        ("Let (P, ≤) be a partially ordered set.", "We call m *maximal* in S if no s ∈ S has m < s."),
        ("Numbers are written in base 2.", "The *weight* of n is the sum of its digits."),
    ],
)
def test_a_sign_that_the_text_uses_otherwise_is_declined(convention, definition):
    assert last_as_lean(definition)
    with pytest.raises(Unreadable, match="the text"):
        last_as_lean(definition, standing=[convention])


def test_its_after_a_defined_function_may_be_of_either():
    _, lexicon = defined(["Let the *weight* of a natural number n be n mod 7."])
    assert [each.split(": ")[-1] for each in readings("The weight of n divides its square.", lexicon)] == [
        "weight n ∣ n ^ 2",
        "weight n ∣ weight n ^ 2",
    ]


def test_a_letter_is_not_both_a_type_and_a_set():
    maps = r"We say $f$ *maps* $A$ *into* $B$ if $f(x) \in B$ for every $x \in A$."
    embeds = "$A$ *embeds* in $B$ if some function is one-to-one on $A$ and maps $A$ into $B$."
    with pytest.raises(Unreadable, match="type"):
        defined([maps, embeds], ["Let f : ℤ → ℤ, and let A, B be sets of integers."])


def test_naming_a_sequences_terms_is_a_convention():
    setting = r"Let $a = (a_n)_{n \ge 0}$ be a sequence of integers."
    assert is_convention(setting) and not is_definition(setting)
