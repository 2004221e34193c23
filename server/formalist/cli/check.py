"""`formalist check`."""

from collections.abc import Sequence
from pathlib import Path

from formalist.actions.check import Checked, check
from formalist.actions.jobs import Job
from formalist.actions.meaning import Tally
from formalist.cli.batch import Status, run_job
from formalist.cli.files import SourceFile
from formalist.cli.reports import DiagnosticRecord, print_json, record_of, tell
from formalist.model.configuration import NO_MODEL, model_settings
from formalist.statement.source import FormalistError

_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


async def run(
    paths: Sequence[Path], as_json: bool, github: bool, use_model: bool, cluster: str | None = None
) -> Status:
    if as_json and github:
        raise FormalistError("--json and --github are two formats for the same output. Choose one.")
    records: list[DiagnosticRecord] = []
    tallies: list[Tally] = []

    def report(file: SourceFile, checked: Checked) -> Status:
        tallies.append(checked.tally)
        for diagnostic in checked.diagnostics:
            records.append(record := record_of(file, diagnostic))
            if not as_json:
                print(annotation(record) if github else record, flush=True)
        has_findings = any(each.severity in ("error", "warning") for each in checked.diagnostics)
        return Status.FINDINGS if has_findings else Status.DONE

    job = Job(check, model_settings() if use_model else None)
    if use_model and not job.settings:
        raise FormalistError(NO_MODEL)
    status = await run_job(paths, job, report, cluster, checks_all=True)
    if as_json:
        print_json(records)
    if tallies:
        tell(sum(tallies, Tally()))
    if job.usage.calls or job.usage.cached:
        tell(f"Used {job.usage}.")
    return status


def annotation(record: DiagnosticRecord) -> str:
    """A workflow command of GitHub Actions, which shows the diagnostic beside the line in a pull request."""
    level = record.severity if record.severity in ("error", "warning") else "notice"
    file, title = Path(record.path).as_posix(), f"{record.source}: {record.code}"
    properties = {"file": file, "line": record.line, "col": record.column, "title": title}
    listed = ",".join(
        f"{name}={str(value).translate(_PROPERTY_ESCAPES)}" for name, value in properties.items()
    )
    return f"::{level} {listed}::{record.message.strip().translate(_MESSAGE_ESCAPES)}"
