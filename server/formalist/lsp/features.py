"""Every feature of the server. A new one is a module with `register(editor)`, and a line here."""

from contextlib import suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from formalist.lsp import (
    blueprint,
    diagnostics,
    explain,
    extract,
    fold,
    formalize,
    formalize_all,
    hover,
    inline,
    learn,
    lift,
    outline,
    prove,
    report,
    sync,
)
from formalist.lsp.editor import Editor
from formalist.provers.registry import Provers
from formalist.statement.source import FormalistError

FEATURES = (
    sync.register,
    diagnostics.register,
    formalize.register,
    formalize_all.register,
    outline.register,
    blueprint.register,
    hover.register,
    explain.register,
    extract.register,
    prove.register,
    inline.register,
    fold.register,
    learn.register,
    lift.register,
    report.register,
)


def install(server: LanguageServer, provers: Provers, options: object) -> None:
    editor = Editor(server, provers)
    for register in FEATURES:
        register(editor)
    sync.configure(editor, options, at_start=True)

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION)
    def list_actions(params: types.CodeActionParams) -> list[types.CodeAction | types.Command]:
        only = params.context.only
        with suppress(FormalistError):  # Editors ask at every move of the cursor.
            if buffer := editor.blueprints.get(params.text_document.uri):
                actions = blueprint.entries(buffer, params)
            else:
                buffer = editor.buffer(params.text_document.uri)
                actions = [action for provide in editor.code_actions for action in provide(buffer, params)]
            wanted = [action for action in actions if not only or (action.kind or "").startswith(tuple(only))]
            has_literals = editor.supports("text_document.code_action.code_action_literal_support")
            return [action if has_literals else action.command or action for action in wanted]
        return []

    @server.feature(types.WORKSPACE_EXECUTE_COMMAND)
    async def execute(params: types.ExecuteCommandParams) -> object:
        if params.command not in editor.commands:
            raise JsonRpcInvalidParams(f"There is no command {params.command}.")
        with editor.telling_errors():
            return await editor.commands[params.command](*params.arguments or ())
        return None

    @server.feature(types.SHUTDOWN)
    async def shut_down(_: None) -> None:
        for buffer in editor.buffers.values():
            editor.stop(buffer)
        await editor.models.aclose()
        await provers.aclose()
