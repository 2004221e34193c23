"""An outline as data, for an editor that draws it as a tree."""

from collections.abc import Callable, Sequence

from pydantic import BaseModel, ConfigDict

from formalist.actions.decompose import Decomposition, as_text
from formalist.lsp.buffers import Buffer
from formalist.reasoning.translation.outline import Part, Role, Status
from formalist.statement.source import Span
from formalist.statement.tree import Origin

_Range = dict[str, dict[str, int]]


class ClauseRecord(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)

    label: str
    """For `formalist.correctClause`: `3.1` is the first part of the third clause."""
    role: Role
    name: str
    """A variable's."""
    says: str
    translation: str
    """For a variable, its type."""
    status: Status
    origin: Origin
    remarks: list[str]
    range: _Range | None
    """The clause's words, as an LSP range. Null if no words call for it."""
    clauses: list["ClauseRecord"]


class OutlineRecord(BaseModel):
    """The result of `formalist.decompose` and `formalist.correctClause`."""

    model_config = ClauseRecord.model_config

    uri: str
    summary: str
    insertable: bool
    clauses: list[ClauseRecord]
    text: str
    """All of it as plain text."""


def outline_record(buffer: Buffer, decomposition: Decomposition, start: int) -> OutlineRecord:
    """The comment now begins at `start`."""

    def locate(span: Span) -> _Range:
        ends = {"start": buffer.positions.position(start + span.start)}
        ends["end"] = buffer.positions.position(start + span.end)
        return {name: {"line": at.line, "character": at.character} for name, at in ends.items()}

    offer = decomposition.offer
    return OutlineRecord(
        uri=buffer.uri,
        summary=f"{offer.summary}. {offer.read_back}".strip() if offer else decomposition.problem,
        insertable=offer is not None,
        clauses=_clauses(decomposition.outline.parts, "", locate),
        text=as_text(decomposition),
    )


def _clauses(parts: Sequence[Part], prefix: str, locate: Callable[[Span], _Range]) -> list[ClauseRecord]:
    return [
        ClauseRecord(
            label=f"{prefix}{number}",
            role=part.role,
            name=part.name,
            says=part.says or "not in the text",
            translation=part.translation,
            status=part.status,
            origin=part.origin,
            remarks=list(filter(None, (part.message, *part.notes, *part.doubts))),
            range=locate(part.span) if part.span else None,
            clauses=_clauses(part.parts, f"{prefix}{number}.", locate),
        )
        for number, part in enumerate(parts, 1)
    ]
