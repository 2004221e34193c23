"""`formalist extract`."""

from collections import Counter
from collections.abc import Sequence
from contextlib import aclosing
from functools import partial
from pathlib import Path

from formalist.actions.extract import extract_all
from formalist.actions.extract_module import NOTICE, export
from formalist.actions.extractions import Extraction, Stages, false_steps
from formalist.actions.jobs import Job
from formalist.cli.batch import Status, run_job
from formalist.cli.files import SourceFile
from formalist.cli.prove import ProofRecord, proof_record, require_positive
from formalist.cli.reports import DiagnosticRecord, Location, print_diff, print_json, record_of, tell
from formalist.model.configuration import model_settings
from formalist.provers.registry import Provers, language_of
from formalist.reasoning.extraction import steps
from formalist.reasoning.extraction.store import ProjectStore
from formalist.statement.source import FormalistError


class StepRecord(Location):
    """A step of the informal proof, located at its words."""

    says: str
    status: steps.Status
    detail: str
    round: int
    """In which a model stated it. The grammar's is 0."""
    used: bool


class ExtractionRecord(ProofRecord):
    """One item of `formalist extract --json`: a `sorry` or hole, and what became of it and of its steps."""

    steps: tuple[StepRecord, ...]
    stages: Stages
    gaps: tuple[str, ...]
    """The goals that the skeleton leaves open, if there is one."""
    diagnostics: tuple[DiagnosticRecord, ...]
    """On the sentences that are false."""


async def run(
    paths: Sequence[Path],
    write: bool,
    seconds: float,
    target: Path | None,
    as_json: bool,
    cluster: str | None = None,
) -> Status:
    require_positive(seconds)
    existing = _exported_before(target) if target else None
    records: list[ExtractionRecord] = []

    def report(file: SourceFile, results: list[Extraction]) -> Status:
        if edits := [edit for result in results for edit in result.edits]:
            text = file.document.edited(edits).text
            if write:
                file.replace_with(text)
            elif not as_json:
                print_diff(file, text)
        own = [_record(file, result) for result in results]
        records.extend(own)
        for record, result in () if as_json else zip(own, results, strict=True):
            tell(f"{record.where}: {result.attempt.hole.name or 'example'}: {result.summary}")
            for line in dict.fromkeys([*map(str, record.diagnostics), *_left_undone(record)]):
                tell(line)
        is_clean = all(each.status == "proved" and not each.diagnostics for each in own)
        return Status.DONE if is_clean else Status.FINDINGS

    job = Job(partial(extract_all, seconds=seconds), model_settings(), writes=write, store_of=ProjectStore)
    status = await run_job(paths, job, report, cluster)
    if as_json:
        print_json(records)
    elif records or status == Status.DONE:
        tell(_summary(records, write) + (f" The model used {job.usage}." if job.settings else ""))
    if target:
        await _export(target, existing)
    return status


def _exported_before(target: Path) -> SourceFile | None:
    """A target that will not do is refused before any work."""
    if not (language_of(target) and target.parent.is_dir()):
        raise FormalistError(f"{target}: --export needs the name of a Lean file, in a folder that exists.")
    file = SourceFile.read(target) if target.exists() else None
    if file and file.document.text.strip() and NOTICE not in file.document.text:
        raise FormalistError(f"{target} was not written by --export, so it is kept. Name another file.")
    return file


async def _export(target: Path, existing: SourceFile | None) -> None:
    path, language = target.parent.resolve() / target.name, language_of(target)
    assert language
    async with aclosing(Provers(in_batch=True)) as provers:
        module = await export(provers.of(language), path, ProjectStore(path))
    try:
        path.touch()
    except OSError as error:
        raise FormalistError(f"{target}: cannot write the file: {error.strerror}.") from error
    (existing or SourceFile.read(target)).replace_with(module.text)
    left_out = f" {module.left_out} no longer hold and are left out." if module.left_out else ""
    tell(f"{target}: wrote {module.count} lemmas.{left_out}")


def _record(file: SourceFile, result: Extraction) -> ExtractionRecord:
    return ExtractionRecord(
        **dict(proof_record(file, result.attempt)),
        steps=tuple(
            StepRecord(
                **dict(Location.of(file, step.span.start)),
                says=step.says,
                status=step.status,
                detail=step.detail,
                round=step.round,
                used=step.is_used,
            )
            for step in result.steps
        ),
        stages=result.stages,
        gaps=result.gaps,
        diagnostics=tuple(record_of(file, each) for each in false_steps(result.steps)),
    )


def _left_undone(record: ExtractionRecord) -> list[str]:
    """The steps that may be why a theorem is still open."""
    wanting = (
        [] if record.proof else [step for step in record.steps if step.status not in ("proved", "applied")]
    )
    accused = {(each.line, each.column) for each in record.diagnostics}
    return [
        f"{step.where}: {step.status}: {step.says} {f'({step.detail})' * bool(step.detail)}".rstrip()
        for step in wanting
        if (step.line, step.column) not in accused
    ]


def _summary(records: Sequence[ExtractionRecord], write: bool) -> str:
    if not records:
        return "Found no open goal."
    tally = Counter("proved" if each.proof else "skeleton" if each.gaps else "" for each in records)
    skeletons = f", and left {tally['skeleton']} as skeletons" if tally["skeleton"] else ""
    advice = " Add --write to apply the diff." if tally.keys() - {""} and not write else ""
    return f"Proved {tally['proved']} of {len(records)}{skeletons}.{advice}"
