"""A real llama.cpp server with a 135M-parameter model, which writes no Lean."""

import asyncio
import os
import re
import subprocess
import sys

import httpx2
import pytest

from formalist.model.client import connect
from formalist.model.messages import Message, ModelError
from formalist.settings import ModelSettings
from tests.model.llama import TOOLS, serving

KEY = "sk-formalist-0123456789"


@pytest.fixture(scope="module")
def origin():
    with serving(TOOLS / "small-model/model.gguf", "--api-key", KEY) as address:
        yield address


def settings(origin, **others):
    return ModelSettings.parse({"baseUrl": f"{origin}/v1", "name": "small", "apiKey": KEY} | others)


async def test_an_answer_is_streamed_counted_and_cached(origin):
    question = [Message("user", "What is the capital of France? Answer in one sentence.")]
    async with connect(settings(origin)) as endpoint:
        model = endpoint.model()
        first, second = [await model.ask_text("explain", question) for _ in range(2)]
    assert "Paris" in first
    assert (second, model.usage.calls, model.usage.estimated) == (first, 1, False)


@pytest.mark.parametrize(
    ("message", "key", "words"), [("Check the key", "wrong", 1), ("exceeds the available context", KEY, 9000)]
)
async def test_a_refusal_is_explained(origin, message, key, words):
    async with connect(settings(origin, apiKey=key)) as endpoint:
        with pytest.raises(ModelError, match=message):
            await endpoint.model().ask_text("explain", [Message("user", "word " * words)])


async def test_cancelling_frees_the_slot(origin):
    count = [Message("user", "Continue for ever: " + ", ".join(map(str, range(1, 40))) + ",")]
    async with (
        connect(settings(origin)) as endpoint,
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {KEY}"}, trust_env=False, timeout=120) as http,
    ):

        async def slot_once(condition):
            while not condition(slot := (await http.get(f"{origin}/slots")).json()[0]):
                pass
            return slot

        def written(slot):
            return slot["next_token"][0]["n_decoded"]

        asking = asyncio.create_task(endpoint.model().ask_text("explain", count))
        async with asyncio.timeout(180):
            await slot_once(lambda slot: slot["is_processing"] and written(slot) > 2)
            assert asking.cancel()
            freed = await slot_once(lambda slot: not slot["is_processing"])
    assert freed["next_token"][0]["has_next_token"], "it stopped by itself, not because of the cancel"


def test_junk_is_declined_and_the_file_untouched(origin, tmp_path):
    (tmp_path / "formalist").mkdir()
    (tmp_path / "formalist/config.toml").write_text("[model]\nreplyTokens = 60\ntimeout = 900")
    source = b"/-- Every quasi-compact scheme has a closed point. -/\n"
    (tmp_path / "Schemes.lean").write_bytes(source)
    model = {"FORMALIST_BASE_URL": f"{origin}/v1", "FORMALIST_MODEL": "small", "FORMALIST_API_KEY": KEY}
    done = subprocess.run(
        [sys.executable, "-m", "formalist", "formalize", "--write", "Schemes.lean"],
        cwd=tmp_path,
        env=os.environ | model | {"XDG_CONFIG_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert "could not formalize" in done.stderr
    assert re.search(r"Used \d+ model calls?, [\d,]+ tokens", done.stderr)
    assert (tmp_path / "Schemes.lean").read_bytes() == source
