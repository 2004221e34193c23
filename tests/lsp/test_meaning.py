import pytest
from lsprotocol import types

from tests.lsp.session import editing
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
