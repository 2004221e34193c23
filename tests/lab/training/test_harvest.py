"""The compact exchange, and what the online loop keeps of it."""

from contextlib import aclosing
from uuid import uuid4

import pytest
import pytest_asyncio

from formalist.actions.formalize import formalize
from formalist.lab.training.harvest import Harvester
from formalist.model.client import connect
from formalist.model.prompts import Prompts
from formalist.project import project_of
from formalist.provers.registry import Provers, language_of
from formalist.reasoning.translation.compact import UNCOMPARED, doubts_on
from formalist.statement.source import Document
from tests.model.endpoint import ScriptedEndpoint

pytestmark = pytest.mark.asyncio(loop_scope="module")

SOURCES = {
    "lean": "/-- Doubling never shrinks a natural number n. -/\n",
    "agda": "open import Agda.Builtin.Nat\nopen import Agda.Builtin.Equality\n\n-- | Zero is idle.\n",
}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def ask(tmp_path_factory):
    """Runs `work(prover, document, model)` with a model that gives these replies, one for each sample."""
    folder = tmp_path_factory.mktemp("harvest")
    async with aclosing(Provers()) as provers:

        async def ask(work, *replies, language="lean", source=None):
            document = Document(folder / f"A.{language}", source or SOURCES[language])
            with ScriptedEndpoint(*replies) as server:
                changes = {"name": uuid4().hex, "compact": True, "samples": len(replies)}
                async with connect(server.settings().model_copy(update=changes)) as endpoint:
                    return await work(provers.of(language_of(document.path)), document, endpoint.model())

        yield ask


async def formalized(prover, document, model):
    return await formalize(prover, document, prover.scanner.comments(document)[0], model)


async def harvested(prover, document, model):
    harvester = Harvester(prover, document.path.suffix[1:], Prompts(project_of(document.path)), model, 60)
    return [each.example.reply for each in (await harvester.file(document))[1] if each.kind == "statement"]


async def test_a_reply_gets_binders_and_is_not_written_unchecked(ask):
    result = await ask(formalized, "```lean\n∀ (n : Nat), 0 < n → n < 2 * n\n```")
    assert " (n : Nat) (hn : 0 < n) : n < 2 * n := by" in result.offers[0].draft.text
    assert result.offers[0].origin == "model"
    assert result.settled is None and UNCOMPARED in result.problems[0].message


@pytest.mark.parametrize(
    ("reply", "is_written"),
    [
        ("n.nextPowerOfTwo ≥ n", True),
        ("n.nextPowerOfTwo > n", False),
        ("n > 1 → n.nextPowerOfTwo ≥ n", False),
    ],
)
async def test_a_reply_is_checked_with_the_words_of_its_own_constants(ask, reply, is_written):
    source = "/-- For every natural number n, the next power of two of n is at least n. -/\n"
    result = await ask(formalized, f"∀ (n : Nat), {reply}", source=source)
    assert [offer.origin for offer in result.offers] == ["model"]
    assert bool(result.settled) == is_written


@pytest.mark.parametrize("reply", ["by_elab return default", "True\n#eval 1", "x" * 5000])
async def test_an_unsafe_reply_is_not_offered(ask, reply):
    assert not (await ask(formalized, reply)).offers


@pytest.mark.parametrize(
    ("prose", "claim", "doubts"),
    [
        ("x_{12} is below 30.", "x₁₂ < 3", ("lacks the text's 30", "has 3, which the text does not")),
        ("Three times a positive n² exceeds 0.5.", "0 < n → 3 * n ^ 2 > 0.5", ()),
    ],
)
async def test_numbers_must_agree(prose, claim, doubts):
    assert doubts_on(claim, prose) == doubts


TRUE = "∀ (n : Nat), n ≤ 2 * n"


@pytest.mark.parametrize(
    ("replies", "kept"),
    [
        (["∀ (n : Nat), n < 2 * n", TRUE], [TRUE]),
        (["∀ (n : Nat), 2 * n + 1 = n → n = 2"], []),
        (["∀ (n : Nat), n ≤ 7 * n"], []),
    ],
)
async def test_only_a_proved_statement_that_shows_no_fault_is_kept(ask, replies, kept):
    assert await ask(harvested, *replies) == kept


async def test_agda_is_asked_and_harvested_alike(ask):
    assert await ask(harvested, "∀ (n : Nat) → 0 + n ≡ n", language="agda") == ["∀ (n : Nat) → 0 + n ≡ n"]
