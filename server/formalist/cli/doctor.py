"""`formalist doctor`."""

import platform
import sys
from contextlib import aclosing
from dataclasses import asdict

from formalist import __version__
from formalist.cli.batch import Status
from formalist.cli.reports import Record, print_json
from formalist.provers.protocols import Finding
from formalist.provers.registry import LANGUAGES, Provers
from formalist.statement.source import FormalistError


class FindingRecord(Record):
    """One item of `formalist doctor --json`."""

    subject: str
    ok: bool
    detail: str


async def run(as_json: bool) -> Status:
    python = f"Python {platform.python_version()} at {sys.executable}"
    findings = [Finding("Formalist", True, f"{__version__} on {python}")]
    async with aclosing(Provers()) as provers:
        for language in LANGUAGES:
            try:
                findings += await provers.of(language).examine()
            except FormalistError as error:
                findings.append(Finding(language.name.title(), False, str(error)))
    if as_json:
        print_json([FindingRecord(**asdict(finding)) for finding in findings])
    else:
        width = max(len(finding.subject) for finding in findings)
        for finding in findings:
            print(f"{'✓' if finding.ok else '✗'} {finding.subject:{width}}  {finding.detail}")
    return Status.DONE if all(finding.ok for finding in findings) else Status.FINDINGS
