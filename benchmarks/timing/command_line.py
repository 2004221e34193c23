"""Each feature as one run of `formalist`, beside one run of the prover on the same files."""

import asyncio
import subprocess
from collections.abc import AsyncIterator, Callable, Sequence
from functools import cache, partial
from pathlib import Path

from formalist.statement.source import Document
from timing.agda import cold_seconds
from timing.client import CURSOR
from timing.in_editor import FORMALIST
from timing.inputs import LAKE, LEAN, NOTES, Sample
from timing.rows import Clock, Row, Times

SOME = 10
"""Of the project's files. Checking all would be the prover's time, many times over."""


async def lines(sample: Sample, wanted: Callable[[Row], bool]) -> AsyncIterator[str]:
    file, texts, root = sample.file, sample.texts, sample.file.parent
    head, new = file.read_text("utf-8"), f"Notes{file.suffix}"
    others = sorted((root / "Others").glob("*"))[:SOME]
    baseline = "`lake env lean`" if texts is LEAN else "a cold `agda`"

    @cache
    def proving(*files: Path) -> asyncio.Task[float]:
        return asyncio.create_task(_prover_seconds(sample, files))

    async def measure(tail: str, arguments: list[str], checked: Sequence[Path]) -> Times:
        file.write_text(head + tail.replace(CURSOR, ""), "utf-8")
        try:
            ours = await _seconds([*FORMALIST, *arguments], root)
        finally:
            file.write_text(head, "utf-8")
        return Times(ours, await proving(*checked), baseline)

    # The feature, what is added to the file, the command, and the files that the prover has to check.
    runs: list[tuple[str, str, list[str], Sequence[Path]]] = [
        ("diagnostics and meaning checks", "", ["check", file.name], [file]),
        (f"diagnostics and meaning checks, {SOME} files", "", ["check", *map(str, others)], others),
        ("read back", "", ["explain", file.name], [file]),
        ("formalize all", sample.comments(), ["formalize", "."], [file]),
        ("prove", sample.fresh(texts.goal, sample.size.scale), ["prove", "."], [file]),
        ("extract", sample.fresh(texts.argued, sample.size.scale), ["extract", "."], [file]),
        ("learn", "", ["learn", NOTES, "--into", new, "--write"], [root / new]),
    ]
    for feature, tail, arguments, checked in runs:
        if checked and wanted(row := Row(feature, "command line", texts.name, sample.size.name)):
            yield await row.line(measure(tail, arguments, checked))


async def _prover_seconds(sample: Sample, files: Sequence[Path]) -> float:
    if sample.texts is LEAN:
        return sum([await _seconds([LAKE, "env", "lean", str(file)], sample.file.parent) for file in files])
    return sum([await cold_seconds(Document(file, file.read_text("utf-8"))) for file in files])


async def _seconds(command: Sequence[str], folder: Path) -> float:
    """A run that leaves anything undone fails."""
    clock, run = Clock(), partial(subprocess.run, cwd=folder, capture_output=True, text=True)
    done = await asyncio.to_thread(run, command)
    assert not done.returncode, f"{command}\n{done.stdout[-2000:]}{done.stderr[-2000:]}"
    return clock.seconds
