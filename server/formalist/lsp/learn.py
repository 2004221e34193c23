"""Learning in the editor: one word, or the whole workspace after a preview, and the dependency graph."""

import asyncio
import os
from dataclasses import replace
from difflib import unified_diff
from functools import partial
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from formalist.actions.corpus import Corpus, read_corpus
from formalist.actions.define import Defined, define, unknown_word
from formalist.actions.learn import Learning, learn
from formalist.lsp.buffers import Buffer, difference
from formalist.lsp.commands import DEFINE, LEARN, SHOW_DEPENDENCIES
from formalist.lsp.editor import Editor
from formalist.lsp.entries import entry, followed, located
from formalist.lsp.offers import cost
from formalist.lsp.progress import progress
from formalist.lsp.showing import show_picture, show_text
from formalist.lsp.snapshots import between_edits
from formalist.model.client import Model
from formalist.project import marked_root
from formalist.provers.protocols import Progress
from formalist.statement.source import Document

WORKSPACE = "Learn from the workspace"
WITH_MODEL = "Learn from the workspace, with the model"
GRAPH = "Show the dependency graph"
WRITE = "Write them into this file"


def register(editor: Editor) -> None:
    editor.code_actions.append(partial(_list, editor))
    editor.commands[DEFINE] = partial(_define, editor)
    editor.commands[LEARN] = partial(_learn, editor)
    editor.commands[SHOW_DEPENDENCIES] = partial(_graph, editor)


def _list(editor: Editor, buffer: Buffer, params: types.CodeActionParams) -> list[types.CodeAction]:
    if types.CodeActionKind.Source in (params.context.only or ()):
        kind = types.CodeActionKind.Source
        modelled = [entry(WITH_MODEL, kind, LEARN, buffer.uri, True)] if editor.models.is_configured else []
        return [
            entry(WORKSPACE, kind, LEARN, buffer.uri),
            *modelled,
            entry(GRAPH, kind, SHOW_DEPENDENCIES, buffer.uri),
        ]
    selection = buffer.positions.span(params.range)
    own = (each for each in buffer.all_diagnostics if each.span.touches(selection))
    # Beside Lean's own extension, its errors are known only from the request.
    errors = [*(each.message for each in own), *(str(each.message) for each in params.context.diagnostics)]
    if not (word := unknown_word(editor.prover(buffer), buffer.document, selection, errors)):
        return []
    title = f"Define “{word.of(buffer.document.text)}”, or insert its learned definition"
    return [entry(title, types.CodeActionKind.QuickFix, DEFINE, *located(buffer, word))]


async def _define(editor: Editor, uri: str, version: int, start: int, end: int) -> None:
    buffer = editor.buffer(uri)
    with progress(editor, "Defining", cancellable=True, after=0) as report:
        model = editor.models.for_action(report)

        async def work(document: Document) -> Defined:
            word, corpus = followed(buffer, version, start, end), await _corpus(editor, document)
            return await define(editor.prover(buffer), document, word, corpus, report, model)

        result = await between_edits(editor, buffer, work)
    if result.edits:
        await editor.apply("Define", editor.workspace_edit(buffer, result.edits))
    message = _with_short_paths(editor, buffer.document, result.message) + cost(model)
    editor.tell(message, types.MessageType.Info if result.edits else types.MessageType.Warning)


async def _learn(editor: Editor, uri: str, with_model: bool = False) -> None:
    buffer = editor.buffer(uri)
    with progress(editor, "Learning", cancellable=True, after=0) as report:
        model = editor.models.for_action(report) if with_model else None
        learning = await between_edits(editor, buffer, partial(_learned, editor, buffer, report, model))
    document, summary = buffer.document, learning.summary + cost(model)
    if learning.entries or learning.recurrences or learning.problems:
        await show_text(
            editor, "learned.diff", _with_short_paths(editor, document, _preview(document, learning))
        )
    if not learning.edits:
        editor.tell(f"{summary} There is nothing to write.")
        return
    while (answer := await editor.ask(f"{document.path.name}: {summary}", [WRITE, GRAPH])) == 1:
        await _show_graph(editor, learning)
    if answer is not None:
        editor.require_current(buffer, document)
        edits = learning.edits if document.text.strip() else [difference(document.text, learning.after.text)]
        await editor.apply(WORKSPACE, editor.workspace_edit(buffer, edits))


async def _graph(editor: Editor, uri: str) -> None:
    buffer = editor.buffer(uri)
    with progress(editor, "Finding definitions", cancellable=True, after=0) as report:
        work = partial(_learned, editor, buffer, report, None, with_statements=False)
        learning = await between_edits(editor, buffer, work)
    if learning.entries:
        await _show_graph(editor, learning)
    else:
        editor.tell(learning.summary)


async def _show_graph(editor: Editor, learning: Learning) -> None:
    await show_picture(editor, "dependencies.svg", learning.picture(), "The dependency graph")


async def _learned(
    editor: Editor,
    buffer: Buffer,
    report: Progress,
    model: Model | None,
    document: Document,
    with_statements: bool = True,
) -> Learning:
    """Comparing the formal statements has the prover check every file, which the graph does not need."""
    prover, corpus = editor.prover(buffer), await _corpus(editor, document)
    if not document.text.strip():
        document = await prover.definer.new_module(document.path, "")
    corpus = corpus if with_statements else replace(corpus, sources=())
    return await learn(prover, document, corpus, report, model)


async def _corpus(editor: Editor, document: Document) -> Corpus:
    """A loose file may lie in the home folder, so then only what is open is read."""
    root = _root(editor, document)
    paths = [root] if root else [each.path for each in editor.documents if each.path.exists()]
    return await asyncio.to_thread(read_corpus, paths, editor.documents)


def _root(editor: Editor, document: Document) -> Path | None:
    folders = (Path(to_fs_path(uri) or "") for uri in editor.server.workspace.folders)
    around = (each for each in folders if document.path.is_relative_to(each) and each != Path.home())
    return marked_root(document.path) or next(around, None)


def _with_short_paths(editor: Editor, document: Document, text: str) -> str:
    root = _root(editor, document)
    return text.replace(f"{root}{os.sep}", "") if root else text


def _preview(document: Document, learning: Learning) -> str:
    name, before, after = document.path.name, document.text.splitlines(), learning.after.text.splitlines()
    report = map(str, (*learning.entries, *learning.recurrences, *learning.problems))
    changes = unified_diff(before, after, name, name, lineterm="") if learning.edits else ()
    # The first lines are the least needed, since the question may cover them.
    return "\n".join([f"Preview for {name}", learning.summary, "", *report, "", *changes])
