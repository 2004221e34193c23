"""“Use `X` here” and “Extract a definition”: a name in place of the clauses that spell it out."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from lsprotocol import types

from formalist.actions.fold import Fold, Rewriting, rewriting, usable_definitions
from formalist.lsp.buffers import Buffer
from formalist.lsp.commands import USE_DEFINITION
from formalist.lsp.diagnostics import publish
from formalist.lsp.editor import CHANGED, Editor
from formalist.lsp.entries import entry, located
from formalist.lsp.progress import progress
from formalist.lsp.snapshots import on_snapshot
from formalist.statement.source import Diagnostic, Document, FormalistError, Span

CODE = "spelled-out"
ANYWAY = "Change the statement anyway"


def register(editor: Editor) -> None:
    uses = _Uses(editor)
    editor.code_actions.append(uses.entries)
    editor.on_change.append(uses.expire)
    editor.commands[USE_DEFINITION] = uses.run


async def apply(editor: Editor, buffer: Buffer, title: str, result: Rewriting, done: str) -> None:
    """The edits are to the present text. If they would break a proof, the user decides."""
    document = buffer.document
    if result.breaks:
        question = f"The statement keeps its meaning, but the file would no longer check, at {result.breaks}"
        if await editor.ask(question, [ANYWAY]) is None:
            return
    if not editor.is_current(buffer, document):
        raise FormalistError(CHANGED)
    await editor.apply(title, editor.workspace_edit(buffer, result.edits))
    editor.tell(f"{done} " + (f"Mend {result.breaks}" if result.breaks else "The file checks as before."))


@dataclass(slots=True)
class _Found:
    document: Document
    folds: dict[Span, list[Fold]] = field(default_factory=dict)
    """By signature, for those that have been looked at."""
    looking_at: Span | None = None


class _Uses:
    """A cursor that rests in a statement starts the search. What the prover confirms gets a hint."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._found: WeakKeyDictionary[Buffer, _Found] = WeakKeyDictionary()

    def expire(self, buffer: Buffer) -> None:
        if buffer not in self._found or self._found[buffer].document is not buffer.document:
            self._found[buffer] = _Found(buffer.document)
            buffer.diagnostics.pop(CODE, None)

    def entries(self, buffer: Buffer, params: types.CodeActionParams) -> list[types.CodeAction]:
        self.expire(buffer)
        found, cursor = self._found[buffer], buffer.positions.span(params.range).start
        if not (signature := self._editor.prover(buffer).folder.signature_at(buffer.document, cursor)):
            return []
        if signature not in found.folds and signature != found.looking_at:
            found.looking_at = signature
            self._editor.start(buffer, CODE, self._look(buffer, found, signature))
        kind, place = types.CodeActionKind.QuickFix, located(buffer, signature)
        folds = enumerate(found.folds.get(signature, ()))
        return [entry(_title(fold), kind, USE_DEFINITION, *place, number) for number, fold in folds]

    async def run(self, uri: str, version: int, start: int, end: int, number: int) -> None:
        editor = self._editor
        buffer = editor.buffer(uri)
        if version != buffer.document.version or Span(start, end) not in self._found[buffer].folds:
            raise FormalistError(CHANGED)
        prover, fold = editor.prover(buffer), self._found[buffer].folds[Span(start, end)][number]
        with progress(editor, "Checking the proof", cancellable=True):
            result = await on_snapshot(editor, buffer, lambda document: rewriting(prover, document, fold))
        await apply(editor, buffer, _title(fold), result, f"The statement now says `{fold.phrase}`.")

    async def _look(self, buffer: Buffer, found: _Found, signature: Span) -> None:
        editor = self._editor
        await asyncio.sleep(editor.settings.pause)
        # Nobody asked for this, and the diagnostics say why a prover cannot run.
        with suppress(FormalistError):
            if editor.is_current(buffer, found.document):
                prover = editor.prover(buffer)
                found.folds[signature] = await on_snapshot(
                    editor, buffer, lambda document: usable_definitions(prover, document, signature.start)
                )
                if found.folds[signature]:
                    publish(editor, buffer, CODE, [_hint(f) for folds in found.folds.values() for f in folds])


def _title(fold: Fold) -> str:
    return f"Use `{fold.name}` here"


def _hint(fold: Fold) -> Diagnostic:
    return Diagnostic(
        fold.span, "hint", CODE, "formalist", f"This says `{fold.phrase}`, as the prover has confirmed."
    )
