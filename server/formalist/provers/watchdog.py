"""Ending a prover with all that it has started, even if Formalist itself is killed.

A busy prover does not notice that its input has closed. So this file also runs as a second process, which
waits for the end of its own input.
"""

import asyncio
import os
import signal
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from threading import Thread

import psutil

_GLANCE_SECONDS = 1.0


class Watchdog:
    """It starts without an `await`, so no cancellation can come between a process and its watchdog."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self._watcher = subprocess.Popen(
            [sys.executable, "-P", __file__, str(process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    async def kill(self) -> None:
        if self._process.returncode is None:
            kill_tree(self._process.pid)
        assert self._watcher.stdin
        self._watcher.stdin.close()
        await self._process.wait()
        await asyncio.to_thread(self._watcher.wait)


def kill_tree(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        _kill(_with_descendants([psutil.Process(pid)]))


def _with_descendants(known: Iterable[psutil.Process]) -> list[psutil.Process]:
    """Parents come first, so that none lives to replace a child."""
    found: list[psutil.Process] = []
    for process in known:
        if process not in found and process.is_running():
            with suppress(psutil.Error):
                found += [process, *process.children(recursive=True)]
    return found


def _kill(family: Iterable[psutil.Process]) -> None:
    """Lean's workers leave the group and Windows has none, while only its group leads to a new orphan."""
    for process in family:
        with suppress(psutil.Error):
            process.kill()
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


def _watch(root: psutil.Process) -> None:
    """It remembers the descendants, since they can no longer be found once their parent has gone."""
    owner = Thread(target=os.read, args=(0, 1), daemon=True)
    owner.start()
    family = [root]
    while owner.is_alive() and root.is_running():
        family = _with_descendants(family)
        owner.join(_GLANCE_SECONDS)
    _kill([*family, *_with_descendants(family)])


if __name__ == "__main__":
    _watch(psutil.Process(int(sys.argv[1])))
