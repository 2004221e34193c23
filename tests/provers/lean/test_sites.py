from pathlib import Path

import pytest

from formalist.provers.lean.sites import site_of
from tests.provers.lean.harness import marked

BODY = "(n : Nat) : n = n := by\n  sorry"
NEW = f"theorem t {BODY}"
OLD = "theorem old : True := by\n  trivial"

CASES = {
    "/--‸ x -/": f"/-- x -/\n{NEW}",
    "/--‸ x -/\nend A": f"/-- x -/\n{NEW}\nend A",
    "/--‸ x -/ end A": f"/-- x -/\n{NEW}\nend A",
    "/--‸ x -/\n/-- y -/": f"/-- x -/\n{NEW}\n\n/-- y -/",
    "  /--‸ x -/\n": "  /-- x -/\n  theorem t (n : Nat) : n = n := by\n    sorry\n",
    f"/--‸ x -/\n\n{OLD}": f"/-- x -/\n{NEW}\n\n{OLD}",
    "/--‸ x -/\n@[simp]\n": f"/-- x -/\n@[simp]\n{NEW}\n",
    "/--‸ x -/\nprivate\n": f"/-- x -/\nprivate {NEW}\n",
    "/--‸ x -/\nlemma\n": f"/-- x -/\nlemma t {BODY}\n",
    "/--‸ x -/\nexample :\n": f"/-- x -/\nexample {BODY}\n",
    "/--‸ x -/\ntheorem mine :\n": f"/-- x -/\ntheorem mine {BODY}\n",
    "/--‸ x -/\ntheorem  mine (m : Int) :": f"/-- x -/\ntheorem  mine (m : Int) {BODY}",
    "/--‸ x -/\ntheorem (m : Int)": f"/-- x -/\ntheorem t (m : Int) {BODY}",
    f"-- x\n--‸ y\n{OLD}": f"-- x\n-- y\n{NEW}\n\n{OLD}",
    "/-- a -/\n/-- b -/\n--‸ x\n": f"{NEW}\n/-- a -/\n/-- b -/\n-- x\n",
    "/-!‸ x -/\n": f"/-! x -/\n{NEW}\n",
    f"/--‸ x -/\n{OLD}\n  -- done\n-- next\n": f"/-- x -/\n{OLD}\n  -- done\n\n{NEW}\n\n-- next\n",
    "def a :=\n  --‸ x\n  1\nend A": f"def a :=\n  -- x\n  1\n\n{NEW}\nend A",
    "--‸ x\nimport A\nimport B\n": f"-- x\nimport A\nimport B\n\n{NEW}\n",
    f"open A in\n--‸ x\n{OLD}\n": f"open A in\n-- x\n{OLD}\n\n{NEW}\n",
    "mutual\n--‸ x\ndef a := 1\nend\n": f"mutual\n-- x\ndef a := 1\nend\n\n{NEW}\n",
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("before", CASES)
def test_the_declaration_lands_where_it_harms_nothing(before, newline):
    document, comment = marked(Path("A.lean"), ("\n" + before).replace("\n", newline))
    draft = site_of(document, comment.span).draft("t", "(n : Nat) : n = n")
    assert document.edited(draft.edits).text == ("\n" + CASES[before]).replace("\n", newline)
