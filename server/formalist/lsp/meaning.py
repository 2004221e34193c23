"""The meaning checks of the open files, and the code action that has a model read a comment for them."""

from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary

from lsprotocol import types

from formalist.actions.check import not_checked
from formalist.actions.meaning import Meaning, MeaningChecks
from formalist.lsp.buffers import Buffer
from formalist.lsp.commands import COMPARE
from formalist.lsp.editor import Editor
from formalist.lsp.entries import entry, followed
from formalist.lsp.progress import progress
from formalist.lsp.snapshots import between_edits
from formalist.model.configuration import NO_MODEL
from formalist.provers.protocols import Progress
from formalist.statement.source import Diagnostic, Document, FormalistError, Span

TITLE = "Compare this comment with its theorem, using the model"


@dataclass(slots=True)
class _File:
    checks: MeaningChecks = field(default_factory=MeaningChecks)
    uncompared: list[Span] = field(default_factory=list)
    version: int = 0
    """Of the text that those spans are in."""


class Meanings:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._files: WeakKeyDictionary[Buffer, _File] = WeakKeyDictionary()
        editor.code_actions.append(self._list)
        editor.commands[COMPARE] = self._compare

    async def diagnostics(self, buffer: Buffer, report: Progress) -> list[Diagnostic]:
        file, document = self._files.setdefault(buffer, _File()), buffer.document
        try:
            meaning = await file.checks.run(self._editor.prover(buffer), document, report)
        except FormalistError as error:
            return [not_checked(error)]
        file.uncompared, file.version = meaning.uncompared, document.version
        return meaning.diagnostics

    def forget(self, buffer: Buffer) -> None:
        self._files.pop(buffer, None)

    def _list(self, buffer: Buffer, params: types.CodeActionParams) -> list[types.CodeAction]:
        file, selection = self._files.get(buffer, _File()), buffer.positions.span(params.range)
        comments = (buffer.track(span, file.version) for span in file.uncompared)
        comment = next((span for span in comments if span and span.touches(selection)), None)
        if comment is None or not self._editor.models.is_configured:
            return []
        place = buffer.uri, buffer.document.version, comment.start
        return [entry(TITLE, types.CodeActionKind.Refactor, COMPARE, *place)]

    async def _compare(self, uri: str, version: int, offset: int) -> None:
        editor = self._editor
        buffer = editor.buffer(uri)
        place = partial(followed, buffer, version, offset, offset)
        with progress(editor, "Comparing", cancellable=True, after=0) as report:
            if not (model := editor.models.for_action(report)):
                raise FormalistError(NO_MODEL)

            async def compare(document: Document) -> Meaning:
                checks = self._files.setdefault(buffer, _File()).checks
                return await checks.run(editor.prover(buffer), document, report, model, place())

            # The checks of a newer text drop the results that this adds to.
            meaning = await between_edits(editor, buffer, compare)
        compared = not any(span.start == place().start for span in meaning.uncompared)
        outcome = (
            "Compared; any difference is marked." if compared else "The two could not be compared in full."
        )
        editor.tell(f"{outcome} Used {model.usage}.")
        editor.changed(buffer)
