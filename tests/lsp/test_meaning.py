import asyncio
import threading

import pytest
from lsprotocol import types

from formalist.lsp.meaning import TITLE
from tests.lsp.session import PATIENCE, editing
from tests.model.endpoint import ScriptedEndpoint
from tests.model.transcripts import answering
from tests.provers.lean.harness import lake_build, write

pytestmark = pytest.mark.asyncio(loop_scope="session")

PROSE = "For every natural number n, n < n + 2."


def drifted(project):
    theorem = project.pick(
        lean="theorem t (n : ℕ) : ‸n ≤ n + 2 := sorry\n", agda="t : ∀ (n : ℕ) → ‸n ≤ n + 2\nt = {!!}\n"
    )
    return project.source(project.comment(PROSE) + theorem)


async def test_drift_is_marked_and_its_quick_fix_mends_the_theorem(session, project):
    file = session.open(*drifted(project))
    [found] = await file.wait_for(code="drift")
    assert file.covered(found.range) == "n ≤ n + 2"
    assert found.message == "The comment says `n < n + 2`; the theorem says `n ≤ n + 2`."
    await file.take(next(each for each in await file.actions() if each.title.startswith("Make the theorem")))
    assert file.text.count("n < n + 2") == 2
    await session.until(lambda: not file.diagnostics(code="drift"))


async def test_beside_the_lean_extension_only_our_own_are_shown(lean):
    async with editing(lean.env, options={"quietFor": ["lean"], "pause": 0}) as session:
        file = session.open(*drifted(lean))
        await file.wait_for(code="drift")
        assert not file.diagnostics(source="lean")


async def test_a_comparison_follows_its_theorem_while_that_is_edited(tmp_path):
    asked, edited = threading.Event(), threading.Event()

    def slow(_):
        asked.set()
        edited.wait(PATIENCE)
        return answering("n ≤ 2 * n")

    text = (
        "/-- ‸Doubling never shrinks a natural number n. -/\ntheorem t (n : Nat) : n - 1 + 1 = n := sorry\n"
    )
    with ScriptedEndpoint(slow) as endpoint:
        async with editing(options={"pause": 0, "model": {"baseUrl": endpoint.url, "name": "m"}}) as session:
            file = session.open(tmp_path / "A.lean", text)
            await file.wait_for(source="formalist")
            [action] = [each for each in await file.actions() if each.title == TITLE]
            comparing = asyncio.create_task(file.take(action))
            await asyncio.to_thread(asked.wait, PATIENCE)
            file.replace("n - 1 + 1 = n", "n ≤ 2 * n")
            await session.until(lambda: not file.diagnostics(source="formalist"))
            edited.set()
            await comparing
            assert session.messages[-1].startswith("Compared")


async def test_our_findings_go_when_the_prover_can_no_longer_run(tmp_path):
    async with editing(options={"pause": 0}) as session:
        file = session.open(
            tmp_path / "A.lean", f"/-- {PROSE} -/\ntheorem t (n : Nat) : n ≤ n + 2 := sorry\n"
        )
        await file.wait_for(code="drift")
        file.replace("sorry\n", "sorry\n#eval (IO.Process.exit 7 : IO Unit)")
        await file.wait_for(code="not-run")
        assert [each.code for each in file.diagnostics()] == ["not-run"]


async def test_a_rebuilt_import_is_noticed(tmp_path):
    lakefile = 'name = "p"\ndefaultTargets = ["Base"]\n[[lean_lib]]\nname = "Base"\n'
    write(tmp_path, {"lakefile.toml": lakefile, "Base.lean": "def old := 1\n"})
    lake_build(tmp_path)
    async with editing(options={"pause": 0}) as session:
        file = session.open(tmp_path / "User.lean", "import Base\nexample := new\n")
        await file.wait_for(severity=types.DiagnosticSeverity.Error)
        write(tmp_path, {"Base.lean": "def new := 1\n"})
        lake_build(tmp_path)
        rebuilt = types.FileEvent(next(tmp_path.rglob("Base.olean")).as_uri(), types.FileChangeType.Changed)
        session.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([rebuilt]))
        await session.until(lambda: not file.diagnostics())
