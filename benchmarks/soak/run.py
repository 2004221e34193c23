"""One soak: rounds of random steps, each followed by a comparison with a fresh server."""

import asyncio
import os
from collections import Counter
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from random import Random

from lsprotocol import types
from platformdirs import user_cache_path

from benchmarks.soak import texts
from benchmarks.soak.client import CRASH, GROWTH, HANG, STALE, Client, Record, patiently, serving
from benchmarks.soak.endpoint import Flaky
from benchmarks.soak.processes import ENDINGS, Family, grows
from benchmarks.soak.user import User
from tests.model.endpoint import ScriptedEndpoint
from tests.provers.agda.projects import installed_agda, make_project

LONG = 1000
"""Steps. A shorter run has fewer files and rounds, and is still warming up, so its memory is not judged."""
SERVER_TOLERANCE, PROVER_TOLERANCE = 0.1, 0.5
_ASKED_FOR = ("step", "false-step", "spelled-out", "drift-unmatched")


@dataclass
class Outcome(Record):
    served: Counter[str] = field(default_factory=Counter)
    server: list[float] = field(default_factory=list)
    provers: list[float] = field(default_factory=list)
    """Megabytes, sampled as the steps go."""


async def soak(folder: Path, seed: int, steps: int) -> Outcome:
    flaky, is_long = Flaky(seed), steps >= LONG
    outcome, rounds, endings = Outcome(served=flaky.served), 4 if is_long else 2, cycle(ENDINGS)
    environment, paths = _environment(folder), _projects(folder, is_long)
    with ScriptedEndpoint(flaky) as endpoint:
        async with serving(environment, endpoint.url, outcome) as client:
            family = Family(client)
            user = User(client, family, paths, Random(seed))
            try:
                await client.settle()
                for _ in range(rounds):
                    await _work(user, family, steps // rounds, outcome)
                    async with serving(environment, endpoint.url, outcome) as fresh:
                        await _compare(client, fresh)
                        await _end_while_busy(fresh, paths, next(endings))
            except TimeoutError:
                outcome.faults[HANG].append("the checks of the open files did not end")
            if (status := client.session.process.returncode) is not None:
                outcome.faults[CRASH].append(f"the server ended with status {status}")
            await family.end("shutdown")
    for name, tolerance in (("server", SERVER_TOLERANCE), ("provers", PROVER_TOLERANCE)):
        if is_long and grows(getattr(outcome, name), tolerance):
            outcome.faults[GROWTH].append(f"{name}: more than {tolerance:.0%} after the second quarter")
    return outcome


def _environment(folder: Path) -> dict[str, str]:
    """Of the user's own cache, only what takes long to compile is used."""
    agda, cache = installed_agda("2.6", folder / "agda-home"), folder / "cache" / "formalist"
    cache.mkdir(parents=True)
    for name in ("lean-plugin", "agda"):
        (kept := user_cache_path("formalist") / name).mkdir(exist_ok=True)
        (cache / name).symlink_to(kept)
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("FORMALIST_")}
    return (
        inherited | agda.environment | {"XDG_CACHE_HOME": str(cache.parent), "XDG_CONFIG_HOME": str(folder)}
    )


def _projects(folder: Path, is_long: bool) -> list[Path]:
    """The long run has more Lean files than Lean may have workers, and one outside any project."""
    lean, agda = folder / "lean é", make_project(folder / "agda é")
    lean.mkdir()
    (lean / "lakefile.toml").write_text(texts.LAKEFILE)
    for root in (lean, agda):
        (root / "notes.md").write_text(texts.NOTES)
    more = [agda / "B.agda", lean / "C.lean", folder / "Lone.lean"] if is_long else []
    return [lean / "A.lean", lean / "B.lean", agda / texts.BASE, agda / "A.agda", *more]


async def _work(user: User, family: Family, steps: int, outcome: Outcome) -> None:
    for number in range(steps):
        await user.step()
        outcome.counts["steps"] += 1
        if number % 5 == 0:
            server, provers = family.megabytes()
            outcome.server.append(server)
            outcome.provers.append(provers)
    await user.rest()


async def _compare(client: Client, fresh: Client) -> None:
    await client.settle()
    for file in client.files.values():
        fresh.open(file.path, file.text)
    await fresh.settle()
    for uri in client.files.keys() | client.lsp.diagnostics.keys():
        shown, due = _shown(client, uri), _shown(fresh, uri)
        client.record.counts["diagnostics compared"] += due.total()
        if shown != due:
            text = client.files[uri].text if uri in client.files else "(closed)"
            client.record.faults[STALE].append(
                f"{uri} has {list(shown - due)} and lacks {list(due - shown)}:\n{text}"
            )


def _shown(client: Client, uri: str) -> Counter[str]:
    """Without the marks that answer a request, which a fresh server has not had."""
    found = client.lsp.diagnostics.get(uri, ())
    hints = [each.range for each in found if each.code == "unformalized"]

    def is_asked_for(mark: types.Diagnostic) -> bool:
        is_declined = (mark.source, mark.severity) == ("formalist", types.DiagnosticSeverity.Warning) and any(
            hint.start <= mark.range.start < hint.end for hint in hints
        )
        is_by_model = "As a model reads it" in mark.message
        return uri in client.files and (is_declined or is_by_model or mark.code in _ASKED_FOR)

    kept = (each for each in found if not is_asked_for(each))
    return Counter(f"{each.range} {each.code}: {each.message}" for each in kept)


async def _end_while_busy(client: Client, paths: list[Path], ending: str) -> None:
    family = Family(client)
    for name, text in texts.BUSY.items():
        client.open(next(path for path in paths if name.endswith(path.suffix)).with_name(name), text)
    async with patiently():
        while not family.running("sleep"):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    await family.end(ending)
