"""`formalist explain`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from formalist.actions.explain import ReadBack, explain
from formalist.cli.batch import Status, for_each_file
from formalist.cli.files import SourceFile
from formalist.cli.reports import Location, print_json, tell
from formalist.lexicon.concepts import Language
from formalist.provers.protocols import Progress, Prover
from formalist.statement.source import Document, Span


class ReadBackRecord(Location):
    """One item of `formalist explain --json`."""

    name: str
    """Empty for an `example`."""
    kind: Literal["theorem", "definition", "question"]
    language: Language
    text: str

    def __str__(self) -> str:
        return f"{self.where}: {self.name or 'example'}\n    {self.text}"


@dataclass(frozen=True, slots=True)
class _Explained:
    read: list[ReadBack]
    unread: list[Span]
    """The names of the declarations that did not elaborate."""


async def run(paths: Sequence[Path], language: Language | None, expand: bool, as_json: bool) -> Status:
    records: list[ReadBackRecord] = []

    async def read(prover: Prover, document: Document, progress: Progress) -> _Explained:
        await prover.diagnostics(document, progress)
        found = await explain(prover, document, None, language, expand)
        names = {each.declaration.name_span for each in found}
        headings = prover.inspector.headings(document)
        return _Explained(found, [each.name_span for each in headings if each.name_span not in names])

    def report(file: SourceFile, explained: _Explained) -> Status:
        for each in explained.read:
            records.append(_record(file, each))
            if not as_json:
                print(records[-1], flush=True)
        for span in explained.unread:
            where, name = Location.of(file, span.start).where, span.of(file.document.text)
            tell(f"{where}: {name} did not elaborate, so it is not read back. `formalist check` says why.")
        return Status.FINDINGS if explained.unread else Status.DONE

    status = await for_each_file(paths, read, report, checks_all=True)
    if as_json:
        print_json(records)
    return status


def _record(file: SourceFile, read: ReadBack) -> ReadBackRecord:
    declaration = read.declaration
    return ReadBackRecord(
        **dict(Location.of(file, declaration.name_span.start)),
        name=declaration.name,
        kind="question" if declaration.asks else declaration.kind,
        language=read.language,
        text=read.expanded or read.text,
    )
