"""Try Formalist in a built Lake project that has Mathlib: `.venv/bin/python scripts/smoke.py PROJECT`.

It works on one scratch file there, which it removes. Its output is what to attach to a report.
"""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from formalist.lexicon.files import builtin
from formalist.provers.lean.printer import wanted
from formalist.provers.lean.toolchain import search_path

SAMPLE = """import Mathlib

/-- The sum of two odd integers is even. -/

/-- Every prime is greater than 1. -/

/-- For all real numbers x and y, 2xy ≤ x² + y². -/

/-- Proof. Write n = 2k + 1. Then n² = 2(2k² + 2k) + 1, which is odd. -/
theorem smoke_odd_sq (n : ℤ) (h : Odd n) : Odd (n ^ 2) := by
  sorry
"""
SECONDS = "30"


def run(project: Path, *command: str | Path) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"PATH": search_path()}
    return subprocess.run(command, cwd=project, env=environment, capture_output=True, encoding="utf-8")


def passes(project: Path, title: str, *command: str | Path) -> bool:
    began, done = time.monotonic(), run(project, *command)
    print(f"{'✗' if done.returncode else '✓'} {title}, {time.monotonic() - began:.0f} s", flush=True)
    if done.returncode:
        print(done.stdout, done.stderr)
    return not done.returncode


def missing_names(project: Path, file: Path, lean: tuple[str, ...]) -> list[str]:
    """The lexicon has several spellings for renamed constants, so a few are always missing."""
    names = wanted(builtin())
    file.write_text("import Mathlib\n" + "".join(f"#check @{name}\n" for name in names), "utf-8")
    printed = run(project, *lean, "--json", "-DmaxErrors=0", file).stdout
    messages = map(json.loads, re.findall(r"(?m)^\{.*", printed))
    return [names[each["pos"]["line"] - 2] for each in messages if each["severity"] == "error"]


def main(project: Path) -> bool:
    formalist = (sys.executable, "-X", "utf8", "-m", "formalist")
    lean = (shutil.which("lake", path=search_path()) or "lake", "env", "lean")
    with TemporaryDirectory(prefix="FormalistSmoke", dir=project) as scratch:
        (file := Path(scratch, "Smoke.lean")).write_text(SAMPLE, "utf-8")
        (bare := Path(scratch, "Bare.lean")).write_text("import Mathlib\n", "utf-8")
        steps = {
            "Mathlib loads": (*lean, bare),
            "formalize": (*formalist, "formalize", file, "--write"),
            "explain": (*formalist, "explain", file),
            "extract and prove": (*formalist, "extract", file, "--write", "--timeout", SECONDS),
            "check": (*formalist, "check", file),
            "Lean accepts the result": (*lean, "-DwarningAsError=true", file),
        }
        if not all(passes(project, title, *command) for title, command in steps.items()):
            return False
        print(f"\n{file.read_text('utf-8')}")
        print("Names of the lexicon that this Mathlib lacks:", *missing_names(project, bare, lean))
        return True


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_dir():
        sys.exit(__doc__)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Redirected on Windows, it could not hold a ✓.
    sys.exit(0 if main(Path(sys.argv[1]).resolve()) else 1)
