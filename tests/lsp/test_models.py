"""The model in the editor: only when asked, with progress, a cancel button, its cost, and choices."""

import asyncio
import itertools

import pytest
import pytest_asyncio
from lsprotocol import types

from tests.lsp.session import editing
from tests.model.endpoint import ScriptedEndpoint, Stall
from tests.model.transcripts import answering

pytestmark = pytest.mark.asyncio(loop_scope="session")

KEY = "sk-formalist-0123456789"
NUMBERS = itertools.count()


def beyond_the_grammar(lean):
    """New each time, so that no reply is in the cache."""
    return lean.source(
        lean.comment(f"‸Doubling never shrinks a natural number n, says rule {next(NUMBERS)}.")
    )


@pytest.fixture(scope="module")
def server():
    with ScriptedEndpoint("") as scripted:
        yield scripted


def chosen(server, **others):
    return {"pause": 0, "model": {"baseUrl": server.url, "name": "scripted", "apiKey": KEY} | others}


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def warm(lean, server):
    async with editing(lean.env, options=chosen(server, samples=2, concurrency=1)) as session:
        yield session


async def test_only_a_command_calls_the_model_and_a_repeat_is_free(lean, session, server):
    server.script(answering("n ≤ 2 * n"))
    file = session.open(*beyond_the_grammar(lean))
    file.replace("Doubling", "Doubling it")
    await file.wait_for(source="lean")
    action = (await file.actions())[0]
    assert action.title == "Formalize this comment with the model"
    assert (await session.client.code_action_resolve_async(action)).command == action.command
    assert not server.requests

    before = file.text
    await file.take(action)
    assert ": n ≤ 2 * n := by" in file.text
    assert "(from the model)" in session.messages[-1]
    assert " It says: " in session.messages[-1]
    assert f"Used {len(server.requests)} model calls" in session.messages[-1]
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"

    file.replace(file.text[len(before) - 1 :], "\n")
    await file.quick_fix()
    assert "Used no model calls" in session.messages[-1]


async def test_what_the_grammar_reads_needs_no_model(lean, session, server):
    server.script("")
    file = session.open(*lean.source(lean.comment("‸For every natural number k, k ≤ k * k.")))
    await file.quick_fix()
    assert "k ≤ k * k := by" in file.text
    assert not server.requests


async def test_samples_that_disagree_are_choices_with_their_read_backs(lean, session, server):
    server.script(lambda request: answering("n < 2 * n" if request.body["temperature"] else "n ≤ 2 * n"))
    file = session.open(*beyond_the_grammar(lean))
    before = file.text
    await file.quick_fix()
    assert file.text == before
    titles = [each.title for each in session.questions[-1].actions]
    assert len(titles) == 2
    assert all("natural number" in title.partition(" — ")[2] for title in titles)
    session.answer = next(number for number, title in enumerate(titles) if "n < 2 * n" in title)
    await file.quick_fix()
    assert ": n < 2 * n := by" in file.text


async def test_the_cancel_button_hangs_up(lean, session, server):
    server.script(stall := Stall())
    file = session.open(*beyond_the_grammar(lean))
    before = file.text
    taking = asyncio.create_task(file.quick_fix())
    assert await asyncio.to_thread(stall.started.wait, 180)
    bars = session.client.progress_reports

    def waiting():
        open_bars = {token: bar for token, bar in bars.items() if bar and bar[-1].kind != "end"}
        return [token for token, bar in open_bars.items() if "asking scripted" in (bar[-1].message or "")]

    [token] = await session.until(waiting)
    session.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
    assert await asyncio.to_thread(stall.hung_up.wait, 180)
    await asyncio.gather(taking, return_exceptions=True)
    assert file.text == before


async def test_junk_is_declined_with_its_cost(lean, session, server):
    server.script("I like numbers.")
    file = session.open(*beyond_the_grammar(lean))
    before = file.text
    await file.quick_fix()
    assert file.text == before
    assert "could not formalize" in session.messages[-1]
    assert "model calls" in session.messages[-1]


async def test_a_workspace_cannot_redirect_the_model(lean, session, server):
    server.script(answering("n ≤ 2 * n"))
    with ScriptedEndpoint("") as other:
        settings = {"formalist": chosen(other, whileTyping=True)}
        session.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(settings))
        await session.open(*beyond_the_grammar(lean)).quick_fix()
    assert "settings were ignored" in session.messages[0]
    assert server.requests
    assert not other.requests


async def test_by_opt_in_a_pause_in_typing_prepares_the_answer(lean, server):
    server.script(answering("n ≤ 2 * n"))
    async with editing(lean.env, options=chosen(server, whileTyping=True)) as session:
        file = session.open(*beyond_the_grammar(lean))
        file.replace("Doubling", "Doubling it")
        await session.until(lambda: any("ahead" in each.message for each in session.client.log_messages))
        await file.quick_fix()
        assert "Used no model calls" in session.messages[-1]
