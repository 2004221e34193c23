"""Finding Lean, and building the plugin with it."""

import asyncio

import pytest

from formalist.provers.lean import server, toolchain
from formalist.provers.lean.plugin import Plugin, build_plugin
from formalist.provers.lean.prover import LeanProver
from formalist.provers.lean.toolchain import find_toolchain
from formalist.statement.source import FormalistError
from tests.provers.lean.harness import formalized, write


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", ".")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.delenv("ELAN_HOME", raising=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def install(folder, version, programs=("lean", "lake")):
    write(folder, dict.fromkeys(programs, f"#!/bin/sh\necho 'Lean (version {version}, Release)'\n"))
    for program in programs:
        (folder / program).chmod(0o755)
    return folder


async def test_no_lean_says_how_to_get_one_and_ignores_the_projects_own(home):
    install(home, "4.33.0")
    [finding] = await LeanProver().examine()
    assert not finding.ok
    assert "lean-lang.org/install" in finding.detail


async def test_our_own_installation_is_found(home):
    ours = install(home / "data/formalist/tools/lean/bin", "4.33.0")
    assert (await find_toolchain(home)).folder == ours


async def test_programs_are_found_under_their_names_on_windows(home, monkeypatch):
    monkeypatch.setattr(toolchain, "PROGRAM_SUFFIX", ".exe")
    folder = install(home / ".elan/bin", "4.33.0", ("lean.exe", "lake.exe"))
    assert (await find_toolchain(home)).program("lake") == folder / "lake.exe"


@pytest.mark.parametrize("pin", ["leanprover/lean4:v4.27.0\r\n", "\ufeffv4.27.0", "4.27.0"])
async def test_the_pinned_toolchain_is_preferred(home, pin):
    install(home / "data/formalist/tools/lean/bin", "4.33.0")
    pinned = install(home / ".elan/toolchains/leanprover--lean4---v4.27.0/bin", "4.27.0")
    write(home, {"lean-toolchain": pin})
    assert (await find_toolchain(home)).folder == pinned


@pytest.mark.parametrize("pin", ["leanprover/lean4:v4.28.0", "./tools", "..", "stranger/lean4:v1"])
async def test_elan_is_never_left_to_fetch_or_run_what_a_project_names(home, pin):
    install(home / ".elan/bin", "4.33.0", ("lean", "lake", "elan"))
    install(home / "tools/bin", "4.33.0")
    write(home, {"lean-toolchain": pin})
    with pytest.raises(FormalistError, match="which is not installed"):
        await find_toolchain(home)


async def test_an_old_lean_is_named(home):
    install(home / "data/formalist/tools/lean/bin", "4.9.0")
    with pytest.raises(FormalistError, match=r"needs Lean 4\.24 or later"):
        await find_toolchain(home)


async def test_doctor_finds_every_module_built(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    findings = await LeanProver().examine()
    assert [finding.subject for finding in findings] == ["Lean", "Lean project", "Lean plugin"]
    assert [finding.detail for finding in findings if not finding.ok] == []


async def test_modules_build_independently_and_builds_may_race(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    write(
        tmp_path, {"Good.lean": "def a := 1", "Bad.lean": "def b := c", "User.lean": "import Formalist.Bad"}
    )
    toolchain = await find_toolchain(tmp_path)
    first, second = await asyncio.gather(build_plugin(toolchain, tmp_path), build_plugin(toolchain, tmp_path))
    assert first == second
    assert first.failures.keys() == {"Bad", "User"}
    built = first.library.stat().st_ino
    assert (await build_plugin(toolchain, tmp_path)).library.stat().st_ino == built


async def test_a_damaged_build_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    write(tmp_path, {"Good.lean": "def a := 1", "User.lean": "import Formalist.Good\ndef b := a"})
    toolchain = await find_toolchain(tmp_path)
    plugin = await build_plugin(toolchain, tmp_path)
    for file in [plugin.library, *(tmp_path / "cache").rglob("Good.olean")]:
        file.write_bytes(file.read_bytes()[:-200] + b"?" * 200)
    assert await build_plugin(toolchain, tmp_path) == plugin
    assert b"?" * 200 not in plugin.library.read_bytes()
    assert all(b"?" * 200 not in file.read_bytes() for file in (tmp_path / "cache").rglob("Good.olean"))


async def test_one_failed_start_does_not_cost_the_plugin(tmp_path, monkeypatch):
    connect, failures = server._connect, [FormalistError("It was killed.")]

    async def failing_once(*arguments):
        if failures:
            raise failures.pop()
        return await connect(*arguments)

    monkeypatch.setattr(server, "_connect", failing_once)
    started = await server.start_server(tmp_path)
    await started.close()
    assert started.plugin.failures == {}


async def test_lean_reads_no_references(tmp_path):
    started = await server.start_server(tmp_path)
    try:
        await started.client.request("$/lean/waitForILeans", {})
        assert await started.client.request("workspace/symbol", {"query": "Nat.add_comm"}) == []
    finally:
        await started.close()


async def test_a_plugin_that_does_not_load_is_done_without(tmp_path, monkeypatch):
    async def damaged(_):
        return Plugin(tmp_path / "FormalistPlugin.so", {})

    write(tmp_path, {"FormalistPlugin.so": "not a library"})
    monkeypatch.setattr(server, "build_plugin", damaged)
    lean = LeanProver()
    try:
        assert "theorem" in await formalized(lean, tmp_path / "A.lean", "/--‸ x -/")
    finally:
        await lean.close()
