"""The quick fix on a comment. Listing only reads the prose; the prover is asked once an entry is taken."""

import asyncio
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from weakref import WeakKeyDictionary

from lsprotocol import types
from pydantic import TypeAdapter

from formalist.actions.check import HINT
from formalist.actions.formalize import Choice, Formalization, Offer, foresee, formalize
from formalist.lsp.buffers import Buffer
from formalist.lsp.commands import FORMALIZE
from formalist.lsp.diagnostics import DECLINED, publish
from formalist.lsp.editor import CHANGED, Editor
from formalist.lsp.progress import progress
from formalist.provers.protocols import Comment, Scanner
from formalist.statement.source import Diagnostic, Document, FormalistError, Span


@dataclass(frozen=True, slots=True)
class Ticket:
    """What an entry of the menu stands for. It travels to the editor and back."""

    uri: str
    version: int
    span: Span
    selected: bool
    """Whether the span is a selection, or a whole hinted comment."""
    choice: Choice | None
    """What the user was shown."""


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
                action.edit = await fix.take(fix.ticket(action.data))
        return action


class QuickFix:
    def __init__(self, editor: Editor) -> None:
        self.ticket = TypeAdapter(Ticket).validate_python
        self._editor = editor
        self._rehearsed: WeakKeyDictionary[Buffer, Formalization] = WeakKeyDictionary()

    def entries(self, buffer: Buffer, params: types.CodeActionParams) -> list[types.CodeAction]:
        span = buffer.positions.span(params.range)
        # Editors ask about a diagnostic by giving its range, and a selected word is only a cursor.
        is_marked = any(params.range == diagnostic.range for diagnostic in params.context.diagnostics)
        selected = not is_marked and len(span.of(buffer.document.text).split()) > 1
        comment = _comment_at(self._editor.prover(buffer).scanner, buffer, span, selected)
        if not comment:
            return []
        ticket = partial(
            Ticket, buffer.uri, buffer.document.version, span if selected else comment.span, selected
        )
        subject = "the selection" if selected else "this comment"
        hints = [diagnostic for diagnostic in params.context.diagnostics if diagnostic.code == HINT]
        return [
            self._entry(_title(choice, text, subject), ticket(choice), hints)
            for choice, text in self._choices(buffer, comment) or [(None, "")]
        ]

    def _entry(self, title: str, ticket: Ticket, hints: list[types.Diagnostic]) -> types.CodeAction:
        data = asdict(ticket)
        resolvable = self._editor.supports("text_document.code_action.resolve_support.properties") or ()
        return types.CodeAction(
            title,
            types.CodeActionKind.QuickFix,
            diagnostics=hints or None,
            is_preferred=not ticket.choice or ticket.choice.count == 1,
            command=None if "edit" in resolvable else types.Command(title, FORMALIZE, arguments=[data]),
            data=data,
        )

    def _choices(self, buffer: Buffer, comment: Comment) -> list[tuple[Choice | None, str]]:
        known = self._rehearsed.get(buffer)
        if known and known.comment.prose == comment.prose:
            return [(offer.choice, offer.draft.text) for offer in known.offers]
        return [(choice, "") for choice in foresee(buffer.document, comment)]

    async def rehearse(self, buffer: Buffer) -> None:
        """On a pause, try the comment being written: the prover warms up, and the menu learns the offers."""
        await asyncio.sleep(self._editor.settings.pause)
        with suppress(FormalistError):  # Taking the quick fix reports it.
            prover = self._editor.prover(buffer)
            if comments := [c for c in prover.scanner.comments(buffer.document) if c.state != "other"]:
                nearest = min(comments, key=lambda comment: abs(comment.span.end - buffer.last_edited))
                result = self._rehearsed[buffer] = await formalize(prover, buffer.document, nearest)
                if any(mark.span.touches(nearest.span) for mark in buffer.diagnostics.get(DECLINED, ())):
                    self._mark(buffer, nearest, result.problems)

    def _mark(self, buffer: Buffer, comment: Comment, problems: tuple[Diagnostic, ...]) -> None:
        others = (
            mark for mark in buffer.diagnostics.get(DECLINED, ()) if not mark.span.touches(comment.span)
        )
        publish(self._editor, buffer, DECLINED, [*others, *problems])

    async def execute(self, data: object) -> None:
        """For editors that cannot resolve an action."""
        if edit := await self.take(self.ticket(data)):
            await self._editor.apply("Formalize", edit)

    async def take(self, ticket: Ticket) -> types.WorkspaceEdit | None:
        editor = self._editor
        buffer = editor.buffer(ticket.uri)
        prover = editor.prover(buffer)

        async def attempt(document: Document) -> Formalization:
            span = buffer.track(ticket.span, ticket.version)
            if not span or not (comment := _comment_at(prover.scanner, buffer, span, ticket.selected)):
                raise FormalistError(CHANGED)
            return await formalize(prover, document, comment)

        with progress(editor, "Formalizing", cancellable=True):
            result = await editor.on_latest(buffer, attempt)
        document = buffer.document
        self._mark(buffer, result.comment, () if result.offers else result.problems)
        if not result.offers:
            editor.tell(f"Could not formalize this. {result.problems[0].message}", types.MessageType.Warning)
        elif offer := await self._choose(result, ticket.choice):
            if not editor.is_current(buffer, document):
                return await self.take(replace(ticket, choice=offer.choice))
            editor.tell(f"{offer.summary}.")
            return editor.workspace_edit(buffer, offer.draft.edits)
        return None

    async def _choose(self, result: Formalization, shown: Choice | None) -> Offer | None:
        """The place may give the words another meaning than the menu foresaw. Then the user decides."""
        if offer := result.settled or next((o for o in result.offers if o.choice == shown), None):
            return offer
        titles = [_title(offer.choice, offer.draft.text, "it") for offer in result.offers]
        number = await self._editor.ask("This text needs your choice before it is formalized.", titles)
        return None if number is None else result.offers[number]


def _comment_at(scanner: Scanner, buffer: Buffer, span: Span, selected: bool) -> Comment | None:
    if selected:
        return scanner.selected(buffer.document, span)
    line = buffer.positions.whole_lines(span)
    near = [c for c in scanner.comments(buffer.document) if c.state != "other" and c.span.touches(line)]
    return min(near, key=lambda comment: not comment.span.touches(span), default=None)


def _title(choice: Choice | None, text: str, subject: str) -> str:
    if choice and choice.count > 1:
        subject = f"reading {choice.number} of {choice.count}"
        subject += f": {' '.join(text.split())}" if text else ""
    notes = f" ({'; '.join(choice.notes)})" if choice and choice.notes else ""
    return f"Formalize {subject}{notes}"
