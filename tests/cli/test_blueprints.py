"""Both kinds of blueprint through `formalist formalize`, with real Lean."""

import json
import os

import pytest

from tests.model.endpoint import ScriptedEndpoint
from tests.model.transcripts import answering
from tests.provers.lean.harness import lake_build, write

BASIC = "namespace Book\r\n\r\ndef twice (n : Nat) := 2 * n\r\n\r\nend Book\r\n"
CHAPTER = r"""
\begin{definition}\label{def:twice}\lean{Book.twice}\leanok The double of a number. \end{definition}

\begin{lemma}[Squares]\label{lem:square}
  \lean{Book.le\_square} % the name is kept
  For all $n \in \Nats$, we have
  \[ n \le \sq{n}. \]
\end{lemma}
\begin{proof} By cases. \end{proof}

\begin{corollary} For all $k \in \Nats$, $k < \sq{k} + 1$. \end{corollary}

\begin{theorem}\lean{Book.le_twice}\uses{def:twice}
  Doubling never shrinks a natural number n.
\end{theorem}
"""
# A test double: the attribute's syntax, as far as the stubs use it.
ARCHITECT = """import Lean
syntax (name := blueprint) "blueprint" (str)? ("(" ident ":=" (docComment <|> term) ")")* : attr
initialize Lean.registerBuiltinAttribute { name := `blueprint, descr := "", add := fun _ _ _ => pure () }
macro "sorry_using" "[" ident,* "]" : tactic => `(tactic| sorry)
"""
STUBS = r"""import Architect

@[blueprint "def:twice" (statement := /-- The double of a number. -/)]
def twice (n : Nat) := 2 * n

@[simp, blueprint "lem:square"
  (statement := /-- For all $n \in \Nats$, $n \le \sq{n}$. -/)
  (proof := /-- By cases. -/)]
theorem le_square : (sorry : Prop) := by
  /-- Not a statement. -/
  sorry_using [twice]

@[blueprint (statement := /-- Doubling never shrinks a natural number n. -/) (uses := ["def:twice"])]
theorem le_twice : (sorry : Prop) := sorry
"""


@pytest.fixture(autouse=True)
def project(tmp_path):
    files = {
        "lakefile.toml": 'name = "book"\ndefaultTargets = ["Book"]\n[[lean_lib]]\nname = "Book"\n',
        "Book.lean": "import Book.Basic\n",
        "Book/Basic.lean": "",
        "blueprint/src/web.tex": r"\input{macros/common}\begin{document}\input{content}\end{document}",
        "blueprint/src/macros/common.tex": r"\newcommand{\Nats}{\mathbb{N}}\newcommand{\sq}[1]{#1 \cdot #1}",
        "blueprint/src/content.tex": r"\input{chapters/one}",
        "blueprint/src/chapters/one.tex": CHAPTER,
    }
    write(tmp_path, files)
    (tmp_path / "Book/Basic.lean").write_bytes(BASIC.encode())


def test_a_leanblueprint(formalist, tmp_path):
    lean, command = tmp_path / "Book/Basic.lean", ("formalize", "blueprint/src/content.tex")
    shown = formalist(*command)
    assert "+++ Book/Basic.lean" in shown.stdout
    assert lean.read_bytes() == BASIC.encode()

    offline = formalist(*command, "--write", "--json")
    records = json.loads(offline.stdout)
    assert [(each["line"], each["outcome"]) for each in records] == [
        (4, "written"),
        (11, "written"),
        (13, "declined"),
    ]
    assert (offline.returncode, records[2]["problems"][0]["path"]) == (1, "blueprint/src/chapters/one.tex")
    stated = (
        "\\[ n \\le n \\cdot n. \\] -/\r\ntheorem le_square (n : Nat) : n ≤ n * n := by\r\n  sorry\r\n\r\n/--"
    )
    assert stated in lean.read_bytes().decode()

    with ScriptedEndpoint(answering("n ≤ twice n")) as server:
        assert formalist(*command, "--write", env=os.environ | server.environment).returncode == 0
    assert "The double of a number." in server.requests[0].prompt
    text = lean.read_text("utf-8")
    assert text.count("theorem") == 3
    assert text.endswith("theorem le_twice (n : Nat) : n ≤ twice n := by\n  sorry\n\nend Book\n")
    lake_build(tmp_path)


def test_leanarchitect_stubs(formalist, tmp_path):
    tactic = "macro docComment step:tactic : tactic => pure step\n"
    lakefile = (tmp_path / "lakefile.toml").read_text() + '[[lean_lib]]\nname = "Architect"\n'
    write(
        tmp_path, {"lakefile.toml": lakefile, "Architect.lean": ARCHITECT + tactic, "Book/Basic.lean": STUBS}
    )
    lake_build(tmp_path)
    lean, command = tmp_path / "Book/Basic.lean", ("formalize", "Book/Basic.lean", "--write")

    assert "Formalized 1 of 2" in formalist(*command).stderr
    offline = STUBS.replace(": (sorry : Prop)", "(n : Nat) : n ≤ n * n", 1)
    assert lean.read_text("utf-8") == offline

    with ScriptedEndpoint(answering("n ≤ twice n")) as server:
        assert formalist(*command, env=os.environ | server.environment).returncode == 0
    assert "The double of a number." in server.requests[0].prompt
    assert lean.read_text("utf-8") == offline.replace(": (sorry : Prop)", "(n : Nat) : n ≤ twice n")
