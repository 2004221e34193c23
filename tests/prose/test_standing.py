import pytest

from formalist.lexicon.files import builtin
from formalist.prose.reader import read
from formalist.prose.readings import Unreadable
from formalist.prose.standing import standing_in
from tests.prose.lean_text import as_lean


def under(*comments, statement):
    standing = [each for comment in comments for each in standing_in(comment, builtin())]
    (reading,) = read(statement, builtin(), standing=standing)
    return as_lean(reading)


@pytest.mark.parametrize(
    "comment",
    [
        "Throughout, p is an odd prime.",
        "Throughout this section $p$ denotes an odd prime and $a, b$ are integers.",
        "# Residues\n\nWe now turn to squares. In what follows, let p be an odd prime.",
        "From now on we assume that p is an odd prime.",
        "Let p be an odd prime throughout.",
        "In these notes p will always denote an odd prime.",
        "Henceforth p stands for an odd prime.",
    ],
)
def test_a_loose_letter_gets_what_is_assumed_of_it(comment):
    assert under(comment, statement="p ≥ 3 or p² < 0.").startswith(
        "(p : ℕ) (hp : Nat.Prime p) (hp' : Odd p) :"
    )


@pytest.mark.parametrize(
    "statement", ["Every prime p is positive.", "Let p be an integer. Then p² ≥ 0.", "2 + 2 = 4."]
)
def test_a_statement_that_brings_in_its_own_letters_is_left_alone(statement):
    assert under("Throughout, p is an odd prime.", statement=statement) == under(statement=statement)


def test_the_latest_assumption_counts():
    comments = "Throughout, x is a positive real.", "From now on x is an integer."
    assert under(*comments, statement="x ≤ x².") == "(x : ℤ) : x ≤ x ^ 2"


def test_an_assumption_that_cannot_be_read_is_not_passed_over():
    with pytest.raises(Unreadable, match="not understood: “Throughout, n is wibbly"):
        under("Throughout, n is wibbly.", statement="n ≤ n².")
    assert under("Throughout, n is wibbly.", "In this file we prove a lemma.", statement="a ≤ a² + 1.")
