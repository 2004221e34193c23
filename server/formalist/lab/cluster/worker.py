"""One process of the cluster. It keeps its provers warm from file to file, and writes nothing."""

import asyncio
import socket
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from formalist import __version__
from formalist.actions.jobs import Job
from formalist.lab.cluster.inputs import digest
from formalist.model.client import Endpoint
from formalist.model.messages import Usage
from formalist.provers.composing import Lemma
from formalist.provers.registry import Language, Provers
from formalist.statement.source import Document, FormalistError


@dataclass(frozen=True, slots=True)
class Order:
    document: Document
    language: Language
    digests: Mapping[Path, str]
    """Of its inputs, as the machine that gives the order has them."""
    lemmas: Sequence[Lemma]
    """The project's proved conjectures so far."""


@dataclass(frozen=True, slots=True)
class Answer:
    result: Any = None
    fault: str | None = None
    usage: Usage = field(default_factory=Usage)
    lemmas: Sequence[Lemma] = ()
    """The conjectures that were proved on the way."""


@dataclass(slots=True)
class _LentStore:
    known: Sequence[Lemma]
    added: list[Lemma] = field(default_factory=list)

    def add(self, lemmas: Sequence[Lemma]) -> None:
        self.added += lemmas

    def lemmas(self) -> list[Lemma]:
        return list({(each.signature, each.header): each for each in (*self.known, *self.added)}.values())


class Worker:
    def __init__(self, job: Job[Any]) -> None:
        self._job, self._loop, self._provers = job, asyncio.Runner(), Provers()
        self._endpoint = Endpoint(job.settings) if job.settings else None

    def version(self) -> str:
        return __version__

    def work(self, order: Order) -> Answer:
        store = _LentStore(order.lemmas)
        job = replace(self._job, usage=Usage(), store_of=(lambda _: store) if self._job.store_of else None)
        try:
            _require_same_files(order.digests)
            prover = self._provers.of(order.language)
            result = self._loop.run(job.on(prover, order.document, lambda _: None, self._endpoint))
        except FormalistError as error:
            return Answer(None, str(error), job.usage, store.added)
        return Answer(result, None, job.usage, store.added)

    def close(self) -> None:
        self._loop.run(self._provers.aclose())
        if self._endpoint:
            self._loop.run(self._endpoint.aclose())


def _require_same_files(digests: Mapping[Path, str]) -> None:
    for path, wanted in digests.items():
        if digest(path) != wanted:
            raise FormalistError(
                f"{path} changed meanwhile, or the node {socket.gethostname()} does not have it. "
                "Every node needs the project at the same path, on a shared file system."
            )
