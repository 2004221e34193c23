import re

from formalist.cli.check import annotation
from formalist.cli.reports import DiagnosticRecord

SOURCE = "/-- For every natural number n, n < n + 2. -/\ntheorem t (n : Nat) : n ≤ n + 2 := by omega\n"


def test_drift_fails_a_run_in_ci_and_is_counted(formalist, tmp_path):
    (tmp_path / "A.lean").write_text(SOURCE, "utf-8")
    done = formalist("check", "--github", "A.lean")
    assert done.returncode == 1
    assert done.stdout == (
        "::warning file=A.lean,line=2,col=23,title=formalist%3A drift::"
        "The comment says `n < n + 2`; the theorem says `n ≤ n + 2`.\n"
    )
    assert "With a comment: 1. Compared with their comment: 1." in done.stderr


def test_text_cannot_start_another_workflow_command():
    record = DiagnosticRecord(
        path="a,b.lean", line=1, column=1, severity="hint", code="c", source="lean", message="5%\n::error::x"
    )
    assert annotation(record) == "::notice file=a%2Cb.lean,line=1,col=1,title=lean%3A c::5%25%0A::error::x"


def test_options_that_cannot_work_are_refused(formalist, tmp_path):
    (tmp_path / "A.lean").write_text(SOURCE, "utf-8")
    for options, cause in ((["--model"], "No model is set up"), (["--json", "--github"], "Choose one")):
        done = formalist("check", *options, "A.lean")
        assert done.returncode == 2
        assert cause in done.stderr


def test_files_checked_ahead_are_reported_in_turn_and_a_bad_one_once(formalist, tmp_path):
    for name in "ACD":
        (tmp_path / f"{name}.lean").write_text(f"example : Nat := missing{name}\n", "utf-8")
    (tmp_path / "B.lean").write_bytes(b"\xff")
    done = formalist("check", ".")
    assert re.findall(r"(?m)^(\w)\.lean:1:.*missing(\w)", done.stdout) == [("A", "A"), ("C", "C"), ("D", "D")]
    assert (done.returncode, done.stderr.count("B.lean")) == (2, 1)
