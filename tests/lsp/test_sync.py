import asyncio
from pathlib import Path
from unittest.mock import AsyncMock, Mock

from lsprotocol import types

from formalist.actions.limits import FILE_SIZE
from formalist.lsp import sync
from formalist.lsp.buffers import Buffer
from formalist.lsp.editor import Editor
from formalist.provers.registry import Language, Provers
from formalist.statement.source import Document


async def test_closing_a_file_that_has_grown_past_the_limit_releases_it():
    features, server, prover = {}, Mock(), AsyncMock()
    server.server_capabilities.position_encoding = "utf-16"
    server.feature = lambda name: lambda handler: features.setdefault(name, handler)
    editor = Editor(server, Provers())
    sync.register(editor)
    uri, document = "file:///T.lean", Document(Path("T.lean"), " " * (FILE_SIZE + 1))
    editor.buffers[uri] = Buffer(uri, Language("lean", {}, lambda **_: prover), document, "utf-16")

    before = asyncio.all_tasks()
    closed = types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri))
    features[types.TEXT_DOCUMENT_DID_CLOSE](closed)
    await asyncio.gather(*asyncio.all_tasks() - before)

    prover.release.assert_awaited_once_with(document)
