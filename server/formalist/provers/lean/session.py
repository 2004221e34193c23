"""All running Lean processes: started when needed, replaced when they fail, and stopped when idle."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from leanclient.aio import LeanClientError, LeanRpcError

from formalist.provers.lean.errors import Interrupted
from formalist.provers.lean.project import project_root
from formalist.provers.lean.server import Server, start_server
from formalist.provers.lean.worker import Worker
from formalist.statement.source import Document, FormalistError

T = TypeVar("T")

REFUSALS = range(-32603, -32599)
"""JSON-RPC's codes for a request that a healthy server could not serve."""


@dataclass(frozen=True, slots=True)
class Limits:
    workers: int = 3
    """Files open at once. Each is a process of a gigabyte or more."""
    idle_seconds: float = 600
    patience_seconds: float = 300
    """How long Lean may stay on one command of the user's."""
    candidate_seconds: float = 20


class Session:
    def __init__(self, limits: Limits | None = None, *, in_batch: bool = False) -> None:
        self.limits, self._in_batch = limits or Limits(), in_batch
        self._servers: dict[Path, asyncio.Task[Server]] = {}
        self._workers: dict[Path, Worker] = {}
        """The least recently used first."""
        self._requests: Counter[Path] = Counter()
        """By file, from when a request has its slot until it is answered."""
        self._unwanted: set[Path] = set()
        """Released while a request was still using them."""
        self._vacancy = asyncio.Event()
        self._timers: dict[Path, asyncio.TimerHandle] = {}
        self._chores: set[asyncio.Task[None]] = set()
        self._closed = False

    async def call(
        self,
        document: Document,
        offset: int,
        method: str,
        params: Any = None,
        *,
        preamble: tuple[str, ...] = (),
        seconds: float = 60,
    ) -> Any:
        """Run a method of the plugin, such as `Names.known`, in the state before the command at `offset`.

        The `seconds` count from when Lean has checked the file up to there.
        """
        return await self.run(document, lambda worker: worker.call(offset, method, params, preamble, seconds))

    async def run(self, document: Document, work: Callable[[Worker], Awaitable[T]]) -> T:
        """Do `work` while Lean holds this snapshot, and once more in a new process if Lean crashes.

        The work must not make another request of the session, which could wait for it.
        """
        file = document.path.resolve()
        while file not in self._requests and len(self._requests) >= self.limits.workers:
            self._vacancy.clear()
            await self._vacancy.wait()
        self._requests[file] += 1
        try:
            try:
                return await self._attempt(file, document.text, work)
            except LeanClientError:
                return await self._attempt(file, document.text, work)
        except LeanClientError as error:
            raise Interrupted(
                f"Lean crashed twice on {file.name}, perhaps out of memory or stack. ({error})"
            ) from error
        finally:
            self._requests -= Counter([file])
            self._vacancy.set()
            self._release_after(file, 0 if file in self._unwanted else self.limits.idle_seconds)

    async def _server(self, root: Path) -> Server:
        starting = self._servers.get(root)
        if starting and starting.done() and not (_started(starting) and starting.result().usable):
            self._stop(root)
        if root not in self._servers:
            self._servers[root] = asyncio.create_task(start_server(root, self._in_batch))
        starting = self._servers[root]
        # Waiting in this way leaves the start running for others when one request is cancelled.
        await asyncio.wait([starting])
        if starting.cancelled():
            raise FormalistError("Lean was stopped.")
        return starting.result()

    def worker_of(self, path: Path) -> Worker | None:
        return self._workers.get(path.resolve())

    async def release(self, document: Document) -> None:
        self._unwanted.add(file := document.path.resolve())
        self._release(file)
        await self._finish_chores()

    async def close(self) -> None:
        for timer in self._timers.values():
            timer.cancel()
        self._timers.clear()
        self._closed = True
        for root in list(self._servers):
            self._stop(root)
        await self._finish_chores()

    async def _attempt(self, file: Path, text: str, work: Callable[[Worker], Awaitable[T]]) -> T:
        if self._closed:
            raise FormalistError("Lean was stopped.")
        await self._finish_chores()
        server = await self._server(project_root(file.parent))
        worker = self._workers.pop(file, None)
        if worker is None or worker.server is not server:
            worker = Worker(server, file, self.limits.patience_seconds)
        self._workers[file] = worker
        idle = [other for other in self._workers if other not in self._requests]
        for other in idle[: max(len(self._workers) - self.limits.workers, 0)]:
            self._release(other)
        async with worker.holding(text):
            try:
                return await work(worker)
            except LeanRpcError as error:
                if error.code in REFUSALS:
                    raise FormalistError(f"Lean could not answer: {error.rpc_message}") from error
                raise

    def _release_after(self, file: Path, seconds: float) -> None:
        if timer := self._timers.pop(file, None):
            timer.cancel()
        if not self._closed:
            self._timers[file] = asyncio.get_running_loop().call_later(seconds, self._release, file)

    def _release(self, file: Path) -> None:
        """Close a file that no request is using, and any server that is left with nothing to do."""
        if file in self._requests:
            return
        self._unwanted.discard(file)
        if timer := self._timers.pop(file, None):
            timer.cancel()
        if worker := self._workers.pop(file, None):
            self._start_chore(worker.close())
        needed = {project_root(other.parent) for other in (*self._workers, *self._requests)}
        for root in self._servers.keys() - needed:
            self._stop(root)

    def _stop(self, root: Path) -> None:
        starting = self._servers.pop(root)
        starting.cancel()
        self._workers = {file: w for file, w in self._workers.items() if w.server.workspace.root != root}
        self._start_chore(_close(starting))

    def _start_chore(self, chore: Awaitable[None]) -> None:
        task = asyncio.ensure_future(chore)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)

    async def _finish_chores(self) -> None:
        if self._chores:
            await asyncio.wait(self._chores)


def _started(starting: asyncio.Task[Server]) -> bool:
    return not starting.cancelled() and starting.exception() is None


async def _close(starting: asyncio.Task[Server]) -> None:
    await asyncio.wait([starting])
    if _started(starting):
        await starting.result().close()
