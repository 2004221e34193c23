from pathlib import Path

import pytest

from formalist.provers.lean.prover import LeanProver
from formalist.reasoning.extraction.informal import informal_proofs
from formalist.statement.source import Document

CLAIM = "theorem t (n : Nat) : n ≤ n := by"


def found(text):
    prover, document = LeanProver(), Document(Path("A.lean"), text)
    holes = prover.tactician.holes(document)
    proofs = informal_proofs(prover, document, holes)
    for proof in proofs.values():
        written = proof.comment.span.of(text)
        assert all(letter in (" ", written[index]) for index, letter in enumerate(proof.comment.prose))
    return [proofs.get(hole) for hole in holes]


def words(text):
    return [each and " ".join(each.comment.prose.split()) for each in found(text)]


@pytest.mark.parametrize(
    "heading", ["\n\nProof. ", " Proof: ", "\r\n*Proof.* ", "\n**Proof**. ", "\n## Proof\n"]
)
def test_the_text_after_the_heading(heading):
    [proof] = found(f"/-- It holds.{heading}It is so. -/\n@[simp]\n{CLAIM}\n  sorry\n")
    assert (proof.statement, proof.comment.prose.strip(), proof.is_for_hole) == (
        "It holds.",
        "It is so.",
        True,
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"-- It holds.\n-- Proof. One.\n{CLAIM} sorry", ["One."]),
        (f"/-- \\begin{{proof}} One. \\end{{proof}} -/\n{CLAIM} sorry", ["One."]),
        (f"/-- See Euclid's proof. It holds. -/\n{CLAIM} sorry", [None]),
        (f"-- Proof. Of something else.\n\n{CLAIM} sorry", [None]),
        (
            f"{CLAIM}\n  -- One.\n  /- Two. -/\n  sorry -- Three.\n  -- Four.\n\n-- Next.",
            ["One. Two. Three. Four."],
        ),
        (f"{CLAIM}\n  -- One.\n  have : n = n := sorry\n  -- Two.\n  sorry", ["One.", "Two."]),
        (f"{CLAIM}\n  -- One.\n  skip\n  skip\n  sorry\n\n{CLAIM}\n  sorry -- Two.", [None, "Two."]),
        (f"/-- Proof. One. -/\n{CLAIM}\n  have : n = n := sorry\n  sorry", [None, None]),
    ],
)
def test_which_hole_a_comment_is_about(text, expected):
    assert words(text) == expected


def test_a_proof_that_is_begun_has_another_goal():
    [proof] = found(f"/-- Proof. One. -/\n{CLAIM}\n  cases n\n  rfl\n  sorry")
    assert not proof.is_for_hole
