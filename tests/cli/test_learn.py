"""`learn --write` and then `formalize --write`, as a user runs them."""

import json
import shutil

import pytest

from tests.provers.agda.projects import installed_agda, make_project
from tests.provers.lean.harness import write

NOTES = """# Small numbers

**Definition.** A natural number $n$ is *small* if $n < 10$.

**Definition.** A natural number $n$ is *tiny* if $2n$ is small.
"""
CLAIM = "Every tiny natural number is small."
LIBRARY = '\n[[lean_lib]]\nname = "Notes"\n'


def learn_and_formalize(formalist, tmp_path, into, theorems):
    for command in (("learn", "notes.md", "--into", into), ("formalize", theorems)):
        done = formalist(*command, "--write")
        assert done.returncode == 0, done.stderr
    return " ".join((tmp_path / theorems).read_text("utf-8").split())


def test_a_new_module_is_imported_with_no_build_in_between(formalist, tmp_path, standin):
    shutil.copytree(standin, tmp_path, dirs_exist_ok=True)
    lakefile = (tmp_path / "lakefile.toml").read_text() + LIBRARY
    theorems = f"import Notes.Defs\n\n/-- {CLAIM} -/\n"
    write(tmp_path, {"notes.md": NOTES, "lakefile.toml": lakefile, "Theorems.lean": theorems})
    text = learn_and_formalize(formalist, tmp_path, "Notes/Defs.lean", "Theorems.lean")
    assert "(n : ℕ) (hn : IsTiny n) : IsSmall n := by" in text


def test_the_file_of_theorems_itself_is_previewed_and_then_written(formalist, tmp_path):
    original = f"/-- {CLAIM} -/\r\n"
    (tmp_path / "Theorems.lean").write_bytes(original.encode())
    write(tmp_path, {"notes.md": NOTES})
    preview = formalist("learn", "notes.md", "--into", "Theorems.lean", "--graph", "graph.svg")
    assert "+def IsTiny" in preview.stdout
    assert "notes.md:3: “small” is IsSmall (new, 1 use" in preview.stderr
    assert "tiny" in (tmp_path / "graph.svg").read_text("utf-8")
    assert (tmp_path / "Theorems.lean").read_bytes() == original.encode()
    assert ": IsSmall n := by" in learn_and_formalize(formalist, tmp_path, "Theorems.lean", "Theorems.lean")
    assert b"\n" not in (tmp_path / "Theorems.lean").read_bytes().replace(b"\r\n", b"")


def test_agda(formalist, tmp_path, tmp_path_factory, monkeypatch):
    for name, value in installed_agda("2.7", tmp_path_factory.mktemp("agda-home")).environment.items():
        monkeypatch.setenv(name, value)
    theorems = f"module Theorems where\n\nopen import Notes.Defs\n\n-- | {CLAIM}\n"
    write(make_project(tmp_path), {"notes.md": NOTES, "Theorems.agda": theorems})
    assert "IsTiny n → IsSmall n" in learn_and_formalize(
        formalist, tmp_path, "Notes/Defs.agda", "Theorems.agda"
    )
    again = json.loads(formalist("learn", "notes.md", "--into", "Notes/Defs.agda", "--json").stdout)
    assert [(each["word"], each["status"]) for each in again] == [("small", "kept"), ("tiny", "kept")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("gone.md", "--into", "A.lean"), "gone.md: no such file"),
        (("bad.jsonl", "--into", "A.lean"), "bad.jsonl:1: This line is not one JSON value"),
        (("bad.jsonl", "--into", "A.txt"), "--into needs a Lean or Agda file"),
    ],
)
def test_bad_input_writes_nothing(formalist, tmp_path, arguments, message):
    write(tmp_path, {"bad.jsonl": "{"})
    done = formalist("learn", *arguments, "--write")
    assert (done.returncode, message in done.stderr) == (2, True)
    assert [each.name for each in tmp_path.iterdir()] == ["bad.jsonl"]
