import pytest

from formalist.actions.extract import Options, extract
from formalist.lexicon.files import builtin
from formalist.provers.proving import Proof, Step
from formalist.reasoning.arguments import read_argument
from formalist.statement.source import Document
from tests.actions.test_extract import Memory
from tests.provers.agda.harness import found
from tests.provers.agda.test_proving import HEADER, PATIENT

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


@pytest.mark.parametrize(
    ("theorem", "prose", "words"),
    [
        ("t : ∀ n → n + 0 ≡ n\nt n = ?\n", "By induction on $n$.", "cong suc ih₁"),
        (
            "open import Data.Nat.Properties using (+-assoc)\n"
            "total : List ℕ → ℕ → ℕ\ntotal [] n = n\ntotal (x ∷ xs) n = x + total xs n\n"
            "t : ∀ xs m n → total xs (m + n) ≡ total xs m + n\nt xs m n = ?\n",
            "By induction on xs.",
            "+-assoc",
        ),
    ],
    ids=["cong", "associativity"],
)
async def test_a_plain_induction_needs_no_ring_solver(prover, agda_project, theorem, prose, words):
    document = Document(
        agda_project / "Sample.agda", HEADER + theorem.replace("t : ", f"-- Proof. {prose}\nt : ")
    )
    [hole] = prover.tactician.holes(document)
    result = await extract(prover, document, hole, Options(Memory(), PATIENT))
    assert words in result.attempt.text
    assert "Solver" not in document.edited(result.edits).text


async def test_each_case_has_its_assumption(prover, agda_project):
    theorem = "t : ∀ m n → m ≤ n\nt m n = ?\n"
    prose = "If $m \\le n$, then we are done. If $n \\le m$, then $m = n$."
    text = await skeleton(prover, agda_project, theorem, prose, None, "h₁", None)
    assert text.endswith("in case cases₁ of λ where\n    (inj₁ h₁) → h₁\n    (inj₂ h₁) → {!!}")
