"""One `agda --interaction-json` process."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from formalist.provers.watchdog import Watchdog
from formalist.statement.source import FormalistError

Response = dict[str, Any]

_PROMPT = b"JSON> "
_GRACE = 3.0
"""Seconds for which a command that nobody awaits any more may go on, before and after it is aborted."""


class AgdaDied(FormalistError):
    pass


class AgdaTimedOut(FormalistError):
    pass


@dataclass(frozen=True, slots=True)
class Program:
    path: str
    version: str


async def find_agda() -> Program:
    # Given a bare name, `which` may find a program in the current folder, which is the user's project.
    name = "agda.exe" if sys.platform == "win32" else "agda"
    folders = filter(Path.is_absolute, map(Path, os.get_exec_path()))
    path = next(filter(None, (shutil.which(str(folder / name)) for folder in folders)), None)
    if path is None:
        raise FormalistError(
            "Agda was not found on PATH. Install it, for example with `apt install agda` or "
            "`brew install agda`, and make sure that `agda --version` works."
        )
    return await asyncio.to_thread(_identify, path)


@cache
def _identify(path: str) -> Program:
    try:
        run = subprocess.run([path, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise FormalistError(f"{path} does not run: {error}. Reinstall Agda.") from error
    output = (run.stdout + run.stderr).decode(errors="replace").strip()
    found = re.match(r"Agda version (\d+(?:\.\d+)+)", output)
    if found is None:
        raise FormalistError(f"{path} does not run: {output[-300:]}. Reinstall Agda.")
    if tuple(map(int, found[1].split("."))) < (2, 6, 2):
        raise FormalistError(f"{path} is Agda {found[1]}. Install Agda 2.6.2 or later.")
    return Program(path, found[1])


def quoted(text: str) -> str:
    """A Haskell string literal in plain ASCII, so that no text can end it or depend on the locale."""
    return '"' + re.sub(r"[^ !#-\[\]-~]", lambda found: f"\\{ord(found[0])}\\&", text) + '"'


def displayed(responses: Sequence[Response]) -> Response:
    """The last thing that Agda showed. It is empty if there was none."""
    return next((each["info"] for each in reversed(responses) if each["kind"] == "DisplayInfo"), {})


class Process:
    def __init__(self, agda: asyncio.subprocess.Process) -> None:
        self._agda, self._watchdog = agda, Watchdog(agda)
        self._unread = bytearray()
        self._owed = 1
        """Prompts that Agda has yet to print: one at its start, and one after each command."""
        self._is_warm = False

    @classmethod
    async def start(cls, program: Program, folder: Path, options: Sequence[str]) -> "Process":
        agda = await asyncio.create_subprocess_exec(
            *(program.path, "--interaction-json", *options),
            cwd=folder,
            env=os.environ | {"LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            limit=sys.maxsize,  # A pipe that was paused for being full would never be seen to close.
            start_new_session=True,
        )
        return cls(agda)

    @property
    def is_alive(self) -> bool:
        assert self._agda.stdin
        return self._agda.returncode is None and not self._agda.stdin.is_closing()

    async def run(
        self,
        file: Path,
        commands: Sequence[str],
        patience: float,
        progress: Callable[[str], None] | None = None,
        highlighted: bool = False,
    ) -> list[list[Response]]:
        """The responses to each command. Agda is stopped once it has been silent for `patience` seconds."""
        await self._settle(file, patience)
        self._send(file, commands, highlighted)
        self._owed += len(commands)
        try:
            answers = [await self._answer(patience, progress) for _ in commands]
        except TimeoutError:
            await self.stop()
            raise AgdaTimedOut(
                f"Agda made no progress for {patience:g} seconds and was stopped. "
                "Look for a definition that loops; Agda starts again at the next check."
            ) from None
        self._is_warm = True
        return answers

    async def stop(self) -> None:
        assert self._agda.stdin
        self._agda.stdin.close()
        await self._watchdog.kill()

    async def _settle(self, file: Path, patience: float) -> None:
        """Finish what a cancelled request left running.

        The first load gets longer, since aborting it would throw away the imports that it has read.
        """
        for seconds in (_GRACE if self._is_warm else min(patience, 10 * _GRACE), _GRACE):
            try:
                while self._owed:
                    await self._answer(seconds, None)
            except TimeoutError:
                self._send(file, ["Cmd_abort"])
            else:
                return
        await self.stop()
        raise AgdaDied("Agda did not answer and was stopped. It starts again at the next check.")

    def _send(self, file: Path, commands: Sequence[str], highlighted: bool = False) -> None:
        assert self._agda.stdin
        prefix = f"IOTCM {quoted(str(file))} {'NonInteractive' if highlighted else 'None'} Direct"
        self._agda.stdin.write("".join(f"{prefix} ({command})\n" for command in commands).encode())

    async def _answer(self, patience: float, progress: Callable[[str], None] | None) -> list[Response]:
        assert self._agda.stdout
        responses, noise = [], ""
        while not self._unread.startswith(_PROMPT):
            end = self._unread.find(b"\n")
            if end < 0:
                async with asyncio.timeout(patience):
                    chunk = await self._agda.stdout.read(1 << 20)
                if not chunk:
                    await self.stop()
                    cause = noise.strip()[-500:] or f"exit status {self._agda.returncode}"
                    raise AgdaDied(f"Agda stopped unexpectedly ({cause}). It starts again at the next check.")
                self._unread += chunk
                continue
            line = self._unread[: end + 1].decode(errors="replace")
            del self._unread[: end + 1]
            if not line.startswith('{"'):
                noise += line
                continue
            responses.append(json.loads(line))
            if progress and responses[-1]["kind"] == "RunningInfo":
                progress(responses[-1]["message"].split(" (")[0].strip())
        del self._unread[: len(_PROMPT)]
        self._owed -= 1
        return responses
