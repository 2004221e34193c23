"""Projects, failures and the lives of processes, against real Lean."""

import asyncio
import json
import sys

import psutil
import pytest

from formalist.provers.lean import report
from formalist.provers.lean.prover import LeanProver
from formalist.provers.lean.proving.states import States
from formalist.provers.lean.session import Limits
from formalist.provers.proving import Step
from formalist.statement.source import Document, FormalistError
from tests.provers.lean.harness import errors, formalized, lake_build, place_at, statuses, write

LAKEFILE = 'name = "geo"\ndefaultTargets = ["Geo"]\n[[lean_lib]]\nname = "Geo"\n'
STRICT = LAKEFILE + "leanOptions = {autoImplicit = false}\n"
LOOSE = "example (a : α) : True := trivial"
SPIN = "partial def spin (n : Nat) : Nat := spin (n + 1)\n"
EITHER_WAY = pytest.mark.parametrize("in_batch", [False, True])


@pytest.fixture
async def start():
    provers = []

    def start(in_batch=False, **limits):
        provers.append(LeanProver(Limits(**limits), in_batch=in_batch))
        return provers[-1]

    yield start
    for prover in provers:
        await prover.close()


def processes(argument, parent=None):
    def has(process):
        try:
            return argument in process.cmdline()
        except psutil.NoSuchProcess:
            return False

    return list(filter(has, psutil.Process(parent).children(recursive=True)))


async def gone(victims):
    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    assert victims
    async with asyncio.timeout(60):
        while running := list(filter(alive, victims)):
            await asyncio.to_thread(psutil.wait_procs, running, 0.05)


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


async def test_imports_are_followed_from_unbuilt_to_rebuilt(start, tmp_path):
    write(tmp_path, {"lakefile.toml": LAKEFILE, "Geo.lean": "import Geo.Basic"})
    write(tmp_path, {"Geo/Basic.lean": "/-- A point. -/\ndef Geo.Point := Nat\nprivate def hidden := 1"})
    lean, file, text = start(), tmp_path / "Use.lean", "import Geo\nopen Geo\n/--‸ x -/"
    before = contents(tmp_path)
    with pytest.raises(FormalistError, match=r"not built.*Run `lake build`"):
        await place_at(lean, file, text)
    assert contents(tmp_path) == before

    lake_build(tmp_path)
    [point] = (await place_at(lean, file, text)).definitions
    assert (point.name, point.documentation) == ("Point", "A point.")
    assert [d.name for d in (await place_at(lean, file, "import Geo\n/--‸ x -/")).definitions] == [
        "Geo.Point"
    ]
    assert (await place_at(lean, file, "/--‸ x -/")).definitions == []

    write(tmp_path, {"Geo/Basic.lean": "def Geo.Spot := Nat"})
    with pytest.raises(FormalistError, match="out of date"):
        await errors(lean, Document(file, "import Geo"))
    lake_build(tmp_path)
    assert [d.name for d in (await place_at(lean, file, text)).definitions] == ["Spot"]

    write(tmp_path, {"Geo/Basic.lean": "def Geo.Dot := Nat"})
    lake_build(tmp_path)
    assert [d.name for d in (await place_at(lean, file, text)).definitions] == ["Dot"]


async def test_module_files_see_the_projects_public_definitions(start, tmp_path):
    source = "module\n/-- Small. -/\npublic def Small (n : Nat) := n < 3\npublic theorem t : True := trivial"
    write(tmp_path, {"lakefile.toml": LAKEFILE, "Geo.lean": source + "\ndef inner := 1"})
    lake_build(tmp_path)
    place = await place_at(start(), tmp_path / "Use.lean", "module\nimport Geo\ndef own := 1\n/--‸ x -/")
    assert [(d.name, d.documentation) for d in place.definitions] == [("Small", "Small."), ("own", "")]
    assert await statuses(place, ": Small own") == ["elaborates"]


async def test_the_lakefile_applies_and_is_followed_without_being_written_beside(start, tmp_path):
    write(tmp_path, {"lakefile.toml": STRICT, "Geo.lean": ""})
    lean, document = start(), Document(tmp_path / "Geo.lean", LOOSE)
    assert await errors(lean, document) == ["α"]
    write(tmp_path, {"lakefile.toml": "name = "})
    with pytest.raises(FormalistError, match=r"Lake cannot load .*lakefile\.toml"):
        await errors(lean, document)
    write(tmp_path, {"lakefile.toml": LAKEFILE})
    assert await errors(lean, document) == []
    assert {path.name for path in contents(tmp_path)} == {"lakefile.toml", "Geo.lean"}


@pytest.mark.parametrize("has_manifest", [False, True])
async def test_dependencies_are_never_fetched(start, tmp_path, has_manifest):
    origin = str(tmp_path / "origin")
    write(tmp_path, {"lakefile.toml": f'{LAKEFILE}[[require]]\nname = "dep"\ngit = {json.dumps(origin)}\n'})
    if has_manifest:
        packages = [{"type": "git", "name": "dep", "rev": "0" * 40, "url": origin}]
        write(tmp_path, {"lake-manifest.json": json.dumps({"version": "1.1.0", "packages": packages})})
    with pytest.raises(FormalistError, match=r"not downloaded\. Run `lake build`"):
        await errors(start(), Document(tmp_path / "Geo.lean", ""))


@EITHER_WAY
async def test_a_mistyped_import_is_a_diagnostic_and_blocks_formalizing_until_mended(
    start, tmp_path, in_batch
):
    lean, file = start(in_batch), tmp_path / "A.lean"
    [found] = await lean.diagnostics(Document(file, "import Nowhere"), lambda _: None)
    assert "Nowhere" in found.message
    with pytest.raises(FormalistError, match="cannot load the imports"):
        await place_at(lean, file, "import Nowhere\n/--‸ x -/")
    assert "theorem" in await formalized(lean, file, "import Init\n/--‸ x -/")


async def test_the_plugin_reads_the_messages_that_lean_would_publish(start, tmp_path, monkeypatch):
    monkeypatch.setattr(report, "BATCH_SLEEP", 10**8)
    monkeypatch.setattr(report, "_MILLISECONDS", 0)
    text = (
        "theorem fine : True := by trivial\n"
        "theorem 𝔸 (n : Nat) : n = 1 := by\n  skip\n  skip\n"
        "def unused (n : Nat) := 1\n"
        "example : 1 + 1 = 2 := by simp?\n"
        "#eval IO.println 3\n"
        "theorem later : False := sorry\n"
        "def cut (n :"
    )
    batch, plain = start(in_batch=True), start()
    await errors(plain, Document(tmp_path / "A.lean", ""))
    plain.session.worker_of(tmp_path / "A.lean").server.plugin.failures["Report"] = "It is off."
    for each in (text, text.replace("fine : True", "fine : missing")):
        document = Document(tmp_path / "A.lean", each)
        expected = await plain.diagnostics(document, lambda _: None)
        twice = await asyncio.gather(*(batch.diagnostics(document, lambda _: None) for _ in range(2)))
        assert len(expected) >= 6
        assert twice == [expected, expected]
    assert not batch.session.worker_of(document.path).state.diagnostics


@EITHER_WAY
async def test_progress_is_reported_while_imports_load(start, tmp_path, in_batch):
    said = []
    await start(in_batch).diagnostics(Document(tmp_path / "A.lean", "def a := 1"), said.append)
    assert [each.partition(",")[0] for each in said[:2]] == ["Starting Lean", "Loading imports"]


@pytest.mark.parametrize("victim", ["--worker", "--server"])
async def test_a_killed_process_is_replaced(start, tmp_path, victim):
    place = await place_at(start(), tmp_path / "A.lean", "def a := 1\n/--‸ x -/")
    [process] = processes(victim)
    process.kill()
    assert await statuses(place, ": a = 1", ": b = 1") == ["elaborates", "failed"]


@EITHER_WAY
async def test_a_file_that_always_crashes_lean_says_so(start, tmp_path, in_batch):
    lean, file = start(in_batch), tmp_path / "A.lean"
    with pytest.raises(FormalistError, match="crashed twice"):
        await errors(lean, Document(file, "#eval (IO.Process.exit 7 : IO Unit)"))
    assert await errors(lean, Document(file, "#check a")) == ["a"]


@EITHER_WAY
async def test_a_file_that_hangs_is_never_reported_clean(start, tmp_path, monkeypatch, in_batch):
    monkeypatch.setattr(report, "BATCH_SLEEP", 2000)
    lean, file = start(in_batch, patience_seconds=5), tmp_path / "A.lean"
    with pytest.raises(FormalistError, match=r"no progress .* at line 2"):
        await errors(lean, Document(file, SPIN + "#eval spin 0"))
    spinning = processes("--worker")
    assert await errors(lean, Document(file, "#check a")) == ["a"]
    await gone(spinning)


async def test_a_candidate_that_hangs_costs_only_its_own_verdict(start, tmp_path):
    text = 'macro "stall" : term => do\n  if spin 0 = 0 then `(1) else `(2)\n/--‸ x -/'
    place = await place_at(start(candidate_seconds=1), tmp_path / "A.lean", SPIN + text)
    assert await statuses(place, ": stall = 1", ": 1 = 1") == ["not checked", "elaborates"]


HOG = """macro "hog" : tactic => do
  let tasks := (List.range 256).map fun n => Task.spawn fun _ => dbgSleep 3600000 fun _ => n
  if (tasks.map Task.get).sum = 0 then `(tactic| skip) else `(tactic| trivial)
theorem t : True := by sorry
"""


async def test_an_abandoned_tactic_that_holds_every_thread_does_not_stall_the_next_edit(start, tmp_path):
    """It does for ever what the first `exact?` does while it indexes the library."""
    lean, document = start(patience_seconds=60), Document(tmp_path / "A.lean", HOG)
    states = States(lean.session, document, *lean.tactician.holes(document))
    await states.open()
    answer, _ = await states.step(*states.roots, Step("hog", 0, seconds=0.5))
    assert answer["status"] == "timed out"
    assert await errors(lean, Document(document.path, HOG + "#check a")) == ["a"]


async def test_a_file_that_is_closed_during_its_check_is_released(start, tmp_path):
    lean, document = start(), Document(tmp_path / "A.lean", "def a := 1\n#eval IO.sleep 3600000")
    begun = asyncio.Event()
    check = asyncio.create_task(lean.diagnostics(document, lambda said: "Checking" in said and begun.set()))
    await begun.wait()
    running = processes("--worker") + processes("--server")
    check.cancel()
    await lean.release(document)
    await gone(running)


async def test_running_out_of_heartbeats_is_not_a_failure(start, tmp_path):
    place = await place_at(start(), tmp_path / "A.lean", "set_option maxHeartbeats 1 in\n/--‸ x -/")
    assert await statuses(place, ": " + " + ".join("1" * 40) + " = 2") == ["not checked"]


@EITHER_WAY
async def test_workers_are_capped_and_released(start, tmp_path, in_batch):
    lean, first, second = (
        start(in_batch, workers=1),
        Document(tmp_path / "A.lean", ""),
        Document(tmp_path / "B.lean", ""),
    )
    await errors(lean, first)
    evicted = processes("--worker")
    await errors(lean, second)
    await gone(evicted)
    rest = processes("--worker") + processes("--server")
    await lean.release(second)
    await gone(rest)


async def test_an_idle_lean_stops_and_starts_again(start, tmp_path):
    lean, document = start(idle_seconds=0), Document(tmp_path / "A.lean", "#check a")
    await errors(lean, document)
    await gone(processes("--worker") + processes("--server"))
    assert await errors(lean, document) == ["a"]


ABANDONED = f"""
import asyncio, pathlib
from formalist.provers.lean.prover import LeanProver
from formalist.statement.source import Document

document = Document(pathlib.Path("Geo.lean").resolve(), {SPIN + "#eval spin 0"!r})
asyncio.run(LeanProver().diagnostics(document, lambda message: print(message, flush=True)))
"""


async def test_no_process_outlives_a_killed_formalist(tmp_path):
    write(tmp_path, {"lakefile.toml": LAKEFILE})
    owner = await asyncio.create_subprocess_exec(
        sys.executable, "-c", ABANDONED, cwd=tmp_path, stdout=asyncio.subprocess.PIPE
    )
    await owner.stdout.readuntil(b"Checking")
    descendants = psutil.Process(owner.pid).children(recursive=True)
    owner.kill()
    await owner.wait()
    await gone(descendants)
