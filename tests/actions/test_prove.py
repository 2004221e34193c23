"""Proof search against real Lean. The budgets are ample, since a search stops when it has its answer."""

import asyncio
import json
import sys

import psutil
import pytest
import pytest_asyncio

from formalist.actions.prove import complete, prove, prove_all, suggest
from formalist.model.client import connect
from formalist.provers.lean import server as lean_server
from formalist.provers.lean.plugin import Plugin
from formalist.provers.lean.prover import LeanProver
from formalist.provers.protocols import Known
from formalist.provers.proving import Proof, Step
from formalist.statement.source import Document
from tests.model.endpoint import Failure, ScriptedEndpoint
from tests.provers.lean.harness import errors

pytestmark = pytest.mark.asyncio(loop_scope="module")

AMPLE = 60
REVERSE = """def rev : List α → List α → List α
  | [], acc => acc
  | a :: l, acc => rev l (a :: acc)
"""
HIDDEN = """def Lucky (n : Nat) : Prop := ∃ a b : Nat, a * b = n ∧ 1 < a ∧ 1 < b
example : Lucky (1009 * 1013 - 0 * 7) := by
  sorry‸
"""
WITNESSES = "exact ⟨1009, 1013, by decide⟩"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def prover():
    lean = LeanProver()
    yield lean
    await lean.close()


@pytest.fixture(scope="module")
def at(prover, standin):
    def marked(text, name="Core.lean"):
        document = Document(standin / name, text.replace("‸", ""))
        return document, prover.tactician.hole_at(document, text.index("‸"))

    return marked


async def filled(prover, document):
    attempts = await prove_all(prover, document, lambda _: None, AMPLE)
    result = document.edited(edit for attempt in attempts for edit in attempt.edits)
    assert await errors(prover, result) == []
    return attempts, result.text


@pytest.mark.parametrize(
    "text",
    [
        REVERSE + "theorem t (l acc : List α) : (rev l acc).length = l.length + acc.length := sorry",
        "-- 𝓝\r\nexample (p q : Prop) : p ∧ q ↔ q ∧ p := ⟨sorry, by admit⟩\r\n",
        "example (n : Nat) : n + 0 = n ∧ n < n + 2 := by\n  constructor <;> sorry",
        "example (a b : Nat) (h : a < b) : a < b + 1 := calc\n  a < b := sorry\n  _ < b + 1 := by sorry",
        "example (n : Nat) : 0 < 2 ^ n := by\n  cases n\n  case zero => sorry\n  · sorry",
        "open List in\n@[simp] theorem t (l : List Nat) : length (l ++ []) = length l := by sorry",
        "def third (a : Array Nat) (h : 5 < a.size) : Nat := a[2]'sorry",
        "example (f g : Nat → Nat) (h : ∀ n, f n = g n) : f = g := sorry",
    ],
)
async def test_holes_of_every_kind_are_filled(prover, standin, text):
    attempts, result = await filled(prover, Document(standin / "Core.lean", text))
    assert {attempt.status for attempt in attempts} == {"proved"}
    assert not any(mark in result for mark in ("sorry", "admit", "✝", "?", " \n"))


@pytest.mark.parametrize(
    "signature",
    [
        "(x y : ℝ) : 6 * x + 2 * y ≤ x ^ 2 + y ^ 2 + 10",
        "(x y : ℝ) (hx : 0 < x) (h : x < y) : x ^ 2 < y ^ 2",
        "(a b : ℝ) (h : a + 2 * b = 5) : 5 ≤ a ^ 2 + b ^ 2",
        "(x : ℝ) (h : 0 < x) : 2 ≤ x + 1 / x",
        "(a b : ℕ) : 2 * a * b ≤ a ^ 2 + b ^ 2",
        "(n : ℤ) (h : Odd n) : Odd (n ^ 3)",
        "(n : ℤ) : 3 ∣ n ^ 3 - n",
        "(n : ℕ) : 5 ∣ 6 ^ n + 4",
        "(m n : ℕ) (hm : m < 30) (hn : n < 30) (h : m * n = 391) : m + n = 40",
        "(m n : ℕ) (h : m * n = 91) (k : (m + 6) * (n - 6) = 91) : m = 7",
        "(x y : ℤ) (h : (x + 2) * (y - 1) = 37) (k : 0 < x) : y = 2",
        "(n : ℕ) (h : 3 ^ n ≡ 4 [MOD 5]) : 2 ∣ n",
        "(a b : ℕ) (h : a + b = 71) (k : a * b = 8800) : (a : ℤ) ^ 2 - 71 * a + 8800 = 0",
        "(n : ℕ) : (1 : ℝ) / ((n + 1) * (n + 3)) = (1 / (n + 1) - 1 / (n + 3)) / 2",
        ": IsLeast {x : ℕ | x % 7 = 3} 3",
        "(a b : ℝ) (h : ∀ x, a * x + b = 3 * x) : a = 3",
    ],
)
async def test_arithmetic(prover, standin, signature):
    document = Document(standin / "Numbers.lean", f"import Mathlib\nexample {signature} := by\n  sorry\n")
    [attempt], _ = await filled(prover, document)
    assert attempt.status == "proved"


async def test_the_last_term_is_taken_off_a_sum(prover, at):
    text = """import Mathlib
axiom Finset.sum_range_succ (f : ℕ → ℕ) (n : ℕ) : (range (n + 1)).sum f = (range n).sum f + f n
example (n : ℕ) : ∑ k ∈ Finset.range n, (2 * k + 1) = n ^ 2 := by sorry‸"""
    assert "sum_range_succ" in (await prove(prover, *at(text, "Numbers.lean"), AMPLE)).text


async def test_a_premise_is_found_and_only_it_is_kept(prover, standin):
    text = """opaque Good : Nat → Prop
axiom good_zero : Good 0
axiom good_double (n : Nat) : Good n → Good (2 * n)
example (k : Nat) (h : Good k) : Good (2 * k) := sorry"""
    [attempt], _ = await filled(prover, Document(standin / "Core.lean", text))
    assert "good_double" in attempt.text
    assert "good_zero" not in attempt.text


async def test_a_premise_is_applied_where_a_hypothesis_settles_its_unknowns(prover, at):
    text = """opaque Near : Nat → Nat → Prop
axiom near_trans {a b c : Nat} : Near a b → Near b c → Near a c
axiom near_succ (a : Nat) : Near a (a + 1)
example (a b : Nat) (h : Near a b) : Near a (b + 1) := sorry‸"""
    async with prover.tactician.opened(*at(text)) as bench:
        premises = await bench.catalog.describe(
            [Known(name, "") for name in ("near_trans", "Nat.add_comm", "gone")]
        )
        assert premises[2] is None
        steps = {step.text for step in await bench.using(bench.goals[0], premises[:2])}
        assert {"apply near_trans\nassumption", "rw [Nat.add_comm]"} <= steps
        assert "rw [near_trans]" not in steps


async def test_a_tactic_that_falls_back_on_another_is_not_offered(prover, at):
    text = 'macro "ring" : tactic => `(tactic| simp?)\nexample : 1 = 1 := by sorry‸'
    async with prover.tactician.opened(*at(text)) as bench:
        [outcome] = await bench.run(bench.goals[0], [Step("ring", seconds=AMPLE)])
    assert (outcome.status, "fell back" in outcome.message) == ("failed", True)


async def test_without_the_plugin_closers_are_checked_in_the_document(standin, monkeypatch):
    async def missing(_):
        return Plugin.missing("off for this test")

    monkeypatch.setattr(lean_server, "build_plugin", missing)
    text = """opaque Fine : Prop
@[simp] theorem fine : Fine := (sorry : False).elim
namespace N
theorem t (a b : Nat) (h : a + 0 < b) : a ≤ b := by\r
  sorry -- 𝓝\r
example : 1 + 1 = 2 := sorry
def count : Nat := sorry
example : Fine := by sorry
"""
    plain = LeanProver()
    try:
        attempts, _ = await filled(plain, Document(standin / "Plain.lean", text))
        document = Document(standin / "Plain.lean", "example : 1 = 1 := by sorry")
        async with plain.tactician.opened(document, plain.tactician.holes(document)[0]) as bench:
            [outcome] = await bench.run(bench.goals[0], [Step("rfl", source="model")])
    finally:
        await plain.close()
    assert [each.status for each in attempts] == [
        "not found",
        "proved",
        "proved",
        "not tried",
        "proved assuming",
    ]
    assert "formalist doctor" in outcome.message


async def test_data_and_answers_are_left_alone(prover, standin):
    text = """macro "answer(" t:term ")" : term => `(True)
def count : Nat := sorry
instance : Decidable (1 = 1) := by sorry
theorem question : answer(sorry) ↔ 1 = 1 := by sorry"""
    attempts, result = await filled(prover, Document(standin / "Core.lean", text))
    assert ({attempt.status for attempt in attempts}, result) == ({"not tried"}, text)


async def test_a_false_step_gets_its_counterexample(prover, at):
    text = "example : True := by\n  have (n : Nat) (h : 1 < n) : n ^ 2 ≤ 2 ^ n := by sorry‸\n  trivial"
    attempt = await prove(prover, *at(text), AMPLE)
    assert (attempt.status, attempt.detail) == ("failed", "It is false for n = 3.")


async def test_unproved_lemmas_are_named_until_they_are_proved(prover, at):
    text = """namespace N
opaque Fine : Prop
@[simp] theorem fine : Fine := id sorry
end N
example : N.Fine := sorry‸"""
    attempt = await prove(prover, *at(text), 10)
    assert (attempt.status, attempt.assumes) == ("proved assuming", ("N.fine",))
    document, _ = at(
        "@[irreducible] def P := 1 = 1\nunseal P in\n@[simp] theorem p : P := sorry\nexample : P := sorry‸"
    )
    attempts, _ = await filled(prover, document)
    assert [attempt.status for attempt in attempts] == ["proved", "proved"]


async def test_a_theorem_cannot_prove_itself(prover, at):
    async with prover.tactician.opened(
        *at("opaque P : Nat → Prop\ntheorem t (n) : P n := by sorry‸")
    ) as bench:
        step = Step("exact t n", seconds=AMPLE, source="model")
        assert [outcome.status for outcome in await bench.run(bench.goals[0], [step])] == ["failed"]
        assert (await bench.replay([Proof(step)])).error


async def test_the_replay_refuses_gaps_and_new_axioms(prover, at):
    async with prover.tactician.opened(*at("example : 10 < 20 := by sorry‸")) as bench:
        assert "axiom" in (await bench.replay([Proof(Step("native_decide"))])).error
        assert "sorry" in (await bench.replay([Proof(Step("exact sorry"))])).error
        assert not (await bench.replay([Proof(Step("decide"))])).error


async def test_a_search_tactic_is_replaced_by_what_it_found(prover, at):
    async with prover.tactician.opened(*at("example (l : List Nat) : l ++ [] = l := by sorry‸")) as bench:
        [outcome] = await bench.run(bench.goals[0], [Step("simp?", seconds=AMPLE, source="model")])
    assert outcome.step.text == "simp only [List.append_nil]"


async def test_loops_huge_numbers_and_a_killed_worker_cost_one_attempt(prover, at):
    document, hole = at("example : ∀ n : Nat, n + 0 = n := by sorry‸", "Killed.lean")
    async with prover.tactician.opened(document, hole) as bench:
        [introduced] = await bench.run(bench.goals[0], [Step("intro n", seconds=AMPLE)])
        [goal] = introduced.goals
        huge = "have : (List.range (10 ^ 9)).foldl (· + ·) 0 = 1 := by decide +kernel"
        slow = await bench.run(goal, [Step("repeat skip", seconds=0.2), Step(huge, seconds=0.2)])
        assert all(outcome.status in ("timed out", "failed") for outcome in slow)
        [worker] = [
            p for p in psutil.Process().children(recursive=True) if "Killed.lean" in " ".join(p.cmdline())
        ]
        worker.kill()
        await bench.run(goal, [Step("skip", seconds=AMPLE)])
        [outcome] = await bench.run(goal, [Step("rfl", seconds=AMPLE)])
    assert (outcome.status, outcome.goals) == ("ran", ())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("by\n‸", "by\n  omega"),
        ("by\n  om‸\n", "by\n  omega\n"),
        ("by\n  exact Nat.le_of_lt ‸", "by\n  exact Nat.le_of_lt h"),
        ("by\n  refine id ?_\n  · apply (Nat.le_of_lt h‸)", "by\n  refine id ?_\n  · apply (Nat.le_of_lt h)"),
    ],
)
async def test_a_typed_step_is_completed(prover, at, before, after):
    head = "example (a b : Nat) (h : a + 0 < b) : a ≤ b := "
    document, hole = at(head + before)
    suggestion = await complete(prover, document, hole, AMPLE)
    assert suggestion.text.lstrip().startswith(hole.typed)
    assert await errors(prover, document.edited(suggestion.edits)) == []
    assert not hole.typed or document.edited(suggestion.edits).text == head + after


async def test_an_empty_line_stands_for_all_the_goals_left(prover, at):
    document, hole = at("example (n : Nat) : n = n ∧ n < n + 1 := by\n  constructor\n  ‸\n")
    attempt = await prove(prover, document, hole, AMPLE)
    assert attempt.text.count("· ") == 2
    assert await errors(prover, document.edited(attempt.edits)) == []


async def test_a_finished_proof_gets_no_completion(prover, at):
    assert await complete(prover, *at("example : 1 = 1 := by\n  rfl\n  ‸\n"), AMPLE) is None


async def test_next_steps_show_the_goals_that_they_leave(prover, at):
    document, hole = at("example (p q : Prop) (h : p ∧ q) : q ∧ p := by\n  sorry‸")
    suggestions = await suggest(prover, document, hole, 20)
    assert suggestions[0].goals == ()
    [split] = [each for each in suggestions if each.text == "constructor\n  · sorry\n  · sorry"]
    assert [goal.split("\n")[-1] for goal in split.goals] == ["⊢ q", "⊢ p"]


def whole_file(tactics):
    return f"Let me think.\n```lean4\nimport Mathlib\n\ntheorem goal : True := by\n  {tactics}\n```"


async def with_model(prover, place, server, seconds=AMPLE, **settings):
    async with connect(server.settings(**settings)) as endpoint:
        return await prove(prover, *place, seconds, endpoint.model())


async def test_a_whole_proof_is_guarded_and_its_errors_are_fed_back(prover, at):
    asked = []
    replies = iter(["native_decide", "exact missing_lemma", WITNESSES])

    def reply(request):
        asked.append(request.prompt)
        return whole_file(next(replies))

    with ScriptedEndpoint(reply) as server:
        attempt = await with_model(prover, at(HIDDEN), server)
    assert (attempt.status, attempt.origin, attempt.text) == ("proved", "model", WITNESSES)
    assert "def Lucky" in asked[0]
    assert "does not accept" in asked[1]
    assert "Unknown identifier `missing_lemma`" in asked[2]


async def test_the_portfolio_finishes_what_a_step_model_begins(prover, at):
    def reply(request):
        return json.dumps({"steps": ["run_tac pure ()", "refine ⟨1009, 1013, ?_⟩"]})

    with ScriptedEndpoint(reply) as server:
        attempt = await with_model(prover, at(HIDDEN), server, tasks={"step": "stepper"})
    assert (attempt.status, attempt.origin) == ("proved", "model")
    assert attempt.text.startswith("refine ⟨1009, 1013, ?_⟩\n  ")


async def test_a_failing_endpoint_is_reported(prover, at):
    with ScriptedEndpoint(Failure(400, "no such model")) as server:
        attempt = await with_model(prover, at(HIDDEN), server, seconds=6)
    assert attempt.status == "not found"
    assert "no such model" in attempt.detail


async def test_the_command_writes_what_it_proves_and_reports_the_rest(tmp_path):
    file = tmp_path / "Notes.lean"
    file.write_bytes(
        b"\xef\xbb\xbftheorem a : 1 = 1 := by\r\n  sorry\r\ntheorem b (n : Nat) : n < 5 := sorry\r\n"
    )
    command = ["-m", "formalist", "prove", str(file), "--write", "--json", "--timeout", str(AMPLE)]
    process = await asyncio.create_subprocess_exec(sys.executable, *command, stdout=asyncio.subprocess.PIPE)
    records = json.loads((await process.communicate())[0])
    assert [(each["line"], each["status"]) for each in records] == [(2, "proved"), (3, "failed")]
    assert process.returncode == 1
    assert file.read_bytes().count(b"sorry") == 1
    assert file.read_bytes().count(b"\r\n") == 3
