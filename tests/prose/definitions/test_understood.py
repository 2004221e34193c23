"""A letter that a page fixes once is an argument of the definitions that need it."""

import pytest

from formalist.lexicon.defined import legend
from formalist.lexicon.legend import legend_in
from formalist.prose.readings import Unreadable
from tests.prose.definitions.pages import defined, last_as_lean
from tests.prose.lean_text import readings

MODULUS = ["Fix a positive integer $m$."]
GOOD = r"$x$ is *good* if $m \mid x$."
RELATION = ["Let $R$ be a relation on a set $P$."]
COMPARABLE = "$x$ and $y$ are *comparable* if $x R y$ or $y R x$."
CHAIN = "A *chain* is a subset of $P$ in which any two elements are comparable."


@pytest.mark.parametrize(
    ("standing", "passages", "expected"),
    [
        (MODULUS, [GOOD], "IsGood (x m : ℕ) : Prop := 0 < m ∧ m ∣ x"),
        (
            MODULUS,
            [GOOD, "$x$ is *nice* if $x + 1$ is good."],
            "IsNice (x m : ℕ) : Prop := IsGood (x + 1) m",
        ),
        (
            MODULUS,
            ["Define $s(0) = 0$ and $s(n+1) = s(n) + m$."],
            "s : ℕ → ℕ → ℕ | 0, m => 0 | n + 1, m => s n m + m",
        ),
        (MODULUS, ["An integer $x$ is *small* if $x < 5$."], "IsSmall (x : ℤ) : Prop := x < 5"),
        (
            RELATION,
            [COMPARABLE, CHAIN],
            "IsChain {P : Type*} (A : Set P) (R : P → P → Prop) : Prop := "
            "∀ a b : P, a ∈ A ∧ b ∈ A ∧ a ≠ b → Comparable a b R",
        ),
        (
            [r"Let $\preceq$ be a binary relation on a set $P$."],
            [r"$x$ and $y$ are *comparable* if $x \preceq y$ or $y \preceq x$."],
            "Comparable {α : Type*} (x y : α) (R : α → α → Prop) : Prop := R x y ∨ R y x",
        ),
        (
            ["Let $E$ be a binary relation on a set $V$."],
            [r"A set $S$ is a *cover* if $u\,E\,v$ implies $u\in S$ or $v\in S$."],
            "IsCover {α : Type*} (S : Set α) (R : α → α → Prop) : Prop := ∀ u v : α, R u v → u ∈ S ∨ v ∈ S",
        ),
        (
            [r"Let $\preceq$ be a binary relation on a set $P$."],
            [
                r"$x$ and $y$ are *comparable* if $x \preceq y$ or $y \preceq x$.",
                "An *antichain* is a subset of $P$ in which no two distinct elements are comparable.",
            ],
            "IsAntichain {P : Type*} (A : Set P) (R : P → P → Prop) : Prop := "
            "¬∃ a b : P, a ∈ A ∧ b ∈ A ∧ a ≠ b ∧ Comparable a b R",
        ),
        (
            ["Let $(x_n)$ be a sequence of real numbers."],
            ["The index $n$ *has a sea view* if $x_n>x_m$ for all $m>n$."],
            "HasSeaView (n : ℕ) (x : ℕ → ℝ) : Prop := ∀ m > n, x n > x m",
        ),
    ],
)
def test_it_is_the_last_argument(standing, passages, expected):
    assert last_as_lean(*passages, standing=standing) == expected


def test_another_letter_is_still_declined():
    with pytest.raises(Unreadable, match="what k is"):
        defined(["$x$ is *low* if $x < k$."], MODULUS)


def test_the_docstring_tells_which_letter():
    [good], _ = defined([GOOD], MODULUS)
    assert legend_in(legend(good), 2).understood == "m"


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("If x is good then 2x is good.", "(m x : ℕ) (hxm : IsGood x m) : IsGood (2 * x) m"),
        (
            "For every positive integer m, if x is good then 2x is good.",
            "(x m : ℕ) (hm : 0 < m) (hxm : IsGood x m) : IsGood (2 * x) m",
        ),
        ("6 is good with respect to 3.", ": IsGood 6 3"),
    ],
)
def test_a_statement_binds_it(prose, expected):
    assert readings(prose, defined([GOOD], MODULUS)[1]) == [expected]


def test_another_relation_is_not_taken_for_it():
    _, lexicon = defined([COMPARABLE, CHAIN], RELATION)
    with pytest.raises(Unreadable, match="say what R is"):
        readings("If S is a relation, every subset of a chain is a chain.", lexicon)


def test_words_may_leave_out_only_the_one_relation_in_question():
    _, lexicon = defined(["Integers x and y are *linked* under a relation R if R(x,y) or R(y,x)."])
    assert readings("If R(x,y) then x and y are linked.", lexicon)[0].endswith("LinkedUnder x y R")
    for prose in ["If R(x,y) and S(x,y) then x and y are linked.", "1 and 2 are linked."]:
        with pytest.raises(Unreadable):
            readings(prose, lexicon)
