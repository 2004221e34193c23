"""Taking needless steps and premises out of a proof."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from formalist.provers.proving import Goal, Proof
from formalist.reasoning.search.engine import Search

STEP_SECONDS = 0.4


async def tidied(search: Search, proof: Proof, seconds: float) -> Proof:
    """The plainest that is found in the time. Each change is run first."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while plainer := await _plainer(search, search.root.goal, proof, search.typed):
                proof = plainer
    return proof


async def _plainer(search: Search, goal: Goal, proof: Proof, typed: str = "") -> Proof | None:
    """With one change, at this step or under it."""
    later = [each for each in dict.fromkeys(proof.rest) if each]
    for candidate in [*later, *(replace(proof, step=step) for step in search.bench.simpler(proof.step))]:
        if candidate.step.text.startswith(typed) and await _holds(search, goal, candidate):
            return candidate
    goals = (await search.run(goal, proof.step)).goals
    for index, (left, below) in enumerate(zip(goals, proof.rest, strict=False)):
        if below and (plainer := await _plainer(search, left, below)):
            return replace(proof, rest=(*proof.rest[:index], plainer, *proof.rest[index + 1 :]))
    return None


async def _holds(search: Search, goal: Goal, proof: Proof) -> bool:
    outcome = await search.run(goal, replace(proof.step, seconds=min(proof.step.seconds, STEP_SECONDS)))
    if outcome.status != "ran" or len(outcome.goals) != len(proof.rest):
        return False
    for left, below in zip(outcome.goals, proof.rest, strict=True):
        if not (below and await _holds(search, left, below)):
            return False
    return True
