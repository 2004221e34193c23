import sys
from subprocess import run

import pytest

from formalist.actions.check import check
from formalist.actions.jobs import Job
from formalist.lab.cluster.inputs import Inputs, digest
from formalist.lab.cluster.journal import journal_of
from formalist.lab.cluster.worker import Order, Worker
from formalist.provers.composing import Lemma
from formalist.provers.registry import language_of
from formalist.statement.source import Document, FormalistError
from tests.provers.lean.harness import write

PROJECT = {
    "lakefile.toml": "",
    "Lib/Base.lean": "",
    "Lib/Middle part.lean": "public import all Lib.Base",
    "Other/Base.lean": "",
    "Top.lean": "import Mathlib.Tactic\nimport -- why\n  Lib.«Middle part»",
}


def test_inputs_are_the_imports_at_any_depth_and_the_settings(tmp_path):
    write(tmp_path, PROJECT)
    found = {
        path.relative_to(tmp_path).as_posix() for path in Inputs().of(tmp_path / "Top.lean") if path.exists()
    }
    assert found == PROJECT.keys() - {"Other/Base.lean"}


@pytest.mark.parametrize(
    ("edited", "survives"),
    [
        ("Top.lean", False),
        ("Lib/Base.lean", False),
        ("formalist.lexicon.toml", False),
        ("Other/Base.lean", True),
    ],
)
def test_an_entry_does_not_survive_an_edit_of_its_inputs(tmp_path, edited, survives):
    write(tmp_path, PROJECT)
    top = tmp_path / "Top.lean"
    with journal_of(Job(check, None), [top]) as journal:
        journal.put(journal.key(top, inputs := Inputs().of(top)), "result")
        (tmp_path / edited).write_text("-- edited")
        assert (journal.get(journal.key(top, inputs)) == "result") == survives


def test_a_journal_is_one_runs_and_lasts_until_its_end(tmp_path):
    def opened():
        return journal_of(Job(check, None), [tmp_path / "A.lean"])

    with pytest.raises(KeyboardInterrupt), opened() as journal:
        journal.put("key", "result")
        with pytest.raises(FormalistError, match="already running"), opened():
            pass
        raise KeyboardInterrupt
    with opened() as journal:
        assert journal.get("key") == "result"
    with opened() as journal:
        assert journal.get("key") is None


def test_a_worker_lends_conjectures_and_refuses_other_files(tmp_path):
    old, new = (Lemma(name, f": {name}", name, "by simp", ()) for name in "pq")

    async def action(prover, document, progress, model, store):
        store.add([new])
        return store.lemmas()

    (file := tmp_path / "A.lean").write_text("-- as ordered")
    order = Order(Document(file, ""), language_of(file), {file: digest(file)}, [old])
    worker = Worker(Job(action, None, store_of=object))
    answer = worker.work(order)
    assert (answer.result, answer.lemmas) == ([old, new], [new])
    file.unlink()
    assert "shared file system" in worker.work(order).fault
    worker.close()


def test_a_local_run_loads_no_extra(tmp_path):
    (tmp_path / "A.lean").touch()
    done = run(
        [sys.executable, "-X", "importtime", "-m", "formalist", "formalize", tmp_path], capture_output=True
    )
    loaded = {line.split()[-1].partition(b".")[0] for line in done.stderr.splitlines()}
    assert b"formalist" in loaded
    assert not loaded & {b"ray", b"torch", b"transformers"}
