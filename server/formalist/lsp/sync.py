"""Following the editor's files and settings."""

import json
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.uris import to_fs_path

from formalist.lsp.buffers import Buffer
from formalist.lsp.editor import Editor
from formalist.provers.registry import blueprint_language, language_of
from formalist.settings import ModelSettings, Settings
from formalist.statement.source import Document

TUNE_MODEL = "formalist/tuneModel"


def configure(editor: Editor, given: object, *, at_start: bool = False) -> None:
    with editor.telling_errors():
        editor.settings = settings = Settings.parse(given)
        if at_start:
            editor.models.chosen = settings.model
        elif settings.model.model_fields_set and settings.model != editor.models.chosen:
            # Editors merge a workspace's own settings into this message.
            editor.tell(
                "The `model` settings were ignored. They are taken only from `initializationOptions`, the "
                "environment and your configuration file.",
                types.MessageType.Warning,
            )
        editor.changed(*editor.buffers.values())


def register(editor: Editor) -> None:
    server = editor.server

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        if not (path := to_fs_path(item.uri)):
            return
        document = Document(Path(path), item.text, item.version)
        if language := language_of(document.path, item.language_id):
            editor.buffers[item.uri] = Buffer(item.uri, language, document, editor.encoding)
            editor.changed(editor.buffers[item.uri])
        elif language := blueprint_language(document.path):
            editor.blueprints[item.uri] = Buffer(item.uri, language, document, editor.encoding)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        if buffer := editor.buffers.get(params.text_document.uri):
            buffer.change(params.text_document.version, params.content_changes)
            editor.changed(buffer)
        elif blueprint := editor.blueprints.get(params.text_document.uri):
            blueprint.change(params.text_document.version, params.content_changes)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        if saved := editor.buffers.get(params.text_document.uri):
            # Any of the others may import it.
            others = (b for b in editor.buffers.values() if b.language is saved.language and b is not saved)
            editor.changed(saved, *others)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        editor.blueprints.pop(params.text_document.uri, None)
        if buffer := editor.buffers.pop(params.text_document.uri, None):
            editor.stop(buffer)
            server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(buffer.uri, []))
            editor.start(buffer, "release", _release(editor, buffer))

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def did_configure(params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and "formalist" in params.settings:
            configure(editor, params.settings["formalist"])

    @server.feature(TUNE_MODEL)
    def did_tune(params: Any) -> None:
        """A message of our own, so no editor merges a workspace's settings into it. The endpoint stays."""
        with editor.telling_errors():
            tuned, chosen = ModelSettings.parse(json.loads(params.settings)), editor.models.chosen
            kept = {name: getattr(chosen, name) for name in ("base_url", "api_key")}
            editor.models.chosen = tuned.model_copy(update=kept)
            editor.changed(*editor.buffers.values())


async def _release(editor: Editor, buffer: Buffer) -> None:
    """Not by `editor.prover`, which refuses a file that has grown past the size limit."""
    await editor.provers.of(buffer.language).release(buffer.document)
