import pytest

from formalist.lexicon.files import builtin
from formalist.provers.protocols import Known, Refused
from formalist.statement.definitions import NewDefinition
from formalist.statement.source import Document
from formalist.statement.terms import Verbatim
from formalist.statement.types import NAT
from tests.provers.agda.harness import marked
from tests.provers.agda.projects import make_project
from tests.provers.defining import COMPUTED, module_of, stated, under_comment

pytestmark = [
    pytest.mark.asyncio(loop_scope="module"),
    pytest.mark.parametrize("agda", ["2.6"], indirect=True),
]

PAGE = [
    "The *Lucas numbers* are defined by $L_0 = 2$, $L_1 = 1$ and $L_n = L_{n-1} + L_{n-2}$ for $n > 1$.",
    "We say that $m$ *beats* $n$, and write $m \\triangleright n$, if $L_m > L_n$.",
    "Let $D$ be the set of natural numbers that beat $2$.",
]


async def test_the_module_alone_teaches_its_words_and_notation(prover, agda_project):
    path = agda_project / "Notes.agda"
    module = await module_of(prover, path, PAGE)
    assert "lucasNumber (suc (suc n)) = lucasNumber (suc n) + lucasNumber n\n" in module.text
    assert "Beats? m n = lucasNumber n <? lucasNumber m\n" in module.text
    text = await stated(
        await prover.definer.end_of(module), path, "If $3 \\triangleright L_1$ then $3 \\in D$."
    )
    assert " : Beats 3 (lucasNumber 1) → 3 ∈ D " in text


async def test_what_lean_would_compute_computes_in_agda(prover, agda_project):
    module = await module_of(prover, agda_project / "Computed.agda", COMPUTED)
    claims = {
        "length (filter IsSolid? (upTo 12))": "5",
        "filter IsUneven? (- (+ 3) ∷ + 4 ∷ [])": "- (+ 3) ∷ []",
        "h 9": "4",
        "g 12 18": "6",
        "S 907": "16",
        "r (- (+ 7)) (+ 5)": "+ 3",
        "v (+ 1 / 3) (- (+ 2) / 3)": "- (+ 1) / 2",
    }
    checks = "".join(f"_ : {left} ≡ {right}\n_ = refl\n" for left, right in claims.items())
    opening = (
        "open import Computed\n"
        "open import Data.Integer.Base using (+_; -_)\n"
        "open import Data.Rational.Base using (_/_)\n"
        "open import Data.List.Base using (length; filter; upTo; _∷_; [])\n"
        "open import Agda.Builtin.Equality\n"
    )
    module.path.write_text(module.text, "utf-8")
    checking = Document(agda_project / "Checks.agda", f"module Checks where\n{opening}{checks}")
    assert [each.message for each in await prover.diagnostics(checking, lambda _: None)] == []


async def test_a_description_has_a_type_and_a_made_up_name_has_none(prover, tmp_path):
    make_project(tmp_path, depend="")
    text = "module Own where\n\nopen import Agda.Builtin.Nat\n\nten : Nat\nten = 10\n"
    place = await prover.definer.end_of(Document(tmp_path / "Own.agda", text))
    names = ["ten", "Agda.Builtin.Bool.true", "eleven", "Made.Up.true"]
    described = await place.catalog.describe([Known(name, "") for name in names])
    assert [each and each.signature for each in described] == ["Nat", "Bool", None, None]


async def test_a_comment_keeps_its_definition(prover, agda_project):
    text = "module Own where\n\n-- | A relation R is *symmetric* if x R y implies y R x.‸\n"
    after = await under_comment(prover, *marked(agda_project / "Own.agda", text))
    assert after.text == text.replace("‸", "") + (
        "-- `IsSymmetric R` reads “`R` is symmetric”.\n"
        "IsSymmetric : {α : Set} → (α → α → Set) → Set\n"
        "IsSymmetric {α} R = ∀ (x y : α) → R x y → R y x\n"
    )


async def test_a_models_text_passes_the_guard(prover, agda_project):
    definition = NewDefinition("x", (), NAT, Verbatim("y\npostulate y : ℕ"), origin="model")
    with pytest.raises(Refused):
        await prover.definer.draft(
            Document(agda_project / "Own.agda", "module Own where\n"), definition, builtin()
        )
