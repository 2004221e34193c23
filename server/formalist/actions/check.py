"""What there is to say about a file: by its text alone, by the prover, and by the meaning checks."""

from dataclasses import dataclass

from formalist.actions.formalize_all import unformalized
from formalist.actions.meaning import MeaningChecks, Tally
from formalist.actions.silence import audible
from formalist.model.client import Model
from formalist.provers.protocols import Progress, Prover
from formalist.statement.source import Diagnostic, Document, FormalistError, Span

HINT = "unformalized"


@dataclass(frozen=True, slots=True)
class Checked:
    diagnostics: list[Diagnostic]
    tally: Tally


def scan(prover: Prover, document: Document) -> list[Diagnostic]:
    """What the text alone shows. It is instant, so it runs on every change."""
    return prover.scanner.problems(document) or [
        Diagnostic(comment.span, "hint", HINT, "formalist", "This comment has no formal statement yet.")
        for comment in prover.scanner.comments(document)
        if comment.state != "other"
    ]


def not_checked(error: FormalistError) -> Diagnostic:
    """Silence would pass for approval."""
    message = f"The meaning checks could not run. {error}"
    return Diagnostic(Span(0, 0), "warning", "not-checked", "formalist", message)


async def check(
    prover: Prover, document: Document, progress: Progress, model: Model | None = None
) -> Checked:
    if problems := prover.scanner.problems(document):
        return Checked(problems, Tally())
    orphans = {comment.span for comment in unformalized(prover, document)}
    found = [hint for hint in scan(prover, document) if hint.span in orphans]
    found += await prover.diagnostics(document, progress)
    try:
        meaning = await MeaningChecks().run(prover, document, progress, model)
        found, tally = found + meaning.diagnostics, meaning.tally
    except FormalistError as error:
        found, tally = [*found, not_checked(error)], Tally()
    return Checked(sorted(audible(prover, document, found), key=lambda diagnostic: diagnostic.span), tally)
