"""A suggestion as ghost text, and what happens once it is accepted.

A completion changes one line, and VS Code draws it only where it adds to what is there. A proof that needs
more is shown as a comment after the line, and the command that follows acceptance puts it in its place. The
file therefore checks even in an editor that runs no such command.
"""

from dataclasses import asdict, dataclass
from hashlib import sha256

from lsprotocol import types
from pydantic import TypeAdapter

from formalist.actions.proofs import Suggestion
from formalist.lsp.buffers import Buffer, difference
from formalist.lsp.commands import ACCEPT_STEP
from formalist.lsp.editor import CHANGED, Editor
from formalist.lsp.suggestions import summary
from formalist.statement.source import Document, Edit, FormalistError, Span

ARROW = " -- ⇒ "
TITLE = "Accept the step"


@dataclass(frozen=True, slots=True)
class Preview:
    shown: Edit
    """What accepting the ghost text inserts."""
    edits: tuple[Edit, ...]
    """What was checked."""
    digest: str
    """Of the text that both apply to."""


@dataclass(frozen=True, slots=True)
class Acceptance:
    uri: str
    summary: str
    is_notable: bool
    preview: Preview | None


def item(
    editor: Editor, buffer: Buffer, cursor: int, suggestion: Suggestion
) -> types.InlineCompletionItem | None:
    document, text = buffer.document, buffer.document.text
    line, end = buffer.positions.whole_lines(Span(cursor, cursor)), suggestion.hole.span.end
    if not cursor <= end <= line.end or document.edited(suggestion.edits).text == text:
        return None
    can_replace = not editor.declares("formalistGhostTextOnlyAdds")
    match suggestion.edits:
        case [edit] if _is_at(edit, line, cursor) and (can_replace or _only_adds(edit, text, cursor)):
            preview = None
        case _:
            shown = Edit(Span(line.end, line.end), ARROW + suggestion.text.strip().replace("\n", "\n--"))
            edit = Edit(Span(cursor, line.end), text[cursor : line.end] + shown.text)
            preview = Preview(shown, suggestion.edits, _digest(document))
    is_notable = bool(suggestion.assumes) or suggestion.origin == "model"
    acceptance = Acceptance(buffer.uri, summary(suggestion), is_notable, preview)
    command = types.Command(TITLE, ACCEPT_STEP, arguments=[asdict(acceptance)])
    replaced = None if _only_adds(edit, text, cursor) else edit.span.of(text)
    return types.InlineCompletionItem(edit.text, replaced, buffer.positions.range(edit.span), command)


async def accept(editor: Editor, data: object) -> None:
    acceptance = TypeAdapter(Acceptance).validate_python(data)
    if acceptance.preview:
        await _put_in_place(editor, editor.buffer(acceptance.uri), acceptance.preview)
    # A message at every Tab would be noise.
    say = editor.tell if acceptance.is_notable else editor.log
    say(f"The accepted step {acceptance.summary}.")


async def _put_in_place(editor: Editor, buffer: Buffer, preview: Preview) -> None:
    start, shown = preview.shown.span.start, preview.shown.text
    if not buffer.document.text.startswith(shown, start):
        raise FormalistError("The file changed meanwhile, so the step was not put in place of its hole.")
    removal = Edit(Span(start, start + len(shown)), "")
    restored = buffer.document.edited([removal])
    if _digest(restored) != preview.digest:
        await editor.apply(TITLE, editor.workspace_edit(buffer, [removal]))
        raise FormalistError(CHANGED)
    edit = difference(buffer.document.text, restored.edited(preview.edits).text)
    await editor.apply(TITLE, editor.workspace_edit(buffer, [edit]))


def _is_at(edit: Edit, line: Span, cursor: int) -> bool:
    return line.start <= edit.span.start <= cursor <= edit.span.end <= line.end


def _only_adds(edit: Edit, text: str, cursor: int) -> bool:
    before, after = text[edit.span.start : cursor], text[cursor : edit.span.end]
    return edit.text.startswith(before) and after in edit.text[len(before) :]


def _digest(document: Document) -> str:
    return sha256(document.text.encode(errors="surrogatepass")).hexdigest()
