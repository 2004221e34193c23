"""The groups of premises that recur in the formal statements of a corpus, each worth a definition."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from formalist.actions.corpus import Corpus
from formalist.provers.inspection import Elaborated
from formalist.provers.protocols import Progress, Prover
from formalist.provers.registry import Provers, language_of
from formalist.reasoning.recurrence import Group, recurring
from formalist.statement.source import Document, FormalistError

_MOST_GROUPS = 10


@dataclass(frozen=True, slots=True)
class Recurrence:
    name: str
    """A suggestion."""
    premises: tuple[str, ...]
    """As the first theorem has them."""
    theorems: tuple[str, ...]
    saving: int
    path: Path
    line: int

    @property
    def reason(self) -> str:
        return f"as {self.name} they would save {self.saving} symbols in {', '.join(self.theorems)}"

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: the premises {', '.join(self.premises)} recur: {self.reason}"


def sources_near(target: Document, corpus: Corpus) -> list[Document]:
    """Those in its language: itself first, and then by their distance in the tree of folders."""
    alike = (each for each in corpus.sources if language_of(each.path) == language_of(target.path))
    own = _ancestry(target.path)
    return sorted(alike, key=lambda each: len(_ancestry(each.path) ^ own))


def _ancestry(path: Path) -> set[Path]:
    return {path.resolve(), *path.resolve().parents}


class PremiseSearch:
    """Files that the prover does not hold are read by another, which starts at once.

    That one runs beside learning, checks in a batch, and does not push the user's files out of the first.
    """

    def __init__(
        self, prover: Prover, sources: Sequence[Document], held: Collection[Path], progress: Progress
    ) -> None:
        self._prover, self._progress = prover, progress
        self._sources = sorted(sources, key=lambda each: each.path)
        self._others = Provers(in_batch=True)
        self._ahead = asyncio.create_task(self._read_ahead(held))

    async def finish(self) -> tuple[tuple[Recurrence, ...], tuple[str, ...]]:
        """The best groups, and why some files could not be searched."""
        read = await self._ahead
        theorems, problems = list[tuple[Document, Elaborated]](), list[str]()
        for source in self._sources:
            found = read[source.path] if source.path in read else await self._read(self._prover, source)
            if isinstance(found, FormalistError):
                problems.append(f"{source.path}: its statements were not compared. {found}")
            else:
                theorems += [(source, each) for each in found if each.kind == "theorem"]
        groups = recurring([each.statement for _, each in theorems])[:_MOST_GROUPS]
        return tuple(_described(group, theorems) for group in groups), tuple(problems)

    async def aclose(self) -> None:
        self._ahead.cancel()
        try:
            await asyncio.gather(self._ahead, return_exceptions=True)
        finally:
            await self._others.aclose()

    async def _read_ahead(self, held: Collection[Path]) -> dict[Path, list[Elaborated] | FormalistError]:
        return {
            source.path: await self._read(self._others.of(language), source)
            for source in self._sources
            if (language := language_of(source.path)) and language.side_by_side
            if source.path.resolve() not in held
        }

    async def _read(self, prover: Prover, source: Document) -> list[Elaborated] | FormalistError:
        self._progress(f"looking for recurring premises in {source.path.name}")
        try:
            return await prover.inspector.elaborated(source)
        except FormalistError as error:
            return error


def _described(group: Group, theorems: list[tuple[Document, Elaborated]]) -> Recurrence:
    source, first = theorems[group.uses[0].statement]
    spans = (first.statement.context[index].span for index in sorted(group.uses[0].clauses))
    return Recurrence(
        group.name,
        tuple(" ".join(span.of(source.text).split()) if span else "…" for span in spans),
        tuple(dict.fromkeys(theorems[use.statement][1].name for use in group.uses)),
        group.saving,
        source.path,
        source.line_of(first.name_span.start),
    )
