"""What a user does in an editor. Each scenario runs against real Lean and both versions of Agda."""

import asyncio
import re

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.lsp.session import editing

pytestmark = pytest.mark.asyncio(loop_scope="session")

CLAIM = "For all natural numbers m and n, m ≤ m + n."
OTHER = "For every natural number k, k ≤ k * k."
ERROR = types.DiagnosticSeverity.Error


def stated(project, prose, conclusion):
    """The comment, and straight after it a declaration with an open proof."""
    conclusion = re.escape(conclusion)
    declaration = project.pick(
        lean=rf"theorem \S+ [^\n]*:\s+{conclusion} := by\r?\n  sorry",
        agda=rf"(\S+) : ∀ [^\n]*→ {conclusion}\r?\n\1[^\n]* = (\?|\{{! *!\}})",
    )
    return re.compile(re.escape(project.comment(prose).rstrip()) + r"\r?\n" + declaration)


def broken(project, name="broken"):
    return project.pick(lean=f"def {name} : Nat := missing\n", agda=f"{name} : ℕ\n{name} = missing\n")


async def test_a_hinted_comment_becomes_a_statement(project, session):
    file = session.open(*project.source("‸" + project.comment(CLAIM)))
    before = file.text
    [hint] = await file.wait_for(code="unformalized")
    assert file.covered(hint.range) == project.comment(CLAIM).rstrip()
    await file.quick_fix()
    assert file.text.startswith(before.rstrip())
    assert stated(project, CLAIM, "m ≤ m + n").search(file.text)
    assert re.search(r"elaborates \(from the grammar\)", session.messages[-1])
    await session.until(lambda: not file.diagnostics(code="unformalized"))
    assert await file.actions() == []


async def test_code_gets_no_offer(project, session):
    file = session.open(*project.source("‸" + broken(project) + "\n" + project.comment(CLAIM)))
    assert await file.actions(only=["quickfix"]) == []


async def test_declining_marks_the_words_until_they_are_changed(project, session):
    file = session.open(*project.source(project.comment("‸Every natural number is frobnicated.")))
    before = file.text
    await file.quick_fix()
    assert file.text == before
    assert "frobnicated" in [file.covered(each.range) for each in await file.wait_for(code="unreadable")]
    assert "Could not formalize" in session.messages[-1]
    file.replace("Every natural number is frobnicated.", CLAIM)
    await session.until(lambda: not file.diagnostics(code="unreadable"))


async def test_commentary_that_is_left_out_is_shown_first(project, session):
    prose = f"{CLAIM} This was known to Euclid."
    file = session.open(*project.source("‸" + project.comment(prose)))
    [action] = await file.actions()
    assert "leaves out “This was known to Euclid" in action.title
    await file.take(action)
    assert stated(project, prose, "m ≤ m + n").search(file.text)


async def test_two_readings_are_two_offers(project, session):
    prose = "For all natural numbers m and n, m ≤ n and n ≤ m or m = n."
    written = set()
    for number in (1, 2):
        file = session.open(*project.source("‸" + project.comment(prose)))
        actions = await file.actions()
        assert len(actions) == 2
        assert actions[number - 1].title.startswith(f"Formalize reading {number} of 2")
        await file.take(actions[number - 1])
        written.add(file.text.partition(prose)[2])
    assert len(written) == 2


async def test_any_selected_comment_can_be_formalized(project, session):
    file = session.open(*project.source(f"-- ‸{CLAIM}‸\n"))
    await file.quick_fix()
    assert file.text.count("m ≤ m + n") == 2


async def test_an_offer_follows_its_comment_through_later_typing(project, session):
    file = session.open(*project.source("-- above\n\n‸" + project.comment(CLAIM)))
    [action] = await file.actions()
    file.replace("-- above", "-- 𝓝\n-- more\n-- lines")
    await file.take(action)
    assert stated(project, CLAIM, "m ≤ m + n").search(file.text)


async def test_an_offer_is_refused_once_its_comment_is_gone(project, session):
    file = session.open(*project.source("‸" + project.comment(CLAIM)))
    [action] = await file.actions()
    file.replace(project.comment(CLAIM), project.comment(OTHER))
    before = file.text
    await file.take(action)
    assert file.text == before
    assert "changed meanwhile" in session.messages[-1]


async def test_formalize_all_writes_what_it_can_and_marks_the_rest(project, session):
    comments = [CLAIM, "Everything is frobnicated.", OTHER, CLAIM]
    file = session.open(*project.source("‸" + "\n".join(map(project.comment, comments))))
    [action] = [each for each in await file.actions() if each.title == "Formalize all in this file"]
    assert [each.title for each in await file.actions(only=["source"])] == [
        action.title,
        "Learn from the workspace",
        "Show the dependency graph",
    ]
    await file.take(action)
    assert len(stated(project, CLAIM, "m ≤ m + n").findall(file.text)) == 2
    assert stated(project, OTHER, "k ≤ k * k").search(file.text)
    names = re.findall(project.pick(lean=r"^theorem (\S+)", agda=r"^(\S+) : "), file.text, re.MULTILINE)
    assert len(set(names)) == 3
    assert session.messages[-1].startswith("Formalized 3 of 4.")
    await file.wait_for(code="unreadable")


async def test_errors_come_and_go_as_the_user_types(project, session):
    file = session.open(*project.source("-- \f\u2028\n" + broken(project, "𝓝𝕜")))
    [error] = await file.wait_for(source=project.language, severity=ERROR)
    assert file.covered(error.range) == "missing"
    file.replace("missing", "absent")
    await session.until(
        lambda: [each for each in file.diagnostics(severity=ERROR) if "absent" in each.message]
    )
    file.replace("absent", "0")
    await session.until(lambda: not file.diagnostics(severity=ERROR))


async def test_an_error_elsewhere_blocks_nothing(project, session):
    body = f"{broken(project, 'before')}\n‸{project.comment(CLAIM)}\n"
    file = session.open(*project.source(body + project.pick(lean="section\n", agda="") + broken(project)))
    await file.quick_fix()
    assert stated(project, CLAIM, "m ≤ m + n").search(file.text)


async def test_hover_comes_from_the_prover(project, session):
    body = project.pick(lean="def one := Nat.su‸cc 0\n", agda="one : ℕ\none = {!‸ !}\n")
    assert re.search("ℕ|Nat", await session.open(*project.source(body)).hover())


async def test_an_unterminated_comment_gets_one_message(project, session):
    opening = project.pick(lean="/-", agda="{-")
    file = session.open(*project.source(f"‸{project.comment(CLAIM)}\n{opening} never closed\n"))
    before = file.text
    [problem] = await file.wait_for(severity=ERROR)
    assert file.covered(problem.range).startswith(opening)
    await session.client.workspace_execute_command_async(
        types.ExecuteCommandParams("formalist.formalizeAll", [file.uri])
    )
    [message] = session.messages
    assert problem.message in message
    assert file.text == before


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
async def test_edits_land_right_among_odd_characters(project, session, newline):
    await lands_right(project, session, newline)


async def test_a_plain_client_with_utf8_positions_and_no_resolve(project):
    async with editing(project.env, encoding="utf-8", modern=False) as session:
        await lands_right(project, session, "\r\n")


async def lands_right(project, session, newline):
    aside = project.pick(lean="/- 𝓝 𝕜 \f -/ ", agda="{- 𝓝 𝕜 \f -}\n\n")
    breaks = project.pick(lean="-- \f \x85 \u2028 old", agda="{- \f \x85 \u2028 old -}")
    body = f"{breaks}\n\n{aside}‸{project.comment(CLAIM)}"
    path, text = project.source(body)
    file = session.open(path, text.replace("\n", newline))
    file.replace("old", "𝕜 new")
    before = file.text
    await file.quick_fix()
    assert file.text.startswith(before.rstrip())
    assert file.text.count("m ≤ m + n") == 2
    assert set(re.findall(r"\r?\n", file.text)) == {newline}


async def test_formalize_all_can_be_cancelled(project, session):
    file = session.open(*project.source("‸" + "\n".join([project.comment(CLAIM)] * 300)))
    before, reports = file.text, session.client.progress_reports
    reports.clear()
    running = asyncio.create_task(file.take((await file.actions())[-1]))
    [token] = await session.until(lambda: [t for t, seen in reports.items() if seen and seen[0].cancellable])
    session.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
    with pytest.raises(JsonRpcException, match="cancel"):
        await running
    assert reports[token][-1].kind == "end"
    assert file.text == before
