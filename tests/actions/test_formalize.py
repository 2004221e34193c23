from pathlib import Path

import pytest
import pytest_asyncio

from formalist.actions.formalize import foresee, formalize
from formalist.provers.lean.prover import LeanProver
from formalist.statement.source import Document

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def attempt(tmp_path_factory):
    prover, path = LeanProver(), tmp_path_factory.mktemp("lone") / "Lone.lean"
    path.touch()

    async def run(prose, above=""):
        document = Document(path, f"{above}/-- {prose} -/\n")
        return await formalize(prover, document, prover.scanner.comments(document)[-1])

    yield run
    await prover.close()


async def test_a_plain_claim_is_settled_and_says_what_is_known(attempt):
    result = await attempt("For all natural numbers m and n, m ≤ m + n.")
    assert result.settled.summary.endswith("elaborates (from the grammar)")


async def test_an_assumed_type_is_said(attempt):
    result = await attempt("If a divides b, then a divides b * c.")
    assert "integer" in result.settled.summary


async def test_the_variables_in_scope_are_used(attempt):
    result = await attempt("If a divides b, then a divides b * b.", above="variable (a b : Nat)\n")
    assert "Int" not in result.settled.draft.text


async def test_what_an_earlier_comment_assumes_throughout_is_a_premise(attempt):
    above = "/-! Throughout, n is a positive integer. -/\n\n"
    offer = (await attempt("n ≤ n * n.", above)).settled
    assert "(n : Nat) (hn : 0 < n) : n ≤ n * n" in offer.draft.text
    assert offer.notes == ("rests on “Throughout, n is a positive integer.”",)


async def test_a_definition_takes_its_types_from_such_a_comment(attempt):
    above = "/-! Throughout, n is an integer. -/\n\n"
    assert "(n : Int)" in (await attempt("We call n *small* if n < 10.", above)).settled.draft.text


@pytest.mark.parametrize(
    ("prose", "doubt"),
    [
        ("For every natural number n, n < n * n.", "it is false for n = 0"),
        (
            "If a natural number n is greater than 3 and less than 2, then n = 7.",
            "the premises contradict each other",
        ),
    ],
)
async def test_a_false_or_empty_reading_is_offered_but_not_settled(attempt, prose, doubt):
    result = await attempt(prose)
    assert (result.settled, [each.code for each in result.problems]) == (None, ["doubtful"])
    assert result.offers[0].notes == (doubt,)


async def test_commentary_is_offered_but_not_settled(attempt):
    result = await attempt("For all natural numbers m and n, m ≤ m + n. This was known to Euclid.")
    assert (result.settled, [each.code for each in result.problems]) == (None, ["partial"])
    assert foresee(LeanProver().scanner, Document(Path("A.lean"), ""), result.comment) == [
        result.offers[0].choice
    ]


@pytest.mark.parametrize(
    ("prose", "code", "words"),
    [
        ("For every real number x, x ≤ x.", "inexpressible", "Mathlib"),
        ("For every natural number n, `n.missing = 0`.", "failed", "missing"),
        ("n = n. " * 3000, "unreadable", "limit of 20,000"),
    ],
    ids=["inexpressible", "failed", "too long"],
)
async def test_what_cannot_be_offered_is_declined_with_the_reason(attempt, prose, code, words):
    result = await attempt(prose)
    [problem] = result.problems
    assert (result.offers, problem.code) == ((), code)
    assert words in problem.message
