"""The search for a proof of one goal: the cheapest job first, on all cores, until a deadline."""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from formalist.provers.proving import Bench, Goal, Job, Outcome, Proof, Proposer, Step
from formalist.reasoning import counterexamples
from formalist.reasoning.search.hypertree import Choice, Edge, Hypertree, Node
from formalist.reasoning.search.models import Advisers
from formalist.reasoning.search.premises import Clues, Premises

USUAL_SECONDS = 5
"""A step's time limit and an edge's cost of time are meant for this budget. A larger one is more patient."""
HEAD_START_SECONDS = 0.015
"""An obvious step runs alone for this long. Other work would only slow it down."""
REFUTATION_COST = 1.0
PREMISES_COST = 1.25
STEP_MODEL_COST = 1.5


@dataclass(frozen=True, slots=True)
class _Work:
    node: Node
    cost: float
    job: Job

    @property
    def takes_a_core(self) -> bool:
        return isinstance(self.job, Step) or not self.job.waits


class Search:
    """With `typed`, the proof's first step begins with that text."""

    def __init__(
        self,
        bench: Bench,
        goal: Goal,
        advisers: Advisers | None = None,
        typed: str = "",
        clues: Clues | None = None,
    ) -> None:
        self.bench, self._advisers, self.typed = bench, advisers, typed
        self.counterexample: counterexamples.Witness | None = None
        self.outcomes: dict[tuple[Goal, Step], Outcome] = {}
        self._premises = Premises(bench.catalog, clues or Clues())
        self._tree = Hypertree(Proposer(0, self._jobs))
        self.root = self._tree.node(replace(goal, obvious=()) if typed else goal)
        self._patience = 1.0
        self.width = bench.width
        """How many of its jobs run at once. Searches that go on side by side share the cores."""
        self.budget = 0.0
        """The seconds of all its turns, if it gets them in slices. Each is as patient as one long turn."""

    async def proof(self, seconds: float) -> Proof | None:
        """It can be asked again, to go on after `prune`."""
        await self._work(seconds, lambda: self._tree.cheapest(self.root), lambda: bool(self.root.proof))
        return self.root.proof

    async def first_steps(self, seconds: float) -> list[Outcome]:
        """Those that change the goal. Their own goals are left alone."""

        def choose() -> Choice | None:
            return Choice(0, self.root, ()) if self.root.waiting else None

        await self._work(seconds, choose, lambda: False)
        ran = [
            each
            for (goal, _), each in self.outcomes.items()
            if goal == self.root.goal and each.status == "ran"
        ]
        return sorted(
            (each for each in ran if self.root.goal not in each.goals), key=lambda each: each.step.cost
        )

    def prune(self, unwanted: Callable[[Goal, Outcome], bool]) -> None:
        self._tree.prune(unwanted)

    def reject(self, proof: Proof) -> None:
        self.prune(lambda goal, outcome: goal == self.root.goal and outcome.step == proof.step)

    async def run(self, goal: Goal, step: Step) -> Outcome:
        if (goal, step) not in self.outcomes:
            [outcome] = await self.bench.run(goal, [step])
            self.outcomes[goal, step] = outcome
        return self.outcomes[goal, step]

    async def _work(
        self, seconds: float, choose: Callable[[], Choice | None], is_done: Callable[[], bool]
    ) -> None:
        deadline = time.monotonic() + seconds
        self._patience = max(1, max(seconds, self.budget) / USUAL_SECONDS) ** 0.5
        is_alone = bool(self.root.goal.obvious) and not self.outcomes
        running: dict[asyncio.Task[None], _Work] = {}
        try:
            while not (is_done() or self.counterexample) and (left := deadline - time.monotonic()) > 0:
                width, wait = (1, min(left, HEAD_START_SECONDS)) if is_alone else (self.width, left)
                while sum(each.takes_a_core for each in running.values()) < width and (choice := choose()):
                    work = _Work(choice.node, *self._tree.take(choice.node))
                    running[asyncio.create_task(self._do(work, choice.path))] = work
                if not running:
                    return
                done, _ = await asyncio.wait(running, timeout=wait, return_when=asyncio.FIRST_COMPLETED)
                is_alone = False
                for task in done:
                    del running[task]
                    if not task.cancelled():
                        task.result()
                for task, work in running.items():
                    if work.node.proof and work.node is not self.root:
                        task.cancel()
        finally:
            for task, work in running.items():
                task.cancel()
                self._tree.put_back(work.node, work.cost, work.job)
            await asyncio.gather(*running, return_exceptions=True)

    async def _do(self, work: _Work, path: Iterable[Edge]) -> None:
        node, cost, job, began = work.node, work.cost, work.job, time.monotonic()
        if isinstance(job, Step):
            outcome = await self.run(node.goal, replace(job, cost=cost, seconds=job.seconds * self._patience))
            self._tree.expand(node, outcome, cost)
        else:
            jobs = await job.propose(node.goal)
            typed = self.typed if node is self.root else ""
            self._tree.offer(
                node, [j for j in jobs if isinstance(j, Proposer) or j.text.startswith(typed)], cost
            )
        if work.takes_a_core:
            for edge in path:
                edge.seconds += (time.monotonic() - began) / self._patience

    async def _jobs(self, goal: Goal) -> Sequence[Job]:
        """The dearer sources of steps arrive with the portfolio, or an idle core would start them first."""
        return [*await self.bench.portfolio(goal), *self._proposers(goal)]

    def _proposers(self, goal: Goal) -> Iterator[Proposer]:
        yield Proposer(PREMISES_COST, self._with_premises, waits=True)
        if self._advisers and self._advisers.gives_steps:
            yield Proposer(STEP_MODEL_COST, partial(self._advisers.steps, self.bench), waits=True)
        if goal != self.root.goal:
            return
        yield Proposer(REFUTATION_COST, self._refute)
        if self.typed:
            yield Proposer(0, partial(self._completions, with_premises=False))
            yield Proposer(PREMISES_COST, partial(self._completions, with_premises=True), waits=True)
        elif self._advisers:
            for sample in range(self._advisers.samples):
                whole = partial(self._advisers.whole_proof, self.bench, sample)
                yield Proposer(REFUTATION_COST, whole, waits=True)

    async def _with_premises(self, goal: Goal) -> Sequence[Step]:
        return await self.bench.using(goal, await self._premises.for_goal(goal))

    async def _completions(self, goal: Goal, *, with_premises: bool) -> Sequence[Step]:
        premises = await self._premises.for_goal(goal) if with_premises else []
        return await self.bench.completions(goal, self.typed, premises)

    async def _refute(self, goal: Goal) -> Sequence[Step]:
        self.counterexample = await counterexample(self.bench, goal)
        return []


async def counterexample(bench: Bench, goal: Goal) -> counterexamples.Witness | None:
    if (shown := await bench.counterexample(goal)) is not None:
        return counterexamples.Witness({}, shown)
    statement = await bench.statement(goal)
    return (await asyncio.to_thread(counterexamples.search, statement)).counterexample if statement else None
