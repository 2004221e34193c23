"""Read-back in the editor."""

import pytest

from formalist.lsp.explain import REPLACE, WRITE
from tests.lsp.session import editing

pytestmark = pytest.mark.asyncio(loop_scope="session")

SAID = "Let n be a natural number. Then n ≤ n + 1."


def theorem(project):
    return project.pick(
        lean="theorem gr‸ows (n : ℕ) : n ≤ n + 1 := sorry\n", agda="gr‸ows : ∀ n → n ≤ n + 1\ngrows = {!!}\n"
    )


async def test_hover_on_the_name(project, session):
    assert SAID in await session.open(*project.source(theorem(project))).hover()


async def test_the_docstring_is_written_and_replaced(project, session):
    for title, comment in ((WRITE, ""), (REPLACE, project.comment("Old."))):
        file = session.open(*project.source(comment + theorem(project)))
        [action] = [each for each in await file.actions() if each.title == title]
        await file.take(action)
        assert file.text.endswith("\n\n" + project.comment(SAID) + theorem(project).replace("‸", ""))


async def test_beside_the_official_extension_there_is_only_the_read_back(lean):
    async with editing(lean.env, options={"quietFor": ["lean"]}) as editor:
        body = "def tw (n : ℕ) := 2 * n\ntheorem b‸ig (n : ℕ) : n < tw n := sorry\n"
        text = await editor.open(*lean.source(body)).hover()
    assert text.split("\n\n") == [
        "Let n be a natural number. Then `n < tw n`.",
        "*With the project's definitions expanded:* Let n be a natural number. Then n \\< 2n.",
    ]
