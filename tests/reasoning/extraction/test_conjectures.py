import pytest

from formalist.lexicon.files import builtin
from formalist.prose.reader import read
from formalist.reasoning.extraction.conjectures import Conjecture, Rejected, as_step


def stated(prose):
    return read(prose, builtin())[0].statement


GOAL = "Let $x$ be a real number. Suppose that $x > 1$. Then $x^2 > x$."


def step(shows, *assumes, known=(), by_contradiction=False):
    conjecture = Conjecture(given=("$x$ be a real number",), assumes=assumes, shows=shows)
    return as_step(stated(conjecture.prose), stated(GOAL), known, by_contradiction=by_contradiction)


def test_what_the_goal_has_is_not_assumed_again():
    assert step("$x > 0$", "$x > 1$") == stated("Let $x$ be a real number. Then $x > 0$.").claim


@pytest.mark.parametrize(
    ("clauses", "reason"),
    [
        (["$x^2 > x$", "$x > 1$"], "restates"),
        (["$x > 1$"], "repeats"),
        (["$x = 5$", "$x < 0$"], "contradict"),
    ],
)
def test_rejections(clauses, reason):
    with pytest.raises(Rejected, match=reason):
        step(*clauses)


def test_a_duplicate_is_rejected():
    with pytest.raises(Rejected, match="repeats"):
        step("$x > 0$", known=[step("$x > 0$")])


def test_a_proof_by_contradiction_may_assume_the_impossible():
    assert step("$x < 1$", "$x < 0$", by_contradiction=True).concept == "implies"
