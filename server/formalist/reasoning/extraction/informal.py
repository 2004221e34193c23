"""Finding the informal proof of a hole: comments beside it, or what follows `Proof.` in its theorem's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from formalist.provers.protocols import Comment, Prover
from formalist.provers.proving import Hole
from formalist.statement.source import Document, Span

_HEADING = re.compile(
    r"""(?: (?:^|(?<=[.?!$]\s)) [ \t|#]* [*_]{0,2} (?:Proof|PROOF) (?:\ sketch)?
            (?: [*_]{0,2} [.:] [*_]{0,2} | [*_]{0,2} (?=[ \t]*\r?$) )
          | \\begin\{proof\} )""",
    re.VERBOSE | re.MULTILINE,
)
_ENDING = re.compile(r"\\end\{proof\}")


@dataclass(frozen=True, slots=True)
class InformalProof:
    comment: Comment
    """Its prose is the proof alone, with all else blanked."""
    statement: str = ""
    """What the theorem's comment says before it."""
    is_for_hole: bool = True
    """It argues for the hole's own goal, and not for a theorem whose proof has been begun."""


def informal_proofs(prover: Prover, document: Document, holes: Sequence[Hole]) -> dict[Hole, InformalProof]:
    """It reads the text alone. A theorem's comment says nothing of which of several holes it is about."""
    comments, found = prover.scanner.comments(document), {}
    for declaration in dict.fromkeys(hole.declaration for hole in holes):
        own = [hole for hole in holes if hole.declaration == declaration]
        leading = _leading(document.text, comments, own[0])
        heading = leading and _HEADING.search(leading.prose)
        statement = leading.prose[: heading.start() if heading else None].strip() if leading else ""
        if leading and heading and len(own) == 1 and leading.prose[heading.end() :].strip():
            is_whole = prover.composer.is_whole_proof(document, own[0])
            found[own[0]] = InformalProof(_joined([leading]), statement, is_whole)
            continue
        inner = [each for each in comments if each.span.start > declaration.start and each is not leading]
        for hole in own:
            if beside := _beside(document.text, inner, hole):
                found[hole] = InformalProof(_joined(beside), statement)
                inner = [each for each in inner if each not in beside]
    return found


def _leading(text: str, comments: Sequence[Comment], hole: Hole) -> Comment | None:
    """The declaration's own comment, or the one directly above it."""
    start = hole.declaration.start
    name = text.find(hole.name or "example", start, hole.span.start)
    for comment in reversed([each for each in comments if each.span.start <= max(name, start)]):
        if comment.span.start >= start:
            return comment
        gap = text[comment.span.end : start]
        return comment if not gap.strip() and gap.count("\n") < 2 else None
    return None


def _beside(text: str, comments: Sequence[Comment], hole: Hole) -> list[Comment]:
    """Those that only white space parts from the hole: above it, on its line, or indented under it."""
    before: list[Comment] = []
    start, end = hole.span.start, hole.span.end
    for comment in reversed([each for each in comments if each.span.end <= start]):
        if text[comment.span.end : start].strip(" \t\r\n·") and (
            before or not _opens_line(text, comment, hole)
        ):
            break
        before, start = [comment, *before], comment.span.start
    after: list[Comment] = []
    for comment in (each for each in comments if each.span.start >= hole.span.end):
        gap = text[end : comment.span.start]
        is_last = hole.span.end >= hole.declaration.end and gap.count("\n") == 1 and not gap.endswith("\n")
        if gap.strip() or ("\n" in gap and not is_last):
            break
        after, end = [*after, comment], comment.span.end
    return before + after


def _opens_line(text: str, comment: Comment, hole: Hole) -> bool:
    """It stands alone above the line of the hole, as above `have h : P := sorry` or `f n = ?`."""
    above = text[text.rfind("\n", 0, comment.span.start) + 1 : comment.span.start]
    return not above.strip() and text.count("\n", comment.span.end, hole.span.start) == 1


def _joined(comments: Sequence[Comment]) -> Comment:
    start, prose = comments[0].span.start, ""
    for comment in comments:
        prose = prose.ljust(comment.span.start - start) + comment.prose
    if heading := _HEADING.search(prose):
        prose = prose[heading.end() :].rjust(len(prose))
    prose = _ENDING.sub(lambda found: " " * len(found[0]), prose)
    return Comment(Span(start, comments[-1].span.end), prose, "other")
