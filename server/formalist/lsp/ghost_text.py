"""A suggestion as ghost text, and what happens once it is accepted.

Editors draw ghost text only where it adds to what is there, so it cannot replace a `sorry`. Such a proof is
shown after the hole, behind an arrow, and the command that follows acceptance puts it in its place.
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

ARROW = " ⇒ "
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


def item(buffer: Buffer, cursor: int, suggestion: Suggestion) -> types.InlineCompletionItem | None:
    document, line = buffer.document, buffer.positions.whole_lines(Span(cursor, cursor))
    end = suggestion.hole.span.end
    if not cursor <= end <= line.end or document.edited(suggestion.edits).text == document.text:
        return None
    match suggestion.edits:
        case [edit] if _only_adds(edit, document.text, line, cursor):
            preview = None
        case _:
            shown = Edit(Span(end, end), ARROW + suggestion.text.lstrip(" "))
            edit = Edit(Span(cursor, end), document.text[cursor:end] + shown.text)
            preview = Preview(shown, suggestion.edits, _digest(document))
    is_notable = bool(suggestion.assumes) or suggestion.origin == "model"
    acceptance = Acceptance(buffer.uri, summary(suggestion), is_notable, preview)
    command = types.Command(TITLE, ACCEPT_STEP, arguments=[asdict(acceptance)])
    return types.InlineCompletionItem(edit.text, range=buffer.positions.range(edit.span), command=command)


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
    await editor.apply(TITLE, editor.workspace_edit(buffer, [_whole_line_ends(edit, buffer.document.text)]))


def _whole_line_ends(edit: Edit, text: str) -> Edit:
    """No position lies between a CR and its LF."""
    start, end = edit.span.start, edit.span.end
    before = "\r" if text[start - 1 : start + 1] == "\r\n" else ""
    after = "\n" if text[end - 1 : end + 1] == "\r\n" else ""
    return Edit(Span(start - len(before), end + len(after)), before + edit.text + after)


def _only_adds(edit: Edit, text: str, line: Span, cursor: int) -> bool:
    before, after = text[edit.span.start : cursor], text[cursor : edit.span.end]
    is_at_cursor = line.start <= edit.span.start <= cursor <= edit.span.end <= line.end
    return is_at_cursor and edit.text.startswith(before) and after in edit.text[len(before) :]


def _digest(document: Document) -> str:
    return sha256(document.text.encode(errors="surrogatepass")).hexdigest()
