"""Noticing that something which the open files depend on has changed on disk."""

import asyncio
from collections.abc import Callable

from lsprotocol import types

from formalist.lsp.buffers import Buffer
from formalist.lsp.editor import Editor

PATTERNS = (
    "**/{lakefile.toml,lakefile.lean,lake-manifest.json,lean-toolchain,formalist.toml,*.lexicon.toml}",
    "**/.lake/build/lib/**/*.olean",
    "**/*.{agda-lib,agda,lagda,lagda.md,lagda.tex,lagda.rst,lagda.org,lagda.typ,lagda.tree}",
)


def watch(editor: Editor, refresh: Callable[[Buffer], None]) -> None:
    server = editor.server

    @server.feature(types.INITIALIZED)
    async def ask_to_be_told(_: types.InitializedParams) -> None:
        if editor.supports("workspace.did_change_watched_files.dynamic_registration"):
            options = types.DidChangeWatchedFilesRegistrationOptions(
                list(map(types.FileSystemWatcher, PATTERNS))
            )
            wanted = types.Registration("dependencies", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            await server.client_register_capability_async(types.RegistrationParams([wanted]))

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def changed(params: types.DidChangeWatchedFilesParams) -> None:
        for buffer in editor.buffers.values():
            if any(change.uri != buffer.uri for change in params.changes):
                editor.start(buffer, "dependencies", once_quiet(buffer))

    async def once_quiet(buffer: Buffer) -> None:
        """A build writes many files, and each further one starts this wait again."""
        await asyncio.sleep(editor.settings.pause)
        refresh(buffer)
