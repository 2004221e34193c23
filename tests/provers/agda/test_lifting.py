import pytest

from formalist.provers.lifting import NotLifted
from formalist.statement.source import Document
from tests.provers.agda.harness import found
from tests.provers.agda.test_proving import HEADER

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def lifted(prover, project, text):
    document = Document(project / "Sample.agda", HEADER + text.replace("‸", ""))
    liftable = prover.lifter.liftable(document, len(HEADER) + text.index("‸"))
    after = document.edited((await prover.lifter.lift(document, liftable)).edits)
    assert not await found(prover, after, "error")
    return after.text.removeprefix(HEADER)


async def test_the_lemma_has_just_the_context_that_it_needs(prover, agda_project):
    theorem = "-- Why.\nt : ∀ a b c → a ≡ b → c ≡ 0 → suc (a + 0) ≡ suc b\nt a b c p q = cong suc "
    lemma = "a+0≡b : ∀ (a b : ℕ) → a ≡ b → a + 0 ≡ b\na+0≡b a b p = {! hint !}\n\n"
    after = await lifted(prover, agda_project, theorem + "‸{! hint !}\n")
    assert after == lemma + theorem + "(a+0≡b a b p)\n"


async def test_a_modules_parameters_stay_and_generalized_variables_are_bound(prover, agda_project):
    above = "variable A : Set\nmodule _ (k : ℕ) where\n"
    theorem = "  t : (f : A → ℕ) (x : A) → f x ≡ k\n  t f x = "
    lemma = "  fx≡k : ∀ {A : Set} (f : A → ℕ) (x : A) → f x ≡ k\n  fx≡k f x = ?\n\n"
    assert await lifted(prover, agda_project, f"{above}{theorem}‸?\n") == f"{above}{lemma}{theorem}fx≡k f x\n"


async def test_a_goal_about_a_local_function_is_declined(prover, agda_project):
    text = "t : ℕ\nt = 0 where\n  f : ℕ → ℕ\n  f zero = 0\n  f (suc n) = n\n  p : ∀ n → f n ≡ n\n  p n = ‸?\n"
    with pytest.raises(NotLifted, match="does not accept"):
        await lifted(prover, agda_project, text)
