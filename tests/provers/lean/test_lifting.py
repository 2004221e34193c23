"""Lifting a goal or a `have` into a lemma. Each case is the text before and the text after."""

import pytest
import pytest_asyncio

from formalist.provers.lean.prover import LeanProver
from formalist.provers.lifting import NotLifted
from formalist.statement.source import Document
from tests.provers.lean.harness import CURSOR, errors

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def lifted(tmp_path_factory):
    prover, path = LeanProver(), tmp_path_factory.mktemp("lifting") / "Lone.lean"

    async def lift(marked):
        document = Document(path, marked.replace(CURSOR, ""))
        liftable = prover.lifter.liftable(document, marked.index(CURSOR))
        after = document.edited((await prover.lifter.lift(document, liftable)).edits)
        assert await errors(prover, after) == []
        return after.text

    yield lift
    await prover.close()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param(
            "-- Order.\n/-- Doc. -/\n"
            "@[simp] theorem t (a b c : Nat) (h : a < b) (k : 0 < c) : a ≤ b ∧ 0 < c := ⟨‸sorry, k⟩\n",
            "theorem le_of_lt (a b : Nat) (h : a < b) : a ≤ b := by\n  sorry\n\n-- Order.\n/-- Doc. -/\n"
            "@[simp] theorem t (a b c : Nat) (h : a < b) (k : 0 < c) : a ≤ b ∧ 0 < c := "
            "⟨le_of_lt a b h, k⟩\n",
            id="above the comments, without what is beside the point",
        ),
        pytest.param(
            "theorem t (a b c : Nat) (h : a < b) (g : b < c) (k : 5 < a) : a + 1 < c := by\r\n"
            "  ‸have step : a + 2 ≤ c := by\r\n    -- Both bounds.\r\n    omega\r\n  omega\r\n",
            "theorem add_two_le_of_lt_of_lt (a b c : Nat) (h : a < b) (g : b < c) : a + 2 ≤ c := by\r\n"
            "  -- Both bounds.\r\n  omega\r\n\r\n"
            "theorem t (a b c : Nat) (h : a < b) (g : b < c) (k : 5 < a) : a + 1 < c := by\r\n"
            "  have step : a + 2 ≤ c := add_two_le_of_lt_of_lt a b c h g\r\n  omega\r\n",
            id="a have takes its proof, and only what that needs",
        ),
        pytest.param(
            "section\n  variable {α : Type} [Inhabited α] (l : List α) (n : Nat) (hn : 0 < n)\n  include hn\n"
            "  theorem t : l.head! = l[0]! ∧ 0 < n := And.intro ‸sorry hn\nend\n",
            "section\n  variable {α : Type} [Inhabited α] (l : List α) (n : Nat) (hn : 0 < n)\n  include hn\n"
            "  omit hn in\n  theorem head_eq_getElem_zero : l.head! = l[0]! := by\n    sorry\n\n"
            "  theorem t : l.head! = l[0]! ∧ 0 < n := And.intro (head_eq_getElem_zero l) hn\nend\n",
            id="section variables",
        ),
    ],
)
async def test_the_whole_text(lifted, before, after):
    assert await lifted(before) == after


@pytest.mark.parametrize(
    ("before", "parts"),
    [
        ("example (n : Nat) (h : 0 < n) : (n : Int) - 1 ≥ 0 := ‸sorry", ["(h : 0 < n) : (↑n : Int) - 1 ≥ 0"]),
        ("example : (2 : Int) - 3 < 0 := ‸sorry", [": (2 : Int) - (3 : Int) < (0 : Int)"]),
        (
            "example (n : Nat) (h : 3 < n) : True := by\n  let m := n * 2\n"
            "  ‸have big (j : Nat) : 6 < m + j :=\n    calc 6 < n * 2 := by omega\n"
            "      _ ≤ m + j := Nat.le_add_right _ _\n  trivial",
            ["let m : Nat := n * 2; ∀ (j : Nat), 6 < m + j := by\n  intro m j\n", " n h j\n"],
        ),
        (
            "set_option autoImplicit false\n"
            "theorem t.{u} {α : Type u} [BEq α] (a : α) (l : List α) : l.count a ≤ l.length := by\n"
            "  induction l\n  · simp\n  · ‸sorry",
            [".{u} {α : Type u} [BEq α] (a head : α)", "(h : List.count a tail ≤ tail.length)", " a _ _ ‹_›"],
        ),
        (
            "example (c : Nat) : ∀ x y : Nat, x < y → y < c → 0 < c := by\n  intros\n  ‸sorry",
            ["(c x y : Nat) (h : x < y) (h' : y < c)", "rename_i x y h h'\n"],
        ),
        (
            "example (p : Prop) : True := by\n  classical\n"
            "  ‸have : (if p then 1 else 1) = 1 := by simp\n  trivial",
            ["open scoped Classical in\ntheorem"],
        ),
        ("example (x y : Nat) (h : x < 0) : y = 7 := ‸sorry", ["(x y : Nat) (h : x < 0) : y = 7 := by"]),
        ("example {α : Type} (x : α) (n : Nat) : Nonempty α := ‸sorry", ["{α : Type} (x : α) : Nonempty α"]),
        ("example (l : List Nat) (h : 1 < l.length) : l[0] ≤ l.sum := ‸sorry", ["l[0] ≤ l.sum := by"]),
        (
            "variable (n : Nat) (hn : 0 < n)\ninclude hn in\ntheorem t (m : Nat) : 0 < n + m := ‸sorry",
            ["theorem add_pos_of_pos (hn : 0 < n) (m : Nat) :", "add_pos_of_pos n hn m"],
        ),
        (
            "theorem Nat.t (a b : Nat) (h : a < b) : a ≠ b :=\n"
            "  ‸have step : succ a ≤ b := succ_le_of_lt h\n  ne_of_lt step",
            ["theorem Nat.add_one_le_of_lt_2 "],
        ),
        (
            "example (n : Nat) : n ≤ n := ‸sorry\ntheorem le_self : True := trivial",
            ["theorem le_self_2 (n : Nat)"],
        ),
        (
            "example (l : List α) (f : α → β) : (l.map fun x => f x).length = l.length ∧\n"
            "    (fun x => match x with | 0 => 1 | n + 1 => n) 0 = 1 ∧ (let y := 3; y = 3) := ‸sorry",
            ["match x with | 0 => 1", "let y := 3; y = 3"],
        ),
    ],
)
async def test_what_the_lemma_keeps(lifted, before, parts):
    after = await lifted(before)
    assert [part for part in parts if part not in after] == [], after


@pytest.mark.parametrize(
    ("before", "reason"),
    [
        ("def f (n : Nat) : Nat := ‸sorry", "asks for data"),
        ("example (n : Nat) : n = n ∧ n ≤ n := by\n  constructor\n  all_goals ‸sorry", "several goals"),
        ("example (n : Nat) : True := by\n  ‸have h : n < n := by omega\n  trivial", "omega could not prove"),
        ("mutual\ntheorem p : True := ‸sorry\nend", "`mutual` block"),
    ],
)
async def test_what_cannot_be_lifted(lifted, before, reason):
    with pytest.raises(NotLifted, match=reason):
        await lifted(before)
