"""Comments against statements. The grammar reads both, so no prover is needed."""

import pytest

from formalist.lexicon.files import builtin
from formalist.reasoning.drift.docstrings import compare_prose
from tests.reasoning.test_equivalence import statement

SQUARE = "If $n$ is an odd integer, then $n^2$ is odd."
BOUND = "Let $n$ be a natural number with $n \\ge 4$. Then $n^2 \\le 2^n$."
SUM = "For every positive integer $n$, $\\sum_{k=1}^n (2k-1) = n^2$."
ABOVE = "For every natural number $n$ there is a natural number $m$ with $n < m$."
PROBLEM = "Alice brews real numbers $x$ and $y$ so that $3x + 2y = 12$. Find $x + y$. Show that it is 005."


async def compared(prose, formula):
    async def no_prover(goals):
        return [None] * len(goals)

    return await compare_prose(prose, statement(formula), builtin(), no_prover)


@pytest.mark.parametrize(
    ("prose", "formula", "kinds"),
    [
        (SQUARE, "∀ n : ℤ, Odd n → n ^ 3 % 2 = 1", ["changed"]),
        (SQUARE, "∀ k : ℤ, Even k → k ^ 2 % 2 = 1", ["changed"]),
        (SQUARE, "∀ n : ℕ, Odd n → n ^ 2 % 2 = 1", ["type"]),
        (SQUARE, "∀ n : ℤ, Odd (n ^ 2)", ["missing premise"]),
        (SQUARE, "∀ n : ℤ, Odd n ↔ Odd (n ^ 2)", ["logic"]),
        (SQUARE, "∀ n : ℤ, Odd n → 3 ∣ n → n ^ 2 % 2 = 1", ["extra premise"]),
        (BOUND, "∀ n : ℕ, 7 < n → n ^ 2 ≤ 2 ^ n", ["changed"]),
        (BOUND, "∀ n : ℕ, 4 < n → n ^ 2 ≤ 2 ^ n", ["changed"]),
        (BOUND, "∀ n : ℕ, 4 ≤ n → n ^ 2 < 2 ^ n", ["changed"]),
        (BOUND, "∀ n : ℕ, 4 ≤ n → 2 ^ n ≤ n ^ 2", ["changed"]),
        (BOUND, "∀ n : ℕ, n % 5 = 0 → n ^ 2 ≤ 2 ^ n", ["changed"]),
        (ABOVE, "∃ m : ℕ, ∀ n : ℕ, n < m", ["logic"]),
        (ABOVE, "∀ n : ℕ, ∀ m : ℕ, n < m", ["changed"]),
        (ABOVE, "∀ n : ℕ, ∃ m : ℝ, n < m", ["type"]),
        ("For all real $x$ and $y$, $x + y = y + x$.", "∀ x y : ℝ, x * y = y * x", ["changed"]),
        ("For every natural number $m$, $m < m + 1$.", "∀ m : ℕ, m ≤ m + 1", ["changed"]),
        ("For real $x > 1$, $x^2 > x$ and $x^3 > x$.", "∀ x : ℝ, 1 < x → x < x ^ 2", ["missing conclusion"]),
        ("For every positive integer $n$, $n \\le n^2$.", "∀ n : ℕ, 0 ≤ n → n ≤ n ^ 2", ["missing premise"]),
        (PROBLEM, "∀ x y : ℝ, 3 * x + 2 * y = 21 → x + y = 5", ["changed"]),
        (PROBLEM, "∀ x y : ℝ, 3 * x + 2 * y = 12 → x + y = 6", ["changed"]),
        (PROBLEM, "∀ x y : ℕ, 3 * x + 2 * y = 12 → x + y = 5", ["type", "type"]),
    ],
)
async def test_a_slip_is_a_difference(prose, formula, kinds):
    found = await compared(prose, formula)
    assert [each.kind for each in found.differences if not each.harmless] == kinds


@pytest.mark.parametrize(
    ("prose", "formula"),
    [
        (SQUARE, "∀ k : ℤ, ¬ 2 ∣ k → k * k % 2 = 1"),
        (SQUARE, "∀ n : ℤ, Even (n ^ 2) → 2 ∣ n"),
        (BOUND, "∀ n : ℕ, 3 < n → 2 ^ n ≥ n * n"),
        (BOUND, "∀ n : ℕ, 0 < n → 16 ≤ n ^ 2 → n ^ 2 ≤ 2 ^ n"),
        (SUM, "∀ n : ℕ, n ≠ 0 → ∑ i ∈ Finset.range n, (2 * i + 1) = n ^ 2"),
        ("If $x < y$ then $x + 1 < y + 1$.", "∀ a b : ℕ, a < b → a + 1 < b + 1"),
        ("Every prime greater than 2 is odd.", "∀ p : ℕ, Nat.Prime p → p ≠ 2 → p % 2 = 1"),
        ("The sum of two consecutive integers is odd.", "∀ a b : ℤ, b = a + 1 → (a + b) % 2 = 1"),
        (
            "Let $n$ be an integer such that $n^2 = k^3$ for some integer $k$. Then $n \\ne 2$.",
            "∀ n k : ℤ, n ^ 2 = k ^ 3 → n ≠ 2",
        ),
        ("If the real number $x$ is between 0 and 1, then $x^2 < 2$.", "∀ x : ℝ, 0 < x → x < 1 → x ^ 2 < 2"),
        ("If $f : ℕ → ℕ$ is increasing, then $f(0) \\le f(1)$.", "∀ f : ℕ → ℕ, StrictMono f → f 0 ≤ f 1"),
        ("There is an integer $k$ with $k^2 = 9$.", "∃ k : ℕ, k ^ 2 = 9"),
    ],
)
async def test_another_spelling_agrees(prose, formula):
    found = await compared(prose, formula)
    assert (found.differences, found.complete) == ((), True)


@pytest.mark.parametrize(
    ("prose", "formula"),
    [
        ("Fermat's little theorem.", "∀ n : ℕ, n ≤ n"),
        ("For every positive integer $n$, $0 < n^2$.", "∀ n : ℕ, 0 < (n + 1) ^ 2"),
        ("The sum of two even integers is even.", "∀ a b : ℤ, Even (2 * a + 2 * b)"),
        ("For positive real $x$, $x + 1/x \\ge 2$.", "∀ x : ℝ, 0 < x → x ^ 2 + 1 ≥ 2 * x"),
        (
            "Every integer of the form $5k + 2$, where $k$ is an integer, is nonzero.",
            "∀ n k : ℤ, n = 5 * k + 2 → n ≠ 0",
        ),
        ("A variant of the bound $3x + 2y \\le 12$.", "∀ x y : ℝ, 3 * x + 2 * y < 12"),
        (PROBLEM, "∀ x y : ℝ, 12 = 2 * y + 3 * x → x + y = 5"),
        (PROBLEM, "∀ x y : ℝ, 3 * x + 2 * y = 12 → 10 * (x + y) = 50"),
    ],
)
async def test_a_title_or_a_paraphrase_is_not_compared(prose, formula):
    found = await compared(prose, formula)
    assert (found.differences, found.complete) == ((), False)


@pytest.mark.parametrize(
    ("prose", "formula"),
    [
        ("For every positive integer $n$, $n \\le n^2$.", "∀ n : ℕ, n ≤ n ^ 2"),
        ("`a ^ b = a` iff `b = 1`.", "∀ a b : ℕ, 1 < a → (a ^ b = a ↔ b = 1)"),
        ("For natural numbers $a$ and $b$, $(a - b) + b = a$.", "∀ a b : ℕ, b ≤ a → a - b + b = a"),
    ],
)
async def test_a_customary_liberty_is_harmless(prose, formula):
    [difference] = (await compared(prose, formula)).differences
    assert difference.harmless
