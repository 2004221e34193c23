"""`formalist formalize`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from formalist.actions.formalize import Formalization
from formalist.actions.formalize_all import formalize_all, settled_edits
from formalist.actions.jobs import Job
from formalist.cli.batch import Status, run_job
from formalist.cli.blueprint import for_each_blueprint
from formalist.cli.files import SourceFile
from formalist.cli.reports import DiagnosticRecord, Location, Record, print_diff, print_json, record_of, tell
from formalist.model.client import Model, connect
from formalist.model.configuration import model_settings
from formalist.provers.protocols import Progress
from formalist.provers.registry import blueprint_language
from formalist.statement.tree import Origin


class OfferRecord(Record):
    name: str
    text: str
    origin: Origin
    status: Literal["elaborates", "failed", "not checked"]
    notes: tuple[str, ...]
    read_back: str
    """What the statement says, in words. Empty if the prover's term could not be had."""


class FormalizationRecord(Location):
    """One item of `formalist formalize --json`: a comment, and what became of it."""

    outcome: Literal["written", "proposed", "declined"]
    offers: list[OfferRecord]
    problems: list[DiagnosticRecord]


async def run(paths: Sequence[Path], write: bool, as_json: bool, cluster: str | None = None) -> Status:
    records: list[FormalizationRecord] = []

    def deliver(file: SourceFile, text: str) -> None:
        if write:
            file.replace_with(text)
        elif not as_json:
            print_diff(file, text)

    def finish(file: SourceFile, results: list[Formalization]) -> Status:
        if edits := settled_edits(results):
            deliver(file, file.document.edited(edits).text)
        return report(file, results)

    def report(file: SourceFile, results: list[Formalization]) -> Status:
        for result in results:
            records.append(record := _record(file, result, write))
            if not as_json:
                tell(_described(record, result))
        return Status.DONE if all(result.settled for result in results) else Status.FINDINGS

    job = Job(formalize_all, model_settings(), writes=write)
    status = await run_job([path for path in paths if not blueprint_language(path)], job, finish, cluster)
    async with connect(job.settings) as endpoint:

        def model_for(progress: Progress) -> Model | None:
            return Model(endpoint, progress, job.usage) if endpoint else None

        status = max(status, await for_each_blueprint(paths, model_for, deliver, report))
    if job.usage.calls or job.usage.cached:
        tell(f"Used {job.usage}.")
    if as_json:
        print_json(records)
    elif records or status == Status.DONE:
        tell(_summary(records, write))
    return status


def _record(file: SourceFile, result: Formalization, write: bool) -> FormalizationRecord:
    return FormalizationRecord(
        **dict(Location.of(file, result.comment.span.start)),
        outcome="declined" if not result.settled else "written" if write else "proposed",
        offers=[
            OfferRecord(
                name=offer.draft.name,
                text=offer.draft.text,
                origin=offer.origin,
                status=offer.verdict.status,
                notes=offer.notes,
                read_back=offer.read_back,
            )
            for offer in result.offers
        ],
        problems=[record_of(file, problem) for problem in result.problems],
    )


def _described(record: FormalizationRecord, result: Formalization) -> str:
    offer = result.settled
    lines = [f"{record.where}: {offer.summary}"] if offer else list(map(str, record.problems))
    several = len(result.offers) > 1
    for each in (each for each in result.offers if each.read_back):
        lines.append(f"    {f'Reading {each.choice.number}' if several else 'It'} says: {each.read_back}")
    return "\n".join(lines)


def _summary(records: list[FormalizationRecord], write: bool) -> str:
    if not records:
        return "Found no unformalized comment."
    done = sum(record.outcome != "declined" for record in records)
    advice = " Add --write to apply the diff." if done and not write else ""
    return f"Formalized {done} of {len(records)}.{advice}"
