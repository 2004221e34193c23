"""Replays of what a capable model answered. The replies are model-written; the provers are real."""

import json
import tomllib
from pathlib import Path

import pytest
import pytest_asyncio

from formalist.actions.formalize import formalize
from formalist.model.client import connect
from formalist.provers.agda.prover import AgdaProver
from formalist.provers.lean.prover import LeanProver
from formalist.statement.source import Document
from tests.model.endpoint import ScriptedEndpoint
from tests.provers.agda.projects import installed_agda, make_project

pytestmark = pytest.mark.asyncio(loop_scope="module")
TRANSCRIPTS = json.loads(Path(__file__).with_name("transcripts.json").read_text("utf-8"))["transcripts"]
STATEMENTS = Path(__file__).parents[2] / "benchmarks" / "library_statements.toml"
HEADERS = {file["name"]: file["header"] for file in tomllib.loads(STATEMENTS.read_text("utf-8"))["files"]}
COMMENTS = {".lean": "\n/-- {} -/\n", ".agda": "\n-- | {}\n"}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def project(tmp_path_factory):
    provers = {".lean": LeanProver(), ".agda": AgdaProver()}
    root = make_project(tmp_path_factory.mktemp("library"))
    for name, header in HEADERS.items():
        (root / name).write_text(header, "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in installed_agda("2.6", tmp_path_factory.mktemp("agda-home")).environment.items():
            patch.setenv(name, value)
        yield root, provers
        for prover in provers.values():
            await prover.close()


@pytest.mark.parametrize("transcript", TRANSCRIPTS, ids=lambda each: each["prose"][:40])
async def test_the_replies_still_give_their_statement(project, transcript):
    root, provers = project
    path = root / transcript["file"]
    prover = provers[path.suffix]
    document = Document(path, HEADERS[path.name] + COMMENTS[path.suffix].format(transcript["prose"]))
    with ScriptedEndpoint(*transcript["replies"]) as server:
        async with connect(server.settings()) as endpoint:
            result = await formalize(
                prover, document, prover.scanner.comments(document)[-1], endpoint.model()
            )
    assert result.problems == ()
    assert result.settled.draft.text == transcript["statement"]
    assert result.settled.read_back
    assert len(server.requests) == len(transcript["replies"])
