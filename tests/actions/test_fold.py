"""Using a definition where a statement spells it out, and the equivalences that the prover confirms."""

from dataclasses import dataclass
from pathlib import Path

import pytest
import pytest_asyncio

from formalist.actions.fold import NotFolded, rewriting, usable_definitions
from formalist.actions.name_premises import name_premises
from formalist.provers.agda.prover import AgdaProver
from formalist.provers.lean.prover import LeanProver
from formalist.provers.protocols import Prover
from formalist.reasoning.interchange import same_definitions
from formalist.statement.source import Document, Span
from tests.provers.agda.projects import installed_agda, make_project

pytestmark = pytest.mark.asyncio(loop_scope="module")

BETWEEN = "def Between (a b c : Nat) : Prop := a < b ∧ b < c\n"
AGDA = """module Main where

open import Data.Nat
open import Data.Nat.Properties
open import Data.Product using (_×_)
open import Relation.Binary.PropositionalEquality
"""
AGDA_BETWEEN = "Between : ℕ → ℕ → ℕ → Set\nBetween a b c = a < b × b < c\n"


@dataclass
class Bench:
    prover: Prover
    path: Path
    header: str

    def at(self, marked):
        """The document, and the span between its cursor marks."""
        text = self.header + marked
        return Document(self.path, text.replace("‸", "")), Span(text.find("‸"), text.rfind("‸") - 1)

    async def used(self, marked):
        """For each definition on offer: the text afterwards, and what would break."""
        document, cursor = self.at(marked)
        folds = await usable_definitions(self.prover, document, cursor.start)
        results = [await rewriting(self.prover, document, fold) for fold in folds]
        return [(each.after.text.removeprefix(self.header), each.breaks) for each in results]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def lean(tmp_path_factory):
    yield (bench := Bench(LeanProver(), tmp_path_factory.mktemp("fold") / "Lone.lean", ""))
    await bench.prover.close()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def agda(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in installed_agda("2.7", tmp_path_factory.mktemp("home")).environment.items():
            patch.setenv(name, value)
        yield (
            bench := Bench(
                AgdaProver(), make_project(tmp_path_factory.mktemp("fold") / "p") / "Main.agda", AGDA
            )
        )
        await bench.prover.close()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "theorem ‸t (x y : Nat) (hy : y < 9) (g : 0 < x) (hx : y > x) : x < 8 := by omega",
            "theorem t (x y : Nat) (hy : y < 9) (h : Between (0 : Nat) x y) : x < 8 := by\n"
            "  obtain ⟨g, hx⟩ := h\n  omega",
        ),
        (
            "theorem ‸t (x y z : Nat) (h : x < y)\r\n    (k : y < z) : x < z :=\r\n  Nat.lt_trans h k",
            "theorem t (x y z : Nat)\r\n    (h' : Between x y z) : x < z :=\r\n"
            "  have ⟨h, k⟩ := h'\r\n  Nat.lt_trans h k",
        ),
        (
            "theorem ‸t (x : Nat) : x < x + 1 ∧ (x + 1 < x + 2) := by\n  omega",
            "theorem t (x : Nat) : Between x (x + 1) (x + 2) := by\n  unfold Between\n  omega",
        ),
    ],
)
async def test_the_proof_goes_on_checking_in_lean(lean, before, after):
    assert await lean.used(BETWEEN + before) == [(BETWEEN + after, "")]


async def test_a_later_use_that_would_break_is_named(lean):
    text = "theorem ‸t (x y : Nat) (h : x < y) (k : y < 5) : x < 5 := sorry\n"
    [(_, breaks)] = await lean.used(f"{BETWEEN}{text}example := t 1 2 (by omega) (by omega)")
    assert breaks.startswith("line 5: ")


@pytest.mark.parametrize(
    "text",
    [
        "theorem ‸t (x y z : Int) (h : x < y) (k : y < z) : x < z := sorry",
        "theorem ‸t (x y z : Nat) (h : x < y) (k : y < z) : Between x y z := ⟨h, k⟩",
        "instance : LT Nat := ⟨Ne⟩\ntheorem ‸t (x y z : Nat) (h : x < y) (k : y < z) : True := sorry",
    ],
)
async def test_a_likeness_is_not_enough(lean, text):
    document, cursor = lean.at(BETWEEN + text)
    assert await usable_definitions(lean.prover, document, cursor.start, seconds=1) == []


@pytest.mark.parametrize(
    ("before", "parts"),
    [
        (
            "/-- Doc. -/\n@[simp]\ntheorem t (n : Nat) ‸(p : 2 ∣ n ∧ 3 < n) (q : n < 9)‸ : 2 ∣ n := p.1\n",
            [
                "def DividesCondition (n : Nat) : Prop := 2 ∣ n ∧ 3 < n ∧ n < 9\n",
                "\n\n/-- Doc. -/\n@[simp]\ntheorem t (n : Nat) (h : DividesCondition n) : 2 ∣ n :=\n",
            ],
        ),
        (
            "theorem t {α : Type} [Mul α] (x y : α) ‸(p : x * y = y * x) (q : x * x = x)‸ : x * x = x := q\n",
            ["def Condition {α : Type _} [Mul α] (x y : α) : Prop", "(h : Condition x y)"],
        ),
    ],
)
async def test_selected_premises_become_a_definition(lean, before, parts):
    result = await name_premises(lean.prover, *lean.at(before))
    assert ([part for part in parts if part not in result.after.text], result.breaks) == ([], "")


async def test_a_selection_without_premises_is_declined(lean):
    with pytest.raises(NotFolded, match="holds no premise"):
        await name_premises(lean.prover, *lean.at("theorem t ‸(n : Nat)‸ : n = n := rfl"))


async def test_an_imported_definition_in_agda(agda):
    agda.path.with_name("Library.agda").write_text(AGDA.replace("Main", "Library") + AGDA_BETWEEN, "utf-8")
    before = "open import Library\n\n‸t : ∀ x {y} z → y < z → x < y → x < z\nt x z q p = <-trans p q\n"
    assert await agda.used(before) == [
        (
            "open import Library\nopen import Data.Product using (_,_)\n\n"
            "t : ∀ x {y} z → Between x y z → x < z\nt x z (p , q) = <-trans p q\n",
            "",
        )
    ]


async def test_definitions_are_compared_in_lean(lean):
    document, _ = lean.at(
        BETWEEN + "def Inside (x y z : Nat) : Prop := y + 1 ≤ z ∧ y > x\n"
        "def Loosely (x y z : Nat) : Prop := x < y ∧ y ≤ z\n"
        "def double (n : Nat) := 2 * n\ndef twice : Nat → Nat\n  | 0 => 0\n  | k + 1 => twice k + 2\n"
    )
    pairs = [("Between", "Inside"), ("double", "twice"), ("Between", "Loosely"), ("Between", "double")]
    assert [await same_definitions(lean.prover, document, *pair, seconds=60) for pair in pairs] == [
        True,
        True,
        False,
        False,
    ]


async def test_definitions_are_compared_in_agda(agda):
    document, _ = agda.at(
        AGDA_BETWEEN + "Inside : ℕ → ℕ → ℕ → Set\nInside x y z = z > y × x < y\n"
        "next succ same : ℕ → ℕ\nnext n = n + 1\nsucc k = suc k\nsame k = k\n"
    )
    pairs = [("Between", "Inside"), ("next", "succ"), ("next", "same")]
    assert [await same_definitions(agda.prover, document, *pair, seconds=60) for pair in pairs] == [
        True,
        True,
        False,
    ]
