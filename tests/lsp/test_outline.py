"""Decomposing, correcting one clause, and inserting the result, with no model."""

import asyncio
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.uris import to_fs_path

from tests.lsp.session import editing

pytestmark = pytest.mark.asyncio(loop_scope="session")

CLAIM = "Let m and n be natural numbers. If m < n, then m ≤ n."


async def run(file, command, *arguments):
    params = types.ExecuteCommandParams(f"formalist.{command}", [file.uri, *arguments])
    return await file.client.workspace_execute_command_async(params)


def words(file, clause):
    start, end = (types.Position(**clause["range"][side]) for side in ("start", "end"))
    return file.covered(types.Range(start, end))


async def test_a_clause_is_corrected_rechecked_and_inserted(project, session):
    file = session.open(*project.source(project.comment(f"‸{CLAIM}")))
    [action] = await file.actions(only=["refactor"])
    await file.take(action)
    assert "3 premise: “m < n”\n    m < n  [grammar, elaborates]" in session.messages[-1]

    before = file.text
    broken = await run(file, "correctClause", "3", "m < missing")
    assert [clause["status"] for clause in broken["clauses"]][1:3] == ["elaborates", "failed"]
    assert "missing" in broken["clauses"][2]["remarks"][0]
    await run(file, "insertOutline")
    assert file.text == before
    assert "Nothing was inserted" in session.messages[-1]

    file.replace("\n\n", "\n\n-- 𝔸 remark\n\n")
    mended = await run(file, "correctClause", "3", "m + 1 < n")
    premise = mended["clauses"][2]
    assert (premise["origin"], premise["status"], words(file, premise)) == ("user", "elaborates", "m < n")
    file.selection = file.find("If")
    await file.take(next(each for each in await file.actions() if "outline" in each.title))
    assert "m + 1 < n" in file.text.partition(CLAIM)[2]


async def test_an_outline_does_not_outlive_its_words(lean):
    async with editing(lean.env) as session:
        file = session.open(*lean.source(f"-- Recall: ‸{CLAIM}‸\n"))
        assert (await run(file, "decompose", file.selection))["insertable"]
        assert await run(file, "correctClause", "9", "True") is None
        assert "no clause 9" in session.messages[-1]
        file.replace("m < n", "n < m")
        before = file.text
        await run(file, "insertOutline")
        assert file.text == before
        assert "Take “Decompose” first" in session.messages[-1]


async def test_an_editor_that_can_show_a_file_gets_the_outline_in_one(lean):
    async with editing(lean.env, shows_files=True) as session:
        file = session.open(*lean.source(lean.comment(f"‸{CLAIM}")))
        record = await run(file, "decompose", file.selection)
        [shown] = session.client.shown_documents
        assert (
            await asyncio.to_thread(Path(to_fs_path(shown.uri)).read_text, "utf-8") == record["text"] + "\n"
        )
