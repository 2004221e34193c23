"""The same checks on real Agda, where a proposition is a type and an open claim has a hole."""

from collections import defaultdict

from formalist.provers.agda.prover import AgdaProver
from formalist.reasoning.traps import find
from formalist.statement.source import Document
from tests.provers.agda.projects import agda, agda_project

__all__ = ["agda", "agda_project"]

HEADER = """module Traps where

open import Data.List using (List; _++_; reverse)
open import Data.Nat
open import Data.Nat.Divisibility using (_∣_)
open import Data.Product using (∃-syntax; _×_)
open import Relation.Binary.PropositionalEquality using (_≡_)
open import Relation.Nullary using (¬_)
"""

WARNINGS = {
    "∀ n → n ∸ 1 < n": ["truncated-subtraction", "missing-bound"],
    "∀ n → 0 < n → n ∸ 1 < n": [],
    "∀ (xs ys : List ℕ) → reverse (xs ++ ys) ≡ reverse xs ++ reverse ys": ["counterexample"],
    "∀ m n → m < n → n ≤ m → m ≡ 7": ["contradictory-premises"],
    "∀ n → ∃[ k ] (n < k → 2 ∣ k)": ["exists-implies"],
    "∀ m n → suc m ∣ m * n + n": [],
    "∀ (A : Set) → ¬ ¬ ¬ A → ¬ A": [],
    "∀ (A B : Set) → A × B → B × A": [],
}


async def test_warnings_and_their_fixes(agda_project):
    text = HEADER + "".join(f"\nt{i} : {claim}\nt{i} = ?\n" for i, claim in enumerate(WARNINGS))
    document, prover = Document(agda_project / "Traps.agda", text), AgdaProver()
    try:
        declarations = await prover.inspector.elaborated(document)
        warnings = [
            each
            for each in await find(prover.inspector, document, declarations)
            if each.severity == "warning"
        ]
        fixes = [
            fix for each in warnings if each.code in ("missing-bound", "exists-implies") for fix in each.fixes
        ]
        fixed = document.edited(edit for fix in fixes for edit in fix.edits)
        assert [
            each for each in await prover.diagnostics(fixed, lambda _: None) if each.severity == "error"
        ] == []
    finally:
        await prover.close()
    found = defaultdict(list)
    for each in warnings:
        found[text.splitlines()[text.count("\n", 0, each.span.start)].partition(" : ")[2]].append(each.code)
    assert len(declarations) == len(WARNINGS)
    assert {claim: found[claim] for claim in WARNINGS} == WARNINGS
    assert "t0 : ∀ n → 0 < n → n ∸ 1 < n" in fixed.text
