"""Diagnostics that the user has turned off: for a project in its settings, or for one thing by a comment.

-- formalist: silence drift, truncated-subtraction
theorem …
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from formalist.project import project_of
from formalist.provers.protocols import Prover
from formalist.statement.source import Diagnostic, Document, Span

_MARK = "formalist:"
_DIRECTIVE = re.compile(rf"{_MARK}[ \t]*silence[ \t]+([a-z][\w-]*(?:[ \t]*,[ \t]*[a-z][\w-]*)*)")


def audible(
    prover: Prover, document: Document, found: Iterable[Diagnostic], declarations: Sequence[Span] = ()
) -> list[Diagnostic]:
    """A directive holds for the comment or declaration that it stands in, after on its line, or above."""
    everywhere = project_of(document.path).settings.silence
    silenced = list(_silenced(prover, document, declarations)) if _MARK in document.text else []
    return [
        each
        for each in found
        if each.code not in everywhere
        and not any(each.code == code and _holds(region, each.span) for code, region in silenced)
    ]


def without_directives(prose: str) -> str:
    """Blanked, so that offsets stay as they are."""
    return _DIRECTIVE.sub(lambda found: " " * len(found[0]), prose)


def _silenced(prover: Prover, document: Document, declarations: Sequence[Span]) -> Iterator[tuple[str, Span]]:
    text, comments = document.text, prover.scanner.comments(document)
    regions = [*declarations, *(comment.span for comment in comments)]
    for comment in comments:
        if codes := [code for listed in _DIRECTIVE.findall(comment.prose) for code in listed.split(",")]:
            start, end = comment.span.start, comment.span.end
            line = text.rfind("\n", 0, start) + 1
            if text[line:start].strip():
                reach = Span(line, end)
            else:
                reach = Span(start, len(text) - len(text[end:].lstrip()))
            yield from (
                (code.strip(), region) for region in regions if region.touches(reach) for code in codes
            )


def _holds(region: Span, span: Span) -> bool:
    return region.start <= span.start <= region.end
