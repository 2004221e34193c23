"""The store of proved conjectures as a module that the prover has checked."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from formalist.provers.composing import Lemma
from formalist.provers.protocols import Prover
from formalist.reasoning.extraction.store import Store
from formalist.statement.source import Document, FormalistError

NOTICE = "Conjectures that Formalist has proved. Each export replaces this file."


@dataclass(frozen=True, slots=True)
class Module:
    text: str
    count: int
    left_out: int
    """Lemmas that no longer hold, as after a definition has changed."""


async def export(prover: Prover, path: Path, store: Store) -> Module:
    stored = await asyncio.to_thread(store.lemmas)
    lemmas = stored
    while True:
        text = prover.composer.module(path, lemmas, NOTICE)
        found = await prover.diagnostics(Document(path, text), lambda _: None)
        errors = [each for each in found if each.severity == "error"]
        if not errors:
            return Module(text, len(lemmas), len(stored) - len(lemmas))
        broken = [_lemma_at(text, error.span.start, lemmas) for error in errors]
        if not any(broken):
            raise FormalistError(f"The module is not accepted: {errors[0].message}")
        lemmas = [each for each in lemmas if each not in broken]


def _lemma_at(text: str, offset: int, lemmas: Sequence[Lemma]) -> Lemma | None:
    """The last one that is stated by the end of that line."""
    end = text.find("\n", offset)
    starts = {text.rfind(f" {lemma.signature} ", 0, end): lemma for lemma in lemmas} | {-1: None}
    return starts[max(starts)]
