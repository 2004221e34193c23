"""`formalist score` and the judging behind it."""

import json

import pytest
import pytest_asyncio

from formalist.lab.cases import Case, above_source, cases_in
from formalist.lab.records import Record
from formalist.lab.scoring import Scores, by_grammar, by_model, by_outputs, marked
from formalist.model.client import connect
from formalist.provers.agda.prover import AgdaProver
from formalist.provers.lean.prover import LeanProver
from formalist.statement.source import Document
from tests.model.endpoint import ScriptedEndpoint
from tests.provers.agda.projects import installed_agda, make_project

REFERENCE = "axiom t (n : Nat) : n < n + 1"
shared_loop = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def in_lean(tmp_path_factory):
    prover, context = LeanProver(), Document(tmp_path_factory.mktemp("lean") / "Context.lean", "")

    async def run(cases, system):
        return [mark async for mark in marked(prover, cases, system, lambda _: context)]

    yield run
    await prover.close()


@shared_loop
async def test_outputs_are_told_apart_by_lean(in_lean, tmp_path):
    outputs = {
        "theorem other (k : Nat) : k + 1 > k := by\n  sorry": "equivalent",
        "axiom t : 2 + 2 = 4": "type-correct",
        "axiom t (n : Nat) : n < unheard n": "ill-typed",
        f'axiom t : (by run_tac IO.FS.writeFile "{tmp_path}/ran" ""; exact True)': "ill-typed",
        "axiom t (n : Nat) : n < < 1": "syntax error",
        "Sure! Here is the statement.": "syntax error",
        "": "no answer",
    }
    cases = [Case(output, "Anything.", "lean", REFERENCE) for output in outputs]
    marks = await in_lean(cases, by_outputs({output: output for output in outputs}))
    assert {mark.id: mark.outcome for mark in marks} == outputs
    assert not (tmp_path / "ran").exists()
    scores = Scores.of(marks)
    assert (scores.syntax_errors, scores.type_correct, scores.equivalent) == pytest.approx(
        (300 / 7, 200 / 7, 100 / 7)
    )


@shared_loop
async def test_the_grammar_answers_or_declines_and_a_faulty_reference_is_counted(in_lean):
    prose = "For every natural number n, n < n + 1."
    cases = [(prose, REFERENCE), ("Gibberish -/ abounds.", REFERENCE), (prose, "axiom t : unheard 1")]
    marks = await in_lean([Case("t", text, "lean", reference) for text, reference in cases], by_grammar)
    assert [mark.outcome for mark in marks] == ["equivalent", "no answer", "type-correct"]
    assert Scores.of(marks[:1]).smad_score == pytest.approx(100)
    assert Scores.of(marks).faulty_references == 1


@shared_loop
async def test_a_model_answers_through_the_translator(in_lean):
    clauses = [
        {"role": "variable", "names": ["n"], "says": "a natural number", "quote": "count n"},
        {"role": "conclusion", "says": "n is outgrown by its neighbour", "quote": "is outgrown"},
    ]
    with ScriptedEndpoint() as server:
        server.script({"clauses": clauses}, {"translations": {"2": "n < n + 1"}})
        async with connect(server.settings()) as endpoint:
            [mark] = await in_lean(
                [Case("t", "Any count n is outgrown.", "lean", REFERENCE)], by_model(endpoint)
            )
    assert (mark.output, mark.outcome) == (REFERENCE, "equivalent")


async def test_outputs_are_told_apart_by_agda(tmp_path, monkeypatch):
    for name, value in installed_agda("2.6", tmp_path / "home").environment.items():
        monkeypatch.setenv(name, value)
    header = "module Case where\nopen import Agda.Builtin.Nat\nopen import Agda.Builtin.Equality\n"
    (path := make_project(tmp_path / "project", depend="") / "Case.agda").write_text(header)
    outputs = {
        "other : ∀ (k : Nat) → k + 0 ≡ k\nother = {!!}": "equivalent",
        "postulate t : (n : Nat) -> n + 1 ≡ n": "type-correct",
        "postulate t : unheard 1": "ill-typed",
        "postulate t : (n : Nat) -> n + ≡ n": "syntax error",
        "postulate t : (n : Nat -> n ≡ n": "syntax error",
    }
    cases = [Case(output, "Anything.", "agda", "postulate t : (n : Nat) -> n + 0 ≡ n") for output in outputs]
    prover, system = AgdaProver(), by_outputs({output: output for output in outputs})
    try:
        marks = [mark async for mark in marked(prover, cases, system, lambda _: Document(path, header))]
    finally:
        await prover.close()
    assert {mark.id: mark.outcome for mark in marks} == outputs


def test_cases_are_the_wordings_of_theorems():
    records = [
        Record(id="d", lean="axiom d : Nat", dedukti="d : Elem Nat .", en=["d is a number."]),
        Record(id="t", lean=REFERENCE, split="test", en=["a", "b", "c"]),
        Record(id="u", lean=REFERENCE, split="train", en=["a"]),
    ]
    assert [case.id for case in cases_in(records, "lean", wordings=2)] == ["t", "t#2", "u"]
    assert [case.id for case in cases_in(records, "lean", split="train")] == ["u"]


def test_a_case_does_not_see_its_own_declaration(tmp_path):
    (tmp_path / "A.lean").write_text("def one := 1\n/-- The answer. -/\ntheorem t : one = 1 := rfl\n")
    assert above_source(Case("t", "", "lean", "", f"{tmp_path}/A.lean:2")).text == "def one := 1\n"


def test_a_corpus_is_scored_under_its_own_definitions(formalist, tmp_path):
    (tmp_path / "a.dk").write_text("Tiny : Elem Nat -> Prop .\nt : Proof (Tiny 2) .")
    formalist("corpus", "a.dk", "--out", "c.jsonl", "--variants", 1)
    (tmp_path / "o.jsonl").write_text('{"id": "a.dk/t", "output": "theorem u : Tiny 2 := sorry"}')
    done = formalist("score", "c.jsonl", "--outputs", "o.jsonl", "--marks", "m.jsonl", "--json")
    assert (done.returncode, json.loads(done.stdout)["equivalent"]) == (0, 100)
    assert json.loads((tmp_path / "m.jsonl").read_text("utf-8"))["outcome"] == "equivalent"
    done = formalist("score", "c.jsonl", "--model")
    assert done.returncode == 2 and "No model is set up" in done.stderr
