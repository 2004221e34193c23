"""A report to attach to a bug. It has no key, and none of the user's text but file names and messages."""

from functools import partial

from formalist.actions.examine import examine, table
from formalist.lsp.commands import REPORT
from formalist.lsp.editor import Editor
from formalist.lsp.progress import progress
from formalist.lsp.showing import show_text
from formalist.lsp.status import model_state
from formalist.project import marked_root
from formalist.provers.protocols import Finding


def register(editor: Editor) -> None:
    editor.commands[REPORT] = partial(_report, editor)


async def _report(editor: Editor, client: str = "") -> str:
    """`client` is what the editor has to say of itself."""
    with progress(editor, "Examining the provers", cancellable=True):
        findings = await examine(editor.provers)
    if client:
        findings.append(Finding("Editor", True, client))
    state, detail = model_state(editor)
    findings.append(Finding("Model", state != "failed", detail))
    findings.append(
        Finding(
            "Settings", True, editor.settings.model_dump_json(by_alias=True, exclude={"model", "version"})
        )
    )
    for buffer in editor.buffers.values():
        found = buffer.all_diagnostics
        faults = [each.message for each in found if each.code in ("not-run", "not-checked")]
        size = f"{len(buffer.document.text):,} characters, {len(found)} diagnostics"
        root = marked_root(buffer.document.path)
        facts = [f"{buffer.document.path}: {size}", f"project {root}" if root else "no project", *faults]
        findings.append(Finding("Open file", not faults, "; ".join(facts)))
    report = table(findings)
    await show_text(editor, "report.txt", report)
    return report
