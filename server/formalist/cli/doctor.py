"""`formalist doctor`."""

import asyncio
import time
from contextlib import aclosing
from dataclasses import asdict

from formalist.actions.examine import examine, table
from formalist.cli.batch import Status
from formalist.cli.reports import Record, print_json
from formalist.model.client import Endpoint, connect
from formalist.model.configuration import configuration_file, model_settings
from formalist.model.messages import Message
from formalist.model.request import Request
from formalist.provers.protocols import Finding
from formalist.provers.registry import Provers
from formalist.statement.source import FormalistError

_TRIAL = (Message("user", "Reply with the word ready."),)
_TRIAL_TOKENS = 1000
"""Some reasoning models fail outright when they have no room to think."""


class FindingRecord(Record):
    """One item of `formalist doctor --json`."""

    subject: str
    ok: bool
    detail: str


async def run(as_json: bool) -> Status:
    async with aclosing(Provers()) as provers:
        findings = await examine(provers)
    findings += await _examine_models()
    if as_json:
        print_json([FindingRecord(**asdict(finding)) for finding in findings])
    else:
        print(table(findings))
    return Status.DONE if all(finding.ok for finding in findings) else Status.FINDINGS


async def _examine_models() -> list[Finding]:
    """One short request to each configured model, past the cache."""
    try:
        settings = model_settings()
    except FormalistError as error:
        return [Finding("Model", False, str(error))]
    async with connect(settings) as endpoint:
        if not endpoint:
            advice = (
                f"To use one, set FORMALIST_BASE_URL and FORMALIST_MODEL, or write {configuration_file()}."
            )
            return [Finding("Model", True, f"None is configured, so nothing leaves the machine. {advice}")]
        names = dict.fromkeys([endpoint.settings.name, *filter(None, endpoint.settings.tasks.values())])
        return list(await asyncio.gather(*(_try(endpoint, name) for name in names)))


async def _try(endpoint: Endpoint, name: str) -> Finding:
    address, started = endpoint.settings.base_url, time.monotonic()
    try:
        await endpoint.transport.complete(Request(address, name, _TRIAL), _TRIAL_TOKENS)
    except FormalistError as error:
        return Finding("Model", False, str(error))
    return Finding("Model", True, f"{name} at {address} answered in {time.monotonic() - started:.1f} s")
