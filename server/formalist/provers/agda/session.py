"""A project's warm Agda, which is started on demand, restarted when it dies and stopped when idle."""

import asyncio
import os
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from formalist.provers.agda.libraries import Project
from formalist.provers.agda.mirror import Mirror, Stamp
from formalist.provers.agda.process import AgdaDied, Process, Program, Response, displayed, quoted
from formalist.provers.protocols import Progress
from formalist.statement.source import Document, FormalistError


@dataclass(frozen=True, slots=True)
class Limits:
    patience: float = 180
    """Seconds of silence after which Agda is taken to be looping."""
    idle: float = 600
    """Seconds without a request after which Agda is stopped."""
    processes: int = 3


@dataclass(frozen=True, slots=True)
class Load:
    document: Document
    copy: Path
    imports: frozenset[Stamp]
    report: Response
    """Agda's `Error` if it stopped early, and otherwise its `AllGoalsWarnings`."""
    highlighting: Sequence[Response] | None = None
    """What each name stands for, if that was asked."""

    @property
    def stopped(self) -> bool:
        return bool(self.report["kind"] == "Error")


class Session:
    """Agda holds one file at a time, so a request loads and asks within one `turn`."""

    def __init__(self, program: Program, project: Project, limits: Limits) -> None:
        self.project, self._program, self._limits = project, program, limits
        self.library_names: dict[str, str | None] = {}
        """What each qualified name of a library stands for, as far as Agda has been asked."""
        self._mirror: Mirror | None = None
        self._process: Process | None = None
        self._loaded: Load | None = None
        self._builtins: Path | None = None
        self._copier = ThreadPoolExecutor(1)
        """One thread, so that the text of a cancelled request cannot land after a newer one."""
        self._lock = asyncio.Lock()
        self._idle: asyncio.Task[None] | None = None

    @property
    def mirror(self) -> Mirror:
        self._mirror = self._mirror or Mirror(self.project, self._program.version)
        return self._mirror

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.is_alive

    @property
    def version(self) -> tuple[int, ...]:
        return tuple(map(int, self._program.version.split(".")))

    def is_superseded_by(self, program: Program, project: Project) -> bool:
        """Whether that is this project, after a change to its libraries or flags."""
        return (program, project.root) == (self._program, self.project.root) and project != self.project

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._lock:
            if self._idle:
                self._idle.cancel()
            try:
                yield
            except OSError as error:
                raise FormalistError(f"Agda cannot be run on a copy of the project: {error}") from error
            finally:
                if self._mirror:
                    self._idle = asyncio.create_task(self._stop_when_idle())

    async def load(
        self, document: Document, progress: Progress | None = None, highlighted: bool = False
    ) -> Load:
        """Check the text, unless Agda already holds it and no import has changed."""
        held, self._loaded = self._loaded, None
        if self._mirror and not self._mirror.is_intact:
            await self.stop()
        try:
            copy, imports = await self._show(document)
        except OSError:  # The disk may have filled up, and a new mirror is made where there is room.
            await self.stop()
            copy, imports = await self._show(document)
        is_same = held and (held.document.text, held.copy, held.imports) == (document.text, copy, imports)
        if held and is_same and self.is_running and not (highlighted and held.highlighting is None):
            self._loaded = held
            return held
        try:
            answer = await self._check(copy, progress, highlighted)
        except AgdaDied:
            if self._process is None:  # It was stopped on purpose.
                raise
            answer = await self._check(copy, progress, highlighted)
        marks = [
            mark for each in answer if each["kind"] == "HighlightingInfo" for mark in each["info"]["payload"]
        ]
        self._loaded = Load(document, copy, imports, _answer_in(answer), marks if highlighted else None)
        return self._loaded

    async def ask(self, *commands: str) -> list[Response]:
        """What Agda displays for each command about the loaded file."""
        return [_answer_in(answer) for answer in await self.exchange(commands)]

    async def exchange(self, commands: Sequence[str]) -> list[list[Response]]:
        """All the responses to each command."""
        if not (self._process and self._loaded):
            raise AgdaDied("Agda was stopped. It starts again at the next check.")
        held, self._loaded = self._loaded, None
        answers = await self._process.run(held.copy, commands, self._limits.patience)
        self._loaded = held
        return answers

    def holds(self, load: Load | None) -> bool:
        return load is not None and self._loaded is load and self.is_running

    async def has_changed_under(self, load: Load) -> bool:
        """Whether one of its imports has."""
        stamps = await asyncio.wrap_future(self._copier.submit(self.mirror.stamps, load.document))
        return stamps != load.imports

    async def builtins(self) -> Path:
        """The folder with the sources of `Agda.Builtin`."""
        if self._builtins is None:
            agda = await asyncio.create_subprocess_exec(
                self._program.path, "--print-agda-dir", stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL
            )
            folder, _ = await agda.communicate()
            if agda.returncode:
                raise AgdaDied("Agda did not say where its own library is. Try again.")
            self._builtins = Path(os.fsdecode(folder).strip(), "lib", "prim")
        return self._builtins

    def remember(self, load: Load | None) -> None:
        """A command changed the state of the loaded file. With `None`, the file must be loaded again."""
        self._loaded = load

    async def rest(self) -> None:
        """Stop Agda once the current request is done. The next one starts it again."""
        async with self._lock:
            await self.stop()

    async def stop(self) -> None:
        if self._idle and self._idle is not asyncio.current_task():
            self._idle.cancel()
        process, mirror, self._process, self._mirror = self._process, self._mirror, None, None
        try:
            if process:
                await process.stop()
        finally:
            if mirror:
                mirror.close()

    async def _show(self, document: Document) -> tuple[Path, frozenset[Stamp]]:
        return await asyncio.wrap_future(self._copier.submit(self.mirror.show, document))

    async def _check(self, copy: Path, progress: Progress | None, highlighted: bool) -> list[Response]:
        if self._process is None or not self._process.is_alive:
            if self._process:
                await self._process.stop()
            # A library that we cannot find is left to Agda: a wrapper, such as Nix's, may supply it.
            options = [] if self.project.unregistered else [f"--library-file={self.mirror.registry}"]
            self._process = await Process.start(self._program, self.mirror.root, options)
        command = f"Cmd_load {quoted(str(copy))} []"
        [answer] = await self._process.run(copy, [command], self._limits.patience, progress, highlighted)
        return answer

    async def _stop_when_idle(self) -> None:
        await asyncio.sleep(self._limits.idle)
        await self.rest()


def _answer_in(responses: Sequence[Response]) -> Response:
    if not (shown := displayed(responses)):
        raise FormalistError("Agda gave no answer. Formalist supports Agda 2.6.2 to 2.8.")
    return shown
