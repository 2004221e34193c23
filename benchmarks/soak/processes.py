"""The server's processes: killing provers, weighing them, and seeing that none is left."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from random import Random
from statistics import median

import psutil

from benchmarks.soak.client import CRASH, HANG, LEFT, Client
from tests.lsp.session import PATIENCE

ENDINGS = ("SIGKILL", "closed pipe", "shutdown")
_PROVERS = ("--worker", "--worker", "--server", "serve", "--interaction-json")
_LEAVING_SECONDS = 30


class Family:
    """It remembers each descendant that it has seen, since an orphan is nobody's descendant."""

    def __init__(self, client: Client) -> None:
        self._client, self._server = client, psutil.Process(client.session.process.pid)
        self._seen: set[psutil.Process] = set()

    def living(self) -> list[psutil.Process]:
        with suppress(psutil.NoSuchProcess):
            self._seen.update(self._server.children(recursive=True))
        self._seen = set(filter(_is_alive, self._seen))
        return sorted(self._seen, key=lambda each: each.pid)

    def running(self, argument: str) -> list[psutil.Process]:
        return [each for each in self.living() if argument in _command(each)]

    def kill_a_prover(self, random: Random) -> None:
        if provers := self.running(random.choice(_PROVERS)):
            with suppress(psutil.NoSuchProcess):
                random.choice(provers).kill()
                self._client.record.counts["provers killed"] += 1

    def megabytes(self) -> tuple[float, float]:
        """Resident in the server, and in all its descendants."""
        return _resident(self._server), sum(map(_resident, self.living()))

    async def end(self, ending: str) -> None:
        client, process = self._client, self._client.session.process
        client.record.counts[f"processes at {ending}"] += len(self.living())
        try:
            async with asyncio.timeout(PATIENCE):
                if ending == "shutdown":
                    await client.lsp.shutdown_session()
                elif ending == "closed pipe":
                    process.stdin.close()
                else:
                    process.kill()
                await process.wait()
        except TimeoutError:
            client.record.faults[HANG].append(f"the server outlived {ending}")
        if ending == "shutdown" and process.returncode:
            client.record.faults[CRASH].append(f"exit status {process.returncode} after shutdown")
        for _ in range(10 * _LEAVING_SECONDS):
            if not self.living():
                return
            await asyncio.sleep(0.1)
        for each in self.living():
            client.record.faults[LEFT].append(f"after {ending}: {' '.join(_command(each))}")
            each.kill()


def quarters(samples: Sequence[float]) -> list[float]:
    size = len(samples) / 4
    return [median(samples[int(n * size) : int((n + 1) * size)] or [0]) for n in range(4)]


def grows(samples: Sequence[float], tolerance: float) -> bool:
    """The first quarter is left out, since features are loaded when first used."""
    _, second, _, last = quarters(samples)
    return last > second * (1 + tolerance)


def _is_alive(process: psutil.Process) -> bool:
    """An orphan stays a zombie for ever in a container whose first process reaps nothing."""
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _command(process: psutil.Process) -> list[str]:
    with suppress(psutil.NoSuchProcess):
        return process.cmdline()
    return []


def _resident(process: psutil.Process) -> float:
    with suppress(psutil.NoSuchProcess):
        return process.memory_info().rss / 2**20
    return 0
