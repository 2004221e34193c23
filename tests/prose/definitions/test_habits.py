import pytest

from formalist.prose.definitions.habits import habits_of
from formalist.prose.readings import Unreadable
from tests.prose.definitions.pages import last_as_lean

TOTAL = "Define total([]) = 0 and total(x :: l) = x + total(l)."


@pytest.mark.parametrize(
    ("passages", "definition", "expected"),
    [
        (["A walk gives a list of natural numbers."], TOTAL, "total : List ℕ → ℕ"),
        (["Take a list of integers.", "Or a list of natural numbers."], TOTAL, "total : List ℝ → ℝ"),
        ([r"Picture $A \subseteq \mathbb{N}$."], "A is *low* if 0 ∈ A.", "IsLow (A : Set ℕ)"),
        ([r"Desks go by $f\colon \mathbb{Z} \to \mathbb{Z}$."], "f is *up* if f(0) > 0.", "IsUp (f : ℤ → ℤ)"),
        ([r"A number is one of $0, 1, 2, \dots$."], "The *wick* of n is n mod 10.", "wick (n : ℕ)"),
        (["Natural numbers, and ε > 0."], "The *wick* of n is n mod 10.", "wick (n : ℤ)"),
    ],
)
def test_what_a_text_alone_speaks_of_gives_the_types(passages, definition, expected):
    assert last_as_lean(definition, standing=[habits_of(passages)]).startswith(expected)


def test_a_stated_convention_prevails():
    standing = [habits_of(["Take a list of integers."]), "All lists are lists of natural numbers."]
    assert last_as_lean(TOTAL, standing=standing).startswith("total : List ℕ → ℕ")


def test_a_set_that_the_text_fixes_is_a_type():
    finer = "R is *finer* than S if x R y implies x S y for all x, y ∈ A."
    assert last_as_lean(finer, standing=["Throughout, A is a set."]) == (
        "IsFinerThan {A : Type*} (R S : A → A → Prop) : Prop := ∀ x y : A, R x y → S x y"
    )


def test_such_a_type_gives_its_place_to_no_other_letter():
    graph = (
        "A *graph* on V is a relation E on V such that E(u, v) implies E(v, u) for all u, v ∈ V, and u = u."
    )
    with pytest.raises(Unreadable, match="whole type"):
        last_as_lean(graph, standing=["Let V be a finite set."])


def test_brackets_make_a_list_in_a_text_about_lists():
    linear = "For an integer c, put lin(c) = [−c, 1]."
    assert last_as_lean(linear, standing=["All lists are lists of integers."]).endswith(":= [-c, 1]")


def test_a_convention_keeps_a_difference_in_range():
    fermat = "We call n *shy* if 2^(n−1) ≡ 1 (mod n)."
    assert "0 < n ∧ 2 ^ (n - 1)" in last_as_lean(fermat, standing=["All variables denote positive integers."])


def test_a_comparison_is_no_convention():
    standing = ["All functions go from ℝ to ℝ.", "Unlike integers, most functions are neither."]
    assert last_as_lean("f is *up* if f(0) > 0.", standing=standing).startswith("IsUp (f : ℝ → ℝ)")


def test_in_a_text_about_matrices_a_letter_is_not_taken_for_a_number():
    standing = [habits_of(["A matrix is an array.", "Matrices can be added, and a matrix can be squared."])]
    with pytest.raises(Unreadable, match="matrices; say what A is"):
        last_as_lean("A is *nilpotent* if A² = 0.", standing=standing)
    assert last_as_lean("A real number t is *small* if t² < 1.", standing=standing)
