"""Lean's `Composer`."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from formalist.lexicon.concepts import Lexicon
from formalist.provers.composing import Composition, Lemma, Unsupported
from formalist.provers.lean.outline import outline
from formalist.provers.lean.proving.tactician import LeanTactician
from formalist.provers.lean.surroundings import before_proof
from formalist.provers.proving import Hole
from formalist.statement.source import Document

if TYPE_CHECKING:
    from formalist.provers.lean.session import Session


class LeanComposer:
    def __init__(self, session: Callable[[], "Session"]) -> None:
        self._session = session

    def is_whole_proof(self, document: Document, hole: Hole) -> bool:
        cut = outline(document.text)
        command = cut.commands[cut.last_starting_by(hole.declaration.start)]
        proof = command.tokens[len(before_proof(cut, command)) :]
        return all(token.text in (":=", "by") or token.start == hole.span.start for token in proof)

    @asynccontextmanager
    async def opened(self, document: Document, hole: Hole, lexicon: Lexicon) -> AsyncIterator[Composition]:
        from formalist.provers.lean.composing.bench import ArgumentBench
        from formalist.provers.lean.composing.composition import LeanComposition
        from formalist.provers.lean.proving.bench import LeanBench

        async with LeanTactician(self._session).opened(document, hole) as bench:
            if not isinstance(bench, LeanBench):
                raise Unsupported("Arguments need the plugin's module Goals. See `formalist doctor`.")
            yield LeanComposition(ArgumentBench(bench.states), lexicon)

    def module(self, path: Path, lemmas: Sequence[Lemma], comment: str) -> str:
        from formalist.provers.lean.composing.lemmas import module

        return module(path, lemmas, comment)
