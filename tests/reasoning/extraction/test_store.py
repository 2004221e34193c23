import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from formalist.provers.composing import Lemma
from formalist.reasoning.extraction.store import NEAREST, ProjectStore, nearest
from formalist.statement.source import FormalistError

HALF_WRITTEN = """
import sqlite3, sys
database = sqlite3.connect(sys.argv[1])
database.execute("pragma cache_size = 1")
database.executemany("insert into lemmas values (?, ?, '', '', '[]')", [("x" * 999, n) for n in range(999)])
print(flush=True)
input()
"""


def lemma(claim):
    return Lemma("name", f": {claim}", claim, "grind", ("import Mathlib",))


def test_each_project_and_language_has_its_own(tmp_path):
    (tmp_path / "formalist.toml").touch()
    ProjectStore(tmp_path / "A.lean").add([lemma("1 = 1"), lemma("1 = 1")])
    assert ProjectStore(tmp_path / "deep" / "B.lean").lemmas() == [lemma("1 = 1")]
    assert (
        ProjectStore(tmp_path / "A.agda").lemmas() == ProjectStore(tmp_path.parent / "A.lean").lemmas() == []
    )


def test_writers_side_by_side_lose_nothing(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: ProjectStore(tmp_path / "A.lean").add([lemma(f"{n} = {n}")]), range(24)))
    assert len(ProjectStore(tmp_path / "A.lean").lemmas()) == 24


def test_it_survives_a_writer_that_is_killed(tmp_path):
    store = ProjectStore(tmp_path / "A.lean")
    store.add([lemma("1 = 1")])
    command = [sys.executable, "-c", HALF_WRITTEN, store.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        assert writer.stdout.readline()
        writer.kill()
    assert store.lemmas() == [lemma("1 = 1")]


def test_damage_is_named(tmp_path):
    store = ProjectStore(tmp_path / "A.lean")
    store.add([])
    store.path.write_text("not a database" * 99)
    with pytest.raises(FormalistError, match="delete it"):
        store.lemmas()


def test_the_nearest_share_the_goals_shape():
    square, other = lemma("0 ≤ (a - b) ^ 2"), lemma("Odd (2 * k + 1)")
    assert nearest([square, other], "x y : ℝ\n⊢ 0 ≤ (x - y) ^ 2 + 1") == [square]
    assert len(nearest([lemma(f"{x} ≤ {x}") for x in "abcdefghijkl"], "⊢ n ≤ n")) == NEAREST
