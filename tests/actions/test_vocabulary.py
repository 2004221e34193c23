"""A project's own definitions, from the prover through the lexicon and the grammar to a checked statement."""

from formalist.actions.formalize_all import formalize_all
from formalist.provers.agda.prover import AgdaProver
from formalist.provers.lean.prover import LeanProver
from formalist.statement.source import Document
from tests.provers.agda.projects import agda, agda_project
from tests.provers.lean.harness import lake_build

__all__ = ["agda", "agda_project"]


async def statements(prover, path, text):
    path.write_text(text, "utf-8")
    try:
        results = await formalize_all(prover, Document(path, text), lambda _: None)
    finally:
        await prover.close()
    assert [problem.message for result in results for problem in result.problems] == []
    # Without the name, and without the proof.
    texts = (" ".join(result.settled.draft.text.split()) for result in results)
    return [
        text.split(" ", 2)[2].removesuffix(" := by sorry").removesuffix(f" {text.split()[0]} = {{!!}}")
        for text in texts
    ]


async def test_lean_across_an_import_and_with_its_own_numbers(tmp_path):
    (tmp_path / "lakefile.toml").write_text(
        'name = "a"\ndefaultTargets = ["Defs"]\n[[lean_lib]]\nname = "Defs"\n'
    )
    (tmp_path / "Defs.lean").write_text(
        """
/-- A list is balanced if its length is even. -/
def bal {α : Type} (l : List α) : Prop := l.length % 2 = 0
structure Circle where
  radius : Nat
/-- the area of `c` -/
def size (c : Circle) : Nat := 3 * c.radius ^ 2
""",
        "utf-8",
    )
    lake_build(tmp_path)
    text = """import Defs
/-- The reverse of a balanced list of integers is balanced. -/

/-- A circle of radius 2 has area 12. -/

namespace Own
inductive Nat | zero
instance : Neg Nat := ⟨id⟩
/-- For every natural number n, -n = n. -/

end Own
"""
    assert await statements(LeanProver(), tmp_path / "A.lean", text) == [
        "(l : List Int) (hl : bal l) : bal l.reverse",
        "(a : Circle) (ha : Circle.radius a = 2) : size a = 12",
        "(n : Nat) : -n = n",
    ]


async def test_agda_across_an_import(agda_project):
    (agda_project / "Words.agda").write_text(
        """module Words where
open import Data.Nat

-- | `a` precedes `b`
R : ℕ → ℕ → Set
R a b = suc a ≤ b

IsLarge : ℕ → Set
IsLarge n = 100 ≤ n
""",
        "utf-8",
    )
    text = """module Uses where
open import Data.Nat
open import Words

-- | If a large number n precedes m, then m is large.
"""
    assert await statements(AgdaProver(), agda_project / "Uses.agda", text) == [
        "∀ (m n : ℕ) → IsLarge n → R n m → IsLarge m"
    ]


async def test_agda_in_a_bundle(agda_project):
    text = """open import Algebra.Bundles

module Groups {c ℓ} (G : Group c ℓ) where
open Group G

-- | The product of an element and its inverse is the identity.

-- | If x = y then z · x = z · y.
"""
    assert await statements(AgdaProver(), agda_project / "Groups.agda", text) == [
        "∀ (a : Carrier) → a ∙ a ⁻¹ ≈ ε",
        "∀ (x y z : Carrier) → x ≈ y → z ∙ x ≈ z ∙ y",
    ]
