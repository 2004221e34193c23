import json
import shutil

from tests.provers.lean.harness import lake_build

SOURCE = r"""namespace Own
def double (n : Nat) : Nat := 2 * n

/-- Proof. Clearly $n + n = n$. We have $n + 1 > n$. -/
theorem t (n : Nat) : n < double n + 1 := sorry
end Own
"""


def test_it_writes_points_at_the_false_sentence_and_exports(formalist, standin, tmp_path):
    shutil.copy(standin / "lean-toolchain", tmp_path)
    (tmp_path / "lakefile.toml").write_text(
        'name = "a"\ndefaultTargets = ["A", "B"]\n[[lean_lib]]\nname = "A"\n[[lean_lib]]\nname = "B"\n'
    )
    (tmp_path / "A.lean").write_text(SOURCE, "utf-8")
    done = formalist("extract", "A.lean", "--write", "--timeout", "60", "--json", "--export", "B.lean")
    [record] = json.loads(done.stdout)
    assert (done.returncode, record["status"]) == (1, "proved")
    assert [(each["line"], each["code"]) for each in record["diagnostics"]] == [(4, "false-step")]
    assert [record["stages"][stage] for stage in ("extracted", "false", "proved", "stored")] == [2, 1, 1, 1]
    assert "sorry" not in (tmp_path / "A.lean").read_text("utf-8")
    assert "(n : Nat) : n + 1 > n" in (tmp_path / "B.lean").read_text("utf-8")
    lake_build(tmp_path)


def test_export_replaces_no_file_of_the_users(formalist, tmp_path):
    (tmp_path / "A.lean").write_text(SOURCE, "utf-8")
    done = formalist("extract", "A.lean", "--export", "A.lean")
    assert (done.returncode, (tmp_path / "A.lean").read_text("utf-8")) == (2, SOURCE)
    assert "was not written by --export" in done.stderr
