"""“Formalize all in this file”: a command, since it can be slow enough to need a cancel button."""

from functools import partial

from lsprotocol import types

from formalist.actions.formalize_all import formalize_all, settled_edits, unformalized
from formalist.lsp.buffers import Buffer
from formalist.lsp.commands import FORMALIZE_ALL
from formalist.lsp.diagnostics import DECLINED, publish
from formalist.lsp.editor import Editor
from formalist.lsp.entries import entry
from formalist.lsp.offers import cost
from formalist.lsp.progress import progress

TITLE = "Formalize all in this file"


def register(editor: Editor) -> None:
    editor.code_actions.append(partial(_list, editor))
    editor.commands[FORMALIZE_ALL] = partial(_run, editor)


def _list(editor: Editor, buffer: Buffer, params: types.CodeActionParams) -> list[types.CodeAction]:
    comments = unformalized(editor.prover(buffer), buffer.document)
    lines = buffer.positions.whole_lines(buffer.positions.span(params.range))
    if comments and types.CodeActionKind.Source in (params.context.only or ()):
        kind = types.CodeActionKind.Source
    elif len(comments) > 1 and any(comment.span.touches(lines) for comment in comments):
        kind = types.CodeActionKind.QuickFix
    else:
        return []
    return [entry(TITLE, kind, FORMALIZE_ALL, buffer.uri)]


async def _run(editor: Editor, uri: str) -> None:
    buffer = editor.buffer(uri)
    prover = editor.prover(buffer)
    with progress(editor, "Formalizing", cancellable=True, after=0) as report:
        model = editor.models.for_action(report)
        results = await editor.on_latest(
            buffer, lambda document: formalize_all(prover, document, report, model)
        )
    offers = [result.settled for result in results if result.settled]
    publish(editor, buffer, DECLINED, [problem for result in results for problem in result.problems])
    if offers:
        await editor.apply(TITLE, editor.workspace_edit(buffer, settled_edits(results)))
    lines = [f"Formalized {len(offers)} of {len(results)}." if results else "Found no unformalized comment."]
    if offers:
        origins = " and the ".join(sorted({offer.origin for offer in offers}))
        lines.append(f"Each statement comes from the {origins}, and elaborates.")
    if len(offers) < len(results):
        lines.append("The other comments are marked with the reason.")
    lines += [f"{offer.draft.name}: {'; '.join(offer.notes)}." for offer in offers if offer.notes]
    for offer in offers:
        editor.log(f"{offer.summary}. {offer.read_back}")
    if any(offer.origin == "model" for offer in offers):
        lines.append("Read them: the log has each one's read-back.")
    editor.tell(" ".join(lines) + cost(model))
