import json
import os

from lsprotocol import types

from tests.lsp.session import editing

MODEL = {"baseUrl": "http://127.0.0.1:1/v1", "name": "small", "apiKey": "sk-secret"}


def following(session):
    latest = {}

    @session.client.feature("formalist/status")
    def note(status):
        latest[status.subject] = (status.state, status.detail)

    return latest


async def test_the_status_follows_the_prover_and_the_models_settings(lean):
    async with editing(lean.env, options={"model": MODEL}, experimental={"formalistStatus": True}) as session:
        status = following(session)
        session.open(*lean.source("example : 1 = 1 := rfl\n"))
        await session.until(lambda: status.get("lean", [""])[0] == "ready")
        assert status["model"] == ("ready", "small at 127.0.0.1:1, with a key")
        tuned = {"name": "large", "baseUrl": "http://127.0.0.1:2/v1"}
        session.client.protocol.notify("formalist/tuneModel", {"settings": json.dumps(tuned)})
        await session.until(lambda: "large" in status["model"][1])
        assert status["model"] == ("ready", "large at 127.0.0.1:1, with a key")


async def test_a_missing_prover_shows_in_the_status_and_the_report(tmp_path):
    env = os.environ | {"PATH": str(tmp_path), "HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    async with editing(env, options={"model": MODEL}, experimental={"formalistStatus": True}) as session:
        status = following(session)
        await session.open(tmp_path / "A.agda", "module A where\n").wait_for(code="not-run")
        assert status["agda"][0] == "failed"
        asked = types.ExecuteCommandParams("formalist.report", ["An editor 1.0"])
        report = await session.client.workspace_execute_command_async(asked)
    assert "✗ Agda" in report
    assert "A.agda: 15 characters, 1 diagnostics; no project" in report
    assert "An editor 1.0" in report
    assert "sk-secret" not in report
