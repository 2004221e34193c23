"""Lifting, folding and learning in the editor."""

from pathlib import Path

import pytest
from lsprotocol import types

from formalist.lsp.fold import ANYWAY, CODE, EXTRACT
from formalist.lsp.learn import GRAPH, WORKSPACE, WRITE
from formalist.lsp.lift import TITLES

pytestmark = pytest.mark.asyncio(loop_scope="session")

NOTES = """# Notes

**Definition.** A natural number n is *big* if n > 100.

**Definition.** A natural number n is *huge* if n is big and n > 1000.

**Definition.** A natural number n is *tiny* if n < 3.
"""


def on(*provers):
    return pytest.mark.parametrize("project", provers, indirect=True, scope="session")


both = on("lean", "agda-2.6")


async def take(file, title, only=None):
    [action] = [each for each in await file.actions(only) if each.title == title]
    await file.take(action)


def picture_in(message):
    return Path(message.removeprefix("The dependency graph is in ").removesuffix(".")).read_text("utf-8")


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "formalist.toml").touch()
    (tmp_path / "notes.md").write_text(NOTES, "utf-8")
    return tmp_path


@pytest.fixture
def notes(project):
    (path := project.root / "notes.md").write_text(NOTES, "utf-8")
    yield
    path.unlink()


@both
async def test_a_goal_is_lifted(project, session):
    body = project.pick(
        lean="theorem t (m n : ℕ) : n ≤ n + 1 := by\n  ‸sorry\n",
        agda="t : ∀ (m n : ℕ) → n ≤ n + 1\nt m n = ‸{!!}\n",
    )
    file = session.open(*project.source(body))
    await take(file, TITLES["goal"])
    [message] = session.messages
    name = message.removesuffix(" elaborates, and closes the goal.")
    assert file.text.endswith(f" {name} n\n")


@both
async def test_premises_are_extracted_and_then_used_elsewhere(project, session):
    body = project.pick(
        lean="theorem t (a b c : ℕ) ‸(p : a < b) (q : b < c)‸ : a < c := Nat.lt_trans p q\n\n"
        "theorem u (x y : ℕ) (p : x < y) (q : y < y + 1) : x < y := p\n",
        agda="open import Data.Nat.Properties\n\n"
        "t : ∀ a b c → ‸a < b → b < c‸ → a < c\nt a b c p q = <-trans p q\n\n"
        "u : ∀ x y → x < y → y < y + 1 → x < y\nu x y p q = p\n",
    )
    file = session.open(*project.source(body))
    await take(file, EXTRACT)
    assert session.messages[-1].endswith("The file checks as before.")
    name = session.messages[-1].split("`")[1].split()[0]
    assert project.pick(lean=f"(h : {name} a b c)", agda=f"→ {name} a b c →") in file.text

    file.selection = file.find("y + 1")
    assert [each.title for each in await file.actions() if each.title.startswith("Use")] == []
    await file.wait_for(code=CODE)
    await take(file, f"Use `{name}` here")
    assert f"{name} x y (y + 1)" in file.text
    assert not session.questions


@on("lean")
async def test_a_broken_proof_is_the_users_choice(project, session):
    body = "theorem t (a b c : ℕ) : ‸a < b → b < c‸ → a < c := fun p q => Nat.lt_trans p q\n"
    file = session.open(*project.source(body))
    before = file.text
    await take(file, EXTRACT)
    [question] = session.questions
    assert "would no longer check, at line" in question.message
    assert (file.text, question.actions[0].title) == (before, ANYWAY)


@on("agda-2.6")
async def test_an_unknown_name_is_imported_from_its_library(project, session):
    library, text = project.source(
        project.comment("n is vast if n > 9.") + "IsVast : ℕ → Set\nIsVast n = n > 9\n"
    )
    library.write_text(text, "utf-8")
    file = session.open(*project.source("t : ∀ n → IsV‸ast n → n > 9\nt n p = p\n"))
    await file.wait_for(source="agda")
    await take(file, "Define “IsVast”, or insert its learned definition")
    library.unlink()
    assert f"open import {library.stem}\n" in file.text


@both
@pytest.mark.usefixtures("notes")
async def test_an_unknown_word_is_defined_with_what_it_needs(project, session):
    file = session.open(*project.source(project.comment("Every hu‸ge natural number is positive.")))
    await take(file, "Define “huge”, or insert its learned definition")
    assert "IsTiny" not in file.text
    assert file.text.index("IsBig") < file.text.index("IsHuge") < file.text.index("Every huge")
    assert str(project.root) not in session.messages[-1]


@on("lean")
async def test_learning_is_previewed_before_it_is_written(session, workspace):
    file = session.open(workspace / "Library.lean", "")
    await take(file, WORKSPACE, [types.CodeActionKind.Source])
    assert file.text == ""
    assert "IsTiny" in session.messages[-1]
    assert [each.title for each in session.questions[0].actions] == [WRITE, GRAPH]
    await take(file, GRAPH, [types.CodeActionKind.Source])
    assert all(word in picture_in(session.messages[-1]) for word in ("<svg", "huge"))
    session.answer = 0
    await take(file, WORKSPACE, [types.CodeActionKind.Source])
    assert all(name in file.text for name in ("IsBig", "IsHuge", "IsTiny"))


@on("lean")
async def test_a_definition_clears_the_marks_on_its_word_in_every_comment(project, session):
    claims = [f"Every vast natural number is {each}." for each in ("positive", "nonzero", "at least 2")]
    file = session.open(*project.source("\n".join(map(project.comment, claims))))
    await take(file, "Formalize all in this file", [types.CodeActionKind.Source])
    assert len(file.diagnostics(code="unreadable")) == len(claims)
    definition = "/-- A natural number n is *vast* if n > 9. -/\ndef Vast (n : ℕ) : Prop := n > 9\n"
    file.replace("Mathlib\n\n", f"Mathlib\n\n{definition}\n")
    await session.until(lambda: not file.diagnostics(code="unreadable"))
