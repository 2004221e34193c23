"""Running one action over many files, where a file that fails costs only itself."""

import asyncio
import signal
import sys
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, aclosing, contextmanager, suppress
from enum import IntEnum
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from formalist.actions.jobs import Job
from formalist.cli.files import SourceFile, find_sources
from formalist.cli.reports import tell
from formalist.model.client import connect
from formalist.provers.protocols import Progress, Prover
from formalist.provers.registry import Language, Provers
from formalist.statement.source import Document, FormalistError

SECONDS_BETWEEN_LOG_LINES = 5


class Status(IntEnum):
    DONE = 0
    FINDINGS = 1
    COULD_NOT_RUN = 2


Result = TypeVar("Result")


async def run_job(
    paths: Sequence[Path],
    job: Job[Result],
    report: Callable[[SourceFile, Result], Status],
    cluster: str | None = None,
    *,
    checks_all: bool = False,
) -> Status:
    """Wherever the work is done, it is reported here, in the order of the files."""
    if cluster is None:
        async with connect(job.settings) as endpoint:
            action = partial(job.on, endpoint=endpoint)
            return await for_each_file(paths, action, report, checks_all=checks_all)

    from formalist.lab.cluster.run import spread

    sources = find_sources(paths)
    async with spread(cluster, job, sources, tell) as run:
        cancel_on_termination()

        async def finish(path: Path, _: Language) -> Status:
            with run.turn(path):
                with showing_progress(path) as progress:
                    done = await run.outcome(path, progress)
                kind = _Written if done.is_written else SourceFile
                return report(kind(path, done.content, done.document), done.result)

        return await _in_turn(sources, finish)


async def for_each_file(
    paths: Sequence[Path],
    action: Callable[[Prover, Document, Progress], Awaitable[Result]],
    report: Callable[[SourceFile, Result], Status],
    find: Callable[[Sequence[Path]], list[tuple[Path, Language]]] = find_sources,
    *,
    checks_all: bool = False,
) -> Status:
    """If the action has every file checked and changes none, the prover can start on the next meanwhile."""
    cancel_on_termination()
    sources = find(paths)
    following = {path: source for (path, _), source in pairwise(sources) if checks_all}
    async with aclosing(Provers(in_batch=True)) as provers, AsyncExitStack() as ahead:

        async def finish(path: Path, language: Language) -> Status:
            if (source := following.get(path)) and source[1].side_by_side:
                ahead.callback(asyncio.create_task(_check_ahead(provers, *source)).cancel)
            file, prover = SourceFile.read(path), provers.of(language)
            with showing_progress(path) as progress:
                result = await action(prover, file.document, progress)
            return report(file, result)

        return await _in_turn(sources, finish)


async def _check_ahead(provers: Provers, path: Path, language: Language) -> None:
    with suppress(FormalistError):  # It is told when the file's turn comes.
        await provers.of(language).diagnostics(SourceFile.read(path).document, lambda _: None)


async def _in_turn(
    sources: Sequence[tuple[Path, Language]], finish: Callable[[Path, Language], Awaitable[Status]]
) -> Status:
    status, told = Status.DONE, set[str]()
    for path, language in sources:
        try:
            status = max(status, await finish(path, language))
        except FormalistError as error:
            status = Status.COULD_NOT_RUN
            tell(f"{path}: skipped for the same reason." if str(error) in told else f"{path}: {error}")
            told.add(str(error))
    return status


class _Written(SourceFile):
    """A file as it was before the interrupted run, which has already written it."""

    def replace_with(self, text: str) -> None:
        pass


def cancel_on_termination() -> None:
    """So that the provers are stopped on the way out, as they are after Ctrl-C."""
    if task := asyncio.current_task():
        with suppress(NotImplementedError):  # Windows has no such signal.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)


@contextmanager
def showing_progress(path: Path) -> Iterator[Progress]:
    """A spinner on a terminal, and otherwise an occasional line."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        spinner = Spinner("dots", Text(str(path)))
        with Live(spinner, console=Console(stderr=True), transient=True, redirect_stdout=False):
            yield lambda message: spinner.update(text=Text(f"{path}: {message}"))
        return

    last = time.monotonic()

    def log(message: str) -> None:
        nonlocal last
        if time.monotonic() - last >= SECONDS_BETWEEN_LOG_LINES:
            last = time.monotonic()
            tell(f"{path}: {message}")

    yield log
