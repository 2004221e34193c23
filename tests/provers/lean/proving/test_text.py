"""Holes and the layout of proofs, which need no Lean."""

from pathlib import Path

import pytest

from formalist.provers.lean.proving import arguments, script
from formalist.provers.lean.proving.holes import hole_at, holes
from formalist.provers.proving import Proof, Step
from formalist.statement.source import Document

HEAD = "theorem t : p := "


def document(text):
    return Document(Path("T.lean"), text.replace("‸", ""))


def proof(text, *rest):
    return Proof(Step(text), rest)


def test_only_gaps_in_code_are_holes():
    text = '-- sorry\n/-- sorry -/\ntheorem t : "sorry" = s := by\n  admit\nexample : p := ⟨sorry, x.sorry⟩\n'
    assert [(hole.name, hole.span.of(text)) for hole in holes(document(text))] == [
        ("t", "admit"),
        ("", "sorry"),
    ]


@pytest.mark.parametrize(
    ("body", "typed", "replaced"),
    [
        ("by\n  ‸\n", "", ""),
        ("by\r\n  intro x\r\n  sim‸\r\n", "sim", "sim"),
        ("by ‸", "", ""),
        ("‸", "", ""),
        ("by\n  · exact fo‸\n  · rfl", "exact fo", "exact fo"),
        ("by\n  cases n with\n  | zero => om‸\n", "om", "om"),
        ("by\n  simp [Nat.‸]\n", "simp [Nat.", "simp [Nat.]"),
        ("by\n  have h : q := by gr‸\n", "gr", "gr"),
        ("by\n  sor‸ry", "", "sorry"),
    ],
)
def test_the_hole_at_a_cursor(body, typed, replaced):
    text = HEAD + body
    hole = hole_at(document(text), text.index("‸"))
    assert (hole.typed, hole.span.of(document(text).text)) == (typed, replaced)


@pytest.mark.parametrize(
    "text",
    ["theorem t : ‸", HEAD + "by\n  -- sim‸\n", HEAD + "by\n  si‸mp", HEAD + "by\n  rfl\n\n‸", "open ‸", "‸"],
)
def test_places_that_are_no_hole(text):
    assert hole_at(document(text), text.index("‸")) is None


@pytest.mark.parametrize(
    ("before", "as_tactic", "after"),
    [
        ("by\n  · sorry", True, "by\n  · intro x\n    simp"),
        ("by sorry -- later", True, "by\n  intro x\n  simp -- later"),
        ("by\r\n  sorry\r\n", True, "by\r\n  intro x\r\n  simp\r\n"),
        ("by\n  · have : q := sorry", False, "by\n  · have : q := by\n      intro x\n      simp"),
        ("\n  f sorry", False, "\n  f (by intro x\n        simp)"),
        ("by\n  cases b <;> sorry", True, "by\n  cases b <;> (intro x\n               simp)"),
    ],
)
def test_a_proof_fits_its_place(before, as_tactic, after):
    source = document(HEAD + before)
    slot = script.Slot(source, holes(source)[0].span)
    edit = slot.edit(slot.filled(["intro x", "simp"], as_tactic=as_tactic))
    assert source.edited([edit]).text == HEAD + after


def test_cases_are_joined_only_where_no_name_is_lost():
    induction = "induction n with\n| zero => ?_\n| succ n ih => ?_"
    assert script.tactics(proof(induction, proof("grind"), proof("grind"))) == ["induction n <;> grind"]
    assert (
        script.tactics(proof(induction, proof("simp [ih]"), proof("simp [ih]")))[2]
        == "| succ n ih => simp [ih]"
    )
    assert script.tactics(proof("constructor", proof("intro h", proof("omega")), None)) == [
        "constructor",
        "· intro h",
        "  omega",
        "· sorry",
    ]


def test_a_shared_closer_stays_out_of_a_nested_block():
    split = "obtain rfl | rfl : n = 0 ∨ n = 1 := by omega"
    assert script.tactics(proof(split, proof("simp"), proof("simp"))) == [split, "· simp", "· simp"]


def test_the_premises_that_a_proof_used_are_tried_first():
    assert (
        next(arguments.simpler("simp [add_comm, f, ← mul_one]", ["Nat.mul_one", "N.f.eq_1"]))
        == "simp [f, ← mul_one]"
    )
