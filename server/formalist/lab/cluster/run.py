"""Files are worked on side by side, yet each sees what it would see if they were taken in turn."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import aclosing, asynccontextmanager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic

from formalist.actions.jobs import Job, Result
from formalist.actions.saved import read_saved
from formalist.lab.cluster.inputs import Inputs, digest
from formalist.lab.cluster.journal import Journal, journal_of
from formalist.lab.cluster.pool import MOST_DEATHS, Pool, connected
from formalist.lab.cluster.worker import Answer, Order
from formalist.provers.protocols import Progress
from formalist.provers.registry import Language
from formalist.statement.source import Document, FormalistError

Sources = Sequence[tuple[Path, Language]]


@dataclass(frozen=True, slots=True)
class Done(Generic[Result]):
    content: bytes
    document: Document
    answer: Answer
    is_written: bool = False
    """The run that was interrupted has already changed the file."""

    @property
    def result(self) -> Result:
        result: Result = self.answer.result
        return result


class Run(Generic[Result]):
    def __init__(self, job: Job[Result], sources: Sources, pool: Pool, journal: Journal) -> None:
        self._job, self._pool, self._journal = job, pool, journal
        self._inputs = Inputs()
        self._places = {path.resolve(): place for place, (path, _) in enumerate(sources)}
        self._reported = {file: asyncio.Event() for file in self._places}
        self._tasks = {
            path: asyncio.create_task(self._done(path, path.resolve(), language))
            for path, language in sources
        }
        self._growing = asyncio.create_task(pool.grow())
        self._total, self._finished = len(sources), 0
        self.resumed = 0

    async def outcome(self, path: Path, progress: Progress) -> Done[Result]:
        task = self._tasks[path]
        while not (await asyncio.wait([task], timeout=1))[0]:
            if self._growing.done():
                raise FormalistError(f"The cluster is lost: {self._growing.exception()}")
            workers = f"{self._pool.size} workers" if self._pool.size else "waiting for a free CPU"
            progress(f"{self._finished} of {self._total} files done, {workers}")
        done = await self._tasks.pop(path)
        self._job.usage.include(done.answer.usage)
        if done.answer.fault:
            raise FormalistError(done.answer.fault)
        return done

    @contextmanager
    def turn(self, path: Path) -> Iterator[None]:
        """The time in which a file is reported, and perhaps written."""
        file = path.resolve()
        before = self._journal.before_run(file)
        try:
            yield
        finally:
            self._reported[file].set()
        if self._job.writes:
            self._journal.note_written(file, before)

    async def aclose(self) -> None:
        tasks: list[asyncio.Task[Any]] = [self._growing, *self._tasks.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _done(self, path: Path, file: Path, language: Language) -> Done[Result]:
        inputs = self._inputs.of(path)
        if self._job.writes:
            for other in inputs & self._places.keys():
                if self._places[other] < self._places[file]:
                    await self._reported[other].wait()
        try:
            return self._resumed(file, inputs) or await self._worked(path, file, language, inputs)
        finally:
            self._finished += 1

    def _resumed(self, file: Path, inputs: set[Path]) -> Done[Result] | None:
        done: Done[Result] | None = self._journal.get(self._journal.key(file, inputs))
        self.resumed += done is not None
        return done and replace(done, is_written=self._journal.before_run(file) != digest(file))

    async def _worked(self, path: Path, file: Path, language: Language, inputs: set[Path]) -> Done[Result]:
        for _ in range(MOST_DEATHS):
            async with self._pool.worker() as worker:
                key, digests = self._journal.key(file, inputs), {p: digest(p) for p in inputs}
                content, text = read_saved(path)
                document = Document(path.parent.resolve() / path.name, text)
                store = self._job.store_of(document.path) if self._job.store_of else None
                order = Order(document, language, digests, store.lemmas() if store else ())
                if not (answer := await self._pool.answer(worker, order)):
                    continue
                if store:
                    store.add(answer.lemmas)
                done: Done[Result] = Done(content, document, answer)
                if not answer.fault:
                    self._journal.put(key, done)
                return done
        raise FormalistError(f"{MOST_DEATHS} workers in turn died on this file. They may lack memory.")


@asynccontextmanager
async def spread(
    address: str, job: Job[Result], sources: Sources, tell: Callable[[str], None]
) -> AsyncIterator[Run[Result]]:
    with connected(address), journal_of(job, (path for path, _ in sources)) as journal:
        async with (
            aclosing(Pool(job, len(sources))) as pool,
            aclosing(Run(job, sources, pool, journal)) as run,
        ):
            yield run
    if run.resumed:
        tell(f"Resumed an interrupted run, which had finished {run.resumed} of {len(sources)} files.")
