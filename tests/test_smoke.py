import subprocess
import sys
from pathlib import Path


def test_the_smoke_test_for_mathlib_passes_on_the_stand_in_and_leaves_nothing(standin):
    script = Path(__file__).parents[1] / "scripts" / "smoke.py"
    done = subprocess.run([sys.executable, script, standin], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stdout.count("✓")) == (0, 6), done.stdout
    lacking = done.stdout.rpartition("lacks:")[2].split()
    assert "Filter.Tendsto" in lacking
    assert "Nat.Prime" not in lacking
    assert not list(standin.glob("FormalistSmoke*"))
