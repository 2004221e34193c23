"""What an edit would break."""

from collections import Counter

from formalist.provers.protocols import Prover
from formalist.statement.source import Diagnostic, Document


async def new_errors(prover: Prover, document: Document, edited: Document) -> list[Diagnostic]:
    """Those of the edited text that the document does not have, in order."""
    if not (errors := await _errors(prover, edited)):
        return []
    more = Counter(map(_gist, errors)) - Counter(map(_gist, await _errors(prover, document)))
    return sorted((error for error in errors if _gist(error) in more), key=lambda error: error.span)


def described(error: Diagnostic, document: Document) -> str:
    line = document.line_of(error.span.start)
    return f"line {line}: {_gist(error)}"


async def _errors(prover: Prover, document: Document) -> list[Diagnostic]:
    return [each for each in await prover.diagnostics(document, lambda _: None) if each.severity == "error"]


def _gist(error: Diagnostic) -> str:
    """The rest of a message may show the goal, which the edit has changed."""
    return error.message.partition("\n")[0]
