"""The comments of an Agda file, read from its text alone."""

import re
from functools import lru_cache

from formalist.provers.agda.insertion import insertion_after
from formalist.provers.agda.literate import LINE_ENDS, blanked
from formalist.provers.agda.outline import Outline, opens_documentation, outline_of
from formalist.provers.protocols import Comment
from formalist.statement.source import Diagnostic, Document, FormalistError, Span

_BLANK_LINE_NEXT = re.compile(rf"[ \t]*(\r\n|[{LINE_ENDS}]|\Z)(?<!\r(?=\n))[ \t]*([{LINE_ENDS}]|\Z)")
_VISIBLE = re.compile(r"\S")
_CLOSERS = {"comment": "-}", "pragma": "#-}", "hole": "!}"}


class AgdaScanner:
    def comments(self, document: Document) -> list[Comment]:
        return list(_comments(document))

    def selected(self, document: Document, selection: Span) -> Comment | None:
        outline = outline_of(document)
        chosen = selection.of(document.text)
        if not chosen.strip():
            return None
        start = selection.end - len(chosen.lstrip())
        selection = Span(start, start + len(chosen.strip()))
        for comment in self.comments(document):
            if comment.span.start <= selection.start and selection.end <= comment.span.end:
                inner = selection.shifted(-comment.span.start)
                before, after = comment.prose[: inner.start], comment.prose[inner.end :]
                prose = blanked(before) + inner.of(comment.prose) + blanked(after)
                return Comment(comment.span, prose, comment.state) if prose.strip() else None
        if any(region.touches(selection) for region in outline.regions):
            return None
        return Comment(selection, selection.of(document.text), "other")

    def problems(self, document: Document) -> list[Diagnostic]:
        return [
            Diagnostic(
                Span(token.span.start, token.span.start + 2),
                "error",
                f"unterminated-{token.kind}",
                "formalist",
                f"This {token.kind} is never closed. End it with `{_CLOSERS[token.kind]}`.",
            )
            for token in outline_of(document).tokens
            if not token.closed
        ]


@lru_cache(maxsize=4)
def _comments(document: Document) -> list[Comment]:
    outline = outline_of(document)
    return [
        Comment(span, outline.prose(span), "unformalized" if _awaits(document, span) else "other")
        for span in outline.comments
    ]


def _awaits(document: Document, comment: Span) -> bool:
    """It opens with a bar, and stands alone at a place where a statement could follow."""
    outline, text = outline_of(document), document.text
    if not opens_documentation(comment.of(text)) or not outline.prose(comment).strip():
        return False
    if text[text.rfind("\n", 0, comment.start) + 1 : comment.start].strip(" \t\f\ufeff"):
        return False
    if not (_BLANK_LINE_NEXT.match(text, comment.end) or _ends_code(outline, comment)):
        return False
    try:
        insertion_after(document, comment)
    except FormalistError:
        return False
    return True


def _ends_code(outline: Outline, comment: Span) -> bool:
    region = outline.region_at(comment.start)
    return region is not None and not _VISIBLE.search(outline.text, comment.end, region.end)
