"""What the text of an Agda file says around a place, for a prompt."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from textwrap import dedent

from formalist.provers.agda.insertion import Insertion
from formalist.provers.agda.outline import GROUPS, Declaration, Outline, outline_of
from formalist.provers.agda.signatures import Signatures
from formalist.provers.protocols import Excerpt, Surroundings
from formalist.statement.source import Span


def surroundings(insertion: Insertion) -> Surroundings:
    outline, offset = outline_of(insertion.document), insertion.offset
    enclosing = [insertion.owner, *insertion.owner.ancestors] if insertion.owner else []
    header = [
        _source(outline, item.span.start, (item.head[-1].span if item in enclosing else item.span).end)
        for item in outline.declarations
        if item.span.start < offset
        and (item.parent is None or item.parent in enclosing or _is_in_group(item))
        if item in enclosing or item is outline.header or item.kind in ("import", "open", "variable")
        if item.kind not in GROUPS
    ]
    named = sorted(stated(outline), key=lambda item: abs(item.span.start - offset))
    proofs = theorems_among(named)
    definitions = [item for item in named if item not in proofs and item.span.end <= offset]
    return Surroundings(
        "Agda",
        "agda",
        tuple(header),
        _documentation(outline),
        tuple(_excerpt(outline, item, end_of_clauses(outline, item)) for item in definitions),
        tuple(_excerpt(outline, item, item.span.end) for item in named if item in proofs),
    )


def stated(outline: Outline) -> Iterator[Declaration]:
    """The signatures, data types and records that are neither local nor part of another."""
    for item in outline.declarations:
        outer = {each.kind for each in item.ancestors}
        if item.kind in ("signature", "data", "record") and outer <= GROUPS | {"module", "postulate"}:
            yield item


def type_of(item: Declaration) -> str:
    """As written, with the parameters of a data type or record."""
    tokens = item.head[len(item.names) + 1 :]
    tokens = tokens[:-1] if tokens and tokens[-1].text == "where" else tokens
    ends = [token.span.start for token in tokens[:1]] + [token.span.end for token in tokens]
    return "".join(" " * (end < each.span.start) + each.text for end, each in zip(ends, tokens, strict=False))


def theorems_among(items: Sequence[Declaration]) -> set[Declaration]:
    signatures = {item: type_of(item) for item in items if item.kind == "signature" and item.names}
    reader = Signatures()
    return {
        item for item, text in signatures.items() if not text or not reader.definition(item.names[0], text)
    }


def _is_in_group(item: Declaration) -> bool:
    return item.parent is not None and item.parent.kind in GROUPS


def end_of_clauses(outline: Outline, item: Declaration) -> int:
    block = (item.parent.body if item.parent else outline.top) or []
    clauses = takewhile(lambda each: each.kind == "clause", block[block.index(item) + 1 :])
    return max(each.span.end for each in (item, *clauses))


def _excerpt(outline: Outline, item: Declaration, end: int) -> Excerpt:
    return Excerpt(" ".join(item.names), _source(outline, item.span.start, end), outline.documentation(item))


def _source(outline: Outline, start: int, end: int) -> str:
    margin = " " * (start - outline.text.rfind("\n", 0, start) - 1)
    return dedent(margin + Span(start, end).of(outline.text).replace("\r\n", "\n"))


def _documentation(outline: Outline) -> str:
    """The comments above the module header, or the prose that a literate file opens with."""
    start = outline.header.span.start if outline.header else 0
    opening = outline.text[: outline.regions[0].start].rstrip().rpartition("\n")[0] if outline.regions else ""
    comments = [outline.prose(comment) for comment in outline.comments if comment.end <= start]
    return " ".join(" ".join([opening, *comments]).split())
