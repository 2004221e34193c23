"""Hover: the read-back on a declaration's name, and the prover's own, such as the goal of a hole."""

from contextlib import suppress
from weakref import WeakKeyDictionary

from lsprotocol import types

from formalist.actions.explain import EXPANDED, explain
from formalist.lsp.buffers import Buffer
from formalist.lsp.editor import Editor
from formalist.provers.markup import escaped
from formalist.statement.source import FormalistError, Span

_MARKDOWN = "\\*_[]<>&#~$"


def register(editor: Editor) -> None:
    remembered: WeakKeyDictionary[Buffer, dict[Span, list[str]]] = WeakKeyDictionary()
    editor.on_change.append(lambda buffer: remembered.setdefault(buffer, {}).clear())

    async def read_back(buffer: Buffer, offset: int) -> list[str]:
        document, known = buffer.document, remembered.setdefault(buffer, {})
        names = (heading.name_span for heading in editor.prover(buffer).inspector.headings(document))
        name = next((name for name in names if name.start <= offset <= name.end), None)
        if name is None:
            return []
        if name in known:
            return known[name]
        paragraphs = []
        for each in await explain(editor.prover(buffer), document, [name], expand=True):
            paragraphs.append(escaped(each.text, _MARKDOWN))
            if each.expanded:
                paragraphs.append(f"*{EXPANDED[each.language]}* {escaped(each.expanded, _MARKDOWN)}")
        if editor.is_current(buffer, document):
            known[name] = paragraphs
        return paragraphs

    @editor.server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        paragraphs: list[str] = []
        # The diagnostics already say why a prover cannot run.
        with suppress(FormalistError):
            buffer = editor.buffer(params.text_document.uri)
            document, offset = buffer.document, buffer.positions.offset(params.position)
            with suppress(FormalistError):
                paragraphs += await read_back(buffer, offset)
            if not editor.is_quiet(buffer) and (own := await editor.prover(buffer).hover(document, offset)):
                paragraphs.append(own)
        text = "\n\n".join(paragraphs)
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text)) if text else None
