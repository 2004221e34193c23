import json
import subprocess
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
CLAIM = "/-- For all natural numbers m and n, m ≤ m + n. -/\n"
NONSENSE = "/-- Every natural number is frobnicated. -/\n"


def test_the_diff_is_what_write_does_and_other_bytes_are_kept(formalist, tmp_path):
    original = f"\ufeff-- 𝓝 \f\n{CLAIM}\n-- no line end".replace("\n", "\r\n").encode()
    file = tmp_path / "Mes notes é.lean"
    file.write_bytes(original)
    shown = formalist("formalize", file.name)
    assert (shown.returncode, file.read_bytes()) == (0, original)
    assert "elaborates (from the grammar)" in shown.stderr

    subprocess.run(["patch", "-p0", "--binary"], input=shown.stdout.encode(), cwd=tmp_path, check=True)
    patched = file.read_bytes()
    file.write_bytes(original)
    written = formalist("formalize", "--write", ".")
    assert (written.returncode, written.stdout, file.read_bytes()) == (0, "", patched)
    before, after = original.split(b"-/\r\n")
    assert patched.startswith(before + b"-/\r\ntheorem ")
    assert patched.endswith(b"  sorry\r\n" + after)

    again = formalist("formalize", "--write", ".")
    assert (again.returncode, again.stderr) == (0, "Found no unformalized comment.\n")


def test_the_rest_is_written_when_some_is_declined(formalist, tmp_path):
    commentary = CLAIM.replace(" -/", " This was known to Euclid. -/")
    (tmp_path / "A.lean").write_text("\n".join([NONSENSE, CLAIM, commentary]))
    done = formalist("formalize", "A.lean", "--write", "--json")
    nonsense, claim, partial = json.loads(done.stdout)
    assert done.returncode == 1
    assert (claim["outcome"], claim["line"], claim["offers"][0]["status"]) == ("written", 3, "elaborates")
    assert (nonsense["outcome"], nonsense["problems"][0]["code"]) == ("declined", "unreadable")
    assert nonsense["problems"][0]["column"] == NONSENSE.index("frobnicated") + 1
    assert (partial["outcome"], partial["problems"][0]["code"]) == ("declined", "partial")
    assert (tmp_path / "A.lean").read_text().count("theorem") == 1


def test_check_reports_in_the_promised_form(formalist, tmp_path):
    (tmp_path / "Bad.lean").write_text("\n/- 𝓝 -/ def a : Nat := missing\n")
    (tmp_path / "Good.lean").write_text("/-- One. -/\n\ndef a := 1\n")
    done = formalist("check", ".", "--json")
    [found] = json.loads(done.stdout)
    assert list(found) == ["path", "line", "column", "severity", "code", "source", "message"]
    assert (found["path"], found["line"], found["column"]) == ("Bad.lean", 2, 24)
    assert (found["severity"], found["source"], done.returncode) == ("error", "lean", 1)
    clean = formalist("check", "Good.lean")
    assert (clean.returncode, clean.stdout) == (0, "")


def test_the_example_is_formalized_whole(formalist):
    done = formalist("formalize", EXAMPLES / "lean")
    assert (done.returncode, done.stdout.count("\n+theorem ")) == (0, 3)


def test_what_keeps_lean_from_running_is_said_once(formalist, obstacle):
    obstacle.path.write_text(obstacle.text)
    done = formalist("formalize", obstacle.path, "--write", env=obstacle.env)
    assert (done.returncode, done.stderr.count("Notes.lean: ")) == (2, 1)
    assert obstacle.advice in done.stderr
    assert obstacle.path.read_text() == obstacle.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"{CLAIM}/- open".encode(), "Line 2: "),
        ("-- ok\n-- é".encode("latin-1"), "Line 2 is not UTF-8"),
        (CLAIM.encode("utf-16"), "not UTF-8"),
        (b" " * 5_000_001, "limit of 5 MB"),
    ],
    ids=["unterminated comment", "latin-1", "utf-16", "huge"],
)
def test_a_bad_file_is_named_with_its_cause_and_left_alone(formalist, tmp_path, content, cause):
    (tmp_path / "A.lean").write_bytes(content)
    done = formalist("formalize", "A.lean", "--write")
    [message] = done.stderr.splitlines()
    assert message.startswith("A.lean: ") and cause in message
    assert (done.returncode, (tmp_path / "A.lean").read_bytes()) == (2, content)


@pytest.mark.parametrize("arguments", [["formalize"], ["formalize", "Gone.lean"], ["check", "."], ["chek"]])
def test_wrong_usage_could_not_run(formalist, arguments):
    done = formalist(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr


def test_doctor_says_what_is_found_and_how_to_mend_the_rest(formalist, tmp_path):
    found = json.loads(formalist("doctor", "--json").stdout)
    assert any(each["ok"] and each["subject"].startswith("Lean") for each in found)
    bare = formalist("doctor", env=dict.fromkeys(("PATH", "HOME"), str(tmp_path)))
    assert bare.returncode == 1
    assert "✗ Lean" in bare.stdout and "elan" in bare.stdout and "✗ Agda" in bare.stdout
