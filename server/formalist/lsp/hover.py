"""The prover's hover, such as the goal and context of a hole."""

from contextlib import suppress

from lsprotocol import types

from formalist.lsp.editor import Editor
from formalist.statement.source import FormalistError


def register(editor: Editor) -> None:
    @editor.server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        # The diagnostics already say why a prover cannot run.
        with suppress(FormalistError):
            buffer = editor.buffer(params.text_document.uri)
            offset = buffer.positions.offset(params.position)
            if not editor.is_quiet(buffer) and (
                text := await editor.prover(buffer).hover(buffer.document, offset)
            ):
                return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text))
        return None
