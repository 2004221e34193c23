"""The meaning checks of a file, with real Lean."""

import pytest
import pytest_asyncio

from formalist.actions import meaning
from formalist.actions.check import check
from formalist.actions.meaning import MeaningChecks, Tally
from formalist.model.client import connect
from formalist.provers.lean.prover import LeanProver
from formalist.reasoning.equivalence import alike, equivalent
from formalist.statement.source import Document
from tests.model.endpoint import ScriptedEndpoint

pytestmark = pytest.mark.asyncio(loop_scope="module")

BOUND = "/-- Let n be a natural number with n ≥ 4. Then 16 ≤ n². -/\n"
WRONG = f"{BOUND}theorem t (n : ℕ) (h : 5 ≤ n) : 16 ≤ n ^ 2 := sorry\n"


def quietly(_):
    pass


class Bench:
    def __init__(self, prover, path):
        self.prover, self.path = prover, path

    def document(self, body):
        return Document(self.path, f"import Mathlib\n{body}")

    async def run(self, document, checks=None, model=None):
        return await (checks or MeaningChecks()).run(self.prover, document, quietly, model)

    async def drift(self, document, checks=None):
        return [each for each in (await self.run(document, checks)).diagnostics if "drift" in each.code]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def bench(standin):
    prover, path = LeanProver(), standin / "Meaning.lean"
    path.touch()
    yield Bench(prover, path)
    await prover.close()


@pytest.mark.parametrize(
    ("theorem", "marked", "message"),
    [
        ("(n : ℕ) : 16 ≤ n ^ 2", "n ≥ 4", "The comment says `n ≥ 4`; the theorem has no such premise."),
        ("(k : ℕ) (h : 4 < k) : 16 ≤ k ^ 2", "4 < k", "The comment says `n ≥ 4`; the theorem says `4 < k`."),
        ("(n : ℚ) (h : 4 ≤ n) : 16 ≤ n ^ 2", "n", "The comment has `n : ℕ`; the theorem has `n : ℚ`."),
        (
            "(n : ℕ) (h : 4 ≤ n) : Odd n → 16 ≤ n ^ 2",
            "Odd n",
            "The theorem assumes `Odd n`; the comment does not.",
        ),
    ],
)
async def test_a_difference_is_marked_and_either_fix_removes_it(bench, theorem, marked, message):
    document = bench.document(f"{BOUND}theorem t {theorem} := sorry\n")
    [found] = await bench.drift(document)
    assert (found.span.of(document.text), found.message, found.severity) == (marked, message, "warning")
    in_theorem, in_comment = (document.edited(fix.edits) for fix in found.fixes)
    assert BOUND in in_theorem.text
    assert theorem in in_comment.text
    for fixed in (in_theorem, in_comment):
        assert await bench.drift(fixed) == []
        assert (await bench.run(fixed)).tally.compared == 1


async def test_generalizations_and_titles_are_silent_and_counted(bench):
    document = bench.document(
        "/-- For all real numbers a and b, a + b = b + a. -/\n"
        "theorem general {R : Type} [Lean.Grind.CommRing R] (a b : R) : a + b = b + a := sorry\n"
        "/-- Exercise 2.1 -/\ntheorem titled (n : ℕ) : n ≤ n + 1 := sorry\n"
        "theorem bare (n : ℕ) : n ≤ n + 2 := sorry\n"
    )
    assert await bench.drift(document) == []
    assert (await bench.run(document)).tally == Tally(theorems=3, documented=2, compared=1)


async def test_only_what_changed_is_checked_again(bench, monkeypatch):
    seen, find = [], meaning.traps.find

    async def watched(inspector, document, declarations, *rest):
        seen.extend(each.name for each in declarations)
        return await find(inspector, document, declarations, *rest)

    monkeypatch.setattr(meaning.traps, "find", watched)
    checks, text = MeaningChecks(), "variable (m : {})\ntheorem first : m ≤ m + {} := sorry\n" + WRONG
    await bench.run(bench.document(text.format("ℕ", 1)), checks)
    moved = bench.document(text.format("ℕ", 1000))
    assert await bench.drift(moved, checks) == await bench.drift(moved)
    assert seen[:3] == ["first", "t", "first"]
    seen.clear()
    await bench.run(bench.document(text.format("ℤ", 1000)), checks)
    assert seen == ["first"]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (f"-- formalist: silence drift\n{WRONG}", 1),
        (WRONG.replace(" -/", "\nformalist: silence counterexample, drift -/"), 1),
        (WRONG.replace("sorry", "sorry -- formalist: silence drift"), 1),
        (f"-- formalist: silence drift-type\n{WRONG}", 2),
    ],
)
async def test_a_comment_silences_one_declaration(bench, text, left):
    document = bench.document(text + WRONG.replace("theorem t", "theorem u"))
    found = await bench.drift(document)
    assert len(found) == left
    assert found[-1].span.start > document.text.index("theorem u")


async def test_a_project_silences_a_code(bench):
    settings = bench.path.with_name("formalist.toml")
    document = bench.document(f"{WRONG}/-- Every prime is positive. -/\n")

    async def codes():
        return {each.code for each in (await check(bench.prover, document, quietly)).diagnostics}

    before = await codes()
    settings.write_text('silence = ["drift", "unformalized"]')
    try:
        assert before - await codes() == {"drift", "unformalized"}
    finally:
        settings.unlink()


async def test_a_model_reads_what_the_grammar_cannot(bench):
    clauses = [
        {"role": "variable", "names": ["n"], "says": "a natural number", "quote": "squares"},
        {"role": "premise", "says": "n is past its third birthday", "quote": "Past three"},
        {"role": "conclusion", "says": "its square is sweet sixteen", "quote": "hit sweet sixteen"},
    ]
    replies = ({"name": "sweet", "clauses": clauses}, {"translations": {"2": "3 < n", "3": "16 ≤ n ^ 2"}})
    document = bench.document(WRONG.replace(BOUND, "/-- Past three, squares hit sweet sixteen. -/\n"))
    assert (await bench.run(document)).tally.compared == 0
    with ScriptedEndpoint(*replies) as server:
        async with connect(server.settings()) as endpoint:
            result = await bench.run(document, model=endpoint.model(quietly))
    assert [each.message for each in result.diagnostics if "drift" in each.code] == [
        "The comment says `3 < n`; the theorem says `5 ≤ n`. (As a model reads it.)"
    ]
    assert result.tally.compared == 1
    assert not any("5 ≤ n" in request.prompt for request in server.requests)


async def test_the_prover_shows_what_normal_forms_do_not(bench):
    document = bench.document(
        "theorem a (m n : ℤ) (h : max m n ≤ 3) : m + n ≤ 6 := sorry\n"
        "theorem b (m n : ℤ) (h : m ≤ 3) (k : n ≤ 3) : m + n ≤ 6 := sorry\n"
        "theorem c (m n : ℤ) : m ≤ max m n := sorry\n"
        "theorem d (m n : ℤ) : min m n ≤ m := sorry\n"
    )
    a, b, c, d = await bench.prover.inspector.elaborated(document)

    async def prove(goals):
        return await bench.prover.inspector.provable(document, [(a, goal) for goal in goals])

    assert not alike(a.statement, b.statement)
    assert await equivalent(a.statement, b.statement, prove)
    assert not await equivalent(c.statement, d.statement, prove)


async def test_a_premise_that_an_earlier_comment_assumes_throughout_is_no_drift(bench):
    checks, theorem = (
        MeaningChecks(),
        "/-- 16 ≤ n². -/\ntheorem t (n : ℕ) (h : n ≥ 4) : 16 ≤ n ^ 2 := sorry\n",
    )
    assert await bench.drift(bench.document(theorem), checks)
    standing = "/-! Throughout, n is a natural number with n ≥ 4. -/\n\n"
    assert not await bench.drift(bench.document(standing + theorem), checks)
