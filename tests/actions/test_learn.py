"""Learning offline, on core Lean."""

from xml.etree import ElementTree

import pytest
import pytest_asyncio

from formalist.actions.corpus import read_corpus
from formalist.actions.define import define, unknown_word
from formalist.actions.formalize_all import formalize_all, settled_edits
from formalist.actions.learn import defined_among, learn, learned_elsewhere
from formalist.model.client import connect
from formalist.provers.lean.prover import LeanProver
from formalist.reasoning.learning.picture import COLOURS
from formalist.statement.source import Document, Span
from tests.model.endpoint import Failure, ScriptedEndpoint
from tests.provers.lean.harness import errors

pytestmark = pytest.mark.asyncio(loop_scope="module")

SMALL = "A natural number $n$ is *small* if $n < 10$."
TINY = "A natural number $n$ is *tiny* if $2n$ is small."


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def lean():
    prover = LeanProver()
    yield prover
    await prover.close()


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("learning")


@pytest.fixture
def learned(lean, root):
    async def learned(*passages, into="", model=None, **options):
        (root / "notes.md").write_text("\n\n".join(passages), "utf-8")
        corpus, document = read_corpus([root / "notes.md"]), Document(root / "Defs.lean", into)
        return await learn(lean, document, corpus, lambda _: None, model, **options)

    return learned


def statuses(learning):
    return {entry.word: entry.status for entry in learning.entries}


async def test_definitions_come_in_dependency_order_with_uses_and_read_back(learned, lean):
    learning = await learned(TINY, SMALL, "**Theorem.** Every tiny number is small.")
    small, tiny = learning.entries
    assert (small.name, small.uses, tiny.name, tiny.uses, tiny.needs) == (
        "IsSmall",
        2,
        "IsTiny",
        1,
        ("small",),
    )
    assert "def IsSmall (n : Nat) : Prop := n < 10" in " ".join(learning.after.text.split())
    assert "n < 10" in small.read_back
    assert learning.is_complete
    assert await errors(lean, learning.after) == []


async def test_a_failure_holds_back_only_its_dependants_and_the_library_word_does_not_stand_in(learned):
    even = "A natural number $n$ is *even* if it sparkles."
    learning = await learned(even, "A natural number $n$ is *fair* if $n$ is even and $n > 2$.", SMALL)
    assert statuses(learning) == {"even": "failed", "fair": "held back", "small": "new"}
    boxes = ElementTree.fromstring(learning.picture()).findall("{*}g/{*}rect")
    assert [box.get("fill") for box in boxes] == [COLOURS[each.status] for each in learning.entries]


async def test_the_absolute_value_does_not_stand_in_for_a_norm_that_failed(learned):
    norm = r"The *glitter* of an integer $n$, written $\|n\|$, is how much it sparkles."
    learning = await learned(norm, r"An integer $n$ is *dull* if $\|n\| < 2$.")
    assert statuses(learning) == {"glitter": "failed", "dull": "held back"}


async def test_a_cycle_is_broken_and_reported(learned):
    learning = await learned(SMALL.replace("$n < 10$", "$n$ is not tiny"), TINY)
    assert statuses(learning) == {"small": "failed", "tiny": "held back"}
    assert learning.entries[0].notes == ("it and “tiny” rest on each other, so it comes first",)


async def test_a_file_can_be_its_own_corpus(lean, root):
    document = Document(root / "Defs.lean", f"/-- Definition. {SMALL} -/\n\n/-- 3 is small. -/\n")
    (root / "Defs.lean").touch()
    after = (await learn(lean, document, read_corpus([document.path], [document]), lambda _: None)).after
    assert after.text.count(SMALL) == 1
    assert after.text.endswith("\n\n/-- 3 is small. -/\n")
    assert (await learn(lean, after, read_corpus([after.path], [after]), lambda _: None)).edits == ()


async def test_a_library_word_is_filtered_only_if_it_means_the_same(learned):
    same = "An integer $n$ is *positive* if $0 < n$."
    other = "An integer $n$ is *negative* if $n \\le 0$."
    learning = await learned(same, other, "An integer $n$ is *low* if $n + 5$ is negative.")
    assert statuses(learning) == {"positive": "known", "negative": "new", "low": "new"}
    assert "IsNegative (n + 5)" in learning.after.text


async def test_learning_again_keeps_edits_and_adds_only_what_is_new(learned):
    first = await learned(SMALL)
    edited = first.after.text.replace("IsSmall", "Little").replace(":= n < 10", ":= n ≤ 9") + "\n-- mine\n"
    again = await learned(SMALL, into=edited)
    assert (statuses(again), again.edits) == ({"small": "kept"}, ())
    more = await learned(SMALL, TINY, into=edited)
    assert statuses(more) == {"small": "kept", "tiny": "new"}
    assert more.after.text.startswith(edited)
    assert "Little (2 * n)" in more.after.text
    changed = await learned(SMALL.replace("10", "20"), into=edited)
    assert changed.edits == ()
    assert "not shown to mean the same" in changed.entries[0].reason


async def test_definitions_are_tried(learned):
    always = "A natural number $n$ is *plain* if $n + 1 > n$."
    never = "A natural number $n$ is *strange* if $n + 1 < n$."
    searched = "A natural number $n$ is *reached* if $n + k^2 = m^2$ for some natural numbers $k$ and $m$."
    learning = await learned(SMALL, TINY, always, never, searched, "**Example.** $3$ is small. $7$ is tiny.")
    small, tiny, plain, strange, reached = learning.entries
    assert reached.flags == ()
    assert (small.flags, small.notes) == ((), ("it agrees with 1 example",))
    assert "contradicts the example" in tiny.flags[0]
    assert (plain.flags, strange.flags) == (("it is always true",), ("it is always false",))
    assert not learning.is_complete


async def test_equivalent_definitions_merge_unless_a_theorem_compares_them(learned):
    short = "A natural number $n$ is *short* if $n \\le 9$."
    learning = await learned(SMALL, short)
    assert statuses(learning) == {"small": "new", "short": "merged"}
    assert "IsSmall n" in learning.entries[1].text
    compared = await learned(SMALL, short, "**Theorem.** Every short number is small.")
    assert statuses(compared) == {"small": "new", "short": "new"}


async def test_shared_conditions_become_a_helper(learned, lean):
    shared = "$a + b > 3$, $a \\ne 2b$, $a^2 < b + 50$"
    notes = [
        f"Natural numbers $a$ and $b$ are *{word}* if {shared} and $a {sign} b$."
        for word, sign in (("rising", "<"), ("falling", ">"))
    ]
    learning = await learned(*notes)
    assert [entry.status for entry in learning.entries] == ["new"] * 3
    assert sum("b + 50" in entry.text.rpartition("-/")[2] for entry in learning.entries) == 1
    assert await errors(lean, learning.after) == []


async def test_one_word_is_defined_with_its_needs_above_a_declaration(learned):
    text = "def one := 1\n\n/-- Mine. -/\n@[simp]\ntheorem t : IsTiny 1 := by decide\n"
    large = "A natural number $n$ is *large* if $n > 99$."
    learning = await learned(large, SMALL, TINY, into=text, only="IsTiny", before=text.index("IsTiny"))
    assert statuses(learning) == {"small": "new", "tiny": "new"}
    assert learning.after.text.startswith("def one := 1\n\n/--")
    assert learning.after.text.endswith(text.removeprefix("def one := 1"))


async def test_formalize_turns_a_comment_into_a_definition_that_later_comments_use(lean, root):
    document = Document(
        root / "Defs.lean", "".join(f"/-- {each} -/\n\n" for each in (SMALL, TINY, "3 is tiny."))
    )
    after = document.edited(settled_edits(await formalize_all(lean, document, lambda _: None)))
    assert ": IsTiny 3 := by" in after.text
    assert await errors(lean, after) == []


async def test_a_definition_that_fails_is_no_statement_for_a_model(lean, root):
    document = Document(root / "Defs.lean", "/-- A real number $x$ is *small* if $x < 1$. -/\n")
    with ScriptedEndpoint(teacher) as server:
        async with connect(server.settings()) as endpoint:
            [result] = await formalize_all(lean, document, lambda _: None, endpoint.model())
    assert server.requests == []
    assert "real numbers need Mathlib" in result.problems[0].message


async def test_an_unknown_word_is_defined_as_the_phrase_that_it_is_part_of(lean, root):
    (root / "notes.md").write_text("A natural number $n$ is a *near square* if $n + 1$ is a square.", "utf-8")
    document = Document(root / "Defs.lean", "/-- There are infinitely many near squares. -/\n")
    start = document.text.index("near")
    phrase = Span(start, start + len("near squares"))
    assert unknown_word(lean, document, phrase, []) == phrase
    corpus = read_corpus([root / "notes.md"])
    defined = await define(lean, document, Span(start, start + len("near")), corpus, lambda _: None)
    assert "def IsNearSquare " in document.edited(defined.edits).text


async def test_a_bound_or_a_descent_may_lie_in_an_earlier_definition(learned, lean):
    learning = await learned(
        "A natural number $m$ is a *part* of a natural number $n$ if $m$ divides $n$ and $m < n$.",
        "For a natural number $n$, let $s(n)$ be the sum of the positive parts of $n$.",
        "For a natural number $n$, let $D(n)$ be the set of natural numbers that are parts of $n$.",
        "For a natural number $n$, let $t(n) = |D(n)|$.",
        "The *stem* of a natural number $n$ is $\\lfloor n/10 \\rfloor$.",
        "For a natural number $n$, define $w(n) = 0$ if $n = 0$, "
        "and $w(n) = w(\\mathrm{stem}(n)) + 1$ otherwise.",
    )
    computed = f"{learning.after.text}#guard [s 12, t 12, w 345] = [16, 5, 3]\n"
    assert await errors(lean, Document(learning.after.path, computed)) == []


async def test_only_the_nearest_files_are_searched_for_premises(lean, root, monkeypatch):
    monkeypatch.setattr("formalist.actions.learn.MOST_COMPARED", 1)
    (folder := root / "many").mkdir()
    for name in "AB":
        (folder / f"{name}.lean").write_text("/-- One. -/\ndef one := 1\n")
    told = []
    learning = await learn(lean, Document(folder / "B.lean", ""), read_corpus([folder]), told.append)
    assert [each for each in told if "premises" in each] == ["looking for recurring premises in B.lean"]
    assert "searches the other 1 too" in learning.summary


async def test_a_corpus_knows_its_words_and_its_recurring_premises(lean, root):
    premises = "(a b : Nat) (h : a + 2 < b * b) (k : a % 7 = b % 5)"
    theorems = "".join(f"theorem t{n} {premises} : a ≠ b + {n} := sorry\n" for n in range(3))
    (root / "Mine.lean").write_text(f"/-- {SMALL} -/\ndef Little (n : Nat) := n < 10\n{theorems}", "utf-8")
    corpus, document = read_corpus([root / "Mine.lean"]), Document(root / "Defs.lean", "")
    assert list(defined_among(corpus, ["small", "tiny"])) == ["small"]
    assert learned_elsewhere(corpus, document, "small") == root / "Mine.lean"
    learning = await learn(lean, document, corpus, lambda _: None)
    assert (statuses(learning), learning.edits) == ({"small": "known"}, ())
    [group] = learning.recurrences
    assert (group.premises, group.theorems) == (("a + 2 < b * b", "a % 7 = b % 5"), ("t0", "t1", "t2"))
    assert not lean.session.worker_of(root / "Mine.lean")
    opened = read_corpus([root / "Mine.lean"], corpus.sources)
    assert (await learn(lean, document, opened, lambda _: None)).recurrences == (group,)
    assert lean.session.worker_of(root / "Mine.lean")


def concept(word, *passages):
    return {"word": word, "arguments": ["a number n"], "meaning": f"n is {word}.", "passages": passages}


def predicate(name, body):
    parameters, wording = [{"name": "n", "type": "Nat"}], f"#1 is {name.lower()}"
    return {
        "name": name,
        "parameters": parameters,
        "body": body,
        "documentation": f"{name}!",
        "wording": wording,
    }


def teacher(request):
    """A model with one slip to repair, one answer to refuse, and one true and one false refactoring."""
    prompt, notion = request.prompt, request.prompt.partition("# The notion\n\n")[2].partition(" ")[0]
    if "# The passages" in prompt:
        words = ("shiny", "glossy", "gleaming", "wicked", "sly", "vague", "successor", "bright")
        return {"concepts": [concept(word, 1, 2) for word in words]}
    if "# The notions" in prompt:
        analyses = {
            1: {"status": "needs", "helpers": [concept("round")]},
            2: {"status": "duplicate", "name": "shiny"},
            3: {"status": "exists", "name": "Nat.madeUp"},
            5: {"status": "needs", "needs": ["wicked"]},
            6: {"status": "impossible", "reason": "it has no meaning"},
            7: {"status": "exists", "name": "Nat.succ"},
        }
        return {"analyses": analyses if "1. shiny" in prompt else {}}
    if "# The definitions" in prompt:
        return {"bodies": {"Bright": "Shiny n", "Gleaming": "Shiny n"}, "redundant": ["Bright", "Gleaming"]}
    bodies = {
        "round": "n % 10 = 0" if "was rejected" in prompt else "n % 10 = nought",
        "shiny": "Round n ∧ 20 < n",
        "bright": "20 < n ∧ n % 10 = 0",
        "gleaming": "n % 10 = 1",
        "wicked": "sorry",
    }
    return {"definitions": [predicate(notion.capitalize(), bodies[notion])]}


async def test_with_a_model_all_steps_run_resume_and_are_not_paid_twice(learned, lean):
    corpus = ("**Theorem.** Shiny things are glossy.", "**Theorem.** Bright things are sly.")

    def failing(request):
        return Failure(400) if "# The notion\n\nshiny" in request.prompt else teacher(request)

    with ScriptedEndpoint(failing) as server:
        async with connect(server.settings()) as endpoint:
            broken = await learned(*corpus, model=endpoint.model())
            assert "Run again" in broken.problems[0]
            server.script(teacher)
            learning = await learned(*corpus, into=broken.after.text, model=endpoint.model())
            assert not any("# The passages" in each.prompt for each in server.requests)
            server.script(teacher)
            again = await learned(*corpus, into=learning.after.text, model=endpoint.model())
    assert statuses(learning) == {
        "round": "kept",
        "gleaming": "kept",
        "bright": "kept",
        "shiny": "new",
        "glossy": "merged",
        "wicked": "failed",
        "sly": "held back",
        "vague": "impossible",
        "successor": "known",
    }
    assert (server.requests, again.edits) == ([], ())
    assert "sorry" not in learning.after.text
    assert await errors(lean, learning.after) == []


async def test_unusable_replies_are_a_failure_and_no_verdict_on_the_notion(learned):
    def mumbling(request):
        return "Hm." if "# The notion\n" in request.body["messages"][0]["content"] else teacher(request)

    with ScriptedEndpoint(mumbling) as server:
        async with connect(server.settings(name="mumbling")) as endpoint:
            learning = await learned("Shiny things gleam.", model=endpoint.model())
    assert statuses(learning)["round"] == "failed"


async def test_a_models_refactoring_is_made_only_where_it_is_proved(learned):
    with ScriptedEndpoint(teacher) as server:
        async with connect(server.settings(name="refactoring")) as endpoint:
            learning = await learned("Shiny things gleam.", model=endpoint.model())
            server.script(teacher)
            again = await learned("Shiny things gleam.", into=learning.after.text, model=endpoint.model())
    assert (statuses(learning)["bright"], statuses(learning)["gleaming"]) == ("merged", "new")
    assert (len(learning.drafted), learning.after.text.count("def ")) == (4, 3)
    assert "n % 10 = 1" in learning.after.text
    assert (server.requests, again.edits, statuses(again)["bright"]) == ([], (), "merged")


async def test_a_namesake_that_takes_other_types_is_passed_over(learned):
    learning = await learned("For $f : ℕ → ℕ$, the *range* of $f$ is the set $\\{f(n) : n ∈ ℕ\\}$.")
    assert statuses(learning) == {"range": "new"}


async def test_a_recursion_that_halves_a_positive_number_ends(learned):
    cases = "$v(n) = 0$ if $n$ is odd, and $v(n) = 1 + v(n/2)$ if $n$ is even."
    learning = await learned(f"For a positive integer $n$, the *twoness* of $n$ is given by {cases}")
    assert statuses(learning) == {"twoness": "new"}


async def test_a_function_that_calls_itself_last_need_not_be_seen_to_end(learned, lean):
    learning = await learned(
        "Define S(0) = 0 and S(n) = (n mod 10) + S(⌊n/10⌋) for n > 0.",
        "For a natural number n, the *digital root* ρ(n) is n if n < 10, and ρ(S(n)) otherwise.",
    )
    assert statuses(learning)["digital root"] == "new"
    assert "digitalRoot (S n)\npartial_fixpoint" in learning.after.text
    use = "\nexample : digitalRoot 7 = 7 := by rw [digitalRoot]; rfl\n"
    assert await errors(lean, Document(learning.after.path, learning.after.text + use)) == []
