"""A row of the table, and the ways to take its two times."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from statistics import median
from time import perf_counter
from typing import NamedTuple

import psutil

PATIENCE = 120
HEADING = (
    "| Feature | Through | Prover | Input | Formalist | Baseline | Ratio | The baseline is |\n"
    "|---|---|---|---|--:|--:|--:|---|"
)


class Times(NamedTuple):
    ours: float
    theirs: float
    baseline: str


@dataclass(frozen=True)
class Row:
    feature: str
    interface: str
    prover: str
    size: str

    def is_among(self, selections: list[str]) -> bool:
        """A selection is words, all of which the row must have."""
        words = _words(f"{self.feature} {self.interface} {self.prover} {self.size}")
        return not selections or any(_words(each) <= words for each in selections)

    async def line(self, measuring: Awaitable[Times]) -> str:
        """A failure shows in its row, and does not cost the others."""
        try:
            ours, theirs, baseline = await asyncio.wait_for(measuring, PATIENCE)
            ratio = f"{ours / theirs:.2f}" if 100 * ours > theirs else "< 0.01"
            figures = _shown(ours), _shown(theirs), ratio, baseline
        except (AssertionError, TimeoutError) as error:
            figures = "FAILED", "", "", " ".join(str(error).split())[-300:] or f"over {PATIENCE} s"
        return f"| {' | '.join((self.feature, self.interface, self.prover, self.size, *figures))} |"


class Clock:
    """It runs from when it is made."""

    def __init__(self) -> None:
        self._start = perf_counter()

    @property
    def seconds(self) -> float:
        return perf_counter() - self._start


async def warm_median(measure: Callable[[], Awaitable[Times]], rounds: int) -> Times:
    await measure()
    taken = [await measure() for _ in range(rounds)]
    return Times(median(t.ours for t in taken), median(t.theirs for t in taken), taken[0].baseline)


async def calm() -> None:
    """Wait until the servers are idle. Lean's own reads its library's references for ten seconds."""
    servers = psutil.Process().children(recursive=True)
    before, clock = -1.0, Clock()
    while (spent := sum(map(_cpu_seconds, servers))) > before + 0.02 and clock.seconds < 30:
        before = spent
        await asyncio.sleep(0.1)


def _cpu_seconds(process: psutil.Process) -> float:
    with suppress(psutil.Error):
        return sum(process.cpu_times()[:2])
    return 0


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _shown(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.{int(seconds < 0.01)}f} ms"
