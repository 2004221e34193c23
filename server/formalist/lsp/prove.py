"""The code actions at a hole. All are commands, since a search needs progress and a cancel button."""

from collections.abc import Sequence
from functools import partial

from lsprotocol import types

from formalist.actions.proofs import Attempt
from formalist.actions.prove import prove, prove_all, suggest
from formalist.lsp.buffers import Buffer
from formalist.lsp.commands import PROVE, PROVE_ALL, SUGGEST_STEPS
from formalist.lsp.editor import CHANGED, Editor
from formalist.lsp.entries import entry, located
from formalist.lsp.offers import cost
from formalist.lsp.progress import progress
from formalist.lsp.snapshots import between_edits
from formalist.lsp.suggestions import menu
from formalist.provers.proving import Hole
from formalist.statement.source import FormalistError, Span

THIS = "Prove this"
WITH_MODEL = "Prove this with the model"
STEPS = "Suggest next steps"
ALL = "Prove all in this file"
MODEL_SECONDS = 120
LONGER = "The setting `proofSeconds` allows a longer search."


def register(editor: Editor) -> None:
    editor.code_actions.append(partial(_list, editor))
    editor.commands[PROVE] = partial(_prove, editor)
    editor.commands[SUGGEST_STEPS] = partial(_suggest, editor)
    editor.commands[PROVE_ALL] = partial(_prove_all, editor)


def _list(editor: Editor, buffer: Buffer, params: types.CodeActionParams) -> list[types.CodeAction]:
    holes = editor.prover(buffer).tactician.holes(buffer.document)
    if holes and types.CodeActionKind.Source in (params.context.only or ()):
        return [entry(ALL, types.CodeActionKind.Source, PROVE_ALL, buffer.uri)]
    if not (hole := _meant(editor, buffer, holes, buffer.positions.span(params.range))):
        return []
    kind, place = types.CodeActionKind.QuickFix, located(buffer, hole.span)
    entries = [entry(THIS, kind, PROVE, *place)]
    if editor.models.is_configured:
        entries.append(entry(WITH_MODEL, kind, PROVE, *place, True))
    entries.append(entry(STEPS, kind, SUGGEST_STEPS, *place))
    if len(holes) > 1:
        entries.append(entry(ALL, kind, PROVE_ALL, buffer.uri))
    return entries


def _meant(editor: Editor, buffer: Buffer, holes: Sequence[Hole], selection: Span) -> Hole | None:
    """The nearest on the selected lines, or else an empty line that is indented, unlike one after a proof."""
    lines = buffer.positions.whole_lines(selection)
    if near := [hole for hole in holes if hole.span.touches(lines)]:
        return min(
            near, key=lambda hole: max(hole.span.start - selection.end, selection.start - hole.span.end)
        )
    hole = editor.prover(buffer).tactician.hole_at(buffer.document, selection.end)
    return hole if hole and not hole.typed and lines.start < selection.start == selection.end else None


def followed_hole(editor: Editor, buffer: Buffer, version: int, listed: Span) -> Hole:
    span = buffer.track(listed, version)
    hole = editor.prover(buffer).tactician.hole_at(buffer.document, span.end) if span else None
    if not hole or hole.span != span:
        raise FormalistError(CHANGED)
    return hole


async def _prove(
    editor: Editor, uri: str, version: int, start: int, end: int, with_model: bool = False
) -> None:
    buffer = editor.buffer(uri)
    prover, hole = editor.prover(buffer), partial(followed_hole, editor, buffer, version, Span(start, end))
    seconds = max(editor.settings.at(buffer.document.path).proof_seconds, MODEL_SECONDS if with_model else 0)
    with progress(editor, "Proving", cancellable=True, after=0) as report:
        model = editor.models.for_action(report) if with_model else None
        attempt = await between_edits(
            editor, buffer, lambda document: prove(prover, document, hole(), seconds, model)
        )
    if attempt.edits:
        await editor.apply(THIS, editor.workspace_edit(buffer, attempt.edits))
    advice = f" {LONGER}" if attempt.status == "not found" else ""
    kind = types.MessageType.Info if attempt.status == "proved" else types.MessageType.Warning
    editor.tell(f"{_verdict(attempt)}{advice}{cost(model)}", kind)


async def _suggest(editor: Editor, uri: str, version: int, start: int, end: int) -> None:
    buffer = editor.buffer(uri)
    prover, hole = editor.prover(buffer), partial(followed_hole, editor, buffer, version, Span(start, end))
    with progress(editor, "Trying steps", cancellable=True, after=0):
        steps = await between_edits(
            editor,
            buffer,
            lambda document: suggest(
                prover, document, hole(), editor.settings.at(buffer.document.path).proof_seconds
            ),
        )
    document = buffer.document
    if not steps:
        editor.tell(f"No step was found. “{THIS}” says why.", types.MessageType.Warning)
    elif (number := await editor.ask("Each of these steps has run in the prover.", menu(steps))) is not None:
        editor.require_current(buffer, document)
        await editor.apply(STEPS, editor.workspace_edit(buffer, steps[number].edits))


async def _prove_all(editor: Editor, uri: str) -> None:
    buffer = editor.buffer(uri)
    prover = editor.prover(buffer)
    with progress(editor, "Proving", cancellable=True, after=0) as report:
        attempts = await between_edits(
            editor,
            buffer,
            lambda document: prove_all(
                prover, document, report, editor.settings.at(buffer.document.path).proof_seconds
            ),
        )
    if edits := [edit for attempt in attempts for edit in attempt.edits]:
        await editor.apply(ALL, editor.workspace_edit(buffer, edits))
    for attempt in attempts:
        editor.log(_verdict(attempt))
    editor.tell(_tally(attempts) if attempts else "Found nothing to prove.")


def _verdict(attempt: Attempt) -> str:
    return f"{attempt.hole.name or 'The goal'}: {attempt.summary.removesuffix('.')}."


def _tally(attempts: Sequence[Attempt]) -> str:
    proved = sum(attempt.status == "proved" for attempt in attempts)
    notable = (_verdict(each) for each in attempts if each.status in ("failed", "proved assuming"))
    return " ".join([f"Proved {proved} of {len(attempts)}.", *notable, "The log has each goal's result."])
