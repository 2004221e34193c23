"""`formalist check`."""

from collections.abc import Sequence
from pathlib import Path

from formalist.actions.check import check
from formalist.cli.batch import Status, for_each_file
from formalist.cli.files import SourceFile
from formalist.cli.reports import DiagnosticRecord, print_json, record_of
from formalist.statement.source import Diagnostic


async def run(paths: Sequence[Path], as_json: bool) -> Status:
    records: list[DiagnosticRecord] = []

    def report(file: SourceFile, diagnostics: list[Diagnostic]) -> Status:
        for diagnostic in diagnostics:
            records.append(record_of(file, diagnostic))
            if not as_json:
                print(records[-1], flush=True)
        has_findings = any(each.severity in ("error", "warning") for each in diagnostics)
        return Status.FINDINGS if has_findings else Status.DONE

    status = await for_each_file(paths, check, report)
    if as_json:
        print_json(records)
    return status
