"""What the prover's own tools take for the same text, without Formalist."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from formalist.statement.source import Document
from timing.agda import cold_seconds
from timing.client import CURSOR, Editor, started
from timing.inputs import LAKE, LEAN, Sample
from timing.rows import Clock, Times, calm


class AgdaPeer:
    """Agda has no server of its own. A cold run is slow and steady, so one serves for every row."""

    def __init__(self, sample: Sample) -> None:
        self._file, self._seconds = sample.file, 0.0

    async def checking(self, ours: float, _: str) -> Times:
        document = Document(self._file, self._file.read_text("utf-8"))
        self._seconds = self._seconds or await cold_seconds(document)
        return Times(ours, self._seconds, "a cold `agda`")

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
