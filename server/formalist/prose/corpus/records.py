"""JSON Lines: each line is a text, or an object that holds one."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from formalist.prose.corpus.markdown import markdown_passages
from formalist.prose.corpus.passages import Malformed, Passage, kind_of

_FIELDS = (
    *("informal", "informal_statement", "informal_stmt", "nl_statement", "natural_language", "prose"),
    *("definition", "text", "problem", "question", "content"),
)
"""The first that a record has is its prose."""


def record_passages(text: str, path: Path) -> Iterator[Passage]:
    lines = enumerate(text.split("\n"), 1)
    records = {number: _texts(line, path, number) for number, line in lines if line.strip()}
    # Beside another of them, `statement` is the formal text.
    is_alone = all(record.keys().isdisjoint(_FIELDS) for record in records.values())
    fields = (*_FIELDS, "statement") if is_alone else _FIELDS
    for number, record in records.items():
        if not (name := next((name for name in fields if name in record), None)):
            raise Malformed(path, number, f"This record has no text under any of {', '.join(fields)}.")
        prose = "\n".join(record[name].encode(errors="replace").decode().splitlines())
        kind = kind_of(record.get("kind") or record.get("type") or name) or "prose"
        try:
            yield from (replace(each, line=number) for each in markdown_passages(prose, path, kind=kind))
        except Malformed as error:
            raise Malformed(path, number, error.fault) from None


def _texts(line: str, path: Path, number: int) -> dict[str, str]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        fault = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        advice = "JSON Lines has one whole record on each line, and nothing else."
        raise Malformed(path, number, f"This line is not one JSON value: {fault}. {advice}") from None
    named = record if isinstance(record, dict) else {"text": record}
    return {
        key.strip().lower(): text for key, text in named.items() if isinstance(text, str) and text.strip()
    }
