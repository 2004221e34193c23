"""A small editor on pytest-lsp. It does its own position arithmetic, so that it checks the server's."""

import asyncio
import re
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pytest_lsp import make_test_lsp_client

PATIENCE = 180
CURSOR = "‸"
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def capabilities(encoding, modern, shows_files=False, inline=False):
    resolve = types.ClientCodeActionResolveOptions(["edit"]) if modern else None
    kinds = types.ClientCodeActionLiteralOptions(types.ClientCodeActionKindOptions([])) if modern else None
    return types.ClientCapabilities(
        general=types.GeneralClientCapabilities(position_encodings=[encoding]),
        window=types.WindowClientCapabilities(
            work_done_progress=modern, show_document=types.ShowDocumentClientCapabilities(shows_files)
        ),
        workspace=types.WorkspaceClientCapabilities(
            apply_edit=True, workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=modern)
        ),
        text_document=types.TextDocumentClientCapabilities(
            code_action=types.CodeActionClientCapabilities(
                code_action_literal_support=kinds, resolve_support=resolve
            ),
            inline_completion=types.InlineCompletionClientCapabilities() if inline else None,
        ),
    )


@asynccontextmanager
async def editing(
    env=None,
    *,
    encoding="utf-16",
    modern=True,
    shows_files=False,
    inline=False,
    options=None,
    experimental=None,
):
    session = Session(encoding)
    await session.client.start_io(sys.executable, "-m", "formalist", "serve", env=env)
    try:
        params = types.InitializeParams(
            capabilities(encoding, modern, shows_files, inline), initialization_options=options
        )
        params.capabilities.experimental = experimental
        await session.client.initialize_session(params)
        yield session
    finally:
        if session.process.returncode is None:
            await asyncio.wait_for(session.client.shutdown_session(), PATIENCE)
        await session.client.stop()


class Session:
    def __init__(self, encoding):
        self.client = client = make_test_lsp_client()
        self.codec, self.unit = CODECS[encoding]
        self.files = {}
        self.questions = []
        self.answer = None
        """The index that the user picks when asked."""
        self._news = asyncio.Event()
        # lsprotocol takes any action that has a command for a bare command.
        converter = client.protocol._converter
        converter.register_structure_hook(
            types.Command | types.CodeAction,
            lambda raw, _: converter.structure(raw, types.CodeAction if "kind" in raw else types.Command),
        )
        handle = client.protocol.handle_message

        def observe(message):
            handle(message)
            self._news.set()

        client.protocol.handle_message = observe

        @client.feature(types.WORKSPACE_APPLY_EDIT)
        def apply_edit(params):
            self.apply(params.edit)
            return types.ApplyWorkspaceEditResult(applied=True)

        @client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)
        def ask(params):
            self.questions.append(params)
            return None if self.answer is None else params.actions[self.answer]

    @property
    def process(self):
        return self.client._server

    @property
    def messages(self):
        return [each.message for each in self.client.messages]

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not (result := condition()):
                self._news.clear()
                await self._news.wait()
        return result

    def open(self, path, marked):
        """One ‸ in the text is the cursor, and two are a selection."""
        file = self.files[path.as_uri()] = File(self, path, marked)
        path.write_bytes(file.text.encode())
        item = types.TextDocumentItem(file.uri, "plaintext", file.version, file.text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return file

    def reset(self):
        for file in self.files.values():
            self.client.text_document_did_close(types.DidCloseTextDocumentParams(file.identifier))
        for record in (self.files, self.questions, self.client.messages):
            record.clear()
        self.answer = None

    def apply(self, edit):
        changes = dict(edit.changes or {})
        for change in edit.document_changes or ():
            uri = change.text_document.uri
            assert change.text_document.version == (self.files[uri].version if uri in self.files else None)
            if uri not in self.files:
                path = Path(to_fs_path(uri))
                self.open(path, path.read_bytes().decode())
            changes[change.text_document.uri] = change.edits
        for uri, edits in changes.items():
            for each in sorted(edits, key=lambda each: each.range.start)[::-1]:
                self.files[uri].change(each.range, each.new_text)


class File:
    def __init__(self, session, path, marked):
        self.session, self.client, self.uri, self.version = session, session.client, path.as_uri(), 1
        self.identifier = types.TextDocumentIdentifier(self.uri)
        self.text = marked.replace(CURSOR, "")
        marks = [match.start() - n for n, match in enumerate(re.finditer(CURSOR, marked))] or [0]
        self.selection = self.range(marks[0], marks[-1])

    def range(self, start, end):
        return types.Range(self._position(start), self._position(end))

    def find(self, words):
        start = self.text.index(words)
        return self.range(start, start + len(words))

    def _position(self, offset):
        *above, line = self.text[:offset].split("\n")
        return types.Position(len(above), len(line.encode(self.session.codec)) // self.session.unit)

    def _offset(self, position):
        *above, line = self.text.split("\n")[: position.line + 1]
        before = line.encode(self.session.codec)[: position.character * self.session.unit]
        return sum(len(each) + 1 for each in above) + len(before.decode(self.session.codec))

    def covered(self, range):
        return self.text[self._offset(range.start) : self._offset(range.end)]

    def change(self, range, text):
        self.text = self.text[: self._offset(range.start)] + text + self.text[self._offset(range.end) :]
        self.version += 1
        target = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri)
        change = types.TextDocumentContentChangePartial(range, text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(target, [change]))

    def replace(self, old, new):
        self.change(self.find(old), new)

    def diagnostics(self, **fields):
        found = self.client.diagnostics.get(self.uri, ())
        return [each for each in found if all(getattr(each, name) == value for name, value in fields.items())]

    async def wait_for(self, **fields):
        return await self.session.until(lambda: self.diagnostics(**fields))

    async def actions(self, only=None):
        """“Decompose” accompanies every offer, so it is listed only when its kind is asked for."""
        params = types.CodeActionParams(self.identifier, self.selection, types.CodeActionContext([], only))
        listed = await self.client.text_document_code_action_async(params)
        return [action for action in listed if only or not action.title.startswith("Decompose")]

    async def take(self, action):
        if isinstance(action, types.Command):
            action = types.CodeAction(action.title, command=action)
        if not action.command and not action.edit:
            action = await self.client.code_action_resolve_async(action)
        if action.edit:
            self.session.apply(action.edit)
        if command := action.command:
            params = types.ExecuteCommandParams(command.command, command.arguments)
            await self.client.workspace_execute_command_async(params)

    async def quick_fix(self):
        action = (await self.actions())[0]
        assert action.title.startswith("Formalize")
        await self.take(action)

    async def hover(self):
        hover = await self.client.text_document_hover_async(
            types.HoverParams(self.identifier, self.selection.start)
        )
        return hover and hover.contents.value
