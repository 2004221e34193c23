import pytest

from formalist.lexicon.files import builtin
from formalist.provers.proving import Proof, Step
from formalist.reasoning.arguments import read_argument
from formalist.statement.source import Document
from tests.provers.agda.harness import found
from tests.provers.agda.test_proving import HEADER

pytestmark = pytest.mark.asyncio(loop_scope="module")
IMPORTS = "open import Data.Nat.Base using (_≤_; z≤n; s≤s)\n"


async def skeleton(prover, project, theorem, prose, *terms):
    """The text after the prose's first move, with these terms or holes for its goals."""
    document = Document(project / "Sample.agda", HEADER + IMPORTS + theorem)
    [hole] = prover.tactician.holes(document)
    async with prover.composer.opened(document, hole, builtin()) as composition:
        [goal] = composition.bench.goals
        [move, *_] = read_argument(prose, await composition.bench.statement(goal), builtin())
        split = await composition.split(goal, move, 1)
        replay = await composition.written(split.joined([each and Proof(Step(each)) for each in terms]))
    assert replay.error is None
    assert not await found(prover, document.edited(replay.edits), "error")
    return replay.text


async def test_a_claim_is_bound_and_an_open_step_is_a_hole(prover, agda_project):
    theorem = "t : ∀ {a b : ℕ} → a ≡ b → b ≤ a\nt = ?\n"
    text = await skeleton(prover, agda_project, theorem, "We have $b = a$.", "sym p", None)
    assert text == "t {a} {b} p =\n  let h₁ : b ≡ a\n      h₁ = sym p\n  in {!!}"


async def test_induction_becomes_clauses(prover, agda_project):
    theorem = "t : ∀ n → n ≤ n\nt n = ?\n"
    text = await skeleton(prover, agda_project, theorem, "By induction on $n$.", "z≤n", "s≤s ih₁")
    assert text == "t zero = z≤n\nt (suc n) =\n  let ih₁ = t n\n  in s≤s ih₁"


async def test_each_case_has_its_assumption(prover, agda_project):
    theorem = "t : ∀ m n → m ≤ n\nt m n = ?\n"
    prose = "If $m \\le n$, then we are done. If $n \\le m$, then $m = n$."
    text = await skeleton(prover, agda_project, theorem, prose, None, "h₁", None)
    assert text.endswith("in case cases₁ of λ where\n    (inj₁ h₁) → h₁\n    (inj₂ h₁) → {!!}")
