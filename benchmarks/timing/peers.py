"""What the prover's own tools take for the same text, without Formalist."""

import asyncio
import subprocess
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from formalist.statement.source import Document
from timing.agda import cold_seconds
from timing.client import CURSOR, Editor, started
from timing.inputs import LAKE, LEAN, Sample
from timing.rows import Clock, Times, calm

COLD = "a cold `agda`"


class AgdaPeer:
    """Agda has no server of its own. A cold run is slow and steady, so one serves for every row."""

    def __init__(self, sample: Sample) -> None:
        self._file, self._seconds = sample.file, 0.0

    async def checking(self, ours: float, _: str) -> Times:
        document = Document(self._file, self._file.read_text("utf-8"))
        self._seconds = self._seconds or await cold_seconds(document)
        return Times(ours, self._seconds, COLD)

    opening = proving = listing = hovering = checking


class LeanPeer:
    """Each method sets Formalist's time beside that of Lean's server, for the same end of the file."""

    def __init__(self, editor: Editor, start_up: float) -> None:
        self._editor, self._start_up = editor, start_up

    async def opening(self, ours: float, tail: str) -> Times:
        return Times(ours, self._start_up + await self._check(tail), "Lean's server, started and opening it")

    async def checking(self, ours: float, tail: str) -> Times:
        return Times(ours, await self._check(tail), "Lean's server, checking the result")

    async def proving(self, ours: float, tail: str) -> Times:
        return Times(ours, await self._check(tail.replace(f"{CURSOR}sorry", "try?")), "`try?`")

    async def listing(self, ours: float, tail: str) -> Times:
        await calm()
        self._editor.type(tail)
        return Times(ours, await _seconds(self._editor.actions), "Lean's own actions")

    async def hovering(self, ours: float, tail: str) -> Times:
        await self._check(tail)
        await calm()
        return Times(ours, await _seconds(self._editor.hover), "Lean's own hover")

    async def _check(self, tail: str) -> float:
        """Until its progress bar is gone."""
        await calm()
        clock = Clock()
        self._editor.type(tail)
        await self._editor.finished.wait()
        return clock.seconds


async def in_batch(ours: float, sample: Sample, files: Sequence[Path]) -> Times:
    """Beside one run of the prover on each file."""
    if sample.texts is LEAN:
        runs = [await run_seconds([LAKE, "env", "lean", str(file)], sample.file.parent) for file in files]
        return Times(ours, sum(runs), "`lake env lean`")
    return Times(ours, sum([await cold_seconds(Document(f, f.read_text("utf-8"))) for f in files]), COLD)


async def run_seconds(command: Sequence[str], folder: Path) -> float:
    """A run that leaves anything undone fails."""
    clock, run = Clock(), partial(subprocess.run, cwd=folder, capture_output=True, text=True)
    done = await asyncio.to_thread(run, command)
    assert not done.returncode, f"{done.stdout}{done.stderr}"
    return clock.seconds


async def _seconds(request: Callable[[], Awaitable[object]]) -> float:
    clock = Clock()
    await request()
    return clock.seconds


@asynccontextmanager
async def peer_for(sample: Sample) -> AsyncIterator[AgdaPeer | LeanPeer]:
    if sample.texts is LEAN:
        clock = Clock()
        async with started((LAKE, "serve"), sample.file) as editor:
            yield LeanPeer(editor, clock.seconds)
    else:
        yield AgdaPeer(sample)
