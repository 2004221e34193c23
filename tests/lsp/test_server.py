"""Settings, start-up, failure to run, and the end of the process."""

import os
import signal
import subprocess
import sys

import psutil
import pytest
from lsprotocol import types

from tests.lsp.session import PATIENCE, editing

CLAIM = "For all natural numbers m and n, m ≤ m + n."


def test_initialize_needs_nothing_heavy():
    code = "import sys, formalist.cli.main, formalist.lsp.stdio; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"pydantic", "leanclient", "openai", "cyclopts", "formalist.actions"} & set(loaded.split())


async def test_listing_starts_no_prover_and_lean_is_not_repeated_beside_its_own_extension(lean):
    async with editing(options={"quietFor": ["lean"], "pause": 60}) as session:
        file = session.open(*lean.source(f"def a : Nat := missing\n\n‸{lean.comment(CLAIM)}"))
        await file.wait_for(code="unformalized")
        [action] = await file.actions()
        assert await file.hover() is None
        assert psutil.Process(session.process.pid).children() == []
        await file.take(action)
        assert "theorem" in file.text
        await session.until(lambda: not file.diagnostics())

        configure(session, {"quietFor": []})
        await file.wait_for(source="lean")
        configure(session, {"quietFor": ["lean"]})
        await session.until(lambda: not file.diagnostics())


async def test_a_choice_that_the_menu_could_not_foresee_is_put_to_the_user(lean):
    prose = "If a divides b, then a divides b * b. This was known to Euclid."
    async with editing(options={"pause": 60}) as session:
        file = session.open(*lean.source(f"variable (a b : ℕ)\n\n‸{lean.comment(prose)}"))
        await file.quick_fix()
        [question] = session.questions
        assert "leaves out" in question.actions[0].title
        assert "theorem" not in file.text
        session.answer = 0
        await file.quick_fix()
        assert "theorem" in file.text


def configure(session, settings):
    session.client.workspace_did_change_configuration(
        types.DidChangeConfigurationParams({"formalist": settings})
    )


async def test_a_wrong_setting_is_named():
    async with editing(options={"pause": "soon"}) as session:
        [message] = await session.until(lambda: session.messages)
        assert "pause" in message


async def test_progress_shows_while_imports_load(lean):
    async with editing() as session:
        file = session.open(*lean.source("def a : Nat := missing\n"))
        await file.wait_for(source="lean")
        [reports] = session.client.progress_reports.values()
        assert reports[0].title.endswith(".lean")
        await session.until(lambda: reports[-1].kind == "end")


async def test_an_error_shows_before_the_rest_of_the_file_is_checked(lean):
    async with editing() as session:
        file = session.open(*lean.source("def a : Nat := missing\n\n#eval IO.sleep 3600000\n"))
        [error] = await file.wait_for(source="lean")
        assert file.covered(error.range) == "missing"


async def test_what_keeps_lean_from_running_is_said_once(obstacle):
    async with editing(obstacle.env) as session:
        file = session.open(obstacle.path, obstacle.text.replace("/--", "‸/--"))
        [error] = await file.wait_for(severity=types.DiagnosticSeverity.Error)
        assert obstacle.advice in error.message
        await file.quick_fix()
        [message] = session.messages
        assert obstacle.advice in message
        assert file.text == obstacle.text


@pytest.mark.parametrize("ending", ["shutdown", "closed pipe", "SIGTERM", "SIGKILL"])
async def test_no_process_outlives_the_server(project, ending):
    async with editing(project.env) as session:
        path, _ = project.source("")
        text = project.pick(lean="def a : Nat := missing\n", agda=f"module {path.stem} where\na = missing\n")
        await session.open(path, text).wait_for(source=project.language)
        children = psutil.Process(session.process.pid).children(recursive=True)
        assert children
        if ending == "shutdown":
            await session.client.shutdown_session()
        elif ending == "closed pipe":
            session.process.stdin.close()
        else:
            os.kill(session.process.pid, getattr(signal, ending))
        await session.process.wait()
    assert (session.process.returncode == 0) == (ending == "shutdown")
    assert [child for child in children if survives(child)] == []


def survives(process):
    """An orphan stays a zombie for ever in a container whose first process reaps nothing."""
    for _ in range(PATIENCE * 2):
        try:
            if process.status() == psutil.STATUS_ZOMBIE:
                return False
            process.wait(0.1)
        except psutil.NoSuchProcess:
            return False
        except psutil.TimeoutExpired:
            continue
    return True
