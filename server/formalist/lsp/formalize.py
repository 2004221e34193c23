"""The quick fix on a comment. Listing only reads the prose; the prover is asked once an entry is taken.

An entry that may call the model is always a command, since editors resolve entries unasked.
"""

import asyncio
from contextlib import suppress
from dataclasses import asdict, replace
from weakref import WeakKeyDictionary

from lsprotocol import types

from formalist.actions.check import HINT
from formalist.actions.formalize import foresee, formalize, needs_model
from formalist.actions.offers import Choice, Formalization, Offer
from formalist.lsp.buffers import Buffer
from formalist.lsp.commands import FORMALIZE
from formalist.lsp.diagnostics import DECLINED, publish
from formalist.lsp.editor import Editor
from formalist.lsp.offers import announce, choose, cost, decline, title
from formalist.lsp.progress import NOTICEABLE_SECONDS, progress
from formalist.lsp.tickets import Ticket, ticket_at
from formalist.provers.protocols import Comment
from formalist.statement.source import Diagnostic, FormalistError

REVIEWED_COMMENTS = 20
"""On each pause, the nearest to the edit first."""


def register(editor: Editor) -> None:
    fix = QuickFix(editor)
    editor.code_actions.append(fix.entries)
    editor.commands[FORMALIZE] = fix.execute
    editor.on_change.append(lambda buffer: editor.start(buffer, "rehearsal", fix.rehearse(buffer)))

    @editor.server.feature(types.CODE_ACTION_RESOLVE)
    async def resolve(action: types.CodeAction) -> types.CodeAction:
        if action.data:
            action.command = None
            with editor.telling_errors():
                action.edit = await fix.take(replace(Ticket.parse(action.data), with_model=False))
        return action


class QuickFix:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._rehearsed: WeakKeyDictionary[Buffer, Formalization] = WeakKeyDictionary()
        """By the grammar alone."""

    def entries(self, buffer: Buffer, params: types.CodeActionParams) -> list[types.CodeAction]:
        marks = params.context.diagnostics
        if not (found := ticket_at(self._editor.prover(buffer).scanner, buffer, params.range, marks)):
            return []
        ticket, comment = found
        subject = "the selection" if ticket.selected else "this comment"
        choices, falls_short = self._choices(buffer, comment)
        entries = [
            (title(subject, choice, offer), replace(ticket, choice=choice)) for choice, offer in choices
        ]
        if falls_short and self._editor.models.is_configured:
            entries.insert(0, (f"Formalize {subject} with the model", replace(ticket, with_model=True)))
        hints = [mark for mark in marks if mark.code == HINT]
        entries = entries or [(title(subject, None), ticket)]
        return [self._entry(text, ticket, hints, len(entries) == 1) for text, ticket in entries]

    def _entry(
        self, text: str, ticket: Ticket, hints: list[types.Diagnostic], alone: bool
    ) -> types.CodeAction:
        data = asdict(ticket)
        resolvable = self._editor.supports("text_document.code_action.resolve_support.properties") or ()
        resolved = "edit" in resolvable and not ticket.with_model
        return types.CodeAction(
            text,
            types.CodeActionKind.QuickFix,
            diagnostics=hints or None,
            is_preferred=alone,
            command=None if resolved else types.Command(text, FORMALIZE, arguments=[data]),
            data=None if ticket.with_model else data,
        )

    def _choices(self, buffer: Buffer, comment: Comment) -> tuple[list[tuple[Choice, Offer | None]], bool]:
        """The grammar's, and whether they leave work for a model."""
        known = self._rehearsed.get(buffer)
        if known and known.comment.prose == comment.prose:
            return [(offer.choice, offer) for offer in known.offers], needs_model(known)
        foreseen = foresee(self._editor.prover(buffer).scanner, buffer.document, comment)
        return [(choice, None) for choice in foreseen], all(choice.is_partial for choice in foreseen)

    async def rehearse(self, buffer: Buffer) -> None:
        """On a pause, try the comment being written: the prover warms up, and the menu learns the offers."""
        editor = self._editor
        await asyncio.sleep(editor.settings.pause)
        with suppress(FormalistError):  # Taking the quick fix reports it.
            prover = editor.prover(buffer)
            if not (comments := [c for c in prover.scanner.comments(buffer.document) if c.state != "other"]):
                return
            nearest, *others = sorted(comments, key=lambda each: abs(each.span.end - buffer.last_edited))
            result = self._rehearsed[buffer] = await formalize(prover, buffer.document, nearest)
            if _marks_on(buffer, nearest):
                self._mark(buffer, nearest, result.problems)
            await self._review_marks(buffer, others)
            if not (needs_model(result) and editor.models.is_configured):
                return
            (await prover.place(buffer.document, nearest)).catalog.prepare()
            if buffer.was_typing_in(nearest.span) and editor.models.while_typing:
                with progress(editor, "Formalizing ahead") as report:
                    model = editor.models.for_action(report)
                    # This puts the replies in the cache, for when the user asks.
                    await formalize(prover, buffer.document, nearest, model)
                editor.log(f"Formalized ahead.{cost(model)}")

    async def _review_marks(self, buffer: Buffer, comments: list[Comment]) -> None:
        """A new definition or import may have taught the words that are marked as unreadable."""
        unread = [c for c in comments if any(mark.code == "unreadable" for mark in _marks_on(buffer, c))]
        for comment in unread[:REVIEWED_COMMENTS]:
            result = await formalize(self._editor.prover(buffer), buffer.document, comment)
            if list(result.problems) != _marks_on(buffer, comment):
                self._mark(buffer, comment, result.problems)

    def _mark(self, buffer: Buffer, comment: Comment, problems: tuple[Diagnostic, ...]) -> None:
        others = (
            mark for mark in buffer.diagnostics.get(DECLINED, ()) if not mark.span.touches(comment.span)
        )
        publish(self._editor, buffer, DECLINED, [*others, *problems])

    async def execute(self, data: object) -> None:
        if edit := await self.take(Ticket.parse(data)):
            await self._editor.apply("Formalize", edit)

    async def take(self, ticket: Ticket, accepted: str = "") -> types.WorkspaceEdit | None:
        """`accepted` is a statement that the user chose before the file changed."""
        editor = self._editor
        buffer = editor.buffer(ticket.uri)
        prover = editor.prover(buffer)
        delay = 0 if ticket.with_model else NOTICEABLE_SECONDS
        with progress(editor, "Formalizing", cancellable=True, after=delay) as report:
            model = editor.models.for_action(report) if ticket.with_model else None
            result = await editor.on_latest(
                buffer,
                lambda document: formalize(prover, document, ticket.comment(prover.scanner, buffer), model),
            )
        document = buffer.document
        if not model:
            self._rehearsed[buffer] = result
        self._mark(buffer, result.comment, () if result.offers else result.problems)
        if not result.offers:
            decline(editor, result, model)
            return None
        # The place may give the words another meaning than the menu foresaw. Then the user decides.
        shown = (
            each for each in result.offers if each.choice == ticket.choice or each.draft.text == accepted
        )
        if not (offer := result.settled or next(shown, None) or await choose(editor, result.offers, model)):
            return None
        if not editor.is_current(buffer, document):
            return await self.take(replace(ticket, choice=None), offer.draft.text)
        announce(editor, offer, model)
        return editor.workspace_edit(buffer, offer.draft.edits)


def _marks_on(buffer: Buffer, comment: Comment) -> list[Diagnostic]:
    return [mark for mark in buffer.diagnostics.get(DECLINED, ()) if mark.span.touches(comment.span)]
