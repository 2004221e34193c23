"""“Use `X` here” and “Extract a definition”: a name in place of the clauses that spell it out."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary

from lsprotocol import types

from formalist.actions.fold import Fold, Rewriting, rewriting, usable_definitions
from formalist.actions.name_premises import name_premises
from formalist.lsp.buffers import Buffer, difference
from formalist.lsp.commands import EXTRACT_DEFINITION, USE_DEFINITION
from formalist.lsp.diagnostics import publish
from formalist.lsp.editor import CHANGED, Editor
from formalist.lsp.entries import entry, followed, located
from formalist.lsp.progress import progress
from formalist.lsp.snapshots import between_edits, on_snapshot
from formalist.statement.source import Diagnostic, Document, FormalistError, Span

CODE = "spelled-out"
EXTRACT = "Extract a definition"
ANYWAY = "Change the statement anyway"


def register(editor: Editor) -> None:
    uses = _Uses(editor)
    editor.code_actions.append(uses.entries)
    editor.on_change.append(uses.expire)
    editor.commands[USE_DEFINITION] = uses.run
    editor.code_actions.append(partial(_list_extraction, editor))
    editor.commands[EXTRACT_DEFINITION] = partial(_extract, editor)


def _list_extraction(
    editor: Editor, buffer: Buffer, params: types.CodeActionParams
) -> list[types.CodeAction]:
    selection = buffer.positions.span(params.range)
    signature = editor.prover(buffer).folder.signature_at(buffer.document, selection.start)
    if not signature or len(selection.of(buffer.document.text).split()) < 2:
        return []
    kind = types.CodeActionKind.RefactorExtract
    return [entry(EXTRACT, kind, EXTRACT_DEFINITION, *located(buffer, selection))]


async def _extract(editor: Editor, uri: str, version: int, start: int, end: int) -> None:
    buffer = editor.buffer(uri)
    prover, selection = editor.prover(buffer), partial(followed, buffer, version, start, end)
    with progress(editor, "Extracting", cancellable=True):
        result = await between_edits(
            editor, buffer, lambda document: name_premises(prover, document, selection())
        )
    await _apply(editor, buffer, EXTRACT, result)


async def _apply(editor: Editor, buffer: Buffer, title: str, result: Rewriting) -> None:
    """It is of the present text. If it would break a proof, the user decides."""
    document = buffer.document
    if result.breaks:
        question = f"The statement keeps its meaning, but the file would no longer check, at {result.breaks}"
        if await editor.ask(question, [ANYWAY]) is None:
            return
    editor.require_current(buffer, document)
    await editor.apply(title, editor.workspace_edit(buffer, [difference(document.text, result.after.text)]))
    outcome = f"Mend {result.breaks}" if result.breaks else "The file checks as before."
    editor.tell(
        f"The statement now says `{result.phrase}`, which the prover has shown to be the same. {outcome}"
    )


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
        await _apply(editor, buffer, _title(fold), result)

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
