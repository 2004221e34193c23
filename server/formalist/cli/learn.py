"""`formalist learn`."""

from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import asdict
from pathlib import Path
from typing import Literal

from formalist.actions.corpus import read_corpus
from formalist.actions.formalize_all import unformalized
from formalist.actions.learn import HEADING, Entry, Learning, learn
from formalist.actions.learn_premises import Recurrence
from formalist.cli.batch import Status, cancel_on_termination, showing_progress
from formalist.cli.files import SourceFile
from formalist.cli.reports import Record, print_diff, print_json, tell
from formalist.model.client import connect
from formalist.model.configuration import model_settings
from formalist.provers.building import build
from formalist.provers.protocols import Prover
from formalist.provers.registry import Provers, language_of
from formalist.statement.source import Document, FormalistError
from formalist.statement.tree import Origin


class LearningRecord(Record):
    """One item of `formalist learn --json`: a notion, or a group of premises that recurs."""

    path: str
    line: int
    word: str
    status: Literal["new", "kept", "known", "merged", "failed", "held back", "impossible", "recurring"]
    name: str
    reason: str = ""
    origin: Origin
    needs: tuple[str, ...] = ()
    uses: int
    text: str
    read_back: str = ""
    flags: tuple[str, ...] = ()
    """Signs that the definition is wrong."""
    notes: tuple[str, ...] = ()


async def run(paths: Sequence[Path], into: Path, write: bool, graph: Path | None, as_json: bool) -> Status:
    cancel_on_termination()
    if not (language := language_of(into)):
        raise FormalistError(f"--into needs a Lean or Agda file, and {into} is neither.")
    if graph and graph.suffix.lower() != ".svg":
        raise FormalistError(f"--graph needs a file whose name ends in .svg, and not {graph}.")
    corpus = read_corpus(paths)
    async with aclosing(Provers(in_batch=True)) as provers, connect(model_settings()) as endpoint:
        prover = provers.of(language)
        file, document = await _target(prover, into)
        with showing_progress(into) as progress:
            model = endpoint.model(progress) if endpoint else None
            learning = await learn(prover, document, corpus, progress, model, compares_all=True)
        is_changed = bool(learning.entries) and learning.after.text != file.document.text
        if is_changed and write:
            _write(file, learning.after.text)
        elif is_changed and not as_json:
            print_diff(file, learning.after.text)
        # A comment that waits for its statement keeps a file from compiling.
        can_compile = learning.entries and not unformalized(prover, learning.after)
        if write and can_compile and (obstacle := await build(document.path)):
            tell(obstacle)
    _report(learning, as_json)
    if graph:
        _write(_file(graph), learning.picture())
    if model:
        tell(f"Used {model.usage}.")
    if not as_json:
        tell(learning.summary + " Add --write to apply the diff." * (is_changed and not write))
    return Status.DONE if learning.is_complete else Status.FINDINGS


async def _target(prover: Prover, path: Path) -> tuple[SourceFile, Document]:
    """The file as it is, and the text that learning starts from."""
    file = _file(path)
    if file.document.text.strip():
        return file, file.document
    return file, await prover.definer.new_module(file.document.path, HEADING)


def _file(path: Path) -> SourceFile:
    """One that does not exist yet is empty."""
    if not path.exists():
        return SourceFile(path, b"", Document(path.parent.resolve() / path.name, ""))
    try:
        return SourceFile.read(path)
    except FormalistError as error:
        raise FormalistError(f"{path}: {error}") from None


def _write(file: SourceFile, text: str) -> None:
    try:
        if not file.content:
            file.path.parent.mkdir(parents=True, exist_ok=True)
            file.path.touch()
        file.replace_with(text)
    except (OSError, FormalistError) as error:
        raise FormalistError(f"{file.path}: {error}") from None


def _report(learning: Learning, as_json: bool) -> None:
    if as_json:
        print_json([*map(_of_entry, learning.entries), *map(_of_recurrence, learning.recurrences)])
    for line in (*(() if as_json else (*learning.entries, *learning.recurrences)), *learning.problems):
        tell(line)


def _of_entry(entry: Entry) -> LearningRecord:
    return LearningRecord.model_validate(asdict(entry) | {"path": str(entry.path)})


def _of_recurrence(group: Recurrence) -> LearningRecord:
    return LearningRecord(
        path=str(group.path),
        line=group.line,
        word="",
        status="recurring",
        name=group.name,
        reason=group.reason,
        origin="prover",
        uses=len(group.theorems),
        text=", ".join(group.premises),
    )
