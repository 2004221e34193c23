"""Running a tool to its end."""

import asyncio
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from formalist.statement.source import FormalistError

SECONDS = 300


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
    try:
        output, _ = await asyncio.wait_for(process.communicate(), SECONDS)
    except TimeoutError:
        raise FormalistError(f"{command[0]} did not finish in {SECONDS} s, in {folder}.") from None
    finally:
        if process.returncode is None:
            kill_tree(process.pid)
        status = await process.wait()
    return Outcome(status, output.decode(errors="replace").strip())


def kill_tree(pid: int) -> None:
    """Lean's workers leave the process group, so they are found by descent."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                process.kill()
