"""`formalist prove`."""

from collections.abc import Sequence
from functools import partial
from math import isfinite
from pathlib import Path

from formalist.actions import proofs
from formalist.actions.jobs import Job
from formalist.actions.prove import prove_all
from formalist.cli.batch import Status, run_job
from formalist.cli.files import SourceFile
from formalist.cli.reports import Location, print_diff, print_json, tell
from formalist.model.configuration import model_settings
from formalist.provers.proving import Source
from formalist.statement.source import FormalistError


class ProofRecord(Location):
    """One item of `formalist prove --json`: a `sorry` or hole, and what became of it."""

    declaration: str
    status: proofs.Status
    proof: str | None
    origin: Source | None
    assumes: tuple[str, ...]
    """The unproved lemmas that the proof leans on."""
    detail: str
    """The counterexample, or why there is no proof."""
    seconds: float


async def run(
    paths: Sequence[Path], write: bool, seconds: float, as_json: bool, cluster: str | None = None
) -> Status:
    require_positive(seconds)
    records: list[ProofRecord] = []

    def report(file: SourceFile, attempts: list[proofs.Attempt]) -> Status:
        if edits := [edit for attempt in attempts for edit in attempt.edits]:
            text = file.document.edited(edits).text
            if write:
                file.replace_with(text)
            elif not as_json:
                print_diff(file, text)
        for attempt in attempts:
            records.append(record := proof_record(file, attempt))
            if not as_json:
                tell(f"{record.where}: {attempt.hole.name or 'example'}: {attempt.summary}")
        return Status.DONE if all(attempt.status == "proved" for attempt in attempts) else Status.FINDINGS

    job = Job(partial(prove_all, seconds=seconds), model_settings(), writes=write)
    status = await run_job(paths, job, report, cluster)
    if as_json:
        print_json(records)
    elif records or status == Status.DONE:
        tell(_summary(records, write) + (f" The model used {job.usage}." if job.settings else ""))
    return status


def require_positive(seconds: float) -> None:
    if not (isfinite(seconds) and seconds > 0):
        raise FormalistError("--timeout must be a positive number of seconds.")


def proof_record(file: SourceFile, attempt: proofs.Attempt) -> ProofRecord:
    return ProofRecord(
        **dict(Location.of(file, attempt.hole.span.start)),
        declaration=attempt.declaration or attempt.hole.name,
        status=attempt.status,
        proof=attempt.text or None,
        origin=attempt.origin,
        assumes=attempt.assumes,
        detail=attempt.detail,
        seconds=round(attempt.seconds, 3),
    )


def _summary(records: Sequence[ProofRecord], write: bool) -> str:
    if not records:
        return "Found no open goal."
    filled = sum(record.proof is not None for record in records)
    leaning = sum(bool(record.assumes) for record in records)
    caveat = f", {leaning} of them assuming unproved lemmas" if leaning else ""
    advice = " Add --write to apply the diff." if filled and not write else ""
    return f"Proved {filled} of {len(records)}{caveat}.{advice}"
