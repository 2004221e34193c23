"""The groups of premises that recur in the formal statements of a corpus, each worth a definition."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from formalist.actions.corpus import Corpus
from formalist.provers.inspection import Elaborated
from formalist.provers.protocols import Progress, Prover
from formalist.provers.registry import language_of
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


async def recurring_premises(
    prover: Prover, sources: Sequence[Document], progress: Progress
) -> tuple[tuple[Recurrence, ...], tuple[str, ...]]:
    """The best groups, and why some files could not be searched."""
    theorems, problems = list[tuple[Document, Elaborated]](), list[str]()
    for source in sorted(sources, key=lambda each: each.path):
        progress(f"looking for recurring premises in {source.path.name}")
        try:
            theorems += [
                (source, each) for each in await prover.inspector.elaborated(source) if each.kind == "theorem"
            ]
        except FormalistError as error:
            problems.append(f"{source.path}: its statements were not compared. {error}")
    groups = recurring([each.statement for _, each in theorems])[:_MOST_GROUPS]
    return tuple(_described(group, theorems) for group in groups), tuple(problems)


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
