import os
import signal

import pytest

from formalist.actions.prove import complete, prove, prove_all, suggest
from formalist.provers.agda.proving.trees import Syntax, shown
from formalist.provers.proving import Proof, Step
from formalist.statement.source import Document
from tests.provers.agda.harness import found
from tests.provers.agda.projects import make_project

on_the_module_loop = pytest.mark.asyncio(loop_scope="module")

HEADER = """module Sample where

open import Agda.Builtin.Nat renaming (Nat to ℕ)
open import Agda.Builtin.List
open import Agda.Builtin.Sigma
open import Relation.Binary.PropositionalEquality.Core

"""
PATIENT = 60
ZERO = "+-zero : ∀ n → n + 0 ≡ n\n"
SETOID = """module _ {A : Set} (_≈_ : A → A → Set) (_∙_ : A → A → A)
  (≈-refl : ∀ {x} → x ≈ x) (≈-trans : ∀ {x y z} → x ≈ y → y ≈ z → x ≈ z)
  (∙-cong : ∀ {x y u v} → x ≈ y → u ≈ v → (x ∙ u) ≈ (y ∙ v))
  (comm : ∀ x y → (x ∙ y) ≈ (y ∙ x)) where

  turn : ∀ x y z → ((x ∙ y) ∙ z) ≈ (z ∙ (y ∙ x))
  turn x y z = {!!}
"""
EVEN = """+-suc : ∀ m n → m + suc n ≡ suc (m + n)
+-suc zero n = refl
+-suc (suc m) n = cong suc (+-suc m n)
data Even : ℕ → Set where
  ez : Even 0
  es : ∀ {n} → Even n → Even (suc (suc n))
"""
BRANCH = """open import Data.Bool.Base using (Bool; true; false; if_then_else_)
t : (b : ℕ → Bool) (n : ℕ) → (if b n then n else n) ≡ n
t = ?
"""
REVERSAL = """infixr 5 _++_
_++_ : List ℕ → List ℕ → List ℕ
[] ++ ys = ys
(x ∷ xs) ++ ys = x ∷ (xs ++ ys)
rev : List ℕ → List ℕ
rev [] = []
rev (x ∷ xs) = rev xs ++ (x ∷ [])
"""
REVERSE = (
    REVERSAL
    + """postulate rev-++ : ∀ xs ys → rev (xs ++ ys) ≡ rev ys ++ rev xs
t : ∀ xs → rev (rev xs) ≡ xs
t = ?
"""
)


def last_hole(prover, project, text, header=HEADER):
    document = Document(project / "Sample.agda", header + text)
    return document, prover.tactician.holes(document)[-1]


async def proved(prover, project, text, header=HEADER):
    """The attempt, and the text below the header afterwards, which Agda accepts."""
    document, hole = last_hole(prover, project, text, header)
    attempt = await prove(prover, document, hole, PATIENT)
    assert attempt.edits, attempt.detail
    after = document.edited(attempt.edits)
    assert not await found(prover, after, "error")
    assert len(prover.tactician.holes(after)) == len(prover.tactician.holes(document)) - 1
    return attempt, after.text.removeprefix(header)


@on_the_module_loop
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("two : 1 + 1 ≡ 2\ntwo = {!!}\n", "two = refl\n"),
        (ZERO + "+-zero = {!!}\n", "+-zero zero = refl\n+-zero (suc n) = cong suc (+-zero n)\n"),
        (ZERO + "+-zero zero = refl\n+-zero (suc n) = cong suc ?\n", "= cong suc (+-zero n)\n"),
        ("flip : ∀ {a b : ℕ} → a ≡ b → b ≡ a\nflip p = {! old !}\n", "flip p = sym p\n"),
        ("one : Σ ℕ λ n → n ≡ 1\none = ?\n", "refl\n"),
        (SETOID, ")\n"),
        (EVEN + "t : ∀ n → Even (n + n)\nt n = ?\n", "t (suc n) rewrite +-suc n n = es (t n)\n"),
        (BRANCH, "t b n with b n\n... | true = refl\n... | false = refl\n"),
        (REVERSE, "≡⟨ cong (x ∷_) (t xs) ⟩\n  x ∷ xs                   ∎\n  where open ≡-Reasoning\n"),
    ],
)
async def test_a_hole_is_proved(prover, agda_project, before, after):
    attempt, text = await proved(prover, agda_project, before)
    assert attempt.status == ("proved assuming" if "postulate" in before else "proved")
    assert text.endswith(after)


@on_the_module_loop
async def test_without_a_library_equations_are_rewritten(prover, tmp_path):
    header = "module Sample where\nopen import Agda.Builtin.Nat\nopen import Agda.Builtin.Equality\n"
    _, text = await proved(prover, tmp_path, ZERO + "+-zero = ?\n", header)
    assert text.endswith("+-zero zero = refl\n+-zero (suc n) rewrite +-zero n = refl\n")


@on_the_module_loop
@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("t : ∀ m n → m - n + n ≡ m\nt = ?\n", {"m": "0", "n": "1"}),
        ("t : ∀ n → n ≢ 0 → n ≢ 1 → n * n ≡ n + n\nt n p q = ?\n", {"n": "3"}),
        (REVERSAL + "t : ∀ xs → rev xs ≡ xs\nt xs = ?\n", {"xs": "0 ∷ 1 ∷ []"}),
        ("t : 1 ≡ 2\nt = ?\n", {}),
        ("t : ∀ n → n ≡ 1 → n * n ≡ 1\nt = ?\n", None),
        ("t : ∀ n → n ≡ 1 → n * n ≡ 1\nt n _ = ?\n", None),
        ("t : ∀ n {_ : n ≡ 1} → n * n ≡ 1\nt n = ?\n", None),
        ("t : ∀ (P : ℕ → Set) n → P n → n ≡ 1\nt P n p = ?\n", None),
    ],
)
async def test_only_a_false_goal_has_a_counterexample(prover, agda_project, text, values):
    async with prover.tactician.opened(*last_hole(prover, agda_project, text)) as bench:
        assert await bench.counterexample(bench.goals[0]) == values


@on_the_module_loop
@pytest.mark.parametrize(
    ("clauses", "after"),
    [
        ("+-zero zero = refl\n+-zero (suc n) = {! cong su‸ !}\n", "cong suc (+-zero n)"),
        ("+-zero zero = refl\n+-zero (suc n) = {! cong suc (+-z‸!}\n", "cong suc (+-zero n)"),
        ("+-zero n = {! n‸ !}\n", "+-zero zero = refl\n+-zero (suc n) = cong suc (+-zero n)"),
    ],
)
async def test_what_is_typed_is_completed(prover, agda_project, clauses, after):
    text = HEADER + ZERO + clauses
    document = Document(agda_project / "Sample.agda", text.replace("‸", ""))
    hole = prover.tactician.hole_at(document, text.index("‸"))
    assert hole.typed
    assert (await complete(prover, document, hole, PATIENT)).text == after


@on_the_module_loop
async def test_a_library_that_checks_no_termination_lets_no_circle_by(prover, tmp_path):
    project = make_project(tmp_path, depend="", flags="--no-termination-check")
    header = "module Sample where\nopen import Agda.Builtin.Nat\nopen import Agda.Builtin.Equality\n"
    text = "loop : ∀ n → n * 0 ≡ 0\nloop n = loop n\nt : ∀ n → n * 0 ≡ 0\nt zero = refl\nt (suc n) = ?\n"
    async with prover.tactician.opened(*last_hole(prover, project, text, header)) as bench:
        circle, sound, leaning = [
            await bench.replay([Proof(Step(e))]) for e in ("t (suc n)", "t n", "loop n")
        ]
    assert circle.error
    assert (sound.error, sound.assumes, leaning.assumes) == (None, (), ("loop",))


@on_the_module_loop
async def test_what_equality_needs_is_imported(prover, agda_project):
    header = HEADER.replace(".Core", " using (_≡_)")
    _, text = await proved(prover, agda_project, "t : ∀ {n : ℕ} → n ≡ 1 → 1 ≡ n\nt p = ?\n", header)
    assert text.startswith("open import Relation.Binary.PropositionalEquality using (sym)\n\nt :")


@on_the_module_loop
async def test_a_long_file_is_proved_as_a_short_one_is(prover, agda_project):
    earlier = "".join(f"e{n} : ∀ n →\n  {n} + n ≡ {n} + n\ne{n} n = refl\n\n" for n in range(100))
    header = "{-# OPTIONS --safe #-}\n" + HEADER + earlier
    attempt, text = await proved(prover, agda_project, ZERO + "+-zero n = ?\n", header)
    assert attempt.status == "proved"
    assert text.endswith("+-zero (suc n) = cong suc (+-zero n)\n")


@on_the_module_loop
async def test_new_clauses_keep_the_indentation_and_line_ends(prover, agda_project):
    before = f"module _ where\n  {ZERO}  +-zero n = ?\n".replace("\n", "\r\n")
    _, text = await proved(prover, agda_project, before, HEADER.replace("\n", "\r\n"))
    assert text.endswith("  +-zero zero = refl\r\n  +-zero (suc n) = cong suc (+-zero n)\r\n")


@on_the_module_loop
@pytest.mark.parametrize(
    "lemma",
    [
        "postulate magic : ∀ n → n * n ≡ n\n",
        "magic : ∀ n → n * n ≡ n\nmagic = ?\n",
        "{-# TERMINATING #-}\nmagic : ∀ n → n * n ≡ n\nmagic n = magic n\n",
    ],
)
async def test_an_unproved_lemma_is_named_even_behind_another(prover, agda_project, lemma):
    text = lemma + "via : ∀ n → n ≡ n * n\nvia n = sym (magic n)\nt : ∀ n → n ≡ n * n\nt n = ?\n"
    async with prover.tactician.opened(*last_hole(prover, agda_project, text)) as bench:
        replay = await bench.replay([Proof(Step("via n"))])
    assert (replay.error, replay.assumes) == (None, ("magic",))


@on_the_module_loop
@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("t : ∀ n → n ≡ 0\nt n = ?\n", "t n"),
        ("{-# TERMINATING #-}\nt : ∀ n → n ≡ 0\nt n = ?\n", "t n"),
        ("u : ∀ n → n ≡ 0\nt : ∀ n → n ≡ 0\nt n = ?\nu n = t n\n", "u n"),
        ("t : ∀ n → n ≡ 0\nt n = ?\n", "_"),
    ],
)
async def test_a_circular_or_unsolved_term_fails_its_replay(prover, agda_project, text, term):
    async with prover.tactician.opened(*last_hole(prover, agda_project, text)) as bench:
        assert (await bench.replay([Proof(Step(term))])).error


@on_the_module_loop
async def test_in_bulk_data_is_left_alone(prover, agda_project):
    text = "n : ℕ\nn = ?\nl : ℕ → List ℕ\nl = ?\np : Σ ℕ λ _ → ℕ\np = ?\n"
    text += "data Term : ℕ → Set where\n  lit : ∀ {n} → ℕ → Term n\ne : Term 0\ne = ?\nt : 2 ≡ 2\nt = ?\n"
    document, _ = last_hole(prover, agda_project, text)
    attempts = await prove_all(prover, document, lambda _: None, PATIENT)
    assert [each.status for each in attempts] == ["not tried"] * 4 + ["proved"]


@on_the_module_loop
@pytest.mark.parametrize("level", ["lzero", "(lsuc a)", "(a ⊔ b)"])
async def test_a_bundle_is_data(prover, agda_project, level):
    text = "open import Agda.Primitive\nrecord Pointed a : Set (lsuc a) where\n  field Carrier : Set a\n"
    text += f"p : ∀ a b → Pointed {level}\np a b = ?\n"
    async with prover.tactician.opened(*last_hole(prover, agda_project, text)) as bench:
        assert not bench.fillable


@on_the_module_loop
@pytest.mark.parametrize("agda", ["2.6"], indirect=True, scope="module")
async def test_a_ring_identity_goes_to_the_solver(prover, agda_project):
    """Agda 2.7 cannot compile the solver of agda-stdlib 1.7."""
    text = "t : ∀ a b → (a + b) * (a + 2) ≡ a * a + 2 * b + a * (b + 2)\nt a b = ?\n"
    async with prover.tactician.opened(*last_hole(prover, agda_project, text)) as bench:
        [step, *_] = [each for each in await bench.portfolio(bench.goals[0]) if "Solver" in each.text]
        [outcome] = await bench.run(bench.goals[0], [step])
        replay = await bench.replay([Proof(step)])
    assert (outcome.message, replay.error) == ("", None)
    assert replay.edits[0].text == "import Data.Nat.Tactic.RingSolver as ℕ-Solver\n\n"


@on_the_module_loop
async def test_a_split_is_suggested_with_its_goals(prover, agda_project):
    suggestions = await suggest(prover, *last_hole(prover, agda_project, ZERO + "+-zero n = ?\n"), PATIENT)
    [split] = [each for each in suggestions if "zero = " in each.text]
    assert split.text == "+-zero zero = {!!}\n+-zero (suc n) = {!!}"
    assert len(split.goals) == 2


@on_the_module_loop
async def test_a_killed_agda_costs_at_most_one_step(prover, agda_project):
    document, hole = last_hole(prover, agda_project, "two : 1 + 1 ≡ 2\ntwo = ?\n")
    async with prover.tactician.opened(document, hole) as bench:
        os.kill((await prover._session(document))._process._agda.pid, signal.SIGKILL)
        outcomes = await bench.run(bench.goals[0], [Step("refl"), Step("sym refl")])
    assert outcomes[1].status == "ran"


@on_the_module_loop
async def test_a_models_term_goes_through_the_guard(prover, agda_project):
    async with prover.tactician.opened(*last_hole(prover, agda_project, "t : 1 ≡ 2\nt = ?\n")) as bench:
        [outcome] = await bench.run(bench.goals[0], [Step("trustMe", source="model")])
    assert outcome.status == "refused"


@pytest.mark.parametrize("text", ["(a + (b * c)) ≡ f (g x) y", "⌊ a + b /2⌋ * (- c)", "map (λ x → x + 1) xs"])
def test_a_printed_term_is_read_and_written_back(text):
    syntax = Syntax({"_≡_": (4, False), "_+_": (6, False), "_*_": (7, False), "-_": (8, False)})
    syntax.learn("⌊_/2⌋")
    assert shown(syntax.read(text)) == text
