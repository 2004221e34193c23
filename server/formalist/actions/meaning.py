"""The meaning checks of a file: drift, traps and counterexamples, for the declarations that changed."""

import asyncio
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from formalist.actions.drift import UNMATCHED, Documented, Drift
from formalist.actions.silence import audible
from formalist.actions.standing import standing_texts
from formalist.lexicon.project import lexicon_at
from formalist.model.client import Model
from formalist.provers.inspection import Elaborated
from formalist.provers.protocols import Comment, Progress, Prover
from formalist.reasoning import traps
from formalist.statement.source import Diagnostic, Document, Edit, Fix, Span

_BATCH = 32
"""Declarations that are checked together. An edit loses no more work than that."""


@dataclass(frozen=True, slots=True)
class Tally:
    theorems: int = 0
    documented: int = 0
    compared: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.theorems + other.theorems, self.documented + other.documented, self.compared + other.compared
        )

    def __str__(self) -> str:
        return (
            f"Theorems checked for traps: {self.theorems}. "
            f"With a comment: {self.documented}. Compared with their comment: {self.compared}."
        )


@dataclass(frozen=True, slots=True)
class Meaning:
    diagnostics: list[Diagnostic]
    tally: Tally
    uncompared: list[Span]
    """The comments that a model might still read."""


@dataclass(frozen=True, slots=True)
class _Result:
    start: int
    """Where the declaration began when it was checked."""
    traps: Sequence[Diagnostic]
    drift: Drift

    def at(self, declaration: Elaborated) -> list[Diagnostic]:
        """Where the declaration stands now."""
        return _moved([*self.drift.diagnostics, *self.traps], _extent(declaration).start - self.start)


class _Key:
    """Hashing a statement walks all of it, so that is done once."""

    def __init__(self, inputs: Hashable) -> None:
        self._inputs, self._hash = inputs, hash(inputs)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Key) and self._inputs == other._inputs


class MeaningChecks:
    """For one file. It remembers its results, so make a new one when the file's imports are rebuilt."""

    def __init__(self) -> None:
        self._results: dict[Hashable, _Result] = {}

    async def run(
        self,
        prover: Prover,
        document: Document,
        progress: Progress,
        model: Model | None = None,
        within: Span | None = None,
    ) -> Meaning:
        """A model reads the comments that the grammar cannot: those that touch `within`, or all."""
        declarations = await prover.inspector.elaborated(document)
        checked = list(zip(map(_Key, _inputs(prover, document, declarations)), declarations, strict=True))
        self._results = {key: self._results[key] for key, _ in checked if key in self._results}
        changed = [(key, declaration) for key, declaration in checked if key not in self._results]
        await self._check(prover, document, changed, progress)
        if model:
            # From the end, so that the prover can keep its work on the text above.
            for key, theorem in reversed(checked):
                comment = self._uncompared(key, theorem)
                if comment and (within is None or comment.span.touches(within)):
                    progress(f"Reading the comment of {theorem.name}")
                    drift = await Documented(prover, document, theorem, comment).by_model(model)
                    self._add(key, theorem, drift)
        found = [each for key, declaration in checked for each in self._results[key].at(declaration)]
        theorems = [declaration for declaration in declarations if declaration.kind == "theorem"]
        uncompared = [comment.span for pair in checked if (comment := self._uncompared(*pair))]
        documented = sum(_statement_comment(theorem) is not None for theorem in theorems)
        return Meaning(
            audible(prover, document, found, list(map(_extent, declarations))),
            Tally(len(theorems), documented, documented - len(uncompared)),
            uncompared,
        )

    async def _check(
        self,
        prover: Prover,
        document: Document,
        changed: Sequence[tuple[Hashable, Elaborated]],
        progress: Progress,
    ) -> None:
        used = (
            c for _, each in changed if _statement_comment(each) for c in each.constants if c.name in each.own
        )
        lexicon = lexicon_at(document.path, list(dict.fromkeys(used)))
        for done in range(0, len(changed), _BATCH):
            progress(f"Checking meanings: {done} of {len(changed)}")
            batch = changed[done : done + _BATCH]
            trapped = await traps.find(prover.inspector, document, [each for _, each in batch])
            for key, declaration in batch:
                drift, extent = Drift((), compared=False), _extent(declaration)
                if comment := _statement_comment(declaration):
                    drift = await Documented(prover, document, declaration, comment).by_grammar(lexicon)
                    await asyncio.sleep(0)
                own = [each for each in trapped if extent.start <= each.span.start < extent.end]
                self._results[key] = _Result(extent.start, own, drift)

    def _uncompared(self, key: Hashable, declaration: Elaborated) -> Comment | None:
        return None if self._results[key].drift.compared else _statement_comment(declaration)

    def _add(self, key: Hashable, theorem: Elaborated, drift: Drift) -> None:
        """What the grammar found at a place stands."""
        result = self._results[key]
        kept = [each for each in result.drift.diagnostics if each.code != UNMATCHED]
        moved = _moved(drift.diagnostics, result.start - _extent(theorem).start)
        new = [each for each in moved if all(each.span != other.span for other in kept)]
        self._results[key] = replace(result, drift=Drift(kept + new, drift.compared))


def _statement_comment(declaration: Elaborated) -> Comment | None:
    return declaration.comment if declaration.kind == "theorem" else None


def _extent(declaration: Elaborated) -> Span:
    span, comment = declaration.span, declaration.comment
    return Span(min(span.start, comment.span.start), span.end) if comment else span


def _inputs(prover: Prover, document: Document, declarations: Sequence[Elaborated]) -> Iterable[Hashable]:
    """All that a result depends on, but not where the declaration stands."""
    lexicon, bodies = lexicon_at(document.path, ()), ""
    for each in declarations:
        text = _extent(each).of(document.text)
        setting = lexicon, standing_texts(prover.scanner, document, _extent(each).start)
        yield each.name, text, each.statement, each.value, each.constants, each.own and bodies, setting
        if each.kind == "definition":
            bodies += text


def _moved(diagnostics: Iterable[Diagnostic], by: int) -> list[Diagnostic]:
    def moved(fix: Fix) -> Fix:
        return Fix(fix.title, tuple(Edit(edit.span.shifted(by), edit.text) for edit in fix.edits))

    return [replace(d, span=d.span.shifted(by), fixes=tuple(map(moved, d.fixes))) for d in diagnostics]
