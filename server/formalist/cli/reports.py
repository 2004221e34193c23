"""How results are printed: for people, as a patch, or as JSON."""

import difflib
import io
import json
import os
import sys
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict

from formalist.cli.files import SourceFile
from formalist.statement.source import Diagnostic, Severity


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)


class Location(Record):
    path: str
    line: int
    """From 1."""
    column: int
    """From 1, in code points."""

    @classmethod
    def of(cls, file: SourceFile, offset: int) -> "Location":
        column = offset - file.document.text.rfind("\n", 0, offset)
        return Location(path=str(file.path), line=file.document.line_of(offset), column=column)

    @property
    def where(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


class DiagnosticRecord(Location):
    """One item of `formalist check --json`."""

    severity: Severity
    code: str
    source: Literal["lean", "agda", "formalist"]
    message: str

    def __str__(self) -> str:
        first, *rest = self.message.strip().split("\n")
        return "\n    ".join([f"{self.where}: {self.severity}: {first} [{self.source}: {self.code}]", *rest])


def record_of(file: SourceFile, diagnostic: Diagnostic) -> DiagnosticRecord:
    return DiagnosticRecord(
        **dict(Location.of(file, diagnostic.span.start)),
        severity=diagnostic.severity,
        code=diagnostic.code,
        source=diagnostic.source,
        message=diagnostic.message,
    )


def print_json(records: Sequence[Record]) -> None:
    print(json.dumps([record.model_dump(mode="json") for record in records], ensure_ascii=False, indent=2))


def print_diff(file: SourceFile, text: str) -> None:
    """In bytes, so that `patch -p0` applies it whatever the line ends."""
    before, after = (io.BytesIO(content).readlines() for content in (file.content, file.encode(text)))
    name = os.fsencode(file.path.as_posix()) + (b"\t" if " " in str(file.path) else b"")
    sys.stdout.flush()
    for line in difflib.diff_bytes(difflib.unified_diff, before, after, name, name):
        sys.stdout.buffer.write(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n")
    sys.stdout.buffer.flush()


def tell(message: object) -> None:
    """Standard output holds only the result, so that it can be piped."""
    print(message, file=sys.stderr)
