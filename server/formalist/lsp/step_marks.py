"""The status of each step of an informal proof: a mark after its words, and a diagnostic with the details."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from lsprotocol import types

from formalist.actions.extractions import StepResult, step_diagnostics
from formalist.lsp.buffers import Buffer
from formalist.lsp.diagnostics import publish
from formalist.lsp.editor import Editor
from formalist.reasoning.extraction.steps import Status
from formalist.statement.source import Document, Span

STEPS = "steps"
_LABELS: dict[Status, str] = {
    "proved": "✓",
    "applied": "✓",
    "waiting": "…",
    "open": "? open",
    "unread": "? unread",
    "false": "✗ false",
    "rejected": "left out",
}


@dataclass(frozen=True, slots=True)
class _Marks:
    labels: dict[Span, str]
    version: int
    """Of the text that the spans are in."""
    true_of: set[str]
    """The text that was worked on, and that with its proof."""


class StepMarks:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._marks: WeakKeyDictionary[Buffer, _Marks] = WeakKeyDictionary()
        editor.on_change.append(self._forget_if_edited)

        @editor.server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
        def inlay_hints(params: types.InlayHintParams) -> list[types.InlayHint]:
            buffer = editor.buffers.get(params.text_document.uri)
            return self._hints(buffer, params.range) if buffer else []

    def show(self, buffer: Buffer, document: Document, steps: Sequence[StepResult]) -> None:
        if not self._editor.is_current(buffer, document):
            return
        known, marks = self._marks.get(buffer), _Marks(_labels(steps), document.version, {document.text})
        self._marks[buffer] = marks
        if marks != known:
            self._redraw()
        if (found := step_diagnostics(steps)) != buffer.diagnostics.get(STEPS):
            publish(self._editor, buffer, STEPS, found)

    def keep_for(self, buffer: Buffer, proved: Document) -> None:
        if marks := self._marks.get(buffer):
            marks.true_of.add(proved.text)

    def _hints(self, buffer: Buffer, visible: types.Range) -> list[types.InlayHint]:
        if not (marks := self._marks.get(buffer)):
            return []
        ends = (
            (buffer.positions.range(_with_delimiter(buffer.document, span)).end, label)
            for words, label in marks.labels.items()
            if (span := buffer.track(words, marks.version))
        )
        return [
            types.InlayHint(end, label, padding_left=True)
            for end, label in ends
            if visible.start <= end <= visible.end
        ]

    def _forget_if_edited(self, buffer: Buffer) -> None:
        if (marks := self._marks.get(buffer)) and buffer.document.text not in marks.true_of:
            del self._marks[buffer]
            buffer.diagnostics.pop(STEPS, None)
            self._redraw()

    def _redraw(self) -> None:
        if self._editor.supports("workspace.inlay_hint.refresh_support"):
            self._editor.server.workspace_inlay_hint_refresh(None)


def _labels(steps: Sequence[StepResult]) -> dict[Span, str]:
    """The links of a chain share their words, which get a tick only if all of them hold."""
    found: dict[Span, set[str]] = {}
    for step in steps:
        found.setdefault(step.span, set()).add(_LABELS[step.status])
    return {span: ", ".join(sorted(labels - {"✓"})) or "✓" for span, labels in sorted(found.items())}


def _with_delimiter(document: Document, words: Span) -> Span:
    """A mark inside the dollar signs would read as part of the formula."""
    closing = next(
        (end for end in ("$$", "$", r"\)", r"\]", "`") if document.text.startswith(end, words.end)), ""
    )
    return Span(words.start, words.end + len(closing))
