"""`formalist corpus`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO, get_args

from formalist.cli.batch import Status, for_each_file
from formalist.cli.files import SourceFile, files_under
from formalist.cli.reports import Location, Record, tell
from formalist.lab.corpus import Corpus, Item, Tally
from formalist.lab.dedukti_sources import DeduktiSource
from formalist.lab.languages import Checked
from formalist.lab.output import staged
from formalist.lab.prover_sources import ProverSource, in_import_order
from formalist.provers.protocols import Progress, Prover
from formalist.provers.registry import language_of
from formalist.statement.source import Document, FormalistError, Span

_DEDUKTI = ".dk"


class LeftOut(Record):
    language: str
    reason: str
    count: int


class Summary(Record):
    """`formalist corpus --json`."""

    records: int
    pairs: int
    """Each formal text of a record with each of its wordings."""
    left_out: list[LeftOut]

    @classmethod
    def of(cls, tally: Tally) -> "Summary":
        counts = sorted(tally.left_out.items(), key=lambda each: (each[0][0], -each[1]))
        left_out = [LeftOut(language=language, reason=reason, count=n) for (language, reason), n in counts]
        return cls(records=tally.records, pairs=tally.pairs, left_out=left_out)

    def __str__(self) -> str:
        lines = (f"{each.count:7,} without {each.language}: {each.reason}" for each in self.left_out)
        return "\n".join([f"{self.records:,} records, {self.pairs:,} pairs", *lines])


async def run(paths: Sequence[Path], out: Path, corpus: Corpus, as_json: bool) -> Status:
    if _is_source(out):
        raise FormalistError(f"{out} is the name of a source file. Give --out a name such as corpus.jsonl.")
    files = _sources(paths)
    with staged(out) as file:
        status = _from_dedukti([each for each in files if each.suffix == _DEDUKTI], corpus, file)
        for language in get_args(Checked):
            status = max(status, await _from_prover(language, files, corpus, file))
    summary = Summary.of(corpus.tally)
    print(summary.model_dump_json(indent=2) if as_json else summary)
    if not summary.records:
        tell(f"There is no record, so {out} was not written.")
    return max(status, Status.DONE if summary.records else Status.FINDINGS)


def _is_source(path: Path) -> bool:
    return path.suffix == _DEDUKTI or language_of(path) is not None


def _sources(paths: Sequence[Path]) -> list[Path]:
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise FormalistError(f"{path}: no such file or folder.")
        files = [each for each in (files_under(path) if path.is_dir() else [path]) if _is_source(each)]
        if not files:
            raise FormalistError(f"{path}: found no Lean, Agda or Dedukti ({_DEDUKTI}) file.")
        for file in files:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _write(items: Iterable[Item], corpus: Corpus, file: TextIO) -> None:
    try:
        file.writelines(record.line() for item in items if (record := corpus.record(item)))
    except RecursionError:
        raise FormalistError("A term is nested too deeply.") from None


def _from_dedukti(paths: Sequence[Path], corpus: Corpus, file: TextIO) -> Status:
    status, source = Status.DONE, DeduktiSource()
    for path in paths:
        try:
            _write(source.items(path), corpus, file)
        except FormalistError as error:
            status = Status.COULD_NOT_RUN
            tell(f"{path}: {error} The rest of the file is left out.")
        for name in source.untyped:
            status = max(status, Status.FINDINGS)
            tell(f"{path}: {name} has no stated type, so it is left out.")
    return status


async def _from_prover(name: Checked, paths: Sequence[Path], corpus: Corpus, file: TextIO) -> Status:
    languages = {path: found for path in paths if (found := language_of(path)) and found.name == name}
    shown = {path.parent.resolve() / path.name: path for path in languages}
    source = ProverSource(name)

    async def read(prover: Prover, document: Document, progress: Progress) -> tuple[list[Item], list[Span]]:
        await prover.diagnostics(document, progress)
        found = await prover.inspector.elaborated(document)
        items = await source.items(prover, document, shown[document.path], found)
        await prover.release(document)
        unread = {each.name_span for each in prover.inspector.headings(document)}
        return items, sorted(unread - {each.name_span for each in found})

    def report(read: SourceFile, result: tuple[list[Item], list[Span]]) -> Status:
        items, unread = result
        _write(items, corpus, file)
        for span in unread:
            where, name = Location.of(read, span.start).where, span.of(read.document.text)
            tell(f"{where}: {name} did not elaborate, so it is left out. `formalist check` says why.")
        return Status.FINDINGS if unread else Status.DONE

    ordered = in_import_order(list(languages))
    return await for_each_file(
        ordered, read, report, lambda paths: [(each, languages[each]) for each in paths]
    )
