"""One file open in a Lean server. It holds one snapshot at a time, and requests take turns by snapshot."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Coroutine
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from leanclient.aio import LeanClientError
from leanclient.aio.document import DocState

from formalist.provers.lean.client import FOREVER
from formalist.provers.lean.errors import ImportsFailed, Interrupted, Unavailable
from formalist.provers.lean.outline import outline_of_header
from formalist.provers.lean.positions import Positions
from formalist.provers.lean.project import Stamp
from formalist.provers.lean.report import Report
from formalist.provers.lean.server import Server
from formalist.provers.protocols import Progress

T = TypeVar("T")

STUCK_SECONDS = 20
"""An edit does not stop every computation, so a worker this long silent is replaced at the next edit."""
_GLANCE_SECONDS = 1
_NO_SEARCH = 2**52


class Starved(LeanClientError):
    """Work that ignored its cancellation, as the first `exact?` does, may hold all of Lean's threads."""


class Worker:
    def __init__(self, server: Server, file: Path, patience: float) -> None:
        self.server, self.file, self._patience = server, file, patience
        self.positions = Positions("")
        self.memo: dict[str, Any] = {}
        """For answers that hold as long as the imports do."""
        self._path = str(server.workspace.served_path(file))
        self._state: DocState | None = None
        self._imports: tuple[str, Stamp] | None = None
        """What the running process has loaded; nothing if it must be replaced."""
        self._reached = -1
        self._report = Report()
        self._heard = time.monotonic()
        self._stuck = self._has_searched = self._is_new = False
        self._listeners: list[Progress] = []
        self._gate = asyncio.Lock()
        self._holders = 0
        self._free = asyncio.Event()
        self._free.set()

    @property
    def state(self) -> DocState:
        assert self._state, "a worker is used only while it holds a snapshot"
        return self._state

    @property
    def diagnostics(self) -> list[dict[str, Any]]:
        """All of them once it has finished, and until then what Lean has published."""
        return self._report.diagnostics if self._report.is_whole else self.state.diagnostics

    @asynccontextmanager
    async def holding(self, text: str) -> AsyncIterator[None]:
        """Requests on this text share the worker. One on another text waits for them, in order of arrival."""
        async with self._gate:
            if text != self.positions.text or self._imports != self._imports_of(text):
                await self._free.wait()
                await _to_the_end(self._send(text))
            self._holders += 1
            self._free.clear()
        try:
            yield
        except (LeanClientError, Interrupted, ImportsFailed):
            self.retire()
            raise
        finally:
            self._holders -= 1
            if not self._holders:
                self._free.set()

    def is_reporting_on(self, text: str) -> bool:
        """Its messages are about this text, and not about imports that failed."""
        if not self._imports or text != self.positions.text or self.state.fatal_error:
            return False
        past_imports = self._line > 0 or not self.state.processing
        return past_imports and self.state.diagnostics_version == self.state.version

    def retire(self) -> None:
        """Give the next request a new process."""
        self._imports = None

    async def finish(self, progress: Progress | None = None) -> None:
        """Wait until the whole text is checked."""
        listeners = [progress] if progress else []
        self._listeners += listeners
        try:
            if "Report" in self.server.plugin.failures:
                await self.patiently(self.server.client.barrier(self._path))
            else:
                await self._read_report()
        finally:
            for listener in listeners:
                self._listeners.remove(listener)
        if self.state.fatal_error:
            messages = [item["message"] for item in self.diagnostics if item.get("severity") == 1]
            raise ImportsFailed(self.file, self.server.workspace, "\n".join(messages))

    async def call(
        self, offset: int, method: str, params: Any, preamble: tuple[str, ...], seconds: float | None
    ) -> Any:
        """With no `seconds`, the method has as long as Lean moves through the file."""
        module = method.partition(".")[0]
        if module in self.server.plugin.failures:
            raise Unavailable(module)
        if offset > self._reached:
            if await self.patiently(self._rpc(offset, "Base.reach", None, ())) is None:
                await self.finish()
                raise Interrupted(f"Lean did not reach this place in {self.file.name}. Try again.")
            self._reached = max(self._reached, offset)
        self._has_searched |= module == "Goals"
        if seconds is None:
            return await self.patiently(self._rpc(offset, method, params, preamble))
        try:
            return await asyncio.wait_for(self._rpc(offset, method, params, preamble), seconds)
        except TimeoutError:
            raise Interrupted(f"Lean did not answer in {seconds:g} s, and was restarted.") from None

    async def ask(self, offset: int, method: str) -> Any:
        """One of the Lean server's own requests about a position."""
        params = {"textDocument": {"uri": self.state.uri}, "position": self.positions.position(offset)}
        return await self.patiently(self.server.client.request(method, params))

    async def patiently(self, request: Awaitable[T]) -> T:
        """Wait for as long as Lean moves through the file."""
        task, began = asyncio.ensure_future(request), time.monotonic()
        try:
            while (left := max(began, self._heard) + self._patience - time.monotonic()) > 0:
                if (await asyncio.wait([task], timeout=min(left, _GLANCE_SECONDS)))[0]:
                    return task.result()
                if await self._is_starved(task):
                    raise Starved("an abandoned tactic went on running")
            raise Interrupted(
                f"Lean made no progress in {self.file.name} for {self._patience:g} s, at line "
                f"{self._line + 1}, and was stopped. Look there for a computation that does not end."
            )
        finally:
            if task.cancel():
                self._stuck = self._line > 0 and time.monotonic() - self._heard > STUCK_SECONDS
                await asyncio.gather(task, return_exceptions=True)

    async def close(self) -> None:
        if self._state:
            self.server.client.on_progress.pop(self._state.uri, None)
            await _to_the_end(self.server.client.close_file(self._path))

    async def _read_report(self) -> None:
        if self._is_new and self._reached < 0:
            self._on_reaching(0)
        await self._report.read(
            lambda params: self.patiently(self._rpc(0, "Report.next", params, ())), self._on_reaching
        )
        self.state.fatal_error |= self._report.is_fatal

    async def _is_starved(self, request: asyncio.Future[Any]) -> bool:
        """Closing a search that does not exist only asks whether such work goes on."""
        if not self._has_searched or time.monotonic() - self._heard < _GLANCE_SECONDS:
            return False
        with suppress(TimeoutError):
            async with asyncio.timeout(_GLANCE_SECONDS):
                return await self._rpc(0, "Goals.close", _NO_SEARCH, ()) and not request.done()
        return False

    def _rpc(self, offset: int, method: str, params: Any, preamble: tuple[str, ...]) -> Awaitable[Any]:
        request = {"offset": self.positions.byte(offset), "preamble": preamble, "params": params}
        return self.server.client.rpc_call(self._path, 0, 0, f"Formalist.{method}", request, timeout=FOREVER)

    def _imports_of(self, text: str) -> tuple[str, Stamp]:
        cut = outline_of_header(text)
        return text[: cut.header_end], self.server.workspace.imports_stamp(cut.imports)

    async def _send(self, text: str) -> None:
        client, imports, loaded = self.server.client, self._imports_of(text), self._imports
        self.positions, self._imports, self._reached = Positions(text), None, -1
        self._report, self._heard = Report(), time.monotonic()
        self._is_new = self._state is None or imports != loaded or self._stuck or self._state.fatal_error
        if self._state is None:
            self._state = await client.open(self._path, self.positions.sent, wait=False)
            client.on_progress[self._state.uri] = self._on_progress
        elif self._is_new:
            self.memo, self._stuck, self._has_searched = {}, False, False
            self._state.replace_text(self.positions.sent)
            await client.restart_file(self._path, wait=False)
        else:
            await client.update(self._path, self.positions.sent)
        self._imports = imports

    @property
    def _line(self) -> int:
        """The first that is still being checked. Lean lists them in order."""
        return next((int(entry["range"]["start"]["line"]) for entry in self.state.processing), 0)

    def _on_progress(self) -> None:
        self._heard = time.monotonic()
        if self._listeners and self.state.processing:
            self._on_reaching(self._line)

    def _on_reaching(self, line: int) -> None:
        self._heard, tenths = time.monotonic(), 10 * line // self.positions.lines
        for listener in self._listeners:
            listener(f"Checking {self.file.name}: {10 * tenths}%" if line else "Loading imports")


async def _to_the_end(step: Coroutine[Any, Any, None]) -> None:
    """Cancellation must not leave Lean with another text than the client believes it has."""
    task = asyncio.create_task(step)
    try:
        await asyncio.shield(task)
    except asyncio.CancelledError:
        await asyncio.gather(asyncio.shield(task), return_exceptions=True)
        raise
