"""Running one action over many files, where a file that fails costs only itself."""

import asyncio
import signal
import sys
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import aclosing, contextmanager, suppress
from enum import IntEnum
from pathlib import Path
from typing import TypeVar

from formalist.cli.files import SourceFile, find_sources
from formalist.cli.reports import tell
from formalist.provers.protocols import Progress, Prover
from formalist.provers.registry import Language, Provers
from formalist.statement.source import Document, FormalistError

SECONDS_BETWEEN_LOG_LINES = 5


class Status(IntEnum):
    DONE = 0
    FINDINGS = 1
    COULD_NOT_RUN = 2


Result = TypeVar("Result")


async def for_each_file(
    paths: Sequence[Path],
    action: Callable[[Prover, Document, Progress], Awaitable[Result]],
    report: Callable[[SourceFile, Result], Status],
    find: Callable[[Sequence[Path]], list[tuple[Path, Language]]] = find_sources,
) -> Status:
    _cancel_on_termination()
    status, told = Status.DONE, set[str]()
    async with aclosing(Provers()) as provers:
        for path, language in find(paths):
            try:
                file, prover = SourceFile.read(path), provers.of(language)
                with _progress(path) as progress:
                    result = await action(prover, file.document, progress)
                status = max(status, report(file, result))
            except FormalistError as error:
                status = Status.COULD_NOT_RUN
                tell(f"{path}: skipped for the same reason." if str(error) in told else f"{path}: {error}")
                told.add(str(error))
    return status


def _cancel_on_termination() -> None:
    """So that the provers are stopped on the way out, as they are after Ctrl-C."""
    if task := asyncio.current_task():
        with suppress(NotImplementedError):  # Windows has no such signal.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)


@contextmanager
def _progress(path: Path) -> Iterator[Progress]:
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
