"""A worker for each CPU of a Ray cluster. This is the only importer of Ray."""

import asyncio
import logging
import os
import socket
import sys
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, redirect_stdout, suppress
from typing import Any, TextIO, cast
from urllib.parse import urlsplit

from formalist import __version__
from formalist.actions.jobs import Job
from formalist.lab.cluster.worker import Answer, Order, Worker
from formalist.lab.extras import needs_extra
from formalist.statement.source import FormalistError

with needs_extra("cluster"):
    import ray
    from ray.exceptions import OutOfMemoryError, RayActorError, RayError

MOST_DEATHS = 3
"""A file that takes this many workers with it is given up, and so is a cluster where none starts."""
_CONNECT_SECONDS = 10
_CLOSING_SECONDS = 10
_SECONDS_BETWEEN_COUNTS = 2
_DEATHS = (RayActorError, OutOfMemoryError)


class Pool:
    """Only a worker that is running gets an order, so none waits for a node that is gone."""

    def __init__(self, job: Job[Any], most: int) -> None:
        self._job, self._most = job, most
        self._idle: asyncio.Queue[Any] = asyncio.Queue()
        self._workers: dict[Any, asyncio.Task[None]] = {}
        self._running: set[Any] = set()
        self._failed_starts = 0

    @property
    def size(self) -> int:
        return len(self._running)

    @asynccontextmanager
    async def worker(self) -> AsyncIterator[Any]:
        worker = await self._living()
        try:
            yield worker
        finally:
            if worker in self._running and not cast("asyncio.Task[Any]", asyncio.current_task()).cancelling():
                self._idle.put_nowait(worker)

    async def answer(self, worker: Any, order: Order) -> Answer | None:
        """None if the worker died."""
        try:
            answer: Answer = await worker.work.remote(order)
        except _DEATHS:
            self._replace(worker)
            return None
        return answer

    async def grow(self) -> None:
        """For as long as the run lasts, since nodes may join. One that must wait wakes an autoscaler."""
        while True:
            cpus = int((await asyncio.to_thread(ray.cluster_resources)).get("CPU", 0))
            for _ in range(min(max(cpus, 1), self._most) - len(self._workers)):
                self._start()
            await asyncio.sleep(_SECONDS_BETWEEN_COUNTS)

    async def aclose(self) -> None:
        idle = [self._idle.get_nowait() for _ in range(self._idle.qsize())]
        closing = [worker.close.remote() for worker in idle if worker in self._running]
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*closing, return_exceptions=True), _CLOSING_SECONDS)
        for worker, starting in self._workers.items():
            starting.cancel()
            ray.kill(worker)

    async def _living(self) -> Any:
        """One that died while idle is not held against the next file."""
        while True:
            worker = await self._idle.get()
            if isinstance(worker, FormalistError):
                self._idle.put_nowait(worker)
                raise worker
            try:
                await worker.version.remote()
            except _DEATHS:
                self._replace(worker)
            else:
                return worker

    def _start(self) -> None:
        worker = ray.remote(Worker).options(num_cpus=1, scheduling_strategy="SPREAD").remote(self._job)
        self._workers[worker] = asyncio.create_task(self._admit(worker))

    def _replace(self, worker: Any) -> None:
        self._running.discard(worker)
        del self._workers[worker]
        ray.kill(worker)
        self._start()

    async def _admit(self, worker: Any) -> None:
        try:
            version = await worker.version.remote()
        except RayError as error:
            self._failed_starts += 1
            if self._failed_starts < MOST_DEATHS * len(self._workers):
                self._replace(worker)
            else:
                cause = str(error).strip().splitlines()[-1]
                self._idle.put_nowait(FormalistError(f"Workers fail to start on the cluster: {cause}"))
            return
        if version != __version__:
            fault = f"A node has Formalist {version}, and this is {__version__}. Install the same on all."
            self._idle.put_nowait(FormalistError(fault))
            return
        self._failed_starts = 0
        self._running.add(worker)
        self._idle.put_nowait(worker)


@contextmanager
def connected(address: str) -> Iterator[None]:
    """It never starts a cluster."""
    _require_listening(address)
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    with redirect_stdout(cast(TextIO, _MainThreadOnly(sys.stdout))):
        try:
            ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
        except (OSError, RuntimeError, ValueError, RayError) as error:
            raise FormalistError(f"Cannot join the Ray cluster at {address}: {error}") from error
        try:
            yield
        finally:
            with redirect_stdout(sys.stderr):  # It prints the news that it has held back.
                ray.shutdown()


def _require_listening(address: str) -> None:
    """Ray itself would retry for minutes."""
    try:
        parts = urlsplit(f"//{address}")
        if not (parts.hostname and parts.port) or parts.netloc != address:
            raise ValueError(address)
        socket.create_connection((parts.hostname, parts.port), _CONNECT_SECONDS).close()
    except ValueError:
        raise FormalistError("--cluster needs the HOST:PORT that `ray start --head` prints.") from None
    except OSError as error:
        raise FormalistError(f"No Ray cluster answers at {address}: {error.strerror or error}.") from error


class _MainThreadOnly:
    """A thread of Ray's prints the news of a death to standard output, which holds only the result."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        is_main = threading.current_thread() is threading.main_thread()
        return getattr(self._stream if is_main else sys.stderr, name)
