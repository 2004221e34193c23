"""Proving a goal by an argument, in part of the time. The rest goes to the bare goal, as under `prove`.

So that no step can sink the others, the argument is also tried without its open steps.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from math import sqrt

from formalist.provers.composing import Composition, Lemma
from formalist.provers.proving import Goal, Proof, Replay
from formalist.reasoning.extraction.sketches import Fork, Gap, Sketch, Sketcher, assembled, forks, gaps
from formalist.reasoning.extraction.solver import Solver
from formalist.reasoning.extraction.steps import Line, lines_of
from formalist.reasoning.extraction.store import nearest
from formalist.reasoning.search.engine import USUAL_SECONDS, Search
from formalist.reasoning.search.finishing import proved
from formalist.reasoning.search.models import Advisers
from formalist.reasoning.translation.agreement import all_of
from formalist.statement.argument import Cases, Have, Introduce, Moves, Obtain, Witness
from formalist.statement.terms import Call, Term, subterms

_ARGUED_SHARE, _FRAGMENTS_SHARE = 0.44, 0.15
_SETTLING_SHARE = 0.06
"""Of a cycle's time, at most. That leaves half."""
_QUICK_SHARE = 0.08
"""Enough for what is easy."""
_FIRST_SHARE, _PROLONGED_SHARE = 0.6, 0.3
"""Of the argument's time, for the whole argument: at least, and after each gap that closes."""


@dataclass(frozen=True, slots=True)
class Plan:
    without: frozenset[Line] = frozenset()
    late: frozenset[Line] = frozenset()


@dataclass(frozen=True, slots=True)
class Written:
    replay: Replay
    proof: Proof
    lines: Sequence[Line] = ()
    """Those that are in it."""
    open_goals: Sequence[Goal] = ()


class _Refuted(Exception):
    pass


def _applies_a_function(term: Term) -> bool:
    return any(isinstance(part, Call) for part in subterms(term))


class Engine:
    """Its work can be cancelled at any point, and what it has proved until then can still be written."""

    def __init__(
        self,
        composition: Composition,
        new_search: Callable[[Goal], Search],
        stored: Sequence[Lemma],
        changed: Callable[[], None],
    ) -> None:
        self._composition, self._stored, self._changed = composition, stored, changed
        self._root = composition.bench.goals[0]
        self._sketcher, self._solver = Sketcher(composition), Solver(composition, new_search)
        self._labels = count(1)
        self.lines: list[Line] = []
        self.written: Written | None = None
        """The proof, once the prover has accepted its text."""
        self._complete: Plan | None = None
        self._rejected: set[Plan] = set()
        self._restated: set[Goal] = set()

    @property
    def counterexample(self) -> str | None:
        witness = self._solver.search(self._root).counterexample
        return str(witness) if witness else self._solver.refuted.get(self._root)

    @property
    def is_done(self) -> bool:
        return bool(self.written or self._complete) or self.counterexample is not None

    def add(self, moves: Moves) -> list[Line]:
        """They go before a model's conjectures that stayed open, which may be false."""
        self.lines += (added := lines_of(moves, self._labels))
        self.lines.sort(key=lambda line: line.is_guess and line.status == "open")
        self._changed()
        return added

    async def work(self, seconds: float, settle: Callable[[float], Awaitable[None]]) -> None:
        """The usual time is one cycle, so the search of the bare goal is not interrupted.

        That search runs to the deadline and may leave the prover busy, so `settle` gets its seconds before.
        """
        deadline, cycle = time.monotonic() + seconds, sqrt(USUAL_SECONDS * max(seconds, USUAL_SECONDS))
        while not self.is_done and (length := min(cycle, deadline - time.monotonic())) > 0:
            began, argued = time.monotonic(), self._argued_share() * length
            with suppress(TimeoutError):
                async with asyncio.timeout(argued):
                    await self._argue(argued)
            if not self.is_done:
                await settle(_SETTLING_SHARE * length)
            await self.search_alone(began + length - time.monotonic())
            if time.monotonic() - began < _QUICK_SHARE * length:
                return  # Every search has run out of ideas.
            cycle *= 2

    async def search_alone(self, seconds: float) -> None:
        if not self.is_done and seconds > 0:
            (search := self._solver.search(self._root)).width = self._composition.bench.width
            if found := await proved([search], seconds):
                self.written = Written(found.replay, found.proofs[0])

    async def ask(self, advisers: Advisers) -> None:
        """For a proof of each open gap, side by side."""
        sketch = await self._sketch(Plan())

        async def one(gap: Gap) -> None:
            await self._solver.ask(gap, advisers)
            self._note(Plan(), sketch)

        await all_of([one(gap) for gap in self._solver.open_gaps(sketch)])

    async def write(self, seconds: float) -> None:
        """If a sketch is complete: without what it can spare, as far as the time allows."""
        if self.written or not (plan := self._complete):
            return
        for each in dict.fromkeys([await self._pruned(plan, seconds), plan]):
            if written := await self._written(each):
                self.written = written
                return
        self._complete = None
        self._rejected.add(plan)

    async def skeleton(self, seconds: float) -> Written | None:
        """The argument with its gaps, unless the goal itself would be one of them."""
        try:
            async with asyncio.timeout(seconds):
                sketch = await self._sketch(Plan())
        except TimeoutError:
            return None
        ending = [gap for gap in self._solver.open_gaps(sketch) if not (gap.role[0] and gap.role[0].is_claim)]
        plan = Plan() if ending else await self._pruned(Plan(), seconds, tidy=False)
        written = await self._written(plan)
        has_steps = written and any(line.label for line in written.lines)
        return written if written and has_steps and self._root not in written.open_goals else None

    async def refute(self, seconds: float) -> None:
        """Examples cannot satisfy a law about a function, but the opposite of a false step may be provable.

        Only the first open step is tried, and none in a case or a refutation, where anything may follow.
        """
        sketch = await self._sketch(Plan())
        while isinstance(sketch, Fork) and isinstance(sketch.line.move, Have | Obtain | Introduce):
            if self._open_in(sketch):
                break
            sketch = sketch.parts[-1]
        match sketch:
            case Fork(Line(Have(term, (), True)) as line, goal) if _applies_a_function(term):
                if await self._solver.disproves(goal, term, line.label, seconds):
                    line.drop("false", "Its opposite follows from the hypotheses.")
                    self._changed()

    async def lemmas(self, keep: Callable[[Lemma], None]) -> None:
        """Each proved step, once, as a lemma of its own."""
        for fork in forks(await self._sketch(self._complete or Plan())):
            if isinstance(fork.line.move, Have) and not self._solver.open_gaps(claim := fork.parts[0]):
                proof = assembled(claim, self._solver.proofs)
                if proof and claim.goal not in self._restated:
                    if lemma := await self._composition.lemma(claim.goal, proof):
                        keep(lemma)
                    self._restated.add(claim.goal)

    def _argued_share(self) -> float:
        """An argument that was mostly not read is seldom followed to its end."""
        unread = sum(line.status == "unread" for line in self.lines)
        return _FRAGMENTS_SHARE if 2 * unread > len(self.lines) else _ARGUED_SHARE

    async def _argue(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds

        def share(part: float) -> float:
            return part * (deadline - time.monotonic())

        sketch = await self._sketch(Plan())
        if isinstance(sketch, Gap):
            if nearest(self._stored, self._root.text):
                await self.search_alone(share(0.2))
                await self._recall(sketch, share(0.3))
            return
        sketch = await self._while_gaps_close(share(1))
        await self._without_open_steps(sketch, share(0.4))
        if self.is_done:
            return
        if late := self._overtaken(sketch):
            await self._attempt(Plan(late=late), share(0.2))
        if self._has_claims_before_a_turn():
            turns = frozenset(line for line in self.lines if not line.is_claim)
            await self._attempt(Plan(turns | self._unproved(sketch)), share(0.3))
        await self._recall(sketch, share(0.3))
        sketch = await self._attempt(Plan(), share(0.8))
        await self._without_open_steps(sketch, share(1))

    async def _while_gaps_close(self, seconds: float) -> Sketch:
        """The whole argument. On a slow machine, turning to other plans would only restart its steps."""
        loop = asyncio.get_running_loop()
        with suppress(TimeoutError):
            async with asyncio.timeout(_FIRST_SHARE * seconds) as limit:

                def prolong() -> None:
                    if not limit.expired():
                        limit.reschedule(max(limit.when() or 0, loop.time() + _PROLONGED_SHARE * seconds))

                return await self._attempt(Plan(), seconds, prolong)
        return await self._attempt(Plan(), 0)

    async def _attempt(self, plan: Plan, seconds: float, closed: Callable[[], None] = lambda: None) -> Sketch:
        """The gaps take turns step by step, so the cheap steps of all come first, on a slow machine too.

        A step that is refuted is taken out at once, or those after it would be proved from it.
        """
        deadline = time.monotonic() + seconds

        async def attack(sketch: Sketch, gap: Gap) -> None:
            await self._solver.attack(gap, deadline - time.monotonic(), rivals=len(left) - 1)
            if gap.goal in self._solver.proofs:
                closed()
            # In Agda a test holds up every step, so it waits until the gap has had one.
            if plan == Plan() and self._solver.search(gap.goal).outcomes:
                await self._solver.test(gap.goal)
            if self._is_false(gap):
                raise _Refuted
            self._note(plan, sketch, gap)

        while True:
            sketch = await self._sketch(plan)
            left = self._solver.open_gaps(sketch)
            with suppress(_Refuted):
                await all_of([attack(sketch, gap) for gap in left if not self.is_done])
                self._note(plan, sketch)
                return sketch

    async def _without_open_steps(self, sketch: Sketch, seconds: float) -> None:
        plan, deadline = Plan(), time.monotonic() + seconds
        while not self.is_done and time.monotonic() < deadline and (unproved := self._unproved(sketch)):
            plan = replace(plan, without=plan.without | unproved)
            sketch = await self._attempt(plan, deadline - time.monotonic())

    async def _recall(self, sketch: Sketch, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        for gap in self._solver.open_gaps(sketch):
            if not self.is_done and (left := deadline - time.monotonic()) > 0:
                with suppress(TimeoutError):
                    async with asyncio.timeout(2 * left):
                        await self._solver.recall(gap, nearest(self._stored, gap.goal.text), left)
                self._note(Plan(), sketch)

    def _has_claims_before_a_turn(self) -> bool:
        """The steps may be enough where the induction, the cases or the witness lead nowhere."""
        return {"proved", "applied"} <= {line.status for line in self.lines}

    def _unproved(self, sketch: Sketch) -> frozenset[Line]:
        return frozenset(fork.line for fork in forks(sketch) if self._open_in(fork))

    def _overtaken(self, sketch: Sketch) -> frozenset[Line]:
        """The open steps, if a later one is proved: they may follow from it."""
        claims = [fork for fork in forks(sketch) if isinstance(fork.line.move, Have)]
        last = max((index for index, fork in enumerate(claims) if not self._open_in(fork)), default=0)
        return frozenset(fork.line for fork in claims[:last] if self._open_in(fork))

    def _open_in(self, fork: Fork) -> list[Gap]:
        """The open gaps of what the move itself claims."""
        claims = fork.line.is_claim or isinstance(fork.line.move, Cases)
        return self._solver.open_gaps(fork.parts[0]) if claims else []

    def _is_false(self, gap: Gap) -> bool:
        line, index = gap.role
        values = self._solver.refuted.get(gap.goal)
        if (
            not line
            or values is None
            or index
            or not (line.is_claim or isinstance(line.move, Cases | Witness))
        ):
            return False
        line.drop("false", f"It is false for {values}." if values else "It is false.")
        self._changed()
        return True

    def _note(self, plan: Plan, sketch: Sketch, tried: Gap | None = None) -> None:
        """Only the whole argument can say that a step is open."""
        after_a_guess = False
        for fork in forks(sketch):
            line, left = fork.line, self._open_in(fork)
            if not (left or line.is_dropped or after_a_guess):
                line.status = "proved" if line.is_claim else "applied"
            elif plan == Plan() and (tried in left or (line.is_guess and not left)):
                line.status = "open"
            after_a_guess |= line.is_guess
        if not (self._solver.open_gaps(sketch) or self._complete or plan in self._rejected):
            self._complete = plan
        self._changed()

    async def _pruned(self, plan: Plan, seconds: float, *, tidy: bool = True) -> Plan:
        """A step is left out if all that was proved still is. Its own proof may do for what follows it."""
        deadline = time.monotonic() + seconds
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                sketch = await self._sketch(plan)
                left = {gap.role for gap in self._solver.open_gaps(sketch)}
                for line in [fork.line for fork in reversed(forks(sketch)) if fork.line.is_claim]:
                    fewer = replace(plan, without=plan.without | {line})
                    for gap in reversed(gaps(await self._sketch(fewer))):
                        if gap.role not in left and not await self._solver.carried(gap, (line, 0)):
                            break
                    else:
                        plan = fewer
                for gap in gaps(await self._sketch(plan)) if tidy else ():
                    await self._solver.tidy(gap, deadline - time.monotonic())
        return plan

    async def _written(self, plan: Plan) -> Written | None:
        sketch = await self._sketch(plan)
        proof = assembled(sketch, self._solver.proofs)
        if proof is None or (replay := await self._composition.written(proof)).error:
            return None
        lines = [fork.line for fork in forks(sketch)]
        return Written(replay, proof, lines, [gap.goal for gap in self._solver.open_gaps(sketch)])

    async def _sketch(self, plan: Plan) -> Sketch:
        return await self._sketcher.sketch(self.lines, plan.without, plan.late)
