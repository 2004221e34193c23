"""`formalist explain`."""

import json

SOURCE = """macro "answer(" term ")" : term => `(True)
def twice (n : Nat) := 2 * n
theorem t (l : List Nat) (h : 0 < l.length) : l[0] ≤ twice l[0] := sorry
theorem q : answer(sorry) ↔ ∀ n : Nat, n % 2 = 0 := sorry
theorem broken : nope 1 = 2 := rfl
"""


def test_each_declaration_is_said_or_named(formalist, tmp_path):
    (tmp_path / "A.lean").write_text(SOURCE, "utf-8")
    done = formalist("explain", "A.lean", "--expand", "--json")
    definition, theorem, question = json.loads(done.stdout)
    assert [each["kind"] for each in (definition, theorem, question)] == ["definition", "theorem", "question"]
    assert (theorem["line"], theorem["name"]) == (3, "t")
    assert "l[0] ≤ 2 * l[0]" in theorem["text"]
    assert (
        question["text"] == "Open question: is the following true? Let n be a natural number. Then n is even."
    )
    assert "A.lean:5:9: broken did not elaborate" in done.stderr
    assert done.returncode == 1


def test_the_language_is_the_projects_unless_one_is_given(formalist, tmp_path):
    (tmp_path / "A.lean").write_text("theorem t (n : Nat) : n = n := rfl\n", "utf-8")
    (tmp_path / "formalist.toml").write_text('language = "fr"\n')
    assert "Soit n un entier naturel" in formalist("explain", "A.lean").stdout
    assert "naturligt tal" in formalist("explain", "A.lean", "--lang", "sv").stdout
