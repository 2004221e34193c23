"""Closing gaps, a slice of time at once. What is learnt in one sketch serves all the others."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from formalist.provers.composing import Composition, Lemma
from formalist.provers.protocols import Inexpressible
from formalist.provers.proving import Goal, Proof, Step
from formalist.reasoning.extraction.sketches import Gap, Role, Sketch, gaps
from formalist.reasoning.search.engine import Search, counterexample
from formalist.reasoning.search.models import Advisers
from formalist.reasoning.search.tidying import STEP_SECONDS, tidied
from formalist.statement.argument import Have
from formalist.statement.terms import Term, app

_UNASSUMING_SECONDS = 0.5


class Solver:
    def __init__(self, composition: Composition, new_search: Callable[[Goal], Search]) -> None:
        self._composition, self._bench, self._new_search = composition, composition.bench, new_search
        self.proofs: dict[Goal, Proof] = {}
        self.refuted: dict[Goal, str] = {}
        """The counterexample as it is shown, which is empty for a goal without variables."""
        self._searches: dict[Goal, Search] = {}
        self._found: dict[Role, list[Proof]] = defaultdict(list)
        self._seconds: dict[Proof, float] = {}
        """What running each again may take."""
        self._tested: set[Goal] = set()
        self._tried: set[tuple[Goal | Role, object]] = set()

    def open_gaps(self, sketch: Sketch) -> list[Gap]:
        return [gap for gap in gaps(sketch) if gap.goal not in self.proofs]

    def search(self, goal: Goal) -> Search:
        if goal not in self._searches:
            self._searches[goal] = self._new_search(goal)
        return self._searches[goal]

    async def attack(self, gap: Gap, seconds: float, *, rivals: int) -> None:
        """It shares the cores with that many other gaps, whose likely steps go before its unlikely ones."""
        if gap.goal in self.refuted or await self.carried(gap):
            return
        self.search(gap.goal).width = max(self._bench.width // (rivals + 1), 1)
        began = time.monotonic()
        if proof := await self._searched(gap.goal, seconds):
            self._keep(gap, proof, 2 * (time.monotonic() - began))

    async def carried(self, gap: Gap, *others: Role) -> bool:
        """Whether it is closed, if need be by a proof that it had under other hypotheses."""
        if known := self.proofs.get(gap.goal):
            self._keep(gap, known)
            return True
        for proof in [proof for role in (gap.role, *others) for proof in self._found[role]]:
            if self._is_new(gap.goal, proof) and await self._closes(gap.goal, proof, self._seconds[proof]):
                self._keep(gap, proof)
                return True
        return False

    async def recall(self, gap: Gap, lemmas: Sequence[Lemma], seconds: float) -> None:
        """With stored lemmas: by the proof of one, or with them all as hypotheses."""
        if not lemmas or gap.goal in self.refuted or not self._is_new(gap.goal, tuple(lemmas)):
            return
        for lemma in lemmas:
            proof = Proof(Step(lemma.proof, 0, seconds, "user"))
            if lemma.claim in gap.goal.text and await self._closes(gap.goal, proof, seconds):
                self._keep(gap, proof, seconds)
                return
        goal, joined = await self._assuming(gap.goal, lemmas)
        if goal == gap.goal or not (found := await self._searched(goal, seconds)):
            return
        self._keep(gap, joined(found), 2 * seconds)
        for lemma in reversed(lemmas):
            fewer = [each for each in lemmas if each is not lemma]
            goal, joined = await self._assuming(gap.goal, fewer)
            if await self._closes(goal, found, STEP_SECONDS):
                lemmas = fewer
                self._keep(gap, joined(found), 2 * seconds)

    async def ask(self, gap: Gap, advisers: Advisers) -> None:
        """Once for each step. The goal that the steps leave is asked for again when they have changed."""
        line = gap.role[0]
        if gap.goal not in self.refuted and self._is_new(
            gap.role if line and line.is_claim else gap.goal, "model"
        ):
            for step in await advisers.whole_proof(self._bench, 0, gap.goal):
                self._keep(gap, Proof(step), step.seconds)

    async def tidy(self, gap: Gap, seconds: float) -> None:
        self.proofs[gap.goal] = await tidied(self.search(gap.goal), self.proofs[gap.goal], seconds)

    async def _searched(self, goal: Goal, seconds: float) -> Proof | None:
        """A proof that leans on unproved lemmas is a last resort."""
        search = self.search(goal)
        proof = await search.proof(seconds)
        if proof and any(each.assumes and each.step in proof.steps for each in search.outcomes.values()):
            search.prune(lambda _, outcome: bool(outcome.assumes))
            return await search.proof(_UNASSUMING_SECONDS) or proof
        if search.counterexample:
            self.refuted[goal] = str(search.counterexample)
        return proof

    async def test(self, goal: Goal) -> None:
        """On examples, which a search that was short of time may not have come to."""
        if goal in self.refuted or goal in self.proofs or goal in self._tested:
            return
        if witness := await counterexample(self._bench, goal):
            self.refuted[goal] = str(witness)
        self._tested.add(goal)

    async def disproves(self, goal: Goal, claim: Term, label: int, seconds: float) -> bool:
        """Whether its opposite follows from the goal's hypotheses, by a proof that does not give it too."""
        try:
            [denied, affirmed] = [
                (await self._composition.split(goal, Have(each), label)).goals[0]
                for each in (app("not", claim), claim)
            ]
        except Inexpressible:
            return False
        proof = await (search := self.search(denied)).proof(seconds)
        if proof is None or any(each.assumes for each in search.outcomes.values()):
            return False
        return not await self._closes(affirmed, proof, seconds)

    async def _closes(self, goal: Goal, proof: Proof, seconds: float) -> bool:
        [outcome] = await self._bench.run(
            goal, [replace(proof.step, seconds=min(seconds, proof.step.seconds))]
        )
        if outcome.status != "ran" or len(outcome.goals) != len(proof.rest):
            return False
        for left, below in zip(outcome.goals, proof.rest, strict=True):
            if not (below and await self._closes(left, below, seconds)):
                return False
        return True

    async def _assuming(self, goal: Goal, lemmas: Sequence[Lemma]) -> tuple[Goal, Callable[[Proof], Proof]]:
        """The goal with those of the lemmas that hold here, and the way back from a proof of that."""
        splits = []
        for lemma in lemmas:
            with suppress(Inexpressible):
                splits.append(await self._composition.assuming(goal, lemma))
                [goal] = splits[-1].goals

        def joined(proof: Proof) -> Proof:
            for split in reversed(splits):
                proof = split.joined([proof])
            return proof

        return goal, joined

    def _keep(self, gap: Gap, proof: Proof, seconds: float = 0) -> None:
        self.proofs[gap.goal] = proof
        self._seconds[proof] = max(self._seconds.get(proof, STEP_SECONDS), seconds)
        if proof not in self._found[gap.role]:
            self._found[gap.role].append(proof)

    def _is_new(self, goal: Goal | Role, way: object) -> bool:
        is_new = (goal, way) not in self._tried
        self._tried.add((goal, way))
        return is_new
