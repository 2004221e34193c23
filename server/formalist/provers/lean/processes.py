"""Running a tool to its end."""

import asyncio
import os
from dataclasses import dataclass
from pathlib import Path

from formalist.provers.watchdog import Watchdog, kill_tree
from formalist.statement.source import FormalistError

SECONDS = 300
_BRIEF_SECONDS = 1
"""A tool that ends sooner is not worth a watchdog."""


@dataclass(frozen=True, slots=True)
class Outcome:
    status: int
    output: str


async def run(*command: str | Path, folder: Path, **variables: str) -> Outcome:
    try:
        process = await asyncio.create_subprocess_exec(
            *command,
            cwd=folder,
            env=os.environ | variables,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
    except OSError as error:
        raise FormalistError(f"Could not run {command[0]}: {error.strerror}.") from error
    reading, watchdog = asyncio.create_task(process.communicate()), None
    try:
        if not (await asyncio.wait([reading], timeout=_BRIEF_SECONDS))[0]:
            watchdog = Watchdog(process)
        output, _ = await asyncio.wait_for(reading, SECONDS)
    except TimeoutError:
        raise FormalistError(f"{command[0]} did not finish in {SECONDS} s, in {folder}.") from None
    finally:
        if watchdog:
            await watchdog.kill()
        elif process.returncode is None:
            kill_tree(process.pid)
        status = await process.wait()
    return Outcome(status, output.decode(errors="replace").strip())
