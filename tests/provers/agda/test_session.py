"""Diagnostics and the life of the process, under each Agda."""

import asyncio
import os
import shutil
import subprocess
import sys

import psutil
import pytest

from formalist.provers.agda.prover import AgdaProver
from formalist.provers.agda.session import Limits
from formalist.statement.source import Document, FormalistError
from tests.provers.agda.harness import found
from tests.provers.agda.projects import make_project

pytestmark = pytest.mark.asyncio(loop_scope="module")

HEAD = "module A where\nopen import Agda.Builtin.Nat\nopen import Agda.Builtin.Equality\n"
BROKEN = HEAD + "x : Nat\nx = missing\n"
LOOPING = HEAD + "import Started\n{-# TERMINATING #-}\nf : Nat → Nat\nf n = f n\np : f 0 ≡ 0\np = refl\n"


@pytest.fixture
def project(agda, tmp_path):
    root = make_project(tmp_path / "à b", depend="")
    (root / "Started.agda").write_text("module Started where\n")
    return root


async def diagnosed(prover, document):
    diagnostics = await prover.diagnostics(document, lambda _: None)
    return {each.span.of(document.text): (each.severity, each.message) for each in diagnostics}


def agdas(root, parent=None):
    children = psutil.Process(parent).children(recursive=True)
    running = (child for child in children if child.status() != psutil.STATUS_ZOMBIE)
    return [
        each for each in running if "--interaction-json" in each.cmdline() and root.parent.name in each.cwd()
    ]


async def looping(prover, project):
    """A check that has reached its loop."""
    started = asyncio.Event()
    document = Document(project / "A.agda", LOOPING)
    task = asyncio.create_task(prover.diagnostics(document, lambda step: "Started" in step and started.set()))
    await started.wait()
    return task


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
async def test_every_kind_of_finding_is_at_its_range(prover, project, start, newline):
    text = HEAD + (
        "open import Agda.Builtin.Bool using (nope)\n{- 𝓝 \f \u2028 -}\n"
        "𝕜 : Nat → Nat\n𝕜 zero = {! a\n  b !}\nloop : Nat\nloop = loop\nn : Nat\nn = _\n"
    )
    document = Document(project / "A.agda", start + text.replace("\n", newline))
    findings = {
        " ".join(place.split()): value for place, value in (await diagnosed(prover, document)).items()
    }
    assert findings.pop("{! a b !}") == ("information", "Goal: Nat")
    assert findings.pop("_")[1].startswith("Unsolved metavariable")
    assert "Missing cases" in findings.pop("𝕜 zero")[1]
    assert "Termination" in findings.pop("loop : Nat loop = loop")[1]
    [(place, (severity, _))] = findings.items()
    assert "nope" in place and severity == "warning"


async def test_the_buffer_is_checked_and_the_project_is_untouched(prover, project):
    (project / "A.agda").write_text(BROKEN)
    before = {path: path.read_bytes() for path in project.iterdir()}
    assert await diagnosed(prover, Document(project / "A.agda", HEAD + "import Started\n")) == {}
    assert await found(prover, Document(project / "A.agda", BROKEN), "error") == ["missing"]
    assert await found(prover, Document(project / "A.agda", HEAD + "x : Nat\nx = ) 1\n"), "error") == [")"]
    assert {path: path.read_bytes() for path in project.iterdir()} == before


async def test_imports_are_read_from_disk_as_they_change(prover, project):
    document = Document(project / "Top.agda", "module Top where\nimport Started\nopen import Middle\n")
    (project / "Middle.agda").write_text("module Middle where\nimport A\n")
    (project / "A.agda").write_text(BROKEN)
    await diagnosed(prover, Document(project / "A.agda", HEAD))
    [(place, (_, message))] = (await diagnosed(prover, document)).items()
    assert place == "open import Middle" and f"{project / 'A.agda'}:5" in message and "missing" in message
    (project / "A.agda").write_text(HEAD)
    assert await diagnosed(prover, document) == {}
    (project / "Middle.agda").unlink()
    [place] = await found(prover, document, "error")
    assert place.endswith("Middle")


async def test_the_flags_of_the_library_file_apply_as_it_changes(prover, project):
    document = Document(project / "A.agda", "module A where\npostulate X : Set\n")
    assert await diagnosed(prover, document) == {}
    make_project(project, depend="", flags="--safe")
    assert await found(prover, document, "error") == ["X : Set"]
    assert len(agdas(project)) == 1


async def test_a_lone_file_finds_its_neighbours(prover, agda, tmp_path):
    (tmp_path / "Deep").mkdir()
    (tmp_path / "Deep" / "B.agda").write_text("module Deep.B where\n")
    document = Document(tmp_path / "Deep" / "A.agda", "module Deep.A where\nimport Deep.B\n")
    assert await diagnosed(prover, document) == {}


async def test_hover_gives_the_goal_and_context(prover, project):
    text = HEAD + "f : (n : Nat) → n ≡ n\nf k = {!  !}\n"
    hover = await prover.hover(Document(project / "A.agda", text), text.index("{!") + 2)
    assert "Goal: k ≡ k" in hover and "k : Nat" in hover
    assert await prover.hover(Document(project / "A.agda", text), 3) is None


async def test_a_wrong_module_name_is_explained_with_real_paths(prover, project):
    [(place, (_, message))] = (
        await diagnosed(prover, Document(project / "A.agda", "module B where\n"))
    ).items()
    assert place == "B" and str(project / "B.agda") in message and ".cache" not in message


async def test_an_unregistered_library_is_named(prover, project):
    make_project(project, depend="elsewhere")
    with pytest.raises(FormalistError, match=r"(?s)elsewhere.*libraries"):
        await diagnosed(prover, Document(project / "A.agda", HEAD))


async def test_a_missing_agda_is_named(prover, project, monkeypatch):
    (project / "agda").symlink_to(shutil.which("agda"))  # A project's own is never run.
    monkeypatch.chdir(project)
    monkeypatch.setenv("PATH", ".")
    with pytest.raises(FormalistError, match="not found on PATH"):
        await diagnosed(prover, Document(project / "A.agda", HEAD))
    assert [finding.ok for finding in await prover.examine()] == [False]


async def test_a_killed_agda_starts_again(prover, project):
    await diagnosed(prover, Document(project / "A.agda", HEAD))
    [process] = agdas(project)
    process.kill()
    assert await found(prover, Document(project / "A.agda", BROKEN), "error") == ["missing"]


async def test_an_agda_that_is_killed_in_its_first_check_starts_again(prover, project):
    killed = []

    def kill_once(_):
        if not killed:
            killed.extend(agdas(project))
            killed[0].kill()

    text = HEAD + "import Agda.Builtin.Reflection\nx = missing\n"
    [error] = await prover.diagnostics(Document(project / "A.agda", text), kill_once)
    assert killed and error.span.of(text) == "missing"


@pytest.mark.parametrize("victim", ["Started.agda", "example.agda-lib", "."])
async def test_the_mirror_may_be_damaged_or_deleted_while_agda_runs(prover, project, victim):
    make_project(project, depend="", flags="--safe")
    document = Document(project / "A.agda", "module A where\nimport Started\n")
    assert await diagnosed(prover, document) == {}
    copy = (await prover._session(document)).mirror.root / victim
    shutil.rmtree(copy) if copy.is_dir() else copy.write_text("(")
    unsafe = Document(document.path, document.text + "postulate X : Set\n")
    assert await found(prover, unsafe, "error") == ["X : Set"]


async def test_an_edit_interrupts_a_loop(prover, project):
    await diagnosed(prover, Document(project / "A.agda", HEAD))
    (await looping(prover, project)).cancel()
    assert await found(prover, Document(project / "A.agda", BROKEN), "error") == ["missing"]


async def test_closing_ends_a_check_that_loops(project):
    prover = AgdaProver()
    check = await looping(prover, project)
    await prover.close()
    with pytest.raises(FormalistError):
        await check
    assert agdas(project) == []


async def test_a_loop_is_stopped_and_reported(project):
    prover = AgdaProver(Limits(patience=3))
    with pytest.raises(FormalistError, match="no progress"):
        await diagnosed(prover, Document(project / "A.agda", LOOPING))
    assert agdas(project) == []
    await prover.close()


async def test_an_idle_agda_stops(project):
    prover = AgdaProver(Limits(idle=0))
    await diagnosed(prover, Document(project / "A.agda", HEAD))
    [process] = agdas(project)
    await asyncio.to_thread(process.wait, 60)
    assert await found(prover, Document(project / "A.agda", BROKEN), "error") == ["missing"]
    await prover.close()


async def test_a_looping_agda_does_not_outlive_a_killed_parent(project):
    script = (
        "import asyncio, pathlib, sys\n"
        "from formalist.provers.agda.prover import AgdaProver, Document\n"
        "asyncio.run(AgdaProver().diagnostics(Document(pathlib.Path(sys.argv[1]), sys.argv[2]), print))"
    )
    parent = await asyncio.create_subprocess_exec(
        sys.executable, "-uc", script, os.fspath(project / "A.agda"), LOOPING, stdout=subprocess.PIPE
    )
    await parent.stdout.readuntil(b"Started")
    children = psutil.Process(parent.pid).children(recursive=True)
    assert agdas(project, parent.pid)
    parent.kill()
    await parent.wait()
    _, alive = await asyncio.to_thread(psutil.wait_procs, children, 10)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
