"""The code action that lifts a goal or a step into a lemma."""

from functools import partial

from lsprotocol import types

from formalist.lsp.buffers import Buffer
from formalist.lsp.commands import LIFT
from formalist.lsp.editor import CHANGED, Editor
from formalist.lsp.entries import entry, followed, located
from formalist.lsp.progress import progress
from formalist.lsp.snapshots import between_edits
from formalist.provers.lifting import Lifted, NotLifted
from formalist.statement.source import Document, FormalistError, Span

TITLES = {"goal": "Lift this goal into a lemma", "step": "Lift this step into a lemma"}


def register(editor: Editor) -> None:
    editor.code_actions.append(partial(_list, editor))
    editor.commands[LIFT] = partial(_run, editor)


def _list(editor: Editor, buffer: Buffer, params: types.CodeActionParams) -> list[types.CodeAction]:
    cursor = buffer.positions.span(params.range).start
    if not (liftable := editor.prover(buffer).lifter.liftable(buffer.document, cursor)):
        return []
    place = located(buffer, Span(cursor, cursor))
    return [entry(TITLES[liftable.kind], types.CodeActionKind.RefactorExtract, LIFT, *place)]


async def _run(editor: Editor, uri: str, version: int, start: int, end: int) -> None:
    buffer = editor.buffer(uri)
    lifter = editor.prover(buffer).lifter

    async def lift(document: Document) -> Lifted:
        if not (liftable := lifter.liftable(document, followed(buffer, version, start, end).start)):
            raise FormalistError(CHANGED)
        return await lifter.lift(document, liftable)

    try:
        with progress(editor, "Lifting", cancellable=True):
            lifted = await between_edits(editor, buffer, lift)
    except NotLifted as reason:
        editor.tell(f"This cannot be lifted. {reason}", types.MessageType.Warning)
        return
    await editor.apply(f"Lift {lifted.name}", editor.workspace_edit(buffer, lifted.edits))
    editor.tell(f"{lifted.name} elaborates, and closes the goal.")
