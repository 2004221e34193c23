"""What Lean itself says of a snapshot: its messages and its hovers."""

import re
from typing import Any

from formalist.provers.lean.errors import ImportsFailed
from formalist.provers.lean.positions import BOM
from formalist.provers.lean.worker import Worker
from formalist.provers.protocols import Progress
from formalist.statement.source import Diagnostic, Severity, Span

SEVERITIES: dict[int, Severity] = {1: "error", 2: "warning", 3: "information", 4: "hint"}
MARKED = "Lean cannot build a file that starts with a byte order mark. Save it as UTF-8 without BOM."
_EVERY_COMMAND = re.compile(r"expected '.*'add_decl_doc'.*'theorem'.*")
"""What Lean says after a docstring that stands alone: some 900 characters of keywords."""


async def diagnostics(worker: Worker, progress: Progress) -> list[Diagnostic]:
    said = None

    def report(message: str) -> None:
        nonlocal said
        if message != said:
            progress(said := message)

    try:
        await worker.finish(report)
    except ImportsFailed as error:
        if not (error.mistyped and messages(worker)):
            raise
        worker.retire()
    if worker.positions.text.startswith(BOM):
        return [Diagnostic(Span(0, 1), "error", "byte-order-mark", "formalist", MARKED), *messages(worker)]
    return messages(worker)


async def final_messages(worker: Worker) -> list[Diagnostic]:
    await worker.finish()
    return messages(worker)


def messages(worker: Worker) -> list[Diagnostic]:
    def convert(item: dict[str, Any]) -> Diagnostic:
        severity, code = SEVERITIES[item.get("severity", 1)], str(item.get("code", "lean"))
        message = _EVERY_COMMAND.sub("expected a declaration after the docstring", item["message"])
        return Diagnostic(worker.positions.span(item["range"]), severity, code, "lean", message)

    return sorted(map(convert, worker.diagnostics), key=lambda diagnostic: diagnostic.span)


async def hover(worker: Worker, offset: int) -> str | None:
    """On `sorry`, the goal that it stands for."""
    start = worker.positions.text.find("sorry", max(offset - len("sorry"), 0), offset + len("sorry"))
    if start >= 0:
        if (tactic := await worker.ask(start, "$/lean/plainGoal")) and tactic["goals"]:
            return f"```lean\n{tactic['goals'][0]}\n```"
        if term := await worker.ask(start, "$/lean/plainTermGoal"):
            return f"```lean\n{term['goal']}\n```"
    answer = await worker.ask(offset, "textDocument/hover")
    return str(answer["contents"]["value"]) if answer else None
