"""Ghost text and the proving actions, against real provers. A search stops at a proof, so time is ample."""

import asyncio
import os

import pytest
import pytest_asyncio
from lsprotocol import types

from formalist.provers.lean.lexer import lex
from tests.lsp.session import editing
from tests.model.endpoint import ScriptedEndpoint, Stall
from tests.provers.agda.projects import installed_agda, make_project

pytestmark = pytest.mark.asyncio(loop_scope="session")

AMPLE = {"proofSeconds": 60, "pause": 0}
CLAIM = "theorem t (a b : Nat) (h : a + 0 < b) : a ≤ b := "
HIDDEN = "def Lucky (n : Nat) : Prop := ∃ a b : Nat, a * b = n ∧ 1 < a ∧ 1 < b\n"
HIDDEN += "theorem t : Lucky (1009 * 1013 - 0 * 7) := by\n  sorry‸\n"
WITNESSES = "exact ⟨1009, 1013, by decide⟩"


@pytest.fixture(scope="module")
def server():
    with ScriptedEndpoint("") as scripted:
        yield scripted


def with_model(server, **others):
    return AMPLE | {"model": {"baseUrl": server.url, "name": "scripted"} | others}


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def warm(lean, server):
    async with editing(lean.env, inline=True, options=with_model(server)) as session:
        yield session


@pytest.fixture
def opened(lean, session, server):
    server.script(f"```lean4\ntheorem goal : True := by\n  {WITNESSES}\n```")
    return lambda text: session.open(lean.source("")[0], text)


async def ghost(file):
    context = types.InlineCompletionContext(types.InlineCompletionTriggerKind.Invoked)
    params = types.InlineCompletionParams(context, file.identifier, file.selection.end)
    return next(iter(await file.client.text_document_inline_completion_async(params)), None)


def insert(file, item):
    assert item.range.start.line == item.range.end.line
    assert (item.filter_text or item.insert_text).startswith(file.covered(item.range))
    file.change(item.range, item.insert_text)


async def press_tab(file, item):
    insert(file, item)
    await file.take(item.command)


async def entry(file, title):
    return next(each for each in await file.actions() if each.title == title)


async def assert_checks(file, probe="\n#check (0 : Prop → Prop)\n"):
    """An error put after the proof shows that the prover has been through it."""
    end = len(file.text)
    file.change(file.range(end, end), probe)
    line = file.range(end, end).end.line
    await file.session.until(
        lambda: any(each.range.start.line > line for each in file.diagnostics(severity=1))
    )
    above = [each for each in file.diagnostics() if each.range.start.line <= line]
    assert [each.message for each in above if each.severity == 1 or "sorry" in each.message] == []


async def open_bar(session, title):
    def tokens():
        bars = session.client.progress_reports.items()
        return [token for token, bar in bars if bar and bar[0].title == title and bar[-1].kind != "end"]

    return (await session.until(tokens))[0]


@pytest.mark.parametrize("proof", ["by\n  sorry‸\n", "/- 𝓝 -/ so‸rry\r\n", "by\n  ‸\n", "by ‸\n"])
async def test_tab_leaves_a_file_that_checks_with_no_command_run(opened, server, proof):
    file = opened(CLAIM + proof)
    insert(file, await ghost(file))
    assert file.text.startswith(CLAIM.rstrip())
    assert "⇒" not in file.text
    await assert_checks(file)
    assert not server.requests


async def test_typing_is_completed_and_a_keystroke_ends_the_stale_request(opened):
    file = opened(CLAIM + "by\n  exact Nat.le_of_‸\n")
    stale = asyncio.create_task(ghost(file))
    await asyncio.sleep(0)
    file.change(file.selection, "lt ")
    file.selection = file.range(len(file.text) - 1, len(file.text) - 1)
    assert await stale is None
    await press_tab(file, await ghost(file))
    assert file.text == CLAIM + "by\n  exact Nat.le_of_lt h\n"


@pytest.mark.parametrize("text", ["-- sorry‸\n", CLAIM + "by\n  omega\n  ‸\n", "example : 1 = 2 := sorry‸"])
async def test_no_ghost_text_without_a_goal_that_can_hold(opened, text):
    assert await ghost(opened(text)) is None


async def test_where_ghost_text_can_only_add_the_proof_is_a_comment_until_it_is_put_in_place(lean):
    text = "example : (∀ n : Nat, ∃ m, n < m) ∧ 1 = 1 := ⟨sorry‸, rfl⟩\r\n"
    async with editing(
        lean.env, inline=True, options=AMPLE, experimental={"formalistGhostTextOnlyAdds": True}
    ) as session:
        file = session.open(lean.source("")[0], text)
        item = await ghost(file)
        insert(file, item)
        assert [each.text for each in lex(file.text).code] == [
            each.text for each in lex(text.replace("‸", "")).code
        ]
        await file.take(item.command)
        assert "--" not in file.text
        await assert_checks(file)

        file = session.open(lean.source("")[0], CLAIM + "by\n  sorry‸\n")
        item = await ghost(file)
        file.replace("a ≤ b", "b ≤ a")
        before = file.text
        await press_tab(file, item)
        assert file.text == before
        assert "changed meanwhile" in session.messages[-1]


async def test_an_unproved_lemma_is_named(opened, session):
    file = opened("opaque Fine : Prop\n@[simp] theorem fine : Fine := id sorry\nexample : Fine := by\n  ‸")
    await press_tab(file, await ghost(file))
    assert session.messages == ["The accepted step closes the goal, assuming fine (tactic)."]


async def test_prove_this_follows_its_hole(opened, session, server):
    file = opened(CLAIM + "by\n  ‸sorry\n")
    action = await entry(file, "Prove this")
    proving = asyncio.create_task(file.take(action))
    await open_bar(session, "Proving")
    file.change(file.range(0, 0), "-- A new first line.\n")
    await proving
    assert session.messages == ["t: proved (tactic)."]
    await assert_checks(file)
    assert not server.requests

    before = file.text
    await file.take(action)
    assert file.text == before
    assert "changed meanwhile" in session.messages[-1]


async def test_a_false_statement_shows_its_counterexample(opened, session):
    file = opened("theorem t (n : Nat) (h : 1 < n) : n ^ 2 ≤ 2 ^ n := ‸sorry\n")
    await file.take(await entry(file, "Prove this"))
    assert session.messages == ["t: failed: It is false for n = 3."]
    assert file.version == 1


async def test_next_steps_come_with_their_goals(opened, session):
    file = opened("example (p q : Prop) (h : p ∧ q) : q ∧ p := by\n  sorry‸\n")
    action = await entry(file, "Suggest next steps")
    await file.take(action)
    assert file.version == 1
    titles = [each.title for each in session.questions[-1].actions]
    assert titles[0].endswith(" — closes the goal (tactic)")
    [session.answer] = [n for n, title in enumerate(titles) if ". constructor · sorry · sorry — " in title]
    assert titles[session.answer].count("⊢") == 2
    session.answer = 0
    await file.take(action)
    await assert_checks(file)


async def test_prove_all_fills_propositions_and_reports_the_rest(opened, session):
    rest = "def count : Nat := sorry\ntheorem small (n : Nat) : n < 5 := sorry\n"
    file = opened(f"{CLAIM}sorry‸\n{rest}")
    await file.take(await entry(file, "Prove all in this file"))
    assert file.text.endswith(rest)
    assert file.text.count("sorry") == 2
    assert session.messages[-1].startswith("Proved 1 of 3. small: failed: It is false for n = ")


async def test_the_model_is_asked_by_its_own_entry_and_cancel_hangs_up(opened, session, server):
    file = opened(HIDDEN)
    await file.take(await entry(file, "Prove this with the model"))
    assert file.text.endswith(f"{WITNESSES}\n")
    assert session.messages[-1].startswith("t: proved (model). Used ")

    file = opened(HIDDEN.replace("0 * 7", "0 * 8"))
    server.script(stall := Stall())
    proving = asyncio.create_task(file.take(await entry(file, "Prove this with the model")))
    assert await asyncio.to_thread(stall.started.wait, 180)
    token = await open_bar(session, "Proving")
    session.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
    assert await asyncio.to_thread(stall.hung_up.wait, 180)
    await asyncio.gather(proving, return_exceptions=True)
    assert file.version == 1


async def test_work_begins_at_an_edit_and_ends_at_the_next(lean, server):
    """By opt-in it calls the model, which makes it visible. It runs beside Lean's own server too."""
    server.script(stall := Stall())
    options = with_model(server, whileTyping=True) | {"quietFor": ["lean"]}
    async with editing(lean.env, inline=True, options=options) as session:
        file = session.open(lean.source("")[0], HIDDEN.replace("0 * 7", "0 * 9"))
        file.replace("sorry", "")
        assert await asyncio.to_thread(stall.started.wait, 180)
        file.change(file.range(0, 0), "-- Elsewhere.\n")
        assert await asyncio.to_thread(stall.hung_up.wait, 180)


async def test_listing_needs_no_prover(tmp_path):
    async with editing(
        dict.fromkeys(("PATH", "HOME", "XDG_DATA_HOME", "ELAN_HOME"), str(tmp_path))
    ) as session:
        file = session.open(tmp_path / "Notes.lean", CLAIM + "by\n  sorry‸\n")
        titles = [each.title for each in await file.actions()]
        assert titles == ["Prove this", "Suggest next steps", "Lift this goal into a lemma"]
        assert await ghost(file) is None
        assert not session.messages
        await file.take(await entry(file, "Prove this"))
        assert "elan" in session.messages[-1]


async def test_agda_holes(tmp_path_factory):
    env = os.environ | installed_agda("2.6", tmp_path_factory.mktemp("agda-home")).environment
    path = make_project(tmp_path_factory.mktemp("agda") / "sums") / "Sums.agda"
    text = """module Sums where

open import Data.Nat
open import Relation.Binary.PropositionalEquality

unit : ∀ n → n + 0 ≡ n
unit n = {! ‸ !}

four : 2 + 2 ≡ 4
four = ?
"""
    async with editing(env, inline=True, options=AMPLE) as session:
        file = session.open(path, text)
        await press_tab(file, await ghost(file))
        file.selection = file.find("?")
        await file.take(await entry(file, "Prove this"))
        assert session.messages == ["four: proved (tactic)."]
    assert "{!" not in file.text
    path.write_text(file.text, "utf-8")
    checking = await asyncio.create_subprocess_exec("agda", path, cwd=path.parent, env=env)
    assert await checking.wait() == 0
