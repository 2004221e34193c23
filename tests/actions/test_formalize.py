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


async def test_commentary_is_offered_but_not_settled(attempt):
    result = await attempt("For all natural numbers m and n, m ≤ m + n. This was known to Euclid.")
    assert (result.settled, [each.code for each in result.problems]) == (None, ["partial"])
    assert foresee(Document(Path("A.lean"), ""), result.comment) == [result.offers[0].choice]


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
