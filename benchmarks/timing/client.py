"""A small editor. It opens one file in a language server, and retypes what follows the file's own text."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.protocol import JsonRPCNotification

from formalist.provers.lean.toolchain import search_path

CURSOR = "‸"
_CAPABILITIES = types.ClientCapabilities(
    workspace=types.WorkspaceClientCapabilities(apply_edit=True),
    text_document=types.TextDocumentClientCapabilities(
        code_action=types.CodeActionClientCapabilities(
            code_action_literal_support=types.ClientCodeActionLiteralOptions(
                types.ClientCodeActionKindOptions([])
            ),
            resolve_support=types.ClientCodeActionResolveOptions(["edit"]),
        ),
        inline_completion=types.InlineCompletionClientCapabilities(),
    ),
)
_IGNORED = (
    types.CLIENT_REGISTER_CAPABILITY,
    types.WORKSPACE_INLAY_HINT_REFRESH,
    types.WORKSPACE_SEMANTIC_TOKENS_REFRESH,
    types.WINDOW_LOG_MESSAGE,
)


class Editor:
    def __init__(self, file: Path) -> None:
        self.client = client = LanguageClient("benchmark", "1")
        self.file, self.head = types.TextDocumentIdentifier(file.as_uri()), file.read_text("utf-8")
        self.version, self.tail = 0, ""
        self.selection = types.Range(types.Position(0, 0), types.Position(0, 0))
        self._diagnostics: Sequence[types.Diagnostic] = ()
        self._news, self.finished = asyncio.Event(), asyncio.Event()
        self._edits: list[types.WorkspaceEdit] = []
        self._told = ""
        # lsprotocol takes any action that has a command for a bare command.
        converter = client.protocol._converter
        converter.register_structure_hook(
            types.Command | types.CodeAction, lambda raw, _: converter.structure(raw, types.CodeAction)
        )
        # pygls would make a class for each of the ranges in Lean's progress, which takes minutes.
        converter.register_structure_hook(JsonRPCNotification, lambda raw, kind: kind(**raw))
        for method in _IGNORED:
            client.feature(method)(lambda _: None)
        client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)(lambda question: question.actions[0])

        @client.feature(types.WINDOW_SHOW_MESSAGE)
        def told(params: types.ShowMessageParams) -> None:
            self._told = params.message

        @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params: types.PublishDiagnosticsParams) -> None:
            if params.version == self.version:
                self._diagnostics = params.diagnostics
                self._news.set()

        @client.feature("$/lean/fileProgress")
        def progressed(params: dict[str, Any]) -> None:
            if params["textDocument"]["version"] == self.version and not params["processing"]:
                self.finished.set()

        @client.feature(types.WORKSPACE_APPLY_EDIT)
        def apply(params: types.ApplyWorkspaceEditParams) -> types.ApplyWorkspaceEditResult:
            self._edits.append(params.edit)
            return types.ApplyWorkspaceEditResult(applied=True)

    def type(self, marked: str) -> None:
        """One ‸ is the cursor, and two are a selection. The first call opens the file."""
        old = types.Range(self._position(""), self._position(self.tail))
        self.version, self.tail, self._diagnostics = self.version + 1, marked.replace(CURSOR, ""), ()
        ends = marked.partition(CURSOR)[0], marked.rpartition(CURSOR)[0].replace(CURSOR, "")
        self.selection = types.Range(*map(self._position, ends if CURSOR in marked else ("", "")))
        self.finished.clear()
        if self.version == 1:
            item = types.TextDocumentItem(self.file.uri, "plaintext", 1, self.head + self.tail)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        else:
            target = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.file.uri)
            change = types.TextDocumentContentChangePartial(old, self.tail)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(target, [change]))

    async def until(self, wanted: Callable[[types.Diagnostic], bool]) -> None:
        while not any(map(wanted, self._diagnostics)):
            self._news.clear()
            await self._news.wait()

    async def actions(self, kind: types.CodeActionKind | None = None) -> list[types.CodeAction]:
        context = types.CodeActionContext([], [kind] if kind else None)
        params = types.CodeActionParams(self.file, self.selection, context)
        listed = await self.client.text_document_code_action_async(params)
        return [action for action in listed or () if isinstance(action, types.CodeAction)]

    async def take(self, title: str, kind: types.CodeActionKind | None = None) -> str:
        """The file as the action would leave it. It fails if the action makes no edit."""
        action = next((each for each in await self.actions(kind) if each.title.startswith(title)), None)
        assert action, f"“{title}” is not offered"
        self._edits.clear()
        if action.command:
            params = types.ExecuteCommandParams(action.command.command, action.command.arguments)
            await self.client.workspace_execute_command_async(params)
        elif edit := (await self.client.code_action_resolve_async(action)).edit:
            self._edits.append(edit)
        assert self._edits, f"“{title}” made no edit: {self._told}"
        return _edited(self.head + self.tail, (self._edits[0].changes or {})[self.file.uri])

    async def hover(self) -> None:
        params = types.HoverParams(self.file, self.selection.start)
        assert await self.client.text_document_hover_async(params), "there is no hover"

    async def ghost_text(self) -> None:
        context = types.InlineCompletionContext(types.InlineCompletionTriggerKind.Automatic)
        params = types.InlineCompletionParams(context, self.file, self.selection.start)
        assert await self.client.text_document_inline_completion_async(params), "there is no ghost text"

    def _position(self, typed: str) -> types.Position:
        """No text of the benchmark has a character that takes two UTF-16 units."""
        return types.Position(self.head.count("\n") + typed.count("\n"), len(typed.rpartition("\n")[2]))


def _edited(text: str, edits: Sequence[types.TextEdit]) -> str:
    lines = text.split("\n")
    for edit in reversed(edits):
        start, end = edit.range.start, edit.range.end
        joined = lines[start.line][: start.character] + edit.new_text + lines[end.line][end.character :]
        lines[start.line : end.line + 1] = joined.split("\n")
    return "\n".join(lines)


@asynccontextmanager
async def started(command: Sequence[str], file: Path) -> AsyncIterator[Editor]:
    """The file lies in its project's root."""
    editor = Editor(file)
    await editor.client.start_io(*command, cwd=file.parent, env=os.environ | {"PATH": search_path()})
    await editor.client.initialize_async(types.InitializeParams(_CAPABILITIES, root_uri=file.parent.as_uri()))
    editor.client.initialized(types.InitializedParams())
    try:
        yield editor
    finally:
        await editor.client.shutdown_async(None)
        editor.client.exit(None)
        await editor.client.stop()
