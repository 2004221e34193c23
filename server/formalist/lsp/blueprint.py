"""The quick fix on a lemma of a leanblueprint. Its statement goes into a Lean file, open or not."""

import asyncio
from dataclasses import replace
from functools import partial
from pathlib import Path

from lsprotocol import types

from formalist.actions.blueprint import formalize_lemma
from formalist.actions.limits import require_file_size
from formalist.actions.saved import read_saved
from formalist.lsp.buffers import Buffer, difference
from formalist.lsp.commands import FORMALIZE_LEMMA
from formalist.lsp.editor import CHANGED, Editor
from formalist.lsp.entries import entry, followed, located
from formalist.lsp.offers import announce, choose, decline
from formalist.lsp.positions import Positions
from formalist.lsp.progress import progress
from formalist.lsp.showing import show_place
from formalist.provers.blueprint.nodes import Node, nodes
from formalist.provers.blueprint.plan import Plan
from formalist.provers.registry import Language
from formalist.statement.source import Document, FormalistError, Span

TITLE = "Formalize this lemma in Lean"


def register(editor: Editor) -> None:
    editor.commands[FORMALIZE_LEMMA] = partial(_run, editor)


def entries(buffer: Buffer, params: types.CodeActionParams) -> list[types.CodeAction]:
    if not (node := _lemma_at(buffer, buffer.positions.whole_lines(buffer.positions.span(params.range)))):
        return []
    return [entry(TITLE, types.CodeActionKind.QuickFix, FORMALIZE_LEMMA, *located(buffer, node.span))]


def _lemma_at(buffer: Buffer, span: Span) -> Node | None:
    require_file_size(len(buffer.document.text))
    near = [node for node in nodes(buffer.document) if node.is_open and node.span.touches(span)]
    return min(near, key=lambda node: node.span != span, default=None)


async def _run(editor: Editor, uri: str, version: int, start: int, end: int) -> None:
    blueprint = editor.blueprints.get(uri)
    span = blueprint and blueprint.track(Span(start, end), version)
    if not blueprint or not span or not (node := _lemma_at(blueprint, span)):
        raise FormalistError(CHANGED)
    prover, held = editor.prover(blueprint), _open_documents(editor)
    with progress(editor, "Formalizing", cancellable=True, after=0) as report:
        plan = await asyncio.to_thread(
            Plan, blueprint.document.path, lambda path: held.get(path) or _saved(path)
        )
        if module := plan.stated_in(node):
            editor.tell(f"{module.document.path.name} already states this lemma.")
            return
        model = editor.models.for_action(report)
        lemma = await formalize_lemma(prover, plan, node, model)
    if not lemma.result.offers:
        decline(editor, lemma.result, model)
    elif offer := lemma.result.settled or await choose(editor, lemma.result.offers, model):
        followed(blueprint, version, start, end)  # The lemma may have been edited meanwhile.
        after = lemma.with_offer(offer)
        await _write(editor, blueprint.language, plan.library.modules[after.path].document, after)
        announce(editor, offer, model, where=f"In {after.path.relative_to(plan.library.root)}: ")


async def _write(editor: Editor, language: Language, before: Document, after: Document) -> None:
    """Through the editor, whether the file is open or not. It is shown, or the edit would go unseen."""
    target = next((b for b in editor.buffers.values() if b.document.path.resolve() == after.path), None)
    target = target or Buffer(after.path.as_uri(), language, _saved(after.path), editor.encoding)
    if target.document.text != before.text:
        raise FormalistError(CHANGED)
    edit = difference(before.text, after.text)
    await editor.apply(TITLE, editor.workspace_edit(target, [edit]))
    written = Span(edit.span.start, edit.span.start + len(edit.text))
    await show_place(editor, target.uri, Positions(after.text, editor.encoding).range(written))


def _open_documents(editor: Editor) -> dict[Path, Document]:
    return {(path := each.path.resolve()): replace(each, path=path) for each in editor.documents}


def _saved(path: Path) -> Document:
    return Document(path, read_saved(path)[1])
