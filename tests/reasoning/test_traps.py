"""Each case is a declaration for real Lean, and the warnings or hints that it must get."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass

import pytest

from formalist.provers.lean.prover import LeanProver
from formalist.reasoning.traps import CODES, find
from formalist.reasoning.traps.vacuity import contradictory_premises, trivial_conclusions
from formalist.reasoning.traps.variables import unused_variables
from formalist.statement.source import Document
from tests.provers.lean.harness import errors

HEADER = """import Mathlib
def pred' (n : ℕ) : ℕ := n - 1
def IsBig (n : ℕ) : Prop := 10 < n
def triangle : ℕ → ℕ
  | 0 => 0
  | n + 1 => triangle n + n + 1
opaque size : ℕ → ℕ
"""

WARNINGS = {
    "(n : ℕ) : n - 1 < n": {
        "truncated-subtraction": "For n = 0, `n - 1` is 0, not -1",
        "missing-bound": "false for n = 0. With 0 < n",
    },
    "(a b d : ℕ) (h : d ∣ a) (k : d ∣ b) : d ∣ a - b": {"truncated-subtraction": "`a - b` is 0, not -1"},
    "(a : ℕ → ℕ) (h : ∀ n, a n = a (n - 1) + 1) : a 5 = a 0 + 5": {
        "truncated-subtraction": "For n = 0",
        "contradictory-premises": "cannot hold",
    },
    "(n : ℕ) : pred' n < n": {"truncated-subtraction": "is 0, not -1", "missing-bound": "n = 0"},
    "(x : ℝ) (h : x = 8) : x ^ (1 / 3) = 2": {
        "rounded-division": "`1 / 3` is 0, not 1/3",
        "counterexample": "x = 8",
    },
    "(n : ℕ) : ∑ k ∈ Finset.Icc 1 n, k / 2 ^ k ≤ 2": {"rounded-division": "For k = 1"},
    "(a b : ℕ) : (((a + b) / 2 : ℕ) : ℝ) ≤ a + b": {"late-cast": "is 0, not 1/2"},
    "(x : ℝ) : x / x = 1": {"division-by-zero": "For x = 0", "missing-bound": "With x ≠ 0"},
    ": ∃ x : ℝ, 1 / x = 0": {"division-by-zero": "enough to satisfy the existence claim"},
    "(x : ℝ) : Real.sqrt x * Real.sqrt x = x": {"outside-domain": "For x = -1", "counterexample": "x = -1"},
    "(x y : ℝ) (h : 0 ≤ x) (k : 0 < y) : Real.log (x * y) = Real.log x + Real.log y": {
        "outside-domain": "x = 0, y = 2",
        "counterexample": "x = 0, y = 2",
    },
    "(f : ℝ → ℝ) (h : f x = x) : f 1 = 1": {"auto-bound": "that one value", "counterexample": "x = 0"},
    "(h : x ^ 2 = 4) : x = 2": {"auto-bound": "a natural number only by default"},
    "(x : ℝ) (n : ℕ) (h : 1 < x) : 1 ≤ x ^ (n / 2)": {"rounded-division": "For n = 1"},
    "(count : ℕ) : cuont + 0 ≥ 0 * count": {"auto-bound": "Did you mean `count`?"},
    "(x : Reel) : [x].length = 1": {"auto-bound": "misspelt"},
    "(n : ℕ) (h : 1 < n) : ∀ n : ℕ, n ≠ 1": {"shadowed-variable": "new variable", "counterexample": "n' = 1"},
    "(n : ℕ) : ∃ p, Nat.Prime p → n < p": {"exists-implies": "`Nat.Prime p` fails"},
    "(n : ℕ) : ∃ k, n = 2 * k ↔ 2 ∣ n": {"binder-scope": "whole equivalence"},
    "(k : ℕ) : ∑ k ∈ Finset.range 3, k + k ≥ 3": {"binder-scope": "The sum ends"},
    "(x : ℝ) (h : 0 < x) (k : 1 < 2) (l : x < 0) : x = 1": {"contradictory-premises": "`0 < x` and `x < 0`"},
    "(n : ℕ) (h : n % 2 = 3) : n = 1": {"contradictory-premises": "cannot hold"},
    "(n : ℤ) (h : n % 4 = 0) (k : n % 6 = 1) : n = 1": {"contradictory-premises": "The premises"},
    "(n : ℕ) (h : 3 < n) : 3 < n": {"trivial-conclusion": "one of the premises"},
    "(f : ℕ → ℕ) : ∃ m, m = f 0": {"trivial-conclusion": "every term equals something"},
    "(x : ℝ) (h : 0 < x) : x + 1 / x > 2": {"counterexample": "false for x = 1. With ≥"},
    "(a b : ℕ) : a * b ∣ a": {"counterexample": "With the sides swapped"},
    "(n : ℕ) : Nat.Prime (n ^ 2 + n + 41)": {"counterexample": "n = 40"},
    "(n : ℕ) : Nat.Prime (2 ^ 2 ^ n + 1)": {"counterexample": "n = 5"},
    "(xs ys : List ℕ) : (xs ++ ys).reverse = xs.reverse ++ ys.reverse": {
        "counterexample": "xs = [1], ys = [0]"
    },
    "(xs : List ℕ) : xs.tail.length < xs.length": {"missing-bound": "With xs ≠ []"},
    "(α : Type) (f : α → α) : Function.Injective f": {"counterexample": "α = {0, 1}, f = (0 ↦ 0, 1 ↦ 0)"},
    "(p q : Prop) (h : p → q) : q → p": {"counterexample": "p = false, q = true"},
    "(i j : Fin 3) (h : i ≤ j) : i = j": {"counterexample": "i = 0, j = 1"},
    "(A B : Set ℕ) : A ∪ B ⊆ A ∩ B": {"counterexample": "∅"},
    "(f : ℕ → ℕ) (h : Monotone f) : f 0 < f 1": {"counterexample": "f = (_ ↦ 0)"},
    "(z : ℂ) (h : z ^ 4 = 1) : z ^ 2 = 1": {"counterexample": "z = i"},
    "(x y : ℝ) (h : 7 * x + y = 100) (k : x - y = 1) : x = 12": {"counterexample": "x = 101/8, y = 93/8"},
    "(a : ℕ → ℕ) (h : a 0 = 1) (k : ∀ n, a (n + 1) = 2 * a n) (n : ℕ) : a n = n + 1": {
        "counterexample": "false for n = 2"
    },
    "(x : ℝ) : ∃ y, y ^ 2 = x": {"counterexample": "x = -1"},
    "(n : ℕ) (h : IsBig n) : 11 < n": {"counterexample": "n = 11"},
    "(n : ℕ) : triangle n = n * n": {"counterexample": "n = 2"},
}

HINTS = {
    "(n : ℕ) : n ≤ n * n": ("no-counterexample", "No counterexample in 128 cases."),
    "(p q : Bool) : (p && q) = (q && p)": ("no-counterexample", "in 4 cases, and there are no others."),
    "(n : ℕ) : size n ≤ size (n + 1)": ("no-counterexample", "No case could be tested"),
    "(n : ℕ) : size (size n - 1) < 5": ("truncated-subtraction", "Nothing was found to rule out"),
    "(m n : ℕ) : n < n + 1": ("unused-variable", "`m`"),
    "(n : ℕ) (h : 0 ≤ n) : n < n + 1": ("number-type", "always true"),
    "(f : ℕ → ℕ) (h : Monotone f) : f 0 ≤ f 1": ("false-friend", "never decreasing"),
    "(xs : List ℕ) : xs.head! ≤ xs.sum": ("default-value", "default value"),
    ": a + b = b + (a : ℕ)": ("auto-bound", "`a`"),
}

SOUND = [
    "(n : ℕ) (h : 0 < n) : n - 1 < n",
    "(n : ℕ) : ∑ i ∈ Finset.range n, i = n * (n - 1) / 2",
    "(n : ℕ) : n ^ 2 - n + n = n ^ 2",
    "(n : ℕ) : n = 10 * (n / 10) + n % 10",
    "(a b : ℕ) (h : a ≤ b) : a - b = 0",
    ": 7 / 2 = 3",
    "(x : ℚ) : x / 0 = 0",
    "(x y : ℝ) (h : x / y = 3) : x = 3 * y",
    "(x : ℝ) : 0 < 1 / (x ^ 2 + 1)",
    "(x : ℝ) (h : 2 * (2 : ℝ) ^ x = 1) : x = -1",
    "(p : ℕ) (h : Nat.Prime (p - 3)) : 5 ≤ p",
    "(n : ℕ) (h : size n > 2) : size (size n - 2) = size (size n - 1 - 1)",
    "(n : ℕ) (h : n < n) : False",
    "(i : Fin 2) (h : i + 2 = i) : i.val < 2",
    "(x : ℝ) : ∃ y, x ≠ 0 → x * y = 1",
    ": ∃ x : ℝ, x * x = 2",
    ": Real.sqrt 2 * Real.sqrt 2 = 2",
    ": ∃ n : ℕ, 1000000 < n % 7777777",
    "(f : ℕ → ℕ) (h : ∀ n, f n < 1000000) (k : Function.Injective f) : False",
    "(n : ℕ) : 0 < (n + 9) ^ (n + 9) ^ (n + 9) + Nat.factorial (10 ^ 9)",
    "(n : ℕ) : 2 * triangle n = n * (n + 1)",
]

FIXES = {
    "(n : ℕ) : n - 1 < n": ("truncated-subtraction", "(n : ℕ) : (n : ℤ) - 1 < n"),
    "(x : ℝ) : x / x = 1": ("division-by-zero", "(x : ℝ) : x ≠ 0 → x / x = 1"),
    "(x : ℝ) (h : x = 8) : x ^ (1 / 3) = 2": (
        "rounded-division",
        "(x : ℝ) (h : x = 8) : x ^ (1 / 3 : ℝ) = 2",
    ),
    "(f : ℝ → ℝ) (h : f x = x) : f 1 = 1": ("auto-bound", "(f : ℝ → ℝ) (h : ∀ x : ℝ, f x = x) : f 1 = 1"),
    "(n : ℕ) : ∃ p, Nat.Prime p → n < p": ("exists-implies", "(n : ℕ) : ∃ p : ℕ, Nat.Prime p ∧ n < p"),
    "(n : ℕ) : ∃ k, n = 2 * k ↔ 2 ∣ n": ("binder-scope", "(n : ℕ) : (∃ k : ℕ, n = 2 * k) ↔ 2 ∣ n"),
    "(a b : ℕ) : a * b ∣ a": ("counterexample", "(a b : ℕ) : a ∣ a * b"),
}

COMPLETE = {
    "theorem p1 (a b : ℕ) : a - b ≤ a := by omega": [],
    "theorem p2 (a b : ℕ) : Nat.add a b = a + b := rfl": [],
    "theorem p3 (xs : List α) : (xs.take n).length ≤ n := by simp; omega": [],
    "theorem p4 (n : ℕ) (h : n + 2 < 1) : n = 7 := by omega": ["contradictory-premises"],
    "theorem p5 (x : ℚ) : x ^ (1 / 2 : ℕ) * 0 = 0 := by simp": ["rounded-division"],
    "def mean (a b : ℕ) : ℚ := ((a + b) / 2 : ℕ)": ["late-cast"],
    "def Good (n : ℕ) : Prop := ∃ k, 0 < k → n = k": ["exists-implies"],
    "def half (n : ℕ) : ℕ := n / 2": [],
}


def theorem(signature):
    return f"example {signature} := sorry"


@dataclass
class Checked:
    document: Document
    diagnostics: dict
    statements: dict
    errors_after_fixes: list

    def warnings(self, line):
        return [each for each in self.diagnostics[line] if each.severity == "warning"]


@pytest.fixture(scope="module")
def checked(standin):
    lines = [*map(theorem, [*WARNINGS, *HINTS, *SOUND]), *COMPLETE]
    document = Document(standin / "Traps.lean", HEADER + "".join(f"{line}\n" for line in lines))

    def line_at(span):
        return document.text.splitlines()[document.text.count("\n", 0, span.start)]

    async def check():
        prover = LeanProver()
        try:
            assert await errors(prover, document) == []
            declarations = await prover.inspector.elaborated(document)
            found = defaultdict(list)
            for diagnostic in await find(prover.inspector, document, declarations):
                found[line_at(diagnostic.span)].append(diagnostic)
            fixed = [
                fixed_line(document, fix)
                for line in map(theorem, WARNINGS)
                for diagnostic in found[line]
                for fix in diagnostic.fixes
            ]
            after = await errors(prover, Document(document.path, HEADER + "\n".join(fixed), 1))
            return Checked(
                document, found, {line_at(each.span): each.statement for each in declarations}, after
            )
        finally:
            await prover.close()

    return asyncio.run(check())


def fixed_line(document, fix):
    return document.edited(fix.edits).text.splitlines()[document.text.count("\n", 0, fix.edits[0].span.start)]


@pytest.mark.parametrize("signature", WARNINGS)
def test_a_trap_is_a_warning_with_its_evidence(checked, signature):
    found = {each.code: each.message for each in checked.warnings(theorem(signature))}
    assert found.keys() == WARNINGS[signature].keys()
    for code, words in WARNINGS[signature].items():
        assert words in found[code]


@pytest.mark.parametrize("signature", HINTS)
def test_suspicion_is_only_a_hint(checked, signature):
    code, words = HINTS[signature]
    assert checked.warnings(theorem(signature)) == []
    assert any(
        each.code == code and words in each.message for each in checked.diagnostics[theorem(signature)]
    )


@pytest.mark.parametrize("signature", SOUND)
def test_a_sound_statement_is_only_said_to_have_no_counterexample(checked, signature):
    assert [each.code for each in checked.diagnostics[theorem(signature)]] == ["no-counterexample"]


@pytest.mark.parametrize("line", COMPLETE)
def test_proofs_and_definitions_get_only_certain_warnings(checked, line):
    assert [each.code for each in checked.warnings(line)] == COMPLETE[line]


@pytest.mark.parametrize("signature", FIXES)
def test_quick_fixes(checked, signature):
    code, after = FIXES[signature]
    [[fix]] = [each.fixes for each in checked.warnings(theorem(signature)) if each.code == code]
    assert fixed_line(checked.document, fix) == theorem(after)


def test_lean_accepts_every_fix(checked):
    assert checked.errors_after_fixes == []


def test_every_code_is_declared_and_met(checked):
    assert {each.code for found in checked.diagnostics.values() for each in found} == set(CODES)


def test_bare_statements(checked):
    def texts(check, signature):
        return [
            clause.span.of(checked.document.text) for clause in check(checked.statements[theorem(signature)])
        ]

    absurd = "(x : ℝ) (h : 0 < x) (k : 1 < 2) (l : x < 0) : x = 1"
    assert texts(contradictory_premises, absurd) == ["0 < x", "x < 0"]
    assert texts(trivial_conclusions, "(n : ℕ) (h : 3 < n) : 3 < n") == ["3 < n"]
    assert texts(unused_variables, "(m n : ℕ) : n < n + 1") == ["m"]
    for signature in SOUND:
        assert texts(contradictory_premises, signature) == texts(trivial_conclusions, signature) == []
