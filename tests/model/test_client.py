"""The client against each variation and fault that model servers are known for."""

import asyncio
import logging
import socket
import sqlite3
import subprocess
import sys
import threading
import traceback

import pytest
from pydantic import BaseModel

from formalist.model.cache import ReplyCache
from formalist.model.client import connect
from formalist.model.messages import BadReply, Message, ModelError, OverBudget
from tests.model.endpoint import Body, Events, Failure, ScriptedEndpoint, Stall, delta

KEY = "sk-formalist-0123456789"
GOOD = '{"answer": 1}'
QUESTION = [Message("system", "Be brief."), Message("user", "How many?")]


class Count(BaseModel):
    answer: int


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


async def ask(server, messages=QUESTION, task="translate", sample=0, **settings):
    async with connect(server.settings(**settings)) as endpoint:
        model = endpoint.model()
        assert await model.ask(task, messages, Count, sample) == Count(answer=1)
        return model.usage


def whole(**message):
    return Body({"choices": [{"message": message, "finish_reason": "stop"}]})


REPLIES = {
    "plain": GOOD,
    "fenced, in chatter": f"Sure! {{x}}\n```json\n{GOOD}\n```\nAnything else?",
    "a draft first": f'{{"answer": 7}} No, wait: {GOOD}',
    "think block": f'<think>{{"answer": 7}}</think>{GOOD}',
    "lone closing tag": f'{{"answer": 7, "</think>\n{GOOD}',
    "not streamed": whole(content=GOOD),
    "blocks": whole(content=[{"type": "thinking", "text": '{"'}, {"type": "text", "text": GOOD}]),
    "streamed blocks": Events([delta("stop", content=[{"type": "text", "text": GOOD}])]),
    "null content first": Events([delta(content=None, role="assistant"), delta("stop", content=GOOD)]),
    "reasoning beside": Events([delta(reasoning_content='{"answer": 7}'), delta("stop", content=GOOD)]),
    "reasoning alone": Events([delta("stop", content="", reasoning_content=GOOD)]),
    "empty choices first": Events([{"choices": []}, {"choices": None}, delta("stop", content=GOOD)]),
    "no finish reason": Events([delta(content=GOOD)]),
    "no closing event": Events([delta("stop", content=GOOD)], done=False),
}


@pytest.mark.parametrize("reply", REPLIES.values(), ids=REPLIES)
async def test_the_answer_is_found(server, reply):
    server.script(reply)
    assert (await ask(server)).calls == 1
    [request] = server.requests
    assert request.path == "/v1/chat/completions"
    assert request.body["stream"]
    assert not {"n", "seed", "response_format"} & set(request.body)


JUNK = {
    "no well-formed JSON": "I think it is one.",
    "answer: Input should be a valid integer": '{"answer": "many"}',
    "is empty": whole(content=None),
    "empty": f"<think>{GOOD}",
    "cut off": Events([delta("length", content=GOOD)]),
    "replyTokens": Events([delta(content="x" * 10_000)] * 50),
}


@pytest.mark.parametrize(("fault", "reply"), JUNK.items(), ids=JUNK)
async def test_junk_is_named(server, fault, reply):
    server.script(reply)
    with pytest.raises(BadReply, match=fault):
        await ask(server)


def picky(refuses, refusal):
    return lambda request: refusal if refuses(request.body) else whole(content=GOOD)


DIALECTS = {
    "max_tokens": picky(
        lambda body: "max_completion_tokens" not in body or "max_tokens" in body,
        Failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
    ),
    "temperature": picky(
        lambda body: "temperature" in body, Failure(400, "'temperature' does not support 0")
    ),
    "stream_options": picky(
        lambda body: "stream_options" in body or "max_completion_tokens" in body,
        Body({"detail": [{"loc": ["body", "stream_options"], "msg": "Extra inputs are not permitted"}]}, 422),
    ),
    "stream": picky(lambda body: "stream" in body, Failure(400, "You must be verified to stream this model")),
    "system role": picky(
        lambda body: body["messages"] != [{"role": "user", "content": "Be brief.\n\nHow many?"}],
        Body([{"error": {"code": 400, "message": "System role not supported"}}], 400),
    ),
}


@pytest.mark.parametrize("step", DIALECTS.values(), ids=DIALECTS)
async def test_a_refused_parameter_is_given_up_once(server, step):
    server.script(step)
    async with connect(server.settings()) as endpoint:
        for sample in (0, 1):
            assert (await endpoint.model().ask("translate", QUESTION, Count, sample)).answer == 1
    assert len(server.requests) == 3


async def test_a_reply_limit_beyond_the_model_is_lowered(server):
    server.script(picky(lambda body: body["max_tokens"] > 4096, Failure(400, "max_tokens is too large")))
    await ask(server)


PASSING = {
    "429": Failure(429),
    "Retry-After in seconds": Body({"error": "slow down"}, 429, {"Retry-After": "0.01"}),
    "503": Failure(503),
    "inside a 200": Body({"error": {"code": 502, "message": "provider down"}}),
    "inside a stream": Events([delta(content="{"), {"error": {"code": 429, "message": "busy"}}]),
    "a stream that stops": Events([delta(content='{"answer": 7}')], done=False),
}


@pytest.mark.parametrize("fault", PASSING.values(), ids=PASSING)
async def test_a_passing_fault_is_retried(server, fault):
    server.script(fault, GOOD)
    await ask(server)
    assert len(server.requests) == 2


LASTING = {
    "status 401: Bad key .key.. Check the key": Failure(401, f"Bad key {KEY}"),
    "status 404.*Check the model's name": Failure(404),
    "status 429.*quota": Failure(429),
    "status 500: <h1>Oops": Body("<h1>Oops</h1>", 500, {"retry-after-ms": "1"}),
    "status 400: in an array": Body([{"error": {"message": "in an array"}}], 400),
    "failed: in an array, under 200": Body([{"error": {"message": "in an array, under 200"}}]),
    "failed: no credit for .key.": Body({"error": f"no credit for {KEY}"}),
    "failed: in a stream": Events([{"error": {"message": f"in a stream {KEY}"}}]),
    "content_filter": Events([delta("content_filter")]),
    "not a chat completion": Body("<html>Welcome</html>"),
    "is not a chat": Body({"choices": "none"}),
    "maximum context": Failure(400, "This model's maximum context length is 10 tokens"),
}


@pytest.mark.parametrize(("message", "fault"), LASTING.items(), ids=LASTING)
async def test_a_lasting_fault_is_explained_without_the_key(server, message, fault, caplog):
    caplog.set_level(logging.DEBUG)
    server.script(fault)
    with pytest.raises(ModelError, match=message) as raised:
        await ask(server, apiKey=KEY)
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert KEY not in "".join(traceback.format_exception(raised.value)) + caplog.text


async def test_a_server_that_is_not_running(server):
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        with pytest.raises(ModelError, match="cannot be reached"):
            await ask(server, baseUrl=f"http://127.0.0.1:{unlistening.getsockname()[1]}/v1")


@pytest.mark.parametrize(("length", "server_name"), [(16_000, "fp_ollama"), (40_000, None)])
async def test_a_prompt_cut_in_silence_is_noticed(server, length, server_name):
    counted = {"usage": {"prompt_tokens": 4096, "completion_tokens": 5}, "system_fingerprint": server_name}
    server.script(Events([delta("stop", content=GOOD), counted]))
    with pytest.raises(ModelError, match="cut the prompt to 4,096 tokens"):
        await ask(server, [Message("user", "x" * length)])


async def test_a_time_out_hangs_up(server):
    server.script(Stall())
    with pytest.raises(ModelError, match=r"within 0\.2 s.*model\.timeout"):
        await ask(server, timeout=0.2)


async def test_cancelling_hangs_up_and_frees_the_slot_and_the_budget(server):
    server.script(stall := Stall(), GOOD)
    async with connect(server.settings(concurrency=1, tokenBudget=1000)) as endpoint:
        model = endpoint.model()
        asking = asyncio.create_task(model.ask("translate", QUESTION, Count))
        assert await asyncio.to_thread(stall.started.wait, 60)
        asking.cancel()
        assert await asyncio.to_thread(stall.hung_up.wait, 60)
        assert (await model.ask("translate", QUESTION, Count)).answer == 1


async def test_requests_run_side_by_side_up_to_the_bound(server):
    pair, running, most = threading.Barrier(2, timeout=60), [], []

    def step(request):
        running.append(request)
        most.append(len(running))
        pair.wait()
        running.pop()
        return GOOD

    server.script(step)
    async with connect(server.settings(concurrency=2)) as endpoint:
        await asyncio.gather(*(endpoint.model().ask("translate", QUESTION, Count, n) for n in range(6)))
    assert max(most) == 2
    assert sorted(request.body["temperature"] for request in server.requests) == [0, *[0.8] * 5]


async def test_requests_side_by_side_cannot_overspend(server):
    def spend_all(request):
        usage = {"prompt_tokens": 5, "completion_tokens": request.body["max_tokens"]}
        return Events([delta("stop", content=GOOD), {"usage": usage}])

    server.script(spend_all)
    async with connect(server.settings(tokenBudget=2500, replyTokens=1000)) as endpoint:
        model = endpoint.model()
        asking = (model.ask("translate", QUESTION, Count, n) for n in range(5))
        results = await asyncio.gather(*asking, return_exceptions=True)
        assert sum(isinstance(result, OverBudget) for result in results) == 2
        assert 2400 < model.usage.tokens <= 2500
        await model.afresh().ask("translate", QUESTION, Count, 9)
        assert model.usage.calls == 4


async def test_usage_is_counted_or_else_estimated(server):
    assert str(await ask(server)) == "1 model call, 9 tokens"
    server.script(whole(content=GOOD))
    assert str(await ask(server, sample=1)) == "1 model call, about 12 tokens"


async def test_each_task_may_have_its_own_model(server):
    for task in ("translate", "prove"):
        await ask(server, task=task, tasks={"prove": "prover"})
    assert [request.body["model"] for request in server.requests] == ["scripted", "prover"]


async def test_a_repeated_request_makes_no_call(server):
    await ask(server)
    assert str(await ask(server, tokenBudget=1)) == "no model calls, 1 from the cache"
    await ask(server, sample=1)
    await ask(server, name="another")
    await ask(server, QUESTION[1:])
    assert len(server.requests) == 4


async def test_the_cache_holds_no_key(server, tmp_path):
    server.script(f"Your key is {KEY}. {GOOD}")
    await ask(server, apiKey=KEY)
    stored = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert b"Your key is" in stored
    assert KEY.encode() not in stored


async def test_a_corrupt_cache_is_replaced(server):
    await ask(server)
    (ReplyCache().folder / "cache.db").write_bytes(b"junk" * 5000)
    assert [(await ask(server)).calls for _ in range(2)] == [1, 0]


async def test_a_reply_that_is_garbled_in_the_cache_is_asked_for_again(server):
    server.script(f"Intact. {GOOD}")
    await ask(server)
    for file in ReplyCache().folder.glob("cache.db*"):
        file.write_bytes(file.read_bytes().replace(b"Intact", b"Broken"))
    assert [(await ask(server)).calls for _ in range(2)] == [1, 0]


async def test_a_full_cache_costs_only_speed(server, monkeypatch, caplog):
    await ask(server)
    open_database = sqlite3.connect

    def on_a_full_disk(*arguments, **options):
        connection = open_database(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    monkeypatch.setattr(sqlite3, "connect", on_a_full_disk)
    server.script(GOOD + "!" * 20_000)
    assert [(await ask(server, sample=1)).calls for _ in range(2)] == [1, 1]
    assert "disk is full" in caplog.text


async def test_a_cache_that_cannot_be_made_costs_only_speed(server, tmp_path, monkeypatch):
    (tmp_path / "formalist").touch()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "formalist"))
    await ask(server)


@pytest.mark.parametrize("key", [None, KEY])
async def test_openai_variables_go_nowhere(server, monkeypatch, key):
    with ScriptedEndpoint(GOOD) as other:
        for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "WEBHOOK_SECRET"):
            monkeypatch.setenv(f"OPENAI_{name}", "leak")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: leak\nAuthorization: leak\nUser-Agent: leak")
        for name in ("OPENAI_BASE_URL", "http_proxy"):
            monkeypatch.setenv(name, other.url)
        monkeypatch.setenv("no_proxy", "")
        await ask(server, apiKey=key)
    assert not other.requests
    [request] = server.requests
    assert "leak" not in repr(request)
    assert request.headers.get("authorization") == (key and f"Bearer {key}")


async def test_a_redirect_is_not_followed(server):
    with ScriptedEndpoint(GOOD) as other:
        server.script(Body("", 307, {"Location": f"{other.url}/chat/completions"}))
        with pytest.raises(ModelError, match="status 307"):
            await ask(server)
    assert not other.requests


def test_openai_is_imported_only_for_a_call():
    program = "import sys, formalist.lsp.server, formalist.cli.doctor; sys.exit('openai' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)
