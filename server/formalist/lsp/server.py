"""The server as it is until `initialize` is answered. The features load straight after that."""

import asyncio
from collections.abc import Generator
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from formalist import __version__
from formalist.lsp.commands import COMMANDS
from formalist.provers.registry import Provers

# pygls would keep a faulty copy of each file, and run commands where a cancel cannot reach them.
_REPLACED = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_EXECUTE_COMMAND,
)


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: types.InitializeParams) -> Generator[Any, Any, types.InitializeResult]:
        result = yield from super().lsp_initialize(params)
        result.capabilities = self.server_capabilities = types.ServerCapabilities(
            position_encoding=result.capabilities.position_encoding,
            text_document_sync=types.TextDocumentSyncOptions(
                open_close=True, change=types.TextDocumentSyncKind.Incremental, save=True
            ),
            code_action_provider=types.CodeActionOptions(
                [types.CodeActionKind.QuickFix, types.CodeActionKind.Refactor, types.CodeActionKind.Source],
                resolve_provider=True,
            ),
            execute_command_provider=types.ExecuteCommandOptions(list(COMMANDS)),
            hover_provider=True,
            inline_completion_provider=True,
            inlay_hint_provider=True,
            workspace=types.WorkspaceOptions(
                types.WorkspaceFoldersServerCapabilities(supported=True, change_notifications=True)
            ),
        )
        return result


def create_server(provers: Provers) -> LanguageServer:
    server = LanguageServer("formalist", __version__, protocol_cls=_Protocol)
    for method in _REPLACED:
        del server.protocol.fm.builtin_features[method]

    def load_features(options: object) -> None:
        from formalist.lsp.features import install

        install(server, provers, options)

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        # This runs once the answer is sent, and before the next message is handled.
        asyncio.get_running_loop().call_soon(load_features, params.initialization_options)

    return server
