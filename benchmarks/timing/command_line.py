"""Each feature as one run of `formalist`, beside one run of the prover on the same files."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from functools import cache
from pathlib import Path

from timing.client import CURSOR
from timing.in_editor import FORMALIST
from timing.inputs import NOTES, Sample
from timing.peers import in_batch, run_seconds
from timing.rows import Row, Times

SOME = 10
"""Of the project's files. Checking all would be the prover's time, many times over."""


async def lines(sample: Sample, wanted: Callable[[Row], bool]) -> AsyncIterator[str]:
    file, texts, root = sample.file, sample.texts, sample.file.parent
    head, new = file.read_text("utf-8"), f"Notes{file.suffix}"
    others = sorted((root / "Others").glob("*"))[:SOME]

    @cache
    def proving(*files: Path) -> asyncio.Task[Times]:
        return asyncio.create_task(in_batch(0, sample, files))

    async def measure(tail: str, arguments: list[str], checked: Sequence[Path]) -> Times:
        file.write_text(head + tail.replace(CURSOR, ""), "utf-8")
        try:
            ours = await run_seconds([*FORMALIST, *arguments], root)
        finally:
            file.write_text(head, "utf-8")
        return (await proving(*checked))._replace(ours=ours)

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
