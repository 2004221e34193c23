"""Several samples of one text, merged where they say the same and ranked by how many agree."""

import asyncio
from collections.abc import Coroutine, Sequence
from dataclasses import dataclass
from typing import TypeVar

from formalist.model.client import Model
from formalist.model.messages import ModelError
from formalist.reasoning.equivalence import classes
from formalist.reasoning.translation.candidates import Candidate, Workplace, automation
from formalist.reasoning.translation.checking import composed
from formalist.reasoning.translation.compact import in_one_step
from formalist.reasoning.translation.translator import Declined, Translator

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Poll:
    groups: list[list[Candidate]]
    """Those that elaborate, by what they say. The largest group is first."""
    failed: list[Candidate]
    declined: list[Declined | ModelError]


async def poll(at: Workplace, model: Model) -> Poll:
    async def sample(number: int) -> Candidate | Declined | ModelError:
        try:
            if model.endpoint.settings.compact:
                return await in_one_step(at, model, number)
            return await Translator(at, model, number).run()
        except (Declined, ModelError) as reason:
            return reason

    results = await all_of([sample(number) for number in range(model.samples)])
    candidates = [result for result in results if isinstance(result, Candidate)]
    passed = [candidate for candidate in candidates if candidate.verdict.status == "elaborates"]
    return Poll(
        await _merged(passed, at),
        [candidate for candidate in candidates if candidate.verdict.status != "elaborates"],
        [result for result in results if not isinstance(result, Candidate)],
    )


async def all_of(work: Sequence[Coroutine[object, object, Result]]) -> list[Result]:
    """Side by side. The first failure is raised as it is, and stops the rest."""
    # After a failure, Python 3.11's TaskGroup makes a later time-out of the caller's look like a cancel.
    tasks = [asyncio.create_task(each) for each in work]
    try:
        for finished in asyncio.as_completed(tasks):
            await finished
        return [task.result() for task in tasks]
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _merged(candidates: Sequence[Candidate], at: Workplace) -> list[list[Candidate]]:
    statements = [
        c.elaborated.statement if c.elaborated else composed(c.outline, at.place) for c in candidates
    ]
    groups = await classes(statements, automation(candidates[0], at)) if candidates else []
    return [[candidates[index] for index in group] for group in groups]
