"""Prove a theorem by following its informal proof.

/-- Proof. We have $(a-b)^2 ≥ 0$. The claim follows. -/
theorem t (a b : ℝ) : 2 * a * b ≤ a ^ 2 + b ^ 2 := by
  have h₁ : (a - b) ^ 2 ≥ 0 := by positivity
  linarith
"""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

from formalist.actions.extract_conjectures import Conjecturer
from formalist.actions.extractions import Extraction, StepResult
from formalist.actions.formalize import require_scannable, workplace
from formalist.actions.proofs import Attempt, Status
from formalist.actions.prove import SECONDS, Shares, advisers_for, clues_at, discharged, prove
from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.project import lexicon_at
from formalist.model.client import Model
from formalist.model.messages import BadReply, ModelError, OverBudget
from formalist.provers.composing import Composition, Lemma, Unsupported
from formalist.provers.protocols import Progress, Prover
from formalist.provers.proving import Goal, Hole, NoGoal, Source
from formalist.reasoning.arguments import read_argument
from formalist.reasoning.arguments.situation import FALSE
from formalist.reasoning.extraction.engine import Engine, Written
from formalist.reasoning.extraction.informal import InformalProof, informal_proofs
from formalist.reasoning.extraction.steps import every, is_asserted
from formalist.reasoning.extraction.store import Store
from formalist.reasoning.search.engine import USUAL_SECONDS, Search
from formalist.reasoning.translation.candidates import Workplace
from formalist.statement.argument import Moves, Unread, all_moves
from formalist.statement.source import Document, FormalistError, Span
from formalist.statement.tree import Statement

ROUNDS = 3
MOST_MOVES = 150


@dataclass(frozen=True, slots=True)
class Options:
    store: Store
    seconds: float = SECONDS
    model: Model | None = None
    rounds: int = ROUNDS
    watch: Callable[[Sequence[StepResult]], None] = lambda _: None
    """It is told whenever a step's status may have changed."""
    stop: asyncio.Event = field(default_factory=asyncio.Event)
    """Setting it ends the work early, with a result that keeps what was proved."""
    cores: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Theorems that wait for a model side by side share this, and so search one at a time."""
    ends_with_rounds: bool = False
    """The time that the model's rounds leave is not spent on search."""


async def extract(prover: Prover, document: Document, hole: Hole, options: Options) -> Extraction:
    own = [each for each in prover.tactician.holes(document) if each.declaration == hole.declaration]
    return await _extract(prover, document, hole, informal_proofs(prover, document, own).get(hole), options)


async def extract_all(
    prover: Prover,
    document: Document,
    progress: Progress,
    store: Store,
    seconds: float = SECONDS,
    model: Model | None = None,
) -> list[Extraction]:
    """One for each hole, with the time for each declaration. All their edits apply together."""
    require_scannable(prover, document)
    holes = prover.tactician.holes(document)
    informal, shares, results = informal_proofs(prover, document, holes), Shares(holes, seconds), []
    for hole, share in shares.in_turn(progress):
        own = Options(store, share, model and model.afresh())
        results.append(await _extract(prover, document, hole, informal.get(hole), own))
        shares.spent(results[-1].attempt)
    attempts = discharged([each.attempt for each in results])
    return [replace(each, attempt=attempt) for each, attempt in zip(results, attempts, strict=True)]


async def _extract(
    prover: Prover, document: Document, hole: Hole, informal: InformalProof | None, options: Options
) -> Extraction:
    stored: list[Lemma] = []
    with _despite_a_broken_store():
        stored = await asyncio.to_thread(options.store.lemmas)
    if informal or stored:
        at = await workplace(prover, document, informal.comment) if informal else None
        lexicon = at.lexicon if at else lexicon_at(document.path, ())
        try:
            async with prover.composer.opened(document, hole, lexicon) as composition:
                if composition.bench.fillable and len(composition.bench.goals) == 1:
                    return await _Run(document, hole, informal, options, composition, stored).result(at)
        except Unsupported as reason:
            attempt = await prove(prover, document, hole, options.seconds, options.model)
            return Extraction(replace(attempt, detail=f"{attempt.detail} {reason}".strip()))
        except NoGoal as reason:
            return Extraction(Attempt(hole, "not tried", detail=str(reason)))
    return Extraction(await prove(prover, document, hole, options.seconds, options.model))


class _Run:
    def __init__(
        self,
        document: Document,
        hole: Hole,
        informal: InformalProof | None,
        options: Options,
        composition: Composition,
        stored: Sequence[Lemma],
    ) -> None:
        self._hole, self._informal, self._options, self._bench = hole, informal, options, composition.bench
        self._began, self._rounds, self._trouble = time.monotonic(), 0, ""
        self._clues = clues_at(document, hole)
        self._advisers = advisers_for(document, options.model)
        self._engine = Engine(composition, self._search, stored, self._changed)
        self._lemmas: dict[Lemma, None] = {}
        self._skeleton: Written | None = None
        self._is_settled = False

    async def result(self, at: Workplace | None) -> Extraction:
        engine = self._engine
        await _until(self._options.stop, self._work(at))
        await engine.write(self._finishing)
        if engine.is_done or not self._is_settled:
            await self._settle(self._finishing)
        written = engine.written or self._skeleton
        self._options.watch(steps := self._steps(written, is_final=True))
        attempt = replace(self._attempt(), seconds=self._elapsed, declaration=self._bench.declaration)
        result = Extraction(attempt, steps, lemmas=list(self._lemmas), rounds=self._rounds)
        if written and not engine.written:
            return replace(
                result, skeleton=written.replay.edits, gaps=tuple(g.text for g in written.open_goals)
            )
        return result

    async def _work(self, at: Workplace | None) -> None:
        informal, options, [root] = self._informal, self._options, self._bench.goals
        goal = await self._bench.statement(root) if informal else None
        if at and informal:
            self._read(informal, goal, at)
        if at and informal and goal and options.model:
            await self._offline(min(USUAL_SECONDS, options.seconds / 2))
            with suppress(TimeoutError):
                async with asyncio.timeout(self._left):
                    await self._with_model(Conjecturer(at, informal, goal, root.text, options.model))
            if options.ends_with_rounds:
                return
        await self._offline(self._left)
        if self._engine.written and goal and goal.claim != FALSE:
            await self._engine.refute(self._finishing / 3)

    def _changed(self) -> None:
        self._is_settled = False
        self._options.watch(self._steps())

    async def _settle(self, seconds: float) -> None:
        """The skeleton is made ready, and the proved steps are stored."""
        deadline, informal = time.monotonic() + seconds, self._informal
        is_wanted = informal and informal.is_for_hole and not self._engine.is_done
        self._skeleton = await self._engine.skeleton(seconds / 2) if is_wanted else None
        await self._store(deadline - time.monotonic())
        self._is_settled = True

    def _read(self, informal: InformalProof, goal: Statement | None, at: Workplace) -> None:
        prose = informal.comment.prose
        for line in every(self._engine.add(_moves(prose, goal, at.lexicon))):
            line.says = " ".join(line.move.span.of(prose).split()) if line.move.span else ""

    async def _offline(self, seconds: float) -> None:
        """A complete sketch whose text is not accepted leaves the rest of the time to the others."""
        async with self._options.cores:
            deadline = time.monotonic() + seconds
            await self._engine.work(seconds, self._settle)
            await self._engine.write(self._finishing)
            await self._engine.search_alone(deadline - time.monotonic())

    async def _with_model(self, conjecturer: Conjecturer) -> None:
        engine, advisers = self._engine, self._advisers
        while advisers and not (engine.is_done or advisers.trouble) and self._rounds < self._options.rounds:
            self._rounds += 1
            try:
                is_new = await conjecturer.add_to(engine, self._rounds)
            except (BadReply, ModelError, OverBudget) as error:
                self._trouble = str(error)
                return
            await self._offline(USUAL_SECONDS if is_new else 0)
            if not engine.is_done:
                await engine.ask(advisers)
                await self._offline(USUAL_SECONDS / 2)
            if not is_new:
                return

    async def _store(self, seconds: float) -> None:
        found: list[Lemma] = []
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._engine.lemmas(found.append)
        if found:
            with _despite_a_broken_store():
                await asyncio.to_thread(self._options.store.add, found)
                self._lemmas.update(dict.fromkeys(found))

    def _search(self, goal: Goal) -> Search:
        """The model is asked for an argument's proofs in its rounds, where no slice of time cuts it off."""
        search = Search(self._bench, goal, None if self._informal else self._advisers, clues=self._clues)
        if goal in self._bench.goals:
            search.budget = self._options.seconds  # So that it takes the steps that `prove` does.
        return search

    def _attempt(self) -> Attempt:
        if written := self._engine.written:
            replay, by_model = written.replay, any(step.source == "model" for step in written.proof.steps)
            status: Status = "proved assuming" if replay.assumes else "proved"
            origin: Source = "model" if by_model else "tactic"
            return Attempt(self._hole, status, replay.text, replay.edits, origin, replay.assumes)
        if (values := self._engine.counterexample) is not None:
            return Attempt(
                self._hole, "failed", detail=f"It is false for {values}." if values else "It is false."
            )
        trouble = self._trouble or (self._advisers and self._advisers.trouble) or ""
        ended = (
            "before it was stopped" if self._options.stop.is_set() else f"in {self._options.seconds:.3g} s"
        )
        return Attempt(self._hole, "not found", detail=f"No proof was found {ended}. {trouble}".strip())

    def _steps(self, written: Written | None = None, *, is_final: bool = False) -> list[StepResult]:
        if not self._informal:
            return []
        comment, lines = self._informal.comment, list(every(self._engine.lines))
        whole = Span(len(comment.prose) - len(comment.prose.lstrip()), len(comment.prose.rstrip()))
        return [
            StepResult(
                (line.move.span or whole).shifted(comment.span.start),
                "open" if is_final and line.status == "waiting" else line.status,
                line.detail,
                line.round,
                line.says,
                written is not None and line in written.lines,
                self._informal.is_for_hole and is_asserted(line, lines),
            )
            for line in lines
        ]

    @property
    def _elapsed(self) -> float:
        return time.monotonic() - self._began

    @property
    def _left(self) -> float:
        return self._options.seconds - self._elapsed

    @property
    def _finishing(self) -> float:
        """For tidying or storing what has been found."""
        return min(self._left, USUAL_SECONDS)


def _moves(prose: str, goal: Statement | None, lexicon: Lexicon) -> Moves:
    if goal is None:
        return (Unread("The goal is of a kind that no argument can be read for."),)
    moves = read_argument(prose, goal, lexicon)
    if len(list(all_moves(moves))) > MOST_MOVES:
        return (Unread(f"It has more steps than the limit of {MOST_MOVES}."),)
    return moves


@contextmanager
def _despite_a_broken_store() -> Iterator[None]:
    """It costs the reuse of lemmas, and never a proof."""
    try:
        yield
    except FormalistError as error:
        logging.getLogger(__name__).warning("%s", error)


async def _until(stop: asyncio.Event, work: Coroutine[Any, Any, None]) -> None:
    working, waiting = asyncio.create_task(work), asyncio.create_task(stop.wait())
    try:
        await asyncio.wait([working, waiting], return_when=asyncio.FIRST_COMPLETED)
    finally:
        waiting.cancel()
        while working.cancel():  # Before Python 3.12, `wait_for` loses a cancellation that meets an answer.
            await asyncio.wait([working], timeout=0.5)
    if not working.cancelled():
        working.result()
