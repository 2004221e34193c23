"""Following the editor's files and settings."""

from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from formalist.lsp.buffers import Buffer
from formalist.lsp.editor import Editor
from formalist.provers.registry import language_of
from formalist.settings import Settings
from formalist.statement.source import Document


def configure(editor: Editor, given: object) -> None:
    with editor.telling_errors():
        editor.settings = Settings.parse(given)
        _changed(editor, *editor.buffers.values())


def _changed(editor: Editor, *buffers: Buffer) -> None:
    for buffer in buffers:
        for listener in editor.on_change:
            listener(buffer)


def register(editor: Editor) -> None:
    server = editor.server
    encoding = types.PositionEncodingKind(server.server_capabilities.position_encoding).value

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        if (path := to_fs_path(item.uri)) and (language := language_of(Path(path), item.language_id)):
            document = Document(Path(path), item.text, item.version)
            editor.buffers[item.uri] = Buffer(item.uri, language, document, encoding)
            _changed(editor, editor.buffers[item.uri])

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        if buffer := editor.buffers.get(params.text_document.uri):
            buffer.change(params.text_document.version, params.content_changes)
            _changed(editor, buffer)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        if saved := editor.buffers.get(params.text_document.uri):
            # Any of the others may import it.
            others = (b for b in editor.buffers.values() if b.language is saved.language and b is not saved)
            _changed(editor, saved, *others)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        if buffer := editor.buffers.pop(params.text_document.uri, None):
            editor.stop(buffer)
            server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(buffer.uri, []))
            editor.start(buffer, "release", _release(editor, buffer))

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def did_configure(params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and "formalist" in params.settings:
            configure(editor, params.settings["formalist"])


async def _release(editor: Editor, buffer: Buffer) -> None:
    await editor.prover(buffer).release(buffer.document)
