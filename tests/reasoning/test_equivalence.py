import random
from dataclasses import replace

import pytest

from formalist.lexicon.files import builtin
from formalist.prose.reader import read
from formalist.reasoning.equivalence import alike, classes
from formalist.statement.terms import App, Num, Var, Verbatim, app, map_children
from formalist.statement.tree import Conclusion, Premise, Statement, Variable
from formalist.statement.types import INT, NAT


def statement(formula):
    [reading] = read(f"`{formula}`", builtin())
    return reading.statement


SAME = [
    ("∀ m n : ℤ, Odd m → Even n → m ≠ n", "∀ b a : ℤ, Even b ∧ Odd a → ¬ b = a"),
    ("∀ x y : ℝ, x > y → x ^ 3 ≥ y ^ 3", "∀ x y : ℝ, ¬ x ≤ y → y ^ 3 ≤ x ^ 3"),
    ("∀ n : ℕ, Even n → ¬ Even (n + 1)", "∀ n : ℕ, n % 2 = 0 → (n + 1) % 2 = 1"),
    ("∀ n : ℕ, 2 ∣ n → ¬ Even (n + 1)", "∀ n : ℕ, (∃ k : ℕ, n = 2 * k) → Odd (1 + n)"),
    ("∀ x y : ℝ, 2 * x * y ≤ x ^ 2 + y ^ 2", "∀ x y : ℝ, y * y + x * x ≥ 2 * (x * y)"),
    ("∀ n : ℕ, 0 < n → n ≤ n ^ 2", "∀ n : ℕ, 1 ≤ n → n ≤ n * n"),
    ("∀ n : ℕ, n ≠ 0 → n ∣ n ^ 2", "∀ n : ℤ, 0 < n → n ∣ n ^ 2"),
    ("∀ n : ℕ, n ≤ n ^ 2", "∀ n : ℤ, 0 ≤ n → n ≤ n ^ 2"),
    ("∀ n : ℕ, 1 ≤ n → n - 1 < 2 ^ n", "∀ n : ℕ, 1 ≤ n → (n : ℤ) - 1 < 2 ^ n"),
    ("¬ ∃ n : ℤ, Even n ∧ 3 ∣ n", "∀ n : ℤ, 3 ∣ n → ¬ Even n"),
    ("∃ x y : ℤ, 3 * x + 5 * y = 1", "∃ b a : ℤ, 1 = 3 * a + 5 * b"),
    ("∀ x : ℝ, |x - 2| < 1 → x > 1", "∀ x : ℝ, 1 < x → x < 3 → x > 1"),
    ("∀ a b : ℕ, Nat.Coprime a b → a ∣ b", "∀ a b : ℕ, Nat.gcd b a = 1 → b % a = 0"),
    ("∀ n : ℕ, ∑ i ∈ Finset.Icc 1 n, i ≤ n ^ 2", "∀ n : ℕ, ∑ k ∈ Finset.range (n + 1), k ≤ n ^ 2"),
    ("∀ f : ℕ → ℕ, StrictMono f → f 0 < f 1", "∀ g : ℕ → ℕ, (∀ a b : ℕ, b < a → g a > g b) → g 0 < g 1"),
]
DIFFERENT = [
    ("∀ a b : ℕ, a + b = b + a", "∀ a b : ℕ, a * b = b * a"),
    ("∀ a b : ℕ, a + b = b + a", "∀ a b : ℕ, a + b = a + b"),
    ("∀ a b : ℤ, (a + b) ^ 2 = a ^ 2 + 2 * a * b + b ^ 2", "∀ a b : ℤ, a * (a + b) = a ^ 2 + a * b"),
    ("1 + 1 = 2", "2 ^ 10 % 7 = 2"),
    ("∀ m : ℕ, m < m + 1", "∀ m : ℕ, m ≤ m + 1"),
    ("∀ x : ℝ, 0 < x → x ≤ x ^ 2", "∀ x : ℝ, 1 ≤ x → x ≤ x ^ 2"),
    ("∀ x : ℝ, 0 ≤ x ^ 2", "∀ x : ℚ, 0 ≤ x ^ 2"),
    ("∀ n : ℕ, n ≤ n ^ 2", "∀ n : ℤ, n ≤ n ^ 2"),
    ("∀ n : ℕ, n - 1 < 2 ^ n", "∀ n : ℕ, (n : ℤ) - 1 < 2 ^ n"),
    ("∀ n : ℕ, n / 2 ≤ 3", "∀ n : ℕ, (n : ℚ) / 2 ≤ 3"),
    ("∀ x : ℝ, x * (1 / x) = 1", "∀ x : ℝ, x ≠ 0 → x * (1 / x) = 1"),
    ("∀ n : ℤ, Even (n ^ 2) → 2 ∣ n", "∀ n : ℤ, Even n → 2 ∣ n ^ 2"),
    ("∀ n : ℤ, Even (n ^ 2) → 2 ∣ n", "∀ n : ℤ, Odd n → n ^ 2 % 2 = 1"),
    ("∀ n : ℤ, Odd (n + 1) ↔ Even n", "∀ n : ℤ, Odd (n + 1) → 2 ∣ n"),
    ("∀ n : ℕ, ∃ m : ℕ, n < m", "∃ m : ℕ, ∀ n : ℕ, n < m"),
    ("∃ n : ℕ, 3 < n ∧ Even n", "∃ n : ℕ, 3 < n → Even n"),
    ("∃ n : ℕ, n + 3 = 1", "∃ n : ℤ, n + 3 = 1"),
    ("∀ n : ℕ, n % 3 = 4 → n = 1", "∀ n : ℕ, n % 3 = 4 % 3 → n = 1"),
    ("∀ n : ℕ, ∑ i ∈ Finset.range n, i ≤ n ^ 2", "∀ n : ℕ, ∑ i ∈ Finset.Icc 1 n, i ≤ n ^ 2"),
]


@pytest.mark.parametrize(("a", "b"), SAME)
def test_spellings_of_one_statement_are_alike(a, b):
    assert alike(statement(a), statement(b))
    assert alike(statement(b), statement(a))


@pytest.mark.parametrize(("a", "b"), DIFFERENT)
def test_other_statements_are_not(a, b):
    assert not alike(statement(a), statement(b))
    assert not alike(statement(b), statement(a))


def test_verbatim_text_is_not_alike_once_its_variables_trade_places():
    def with_premise_on(name):
        premise = Premise(app("lt", Num("5", type=NAT), Var(name, type=NAT)))
        return Statement((Variable("a", NAT), Variable("b", NAT), premise), (Conclusion(Verbatim("P a b")),))

    assert alike(with_premise_on("a"), with_premise_on("a"))
    assert not alike(with_premise_on("a"), with_premise_on("b"))


async def test_classes_come_largest_first():
    formulas = ["∀ n : ℕ, 3 ∣ n", "∀ n : ℕ, Even n", "∀ k : ℕ, k % 2 = 0"]
    assert await classes([statement(formula) for formula in formulas]) == [[1, 2], [0]]


def test_rearranging_keeps_a_statement_and_changing_its_value_does_not():
    dice = random.Random(0)

    def value(depth):
        if depth == 0:
            return dice.choice([Var("x", type=INT), Var("y", type=INT), Num(dice.choice("123"), type=INT)])
        return App(dice.choice(["add", "mul", "sub"]), (value(depth - 1), value(depth - 1)), type=INT)

    def shuffled(term):
        term = map_children(term, shuffled)
        commutes = isinstance(term, App) and term.concept in ("add", "mul") and dice.random() < 0.5
        return replace(term, args=term.args[::-1]) if commutes else term

    def bounded(relation, *sides):
        return Statement(tuple(Variable(name, INT) for name in "xyz"), (Conclusion(app(relation, *sides)),))

    z = Var("z", type=INT)
    for _ in range(100):
        term = value(3)
        assert alike(bounded("le", term, z), bounded("ge", z, shuffled(term)))
        assert not alike(bounded("le", term, z), bounded("lt", shuffled(term), z))
