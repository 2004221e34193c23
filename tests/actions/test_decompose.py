import pytest
import pytest_asyncio

from formalist.actions.decompose import as_text, correct, decompose
from formalist.provers.lean.prover import LeanProver
from formalist.statement.source import Document, FormalistError

pytestmark = pytest.mark.asyncio(loop_scope="module")
NESTED = "For every natural number n, if 1 < n then there is a natural number k such that k < n and 0 < k."


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def lean(tmp_path_factory):
    prover, path = LeanProver(), tmp_path_factory.mktemp("lone") / "Lone.lean"
    path.touch()

    def at(prose):
        document = Document(path, f"/-- {prose} -/\n")
        return prover, document, prover.scanner.comments(document)[-1]

    yield at
    await prover.close()


def rows(decomposition):
    return [(e.label, e.part.role, e.part.translation, e.part.status) for e in decomposition.outline.entries]


async def test_the_grammar_gives_nested_clauses_tied_to_their_words(lean):
    [found] = await decompose(*lean(NESTED))
    assert rows(found) == [
        ("1", "variable", "Nat", "elaborates"),
        ("2", "premise", "1 < n", "elaborates"),
        ("3", "conclusion", found.outline.parts[2].translation, "elaborates"),
        ("3.1", "variable", "Nat", "elaborates"),
        ("3.2", "conclusion", "k < n", "elaborates"),
        ("3.3", "conclusion", "0 < k", "elaborates"),
    ]
    words = {e.label: e.part.span.of(found.comment.prose) for e in found.outline.leaves}
    assert (words["2"], words["3.3"]) == ("1 < n", "0 < k")
    assert "    3.3 conclusion: “0 < k”\n        0 < k  [grammar, elaborates]" in as_text(found)


async def test_a_corrected_clause_is_recomposed_and_read_back(lean):
    [found] = await decompose(*lean(NESTED))
    corrected = await correct(*lean(NESTED), found.outline, "3.3", "k + 1 = n")
    assert "∃ k < n, k + 1 = n" in corrected.offer.draft.text
    assert "k + 1 = n" in corrected.offer.read_back
    assert corrected.offer.origin == "user"


async def test_a_wrong_correction_names_its_clause_and_can_be_corrected_again(lean):
    [found] = await decompose(*lean(NESTED))
    wrong = await correct(*lean(NESTED), found.outline, "3.2", "k.missing")
    assert wrong.offer is None
    assert wrong.problem.startswith("clause 3.2 (k < n): ")
    assert [e.label for e in wrong.outline.leaves if e.part.status != "elaborates"] == ["3.2"]
    assert (await correct(*lean(NESTED), wrong.outline, "3.2", "k ≤ n")).offer


async def test_a_statement_that_fails_is_still_outlined(lean):
    [found] = await decompose(*lean("For every natural number n, if 0 < n then `n.missing = 0`."))
    assert (found.offer, found.outline.fault.label) == (None, "3")


@pytest.mark.parametrize(("label", "text", "words"), [("9", "n = n", "no clause 9"), ("2", " ", "needs")])
async def test_a_correction_that_makes_no_sense_is_refused(lean, label, text, words):
    [found] = await decompose(*lean(NESTED))
    with pytest.raises(FormalistError, match=words):
        await correct(*lean(NESTED), found.outline, label, text)


async def test_offline_what_the_grammar_cannot_read_is_said(lean):
    with pytest.raises(FormalistError, match="scheme"):
        await decompose(*lean("Every affine scheme is quasi-compact."))
