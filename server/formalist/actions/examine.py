"""What was found on this machine, and what is missing."""

import platform
import sys
from collections.abc import Sequence

from formalist import __version__
from formalist.provers.protocols import Finding
from formalist.provers.registry import LANGUAGES, Provers
from formalist.statement.source import FormalistError


async def examine(provers: Provers) -> list[Finding]:
    python = f"Python {platform.python_version()} at {sys.executable}, {platform.platform(terse=True)}"
    findings = [Finding("Formalist", True, f"{__version__} on {python}")]
    for language in LANGUAGES:
        try:
            findings += await provers.of(language).examine()
        except FormalistError as error:
            findings.append(Finding(language.name.title(), False, str(error)))
    return findings


def table(findings: Sequence[Finding]) -> str:
    width = max(len(finding.subject) for finding in findings)
    return "\n".join(f"{'✓' if each.ok else '✗'} {each.subject:{width}}  {each.detail}" for each in findings)
