"""Making a repair from small changes to a clause's text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from formalist.provers.protocols import Repair
from formalist.statement.source import Document, Edit, Span


@dataclass(frozen=True, slots=True)
class Change:
    span: Span
    text: str
    note: str


def repaired(text: str, changes: Sequence[Change]) -> Repair:
    """Of two changes to the same span, the later is made."""
    made = {change.span: change for change in changes}.values()
    edited = Document(Path(), text).edited(Edit(change.span, change.text) for change in made)
    return Repair(edited.text.strip(), tuple(dict.fromkeys(change.note for change in made)))
