"""JSON Lines: each line is a text, or an object that holds one."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from formalist.prose.corpus.markdown import markdown_passages
from formalist.prose.corpus.passages import Kind, Malformed, Passage, kind_of

FIELDS = (
    *("informal", "informal_statement", "informal_stmt", "nl_statement", "natural_language", "prose"),
    *("definition", "text", "problem", "question", "statement", "content"),
)
"""The first that a record has is its prose. Data sets that have both keep the formal text in `statement`."""


def record_passages(text: str, path: Path) -> Iterator[Passage]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            prose, kind = _prose(line, path, number)
            try:
                yield from (replace(each, line=number) for each in markdown_passages(prose, path, kind=kind))
            except Malformed as error:
                raise Malformed(path, number, error.fault) from None


def _prose(line: str, path: Path, number: int) -> tuple[str, Kind]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        fault = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        raise Malformed(path, number, f"This line is not one JSON value: {fault}.") from None
    named = record if isinstance(record, dict) else {"text": record}
    fields = {key.strip().lower(): value for key, value in named.items() if isinstance(value, str)}
    name = next((name for name in FIELDS if fields.get(name, "").strip()), None)
    if name is None:
        raise Malformed(path, number, f"This record has no text under any of {', '.join(FIELDS)}.")
    kind = kind_of(fields.get("kind") or fields.get("type") or name) or "prose"
    return fields[name].replace("\r\n", "\n").encode(errors="replace").decode(), kind
