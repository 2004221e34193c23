"""What there is to say about a file, by producer. The editor and `formalist check` run the same ones."""

from collections.abc import Awaitable, Callable

from formalist.actions.formalize_all import unformalized
from formalist.provers.protocols import Progress, Prover
from formalist.statement.source import Diagnostic, Document

Producer = Callable[[Prover, Document, Progress], Awaitable[list[Diagnostic]]]

HINT = "unformalized"


def scan(prover: Prover, document: Document) -> list[Diagnostic]:
    """What the text alone shows. It is instant, so it runs on every change."""
    return prover.scanner.problems(document) or [
        Diagnostic(comment.span, "hint", HINT, "formalist", "This comment has no formal statement yet.")
        for comment in prover.scanner.comments(document)
        if comment.state != "other"
    ]


async def _ask_prover(prover: Prover, document: Document, progress: Progress) -> list[Diagnostic]:
    return await prover.diagnostics(document, progress)


RELAY = "prover"
PRODUCERS: dict[str, Producer] = {RELAY: _ask_prover}
"""Those that need the prover, in the order in which they run."""


async def check(prover: Prover, document: Document, progress: Progress) -> list[Diagnostic]:
    if problems := prover.scanner.problems(document):
        return problems
    found = [each for produce in PRODUCERS.values() for each in await produce(prover, document, progress)]
    orphans = {comment.span for comment in unformalized(prover, document)}
    hints = [hint for hint in scan(prover, document) if hint.span in orphans]
    return sorted(hints + found, key=lambda diagnostic: diagnostic.span)
