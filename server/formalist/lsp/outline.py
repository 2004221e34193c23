"""“Decompose”: one statement clause by clause, which the user may correct and then insert."""

from dataclasses import dataclass

from lsprotocol import types
from lsprotocol.converters import get_converter

from formalist.actions.decompose import Decomposition, correct, decompose, recomposed
from formalist.lsp.buffers import Buffer
from formalist.lsp.commands import CORRECT_CLAUSE, DECOMPOSE, INSERT_OUTLINE
from formalist.lsp.editor import Editor
from formalist.lsp.entries import entry
from formalist.lsp.offers import announce, choose, cost
from formalist.lsp.outline_records import outline_record
from formalist.lsp.progress import progress
from formalist.lsp.showing import show_text
from formalist.lsp.tickets import Ticket, ticket_at
from formalist.provers.protocols import Comment
from formalist.statement.source import FormalistError, Span

NOTIFICATION = "formalist/outline"
INSERT = "Formalize as in the outline"


@dataclass(frozen=True, slots=True)
class _Shown:
    buffer: Buffer
    ticket: Ticket
    decomposition: Decomposition


def register(editor: Editor) -> None:
    outlines = Outlines(editor)
    editor.code_actions.append(outlines.entries)
    editor.on_change.append(outlines.follow)
    editor.commands[DECOMPOSE] = outlines.decompose
    editor.commands[CORRECT_CLAUSE] = outlines.correct
    editor.commands[INSERT_OUTLINE] = outlines.insert


class Outlines:
    """There is one at a time, as there is one view."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._shown: _Shown | None = None
        self._has_tree = editor.declares("formalistOutline")

    def entries(self, buffer: Buffer, params: types.CodeActionParams) -> list[types.CodeAction]:
        scanner, shown = self._editor.prover(buffer).scanner, self._shown
        if not (found := ticket_at(scanner, buffer, params.range, params.context.diagnostics)):
            return []
        ticket, comment = found
        title = "Decompose the selection" if ticket.selected else "Decompose this comment"
        selection = buffer.positions.range(ticket.span)
        actions = [entry(title, types.CodeActionKind.Refactor, DECOMPOSE, buffer.uri, selection)]
        if shown and shown.buffer is buffer and shown.decomposition.offer and not self._has_tree:
            span = self._place(shown)
            if span and span.touches(comment.span):
                actions.append(entry(INSERT, types.CodeActionKind.QuickFix, INSERT_OUTLINE, buffer.uri))
        return actions

    async def decompose(self, uri: str, range: object) -> object:
        editor, buffer = self._editor, self._editor.buffer(uri)
        prover = editor.prover(buffer)
        if not (found := ticket_at(prover.scanner, buffer, get_converter().structure(range, types.Range))):
            raise FormalistError("Select a statement in a comment, or put the cursor in a hinted comment.")
        ticket = found[0]
        with progress(editor, "Decomposing", cancellable=True, after=0) as report:
            model = editor.models.for_action(report)
            readings = await editor.on_latest(
                buffer,
                lambda document: decompose(prover, document, ticket.comment(prover.scanner, buffer), model),
            )
        if len(offers := [each.offer for each in readings if each.offer]) > 1:
            chosen = await choose(editor, offers, model)
            readings = [each for each in readings if each.offer is chosen]
        if spent := cost(model):
            editor.tell(spent.strip())
        return await self._show(_Shown(buffer, ticket, readings[0])) if readings else None

    async def correct(self, uri: str, label: str | int, translation: str) -> object:
        shown = self._current(uri)
        prover, outline = self._editor.prover(shown.buffer), shown.decomposition.outline
        with progress(self._editor, "Checking", cancellable=True):
            corrected = await self._editor.on_latest(
                shown.buffer,
                lambda document: correct(
                    prover, document, self._comment(shown), outline, str(label), translation
                ),
            )
        if self._shown is not shown:
            raise FormalistError(
                "The outline changed meanwhile, so this correction was not made. Make it again."
            )
        return await self._show(_Shown(shown.buffer, shown.ticket, corrected))

    async def insert(self, uri: str) -> None:
        editor, shown = self._editor, self._current(uri)
        prover, outline = editor.prover(shown.buffer), shown.decomposition.outline
        with progress(editor, "Checking", cancellable=True):
            latest = await editor.on_latest(
                shown.buffer, lambda document: recomposed(prover, document, self._comment(shown), outline)
            )
        if not latest.offer:
            raise FormalistError(
                f"Nothing was inserted, since the statement does not elaborate. {latest.problem}"
            )
        await editor.apply(INSERT, editor.workspace_edit(shown.buffer, latest.offer.draft.edits))
        announce(editor, latest.offer)
        self._shown = None
        self._send(reveal=False)

    def follow(self, buffer: Buffer) -> None:
        """The tree's ranges move with the text, and it goes when its comment is edited."""
        if self._shown and self._shown.buffer.uri == buffer.uri:
            if self._shown.buffer is not buffer:  # It was closed, and is now opened again.
                self._shown = None
            self._send(reveal=False)

    def _current(self, uri: str) -> _Shown:
        shown = self._shown
        if not shown or shown.buffer is not self._editor.buffer(uri) or not self._place(shown):
            raise FormalistError("There is no outline of this file's present text. Take “Decompose” first.")
        return shown

    def _comment(self, shown: _Shown) -> Comment:
        """An outline's spans hold only while the whole comment stays as it was."""
        comment = shown.ticket.comment(self._editor.prover(shown.buffer).scanner, shown.buffer)
        if comment.prose != shown.decomposition.comment.prose:
            raise FormalistError("The comment has changed. Take “Decompose” again.")
        return comment

    def _place(self, shown: _Shown) -> Span | None:
        try:
            return self._comment(shown).span
        except FormalistError:
            return None

    def _record(self) -> dict[str, object] | None:
        if (shown := self._shown) and (span := self._place(shown)):
            return outline_record(shown.buffer, shown.decomposition, span.start).model_dump()
        return None

    def _send(self, *, reveal: bool) -> None:
        if self._has_tree:
            self._editor.server.protocol.notify(NOTIFICATION, {"outline": self._record(), "reveal": reveal})

    async def _show(self, shown: _Shown) -> object:
        self._shown = shown
        self._send(reveal=True)
        if (record := self._record()) and not self._has_tree:
            await show_text(self._editor, "outline.txt", str(record["text"]))
        return record
