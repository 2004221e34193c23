"""The model's path, with scripted replies and real Lean."""

import asyncio
import json
import os
import sys
from itertools import count

import pytest
import pytest_asyncio

from formalist.actions.formalize import formalize
from formalist.actions.formalize_all import formalize_all, settled_edits
from formalist.model.client import connect
from formalist.model.messages import estimate_tokens
from formalist.provers.lean.prover import LeanProver
from formalist.reasoning.translation.briefing import BUDGET
from formalist.reasoning.translation.translator import MOST_REPAIR_ROUNDS
from formalist.statement.source import Document
from tests.model.endpoint import Failure, ScriptedEndpoint

pytestmark = pytest.mark.asyncio(loop_scope="module")

PROSE = "Chopping n items off a list l, where n > 2, shrinks it or it was void."
OUTLINE = {
    "name": "length_drop_lt",
    "clauses": [
        {"role": "variable", "names": ["n"], "says": "a natural number", "quote": "n items"},
        {"role": "variable", "names": ["l"], "says": "a roll of numbers", "quote": "a list l"},
        {"role": "premise", "says": "n > 2", "quote": "n > 2"},
        {
            "role": "conclusion",
            "form": "or",
            "says": "chopping shrinks l, or l is void",
            "quote": "shrinks it or it was void",
            "parts": [
                {"role": "conclusion", "says": "chopping n items shrinks l", "quote": "shrinks it"},
                {"role": "conclusion", "says": "l is void", "quote": "it was void"},
            ],
        },
    ],
}
SHRINKS = "(l.drop n).length < l.length"
SIGNATURE = f"(n : Nat) (l : List Nat) (hn : n > 2) : {SHRINKS} ∨ l = []"


def translated(first=SHRINKS, second="l = []", **others):
    return {"translations": {"2": "List Nat", "4.1": first, "4.2": second}, **others}


def mended(clause, **others):
    return {"translations": {"4.1": clause}, **others}


def signature(offer):
    return " ".join(offer.draft.text.split()[2:-3])


class Bench:
    def __init__(self, prover, path, server):
        self.prover, self.path, self.server, self.names = prover, path, server, count()

    @property
    def prompts(self):
        return [request.prompt for request in self.server.requests]

    def connected(self, steps, **settings):
        """A new name for the model keeps the cache out of it."""
        self.server.script(*steps)
        return connect(self.server.settings(**{"name": f"model-{next(self.names)}"} | settings))

    async def __call__(self, *steps, prose=PROSE, above="", **settings):
        document = Document(self.path, f"{above}/-- {prose} -/\n")
        async with self.connected(steps, **settings) as endpoint:
            comment = self.prover.scanner.comments(document)[-1]
            return await formalize(self.prover, document, comment, endpoint.model())


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def bench(tmp_path_factory):
    prover, path = LeanProver(), tmp_path_factory.mktemp("lone") / "Lone.lean"
    path.touch()
    with ScriptedEndpoint() as server:
        yield Bench(prover, path, server)
    await prover.close()


async def test_the_grammar_takes_its_clauses_and_code_composes_them_with_the_models(bench):
    offer = (await bench(OUTLINE, translated())).settled
    assert (offer.draft.name, signature(offer), offer.origin) == ("length_drop_lt", SIGNATURE, "model")
    origins = [entry.part.origin for entry in offer.outline.leaves]
    assert origins == ["grammar", "model", "grammar", "model", "model"]
    assert "n > 2" in offer.read_back
    assert len(bench.prompts) == 2


async def test_what_the_grammar_reads_never_reaches_the_model(bench):
    result = await bench("unused", prose="For every natural number n, n ≤ n + 1.")
    assert (result.settled.origin, bench.prompts) == ("grammar", [])
    assert "n ≤ n + 1" in result.settled.read_back


async def test_a_repeated_request_makes_no_call(bench):
    steps = (OUTLINE, translated("l.shrunk n"), mended(SHRINKS))
    first = await bench(*steps, name="repeated")
    again = await bench("unused", name="repeated")
    assert (again.settled.draft, bench.prompts) == (first.settled.draft, [])


async def test_the_prompts_show_the_file(bench):
    above = "/-! On rolls. -/\n/-- A roll with no items. -/\ndef Bare (l : List Nat) := l = []\n"
    above += "theorem bare_nil : Bare [] := rfl\n"
    assert (await bench(OUTLINE, translated(second="Bare l"), above=above)).settled
    for words in ("On rolls.", "A roll with no items.", "def Bare", "theorem bare_nil"):
        assert all(words in prompt for prompt in bench.prompts)


async def test_a_prompt_keeps_to_its_budget_however_much_the_project_says(bench):
    words = "Every roll of items is a list. " * 2000
    (guide := bench.path.with_name("GUIDE.md")).write_text(f"Prefer rolls. {words}")
    (settings := bench.path.with_name("formalist.toml")).write_text(f'guide = "{guide.name}"')
    definitions = "".join(f"/-- {words[:900]} -/\ndef roll{n} : List Nat := []\n" for n in range(80))
    try:
        assert (await bench(OUTLINE, translated(), above=f"/-! {words} -/\n{definitions}")).settled
    finally:
        settings.unlink()
    for prompt in bench.prompts:
        assert "Prefer rolls." in prompt
        assert estimate_tokens(prompt) < BUDGET + 1500


async def test_the_command_writes_the_statement_and_reports_its_meaning_and_cost(bench, tmp_path):
    (file := tmp_path / "Rolls.lean").write_text(f"/-- {PROSE} -/\n")
    bench.server.script(OUTLINE, translated())
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "formalist", "formalize", "--write", "--json", file),
        env=os.environ | bench.server.environment,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    output, messages = await process.communicate()
    [record] = json.loads(output)
    [offer] = record["offers"]
    assert (process.returncode, record["outcome"], offer["origin"]) == (0, "written", "model")
    assert offer["text"] in file.read_text()
    assert offer["read_back"].startswith("Let n be a natural number")
    assert "Used 2 model calls" in messages.decode()


async def test_the_files_variables_are_not_bound_again(bench):
    outline = {"clauses": [OUTLINE["clauses"][0], *OUTLINE["clauses"][2:]]}
    reply = {"translations": {"3.1": SHRINKS, "3.2": "l = []"}}
    result = await bench(outline, reply, above="variable (l : List Nat)\n")
    assert signature(result.settled) == SIGNATURE.replace("(l : List Nat) ", "")


async def test_old_syntax_is_mended_without_another_call(bench):
    result = await bench(OUTLINE, translated("list.length (list.drop n l) < l.length"))
    assert "List.drop" in result.settled.draft.text
    assert result.settled.notes
    assert len(bench.prompts) == 2


async def test_feedback_names_the_clause_and_only_that_clause_can_change(bench):
    meddling = {"translations": {"4.1": SHRINKS, "4.2": "l = l", "3": "n > 5", "2": "List Int"}}
    result = await bench(OUTLINE, translated("(l.drop n).length < l"), meddling)
    assert signature(result.settled) == SIGNATURE
    [marked] = [line for line in bench.prompts[2].splitlines() if line.endswith("  TO MEND")]
    assert marked.split()[0] == "4.1"


@pytest.mark.parametrize("repair", ["True", "", "l.tail.length < l.length"])
async def test_a_repair_that_drops_part_of_a_clause_is_refused(bench, repair):
    result = await bench(OUTLINE, translated("(l.drop n).length < l"), mended(repair))
    [problem] = result.problems
    assert result.offers == ()
    assert problem.span.of(f"/-- {PROSE}") == "shrinks it"
    assert result.unfinished[0].fault.label == "4.1"


@pytest.mark.parametrize(
    "repair",
    [
        mended("(l.drop n).length ≤ l.length"),
        mended(f"n < l.length → {SHRINKS}"),
    ],
)
async def test_a_repair_that_may_weaken_a_clause_is_never_written_unseen(bench, repair):
    result = await bench(OUTLINE, translated("(l.drop n).length < l"), repair)
    assert ([problem.code for problem in result.problems], len(result.offers)) == (["doubtful"], 1)


async def test_an_instance_added_by_a_repair_is_never_written_unseen(bench):
    repair = {"translations": {"2": "List Nat"}, "instances": {"2": ["Inhabited Empty"]}}
    first = {"translations": translated()["translations"] | {"2": "List 3"}}
    [problem] = (await bench(OUTLINE, first, repair)).problems
    assert "has `Inhabited Empty`, which the text does not state" in problem.message


async def test_an_instance_may_follow_a_clause_of_the_grammars(bench):
    result = await bench(OUTLINE, translated(instances={"1": ["[NeZero n]"]}))
    assert signature(result.settled).startswith("(n : Nat) [NeZero n] (l : List Nat)")


async def test_repairs_are_bounded(bench):
    attempts = (mended(f"(l.drop n).length < l ++ [{'n, ' * k}n]") for k in range(9))
    result = await bench(OUTLINE, translated("(l.drop n).length < l"), *attempts)
    assert (result.offers, len(bench.prompts)) == ((), 2 + MOST_REPAIR_ROUNDS)


async def test_model_text_that_runs_code_is_never_elaborated(bench, tmp_path):
    mark = tmp_path / "ran"
    text = f'{SHRINKS} := sorry\n#eval IO.FS.writeFile "{mark}" ""\nexample : n = n'
    result = await bench(OUTLINE, translated(text))
    assert (result.offers, mark.exists()) == ((), False)
    assert result.unfinished[0].fault.label == "4.1"


CONTRARY = "A tally n with n > 2 and n beneath 1 is void."
CONTRARY_OUTLINE = {
    "clauses": [
        {"role": "variable", "names": ["n"], "says": "a natural number", "quote": "A tally n"},
        {"role": "premise", "says": "n > 2", "quote": "n > 2"},
        {"role": "premise", "says": "n is beneath 1", "quote": "n beneath 1"},
        {"role": "conclusion", "says": "n is void", "quote": "is void"},
    ]
}


@pytest.mark.parametrize(("review", "codes"), [({}, ["doubtful"]), ({"3": "n > 1"}, [])])
async def test_contradictory_premises_are_reviewed_once_and_noted_if_they_stay(bench, review, codes):
    first = {"translations": {"3": "n < 1", "4": "n ≠ 0"}}
    result = await bench(CONTRARY_OUTLINE, first, {"translations": review}, prose=CONTRARY)
    assert [problem.code for problem in result.problems] == codes
    assert "the premises contradict each other" in bench.prompts[2]
    assert len(bench.prompts) == 3


async def test_dropped_words_are_asked_for_and_then_shown(bench):
    prose = f"{PROSE} Here l must be sorted."
    result = await bench(OUTLINE, OUTLINE, translated(), prose=prose)
    assert "No clause quotes “Here l must be sorted.”" in bench.prompts[1]
    assert [(p.code, p.span.of(f"/-- {prose}")) for p in result.problems] == [
        ("partial", "Here l must be sorted.")
    ]


@pytest.mark.parametrize(
    ("steps", "code", "words"),
    [
        ([{"declined": "It is a to-do note."}], "declined", "to-do note"),
        ([OUTLINE, {"translations": {}, "missing": "no rolls"}], "declined", "no rolls"),
        (["Sure! Here is a poem."], "declined", "no well-formed JSON"),
        ([OUTLINE, {"translations": {}}], "failed", "gave no translation"),
        ([Failure(401)], "no-answer", "401"),
    ],
)
async def test_no_statement_is_made_up(bench, steps, code, words):
    result = await bench(*steps)
    [problem] = result.problems
    assert (result.offers, problem.code) == ((), code)
    assert "could not formalize" in problem.message
    assert words in problem.message


async def test_the_grammars_offer_is_kept_when_the_model_fails(bench):
    result = await bench(Failure(401), prose="For every natural number n, n ≤ n + 1. Euclid knew this.")
    assert ([offer.origin for offer in result.offers], result.settled) == (["grammar"], None)


def samples(*claims):
    waiting = list(claims)
    return lambda request: translated(waiting.pop(0)) if "TO DO" in request.prompt else OUTLINE


async def test_samples_that_say_the_same_are_merged(bench):
    result = await bench(samples(SHRINKS, "l.length > (List.drop n l).length"), samples=2)
    assert result.settled.notes == ("2 of 2 samples say this",)


async def test_a_disagreement_is_a_choice_ranked_by_agreement(bench):
    result = await bench(samples("(l.take n).length < l.length", SHRINKS, SHRINKS), samples=3)
    assert [problem.code for problem in result.problems] == ["ambiguous"]
    assert [("drop" in signature(o), o.notes[0][:6]) for o in result.offers] == [
        (True, "2 of 3"),
        (False, "1 of 3"),
    ]


async def test_a_statement_that_half_the_samples_decline_is_never_written_unseen(bench):
    def step(request):
        is_first = request.body["temperature"] == 0
        return (translated() if "TO DO" in request.prompt else OUTLINE) if is_first else {"declined": "No."}

    assert [problem.code for problem in (await bench(step, samples=2)).problems] == ["doubtful"]


async def test_a_file_of_comments_gets_distinct_names(bench):
    document = Document(bench.path, f"/-- {PROSE} -/\n\n/-- 1 < 2. -/\n\n/-- {PROSE} -/\n")
    async with bench.connected([samples(SHRINKS, SHRINKS)]) as endpoint:
        results = await formalize_all(bench.prover, document, lambda _: None, endpoint.model())
    assert [result.settled.origin for result in results] == ["model", "grammar", "model"]
    found = await bench.prover.diagnostics(document.edited(settled_edits(results)), lambda _: None)
    assert [each.message for each in found if each.severity == "error"] == []
