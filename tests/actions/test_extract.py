"""Informal proofs against real Lean. The budgets are ample, since the work stops when it has its answer."""

import asyncio
from dataclasses import dataclass, field

import pytest
import pytest_asyncio

from formalist.actions.extract import Options, extract
from formalist.actions.extract_module import export
from formalist.actions.extractions import false_steps
from formalist.model.client import connect
from formalist.provers.composing import Lemma
from formalist.provers.lean.prover import LeanProver
from formalist.reasoning.extraction.sketches import CONCLUSION
from formalist.reasoning.extraction.solver import Solver
from formalist.reasoning.extraction.store import ProjectStore
from formalist.reasoning.search.engine import USUAL_SECONDS, Search
from formalist.statement.source import Document
from tests.model.endpoint import ScriptedEndpoint
from tests.provers.lean.harness import errors

pytestmark = pytest.mark.asyncio(loop_scope="module")

AMPLE = 60
LUCKY = "def Lucky (n : ℕ) : Prop := ∃ a b : ℕ, a * b = n ∧ 1 < a ∧ 1 < b\n"
FACTORS = "∃ a b : ℕ, a * b = 1022117 ∧ 1 < a ∧ 1 < b"
WITNESSES = "exact ⟨1009, 1013, by decide⟩"


@dataclass
class Memory:
    kept: list = field(default_factory=list)

    def add(self, lemmas):
        self.kept += lemmas

    def lemmas(self):
        return self.kept


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def prover():
    lean = LeanProver()
    yield lean
    await lean.close()


@pytest.fixture(scope="module")
def run(prover, standin):
    async def extracted(signature, prose, store=None, newline="\n", seconds=AMPLE, **options):
        comment = f"/-- Proof. {prose} -/\n" if prose else ""
        text = f"import Mathlib\n{LUCKY}{comment}theorem t {signature} := by\n  sorry\n".replace(
            "\n", newline
        )
        document = Document(standin / "Argued.lean", text)
        [hole] = prover.tactician.holes(document)
        result = await extract(prover, document, hole, Options(store or Memory(), seconds, **options))
        after = document.edited(result.edits)
        assert await errors(prover, after) == []
        assert after.text.startswith(text.removesuffix(f"{newline}  sorry{newline}"))
        return result, after.text

    return extracted


@pytest.mark.parametrize(
    ("signature", "prose", "words"),
    [
        (
            "(a b : ℝ) : 2 * a * b ≤ a ^ 2 + b ^ 2",
            r"We have $(a-b)^2 \ge 0$. Expanding gives $(a-b)^2 = a^2 - 2ab + b^2$. The claim follows.",
            ["have h₁ : (a - b) ^ 2 ≥ 0 := Lean.Grind.OrderedRing.sq_nonneg\r\n  grind"],
        ),
        (
            "(n : ℤ) : Even (n ^ 2 + n)",
            "If $n$ is even, say $n = 2k$, then $n^2 + n = 2(2k^2+k)$. If $n$ is odd, say $n = 2k+1$, then "
            "$n^2+n = 2(2k^2+3k+1)$.",
            ["obtain h₁ | h₁ : Even n ∨ Odd n"],
        ),
        (
            "(n : ℕ) (h₁ : 3 ≤ n) : 2 * n + 1 < 2 ^ n",
            "By induction on $n$. For $n = 3$ we have $7 < 8$. Suppose $2n+1 < 2^n$. So $2n+3 < 2^{n+1}$.",
            ["induction n with", "obtain rfl | step₁ : n = 2 ∨ 3 ≤ n"],
        ),
        (
            ": ∀ x : ℝ, ¬ x ^ 2 + 1 = 0",
            r"Suppose for a contradiction that $x^2 + 1 = 0$. Then $x^2 = -1$. But $x^2 \ge 0$.",
            ["intro x", "intro h₁"],
        ),
        (
            "(n : ℕ) : ∑ i ∈ Finset.range n, (2 * i + 1) = n ^ 2",
            r"Induct on $n$. If it holds for $n$, then $\sum_{i=0}^{n} (2i+1) = n^2 + (2n+1) = (n+1)^2$.",
            ["sum_range_succ"],
        ),
        (
            "(x : ℝ) (hx : -1 ≤ x) (n : ℕ) : 1 + n * x ≤ (1 + x) ^ n",
            r"By induction. Suppose $(1+x)^n \ge 1+nx$. Then $(1+x)^{n+1} \ge (1+nx)(1+x) \ge 1 + (n+1)x$.",
            ["induction n with", "mul_nonneg"],
        ),
        (
            "(a b c d : ℤ) (h1 : a ∣ b) (h2 : c ∣ d) : a * c ∣ b * d",
            "Write $b = ak$ and $d = cl$. Then $bd = akcl$.",
            ["exact ⟨k * l, by grind⟩"],
        ),
        (
            "(n : ℕ) : Nat.gcd (2 * n + 3) (5 * n + 4) ≤ 7",
            r"Let $d = \gcd(2n+3, 5n+4)$. Then $d$ divides both $2n+3$ and $5n+4$, "
            "so $d$ divides $5(2n+3) - 2(5n+4) = 7$.",
            ["Nat.dvd_sub"],
        ),
        (
            "(a : ℕ → ℕ) (h0 : a 0 = 1) (h1 : a 1 = 3) (h : ∀ n, a (n + 2) = 2 * a (n + 1) + 3 * a n) "
            "(n : ℕ) : a n = 3 ^ n",
            "By strong induction. Suppose $a_k = 3^k$ and $a_{k+1} = 3^{k+1}$. Then $a_{k+2} = 3^{k+2}$.",
            ["a n = 3 ^ n ∧ a (n + 1) = 3 ^ (n + 1)", "induction n with"],
        ),
        (
            ": {n : ℤ | 12 ∣ n} ⊆ {n : ℤ | 4 ∣ n} ∩ {n : ℤ | Even n}",
            "Let $m$ be a multiple of $12$, say $m = 12k$. Then $m = 2(6k)$, so $m$ is even.",
            ["intro m"],
        ),
        (
            "(n : ℤ) : IsSquare (n * (n + 2) * (n + 4) * (n + 6) + 16)",
            "Set $m = n^2+6n+4$. Then $n(n+2)(n+4)(n+6) + 16 = m^2$.",
            ["exact ⟨m, by grind⟩"],
        ),
        (
            "(n : ℤ) : n ^ 2 % 3 ≠ 2",
            "If $n=3k$, then $n^2=3(3k^2)$. If $n=3k+1$, then $n^2=3(3k^2+2k)+1$. "
            "If $n=3k+2$, then $n^2=3(3k^2+4k+1)+1$.",
            ["Exists.intro (n / 3)"],
        ),
        (f": {FACTORS}", "Take $a = 1009$ and $b = 1013$.", ["1009", "1013"]),
    ],
)
async def test_the_proof_follows_the_prose(run, signature, prose, words):
    result, text = await run(signature, prose, newline="\r\n")
    assert (result.attempt.status, false_steps(result.steps)) == ("proved", [])
    assert [each for each in words if each not in result.attempt.text] == []
    assert "sorry" not in text


async def test_a_false_or_unread_sentence_is_marked_and_sinks_nothing(run):
    prose = r"Clearly $(a-b)^2 = a^2 - b^2$. Behold the glory of squares. We have $(a-b)^2 \ge 0$."
    result, text = await run("(a b : ℝ) : 2 * a * b ≤ a ^ 2 + b ^ 2", prose)
    [warning] = false_steps(result.steps)
    assert "(a-b)^2 = a^2 - b^2" in warning.span.of(text)
    assert "It is false for a = " in warning.message
    assert result.attempt.status == "proved"


async def test_a_false_step_about_a_function_is_refuted_by_a_proof(run):
    result, text = await run("(f : ℤ → ℤ) (h : ∀ n, f n = f 0 + n) : f 0 < f 2", "So $f(1) = f(0) - 1$.")
    assert [each.span.of(text) for each in false_steps(result.steps)] == ["f(1) = f(0) - 1"]


async def test_of_a_wrong_witness_and_the_claim_that_it_will_do_only_the_claim_is_accused(run):
    result, text = await run(
        "(f : ℝ → ℝ) (h : ∀ x, f x = 2 * x + 6) : Function.Surjective f",
        "Let $y$ be real. Put $x = y/2 - 6$. Then $f(x) = y$.",
    )
    assert [each.span.of(text) for each in false_steps(result.steps)] == ["f(x) = y"]


async def test_the_bare_goal_gets_the_time_limits_of_prove_in_every_slice(run, monkeypatch):
    limits, run_step = {}, Search.run

    async def noting(search, goal, step):
        if goal in search.bench.goals:
            limits.setdefault(step.text, step.seconds)
        return await run_step(search, goal, step)

    monkeypatch.setattr(Search, "run", noting)
    await run("(n : ℕ) : n < n + 1", "Behold.", seconds=16 * USUAL_SECONDS)
    assert limits["omega"] == 4


@pytest.mark.parametrize(
    "prose",
    ["Suppose that $x$ is wonderfully large. Then $x > 1$.", "The even case: $x = 2k$. The odd: $x = 2k+1$."],
)
async def test_a_step_is_not_accused_under_an_assumption_that_was_not_read(run, prose):
    result, _ = await run("(x : ℤ) : x < x + 1", prose)
    assert (result.attempt.status, false_steps(result.steps)) == ("proved", [])


async def test_a_goal_that_spells_out_injectivity_keeps_its_variables(run):
    result, _ = await run(
        "(f : ℤ → ℤ) (h : ∀ n, f n = n + 3) (a b : ℤ) (k : f a = f b) : a = b", "So $a+3 = b+3$."
    )
    assert [step.status for step in result.steps] == ["proved"]


async def test_the_bare_goal_is_searched_when_the_steps_have_used_up_their_time(run, monkeypatch):
    attack = Solver.attack

    async def stuck_on_the_conclusion(solver, gap, seconds, *, rivals):
        await (
            asyncio.Event().wait() if gap.role == CONCLUSION else attack(solver, gap, seconds, rivals=rivals)
        )

    monkeypatch.setattr(Solver, "attack", stuck_on_the_conclusion)
    result, _ = await run("(n : ℕ) : n < n + 1", "So $n + n = 1$. Also $n = n + 0$.", seconds=8)
    assert (result.attempt.status, result.stages.used) == ("proved", 0)


async def test_a_false_theorem_gets_its_counterexample_and_no_text(run):
    result, _ = await run("(x : ℝ) : x ≤ x ^ 2", r"We have $x^2 \ge 0$.")
    assert (result.attempt.status, result.edits) == ("failed", ())


async def test_stopping_keeps_what_was_proved_and_leaves_just_the_open_steps(run):
    stop, store = asyncio.Event(), Memory()

    def watch(steps):
        if sum(step.status == "proved" for step in steps) == 1:
            stop.set()

    signature = "(x y : ℝ) (h : x < y) : x ^ 2 + Real.sin y < Real.exp 9 + x ^ 4"
    result, text = await run(
        signature, r"We have $x^2 \ge 0$. Also $\sin y \le 1$.", store, watch=watch, stop=stop
    )
    assert [step.status for step in result.steps] == ["proved", "open"]
    assert (result.attempt.status, len(result.gaps), text.count("sorry")) == ("not found", 2, 2)
    assert [(each.name, each.signature) for each in store.kept] == [("sq_nonneg", "(x : ℝ) : x ^ 2 ≥ 0")]


async def test_a_store_that_cannot_be_used_costs_no_proof(run, tmp_path):
    store = ProjectStore(tmp_path / "A.lean")
    store.add([])
    store.path.write_text("not a database" * 99)
    result, _ = await run("(x : ℝ) : x < x + 1", "We have $0 < 1$.", store)
    assert (result.attempt.status, result.lemmas) == ("proved", [])


async def test_a_later_proof_draws_on_the_store(run):
    store = Memory([Lemma("factors", f": {FACTORS}", FACTORS, WITNESSES, ("import Mathlib",))])
    result, _ = await run(
        "(p : Prop) (h : p) : p ∧ ∃ m n : ℕ, m * n = 1022117 ∧ 1 < m ∧ 1 < n", "", store, seconds=20
    )
    assert result.attempt.status == "proved"
    assert "have factors" in result.attempt.text


async def test_the_export_leaves_out_what_no_longer_holds(prover, standin):
    claims = {"1 < 2": "decide", "2 < 1": "decide", "2 < 3": "decide"}
    store = Memory(
        [
            Lemma("lt", f": {claim}", claim, proof, ("import Mathlib", "open Nat"))
            for claim, proof in claims.items()
        ]
    )
    module = await export(prover, standin / "Argued.lean", store)
    assert (module.count, module.left_out) == (2, 1)
    assert "theorem lt_2 : 2 < 3 := by decide" in module.text


async def test_a_model_conjectures_in_rounds(run):
    def conjectures(*claims):
        return {"conjectures": [{"quote": "factors", "shows": claim} for claim in claims]}

    def reply(request):
        if "small conjectures" not in request.prompt:
            return WITNESSES if "1009" in request.prompt else "skip"
        if "[false] $2 < 1$" in request.prompt:
            return conjectures(r"$1009 \cdot 1013 = 1022117$")
        return conjectures("$1 < 2$", "$1 < 2$", "$2 < 1$")

    with ScriptedEndpoint(reply) as server:
        async with connect(server.settings()) as endpoint:
            result, text = await run(
                ": Lucky 1022117", "Ask the oracle. It knows factors.", model=endpoint.model()
            )
    stated = [(step.round, step.status) for step in result.steps if step.round]
    assert stated == [(1, "proved"), (1, "rejected"), (1, "false"), (2, "proved")]
    assert (result.attempt.status, result.rounds, false_steps(result.steps)) == ("proved", 2, [])
    assert result.steps[-1].span.of(text) == "It knows factors."


async def test_nothing_is_proved_from_a_conjecture_that_stays_open(run):
    claims = [r"$\sin(\sin 1) > 1/2$", r"$\sin(\sin 1) > 1/3$"]
    prompts = []

    def reply(request):
        if "small conjectures" not in request.prompt:
            return "skip"
        prompts.append(request.prompt)
        return {"conjectures": [{"shows": claim} for claim in claims]}

    with ScriptedEndpoint(reply) as server:
        async with connect(server.settings()) as endpoint:
            options = {"model": endpoint.model(), "seconds": 14, "ends_with_rounds": True}
            result, _ = await run(": Real.sin 1 < 1", "We have $0 < 1 < 2$.", **options)
    assert [step.status for step in result.steps if step.round == 1] == ["open", "open"]
    assert "- [proved] 0 < 1\n- [proved] 1 < 2" in prompts[0]
