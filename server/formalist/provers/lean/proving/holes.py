"""Where a proof is wanted, read from the text alone."""

import re
from functools import lru_cache
from itertools import pairwise

from formalist.provers.lean.outline import outline
from formalist.provers.lean.scanner import OPEN_ANSWER, Declaration, LeanScanner
from formalist.provers.proving import Hole
from formalist.statement.source import Document, Span

GAPS = ("sorry", "admit")
_GAP = re.compile("|".join(GAPS))
_BEFORE_A_STEP = re.compile(
    r"""(?: .*\bby[ ] | [ ·]*(?:\||case\b|next\b).*?=>[ ] | .*:=[ ](?=[ ]*$) | [ ·]*·[ ] )? [ ]*""",
    re.VERBOSE,
)
_AFTER_THE_CURSOR = re.compile(r"([)\]⟩}]*)[ ]*\r?$", re.MULTILINE)
"""Editors close a bracket as it is opened."""


def holes(document: Document) -> list[Hole]:
    return list(_holes(document))


@lru_cache(maxsize=4)
def _holes(document: Document) -> list[Hole]:
    cut = outline(document.text)
    found = []
    for declaration in LeanScanner().declarations(document):
        if not _GAP.search(document.text, declaration.span.start, declaration.span.end):
            continue
        tokens = cut.command_at(declaration.span.start).tokens
        found += [
            Hole(Span(token.start, token.end), declaration.span, declaration.name)
            for before, token in pairwise(tokens)
            if token.text in GAPS and before.text not in (".", "`")
        ]
    return found


def hole_at(document: Document, offset: int) -> Hole | None:
    cursor = Span(offset, offset)
    if gap := next((hole for hole in holes(document) if hole.span.touches(cursor)), None):
        return gap
    text = document.text
    declaration, after = _declaration_around(document, offset), _AFTER_THE_CURSOR.match(text, offset)
    if declaration is None or after is None:
        return None
    line = text.rfind("\n", 0, offset) + 1
    before = _BEFORE_A_STEP.match(text, line, offset)
    start = before.end() if before else line
    if start <= declaration.name_span.start or not _is_in_a_proof(text, declaration, start):
        return None
    span = Span(start, after.end(1))
    whole = Span(declaration.span.start, max(declaration.span.end, span.end))
    return Hole(span, whole, declaration.name, text[start:offset])


def is_in_a_question(document: Document, hole: Hole) -> bool:
    """Its declaration has an answer that is still open."""
    return bool(OPEN_ANSWER.search(document.text, hole.declaration.start, hole.span.end + 1))


def _declaration_around(document: Document, offset: int) -> Declaration | None:
    """One that the cursor is in, or could be continuing."""
    cut = outline(document.text)
    index = cut.last_starting_by(offset - 1)
    comments = cut.lexed.comments
    if index < 0 or any(each.start < offset < each.end + (each.kind == "line") for each in comments):
        return None
    span = cut.commands[index].span
    between = document.text[span.end : offset]
    if between.count("\n") > 1 and between.endswith("\n"):
        return None
    return next((each for each in LeanScanner().declarations(document) if each.span == span), None)


def _is_in_a_proof(text: str, declaration: Declaration, offset: int) -> bool:
    tokens = outline(text).command_at(declaration.span.start).tokens
    earlier = [token.text for token in tokens if token.end <= offset]
    return "by" in earlier or earlier[-1] in (":=", ">")
