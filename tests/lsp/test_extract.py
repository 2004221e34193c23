"""Proving by the informal proof, in an editor."""

import asyncio
import re

import pytest
import pytest_asyncio
from lsprotocol import types

from tests.lsp.session import editing
from tests.lsp.test_proving import AMPLE, entry, open_bar

pytestmark = pytest.mark.asyncio(loop_scope="session")

TITLE = "Prove by the informal proof"


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def warm(lean):
    async with editing(lean.env, options=AMPLE) as session:
        yield session


async def marks(file):
    """Each with the text that it follows, back to the start of the sentence or a “We have”."""
    params = types.InlayHintParams(file.identifier, file.range(0, len(file.text)))
    hints = await file.client.text_document_inlay_hint_async(params)
    before = (file.covered(types.Range(types.Position(0, 0), hint.position)) for hint in hints)
    return [
        (re.split(r"\. (?:We have )?", text)[-1], hint.label)
        for text, hint in zip(before, hints, strict=True)
    ]


async def test_the_proof_goes_in_and_a_false_sentence_stays_marked(lean, session):
    prose = r"/-- Proof. Clearly‸ $a^2 = a$. We have $(a-b)^2 \ge 0$. -/"
    file = session.open(
        *lean.source(f"{prose}\ntheorem t (a b : ℝ) : 2 * a * b ≤ a ^ 2 + b ^ 2 := by\n  sorry\n")
    )
    await file.take(await entry(file, TITLE))
    assert "have h₁ : (a - b) ^ 2 ≥ 0" in file.text
    [warning] = file.diagnostics(code="false-step")
    assert file.covered(warning.range) == "a^2 = a"
    assert await marks(file) == [("Clearly $a^2 = a$", "✗ false"), (r"$(a-b)^2 \ge 0$", "✓")]
    file.replace("(a b : ℝ)", "(a b : ℝ) (h : a = 1)")
    await session.until(lambda: not file.diagnostics(code="false-step"))
    assert await marks(file) == []


async def test_statuses_show_meanwhile_and_cancelling_keeps_what_was_proved(lean, session):
    prose = r"/-- Proof. We have $x^2 \ge 0$. Also $\sin x \le 1$. -/"
    file = session.open(
        *lean.source(f"{prose}\ntheorem t (x : ℝ) : Real.sin x ≤ 1 + x ^ 2 := by\n  sorry‸\n")
    )
    session.answer = 0
    working = asyncio.create_task(file.take(await entry(file, TITLE)))
    [proved] = await file.wait_for(code="step", message="This step is proved from those before it.")
    assert file.covered(proved.range) == r"x^2 \ge 0"
    token = await open_bar(session, "Following the proof")
    session.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
    await working
    assert "have h₁ : x ^ 2 ≥ 0 := Lean" in file.text
    assert "Real.sin x ≤ 1 := by sorry" in file.text
