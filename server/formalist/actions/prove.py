"""Prove a goal, suggest its next steps, complete a typed step, or prove all that is open in a file.

Holes come from `prover.tactician`. The `seconds` are wall time, from when the prover has reached the hole.
"""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from formalist.actions.formalize import require_scannable
from formalist.actions.proofs import Attempt, Status, Suggestion
from formalist.model.client import Model
from formalist.model.prompts import Prompts
from formalist.project import project_of
from formalist.provers.protocols import Progress, Prover
from formalist.provers.proving import Bench, Hole, NoGoal, Outcome, Proof, Source
from formalist.reasoning.search.engine import Search
from formalist.reasoning.search.finishing import Found, proved
from formalist.reasoning.search.models import Advisers
from formalist.reasoning.search.premises import Clues
from formalist.statement.source import Document

SECONDS = 5.0
SUGGESTIONS = 8
_CLOSING_SUGGESTIONS = 3
_STEP_SHARE = 0.2
"""Of a completion's time, kept for a next step in case there is no whole proof."""


async def prove(
    prover: Prover, document: Document, hole: Hole, seconds: float = SECONDS, model: Model | None = None
) -> Attempt:
    try:
        async with prover.tactician.opened(document, hole) as bench:
            began = time.monotonic()
            attempt = await _attempt(
                bench, hole, seconds, advisers_for(document, model), clues_at(document, hole)
            )
            return replace(attempt, seconds=time.monotonic() - began, declaration=bench.declaration)
    except NoGoal as reason:
        return Attempt(hole, "not tried", detail=str(reason))


async def suggest(
    prover: Prover, document: Document, hole: Hole, seconds: float = SECONDS, model: Model | None = None
) -> list[Suggestion]:
    """Next steps, each with the goals that it leaves. Those that close the goal come first."""
    try:
        async with prover.tactician.opened(document, hole) as bench:
            search = _search_of_first_goal(bench, document, hole, model)
            return await _next_steps(bench, hole, await search.first_steps(seconds), SUGGESTIONS)
    except NoGoal:
        return []


async def complete(
    prover: Prover, document: Document, hole: Hole, seconds: float = SECONDS, model: Model | None = None
) -> Suggestion | None:
    """A whole proof of the first goal that begins with `hole.typed`, or else a next step that does."""
    try:
        async with prover.tactician.opened(document, hole) as bench:
            search = _search_of_first_goal(bench, document, hole, model)
            if bench.goals[0].independent and (found := await proved([search], seconds * (1 - _STEP_SHARE))):
                others, replay = tuple(goal.text for goal in bench.goals[1:]), found.replay
                return Suggestion(hole, replay.text, replay.edits, others, _origin(found), replay.assumes)
            if search.counterexample or not (bench.fillable or hole.typed):
                return None
            steps = await search.first_steps(seconds * _STEP_SHARE)
            return next(iter(await _next_steps(bench, hole, steps, 1)), None)
    except NoGoal:
        return None


async def prove_all(
    prover: Prover,
    document: Document,
    progress: Progress,
    seconds: float = SECONDS,
    model: Model | None = None,
) -> list[Attempt]:
    """One attempt for each hole, with `seconds` for each declaration. All their edits apply together."""
    require_scannable(prover, document)
    shares, attempts = Shares(prover.tactician.holes(document), seconds), []
    for hole, share in shares.in_turn(progress):
        attempts.append(await prove(prover, document, hole, share, model and model.afresh()))
        shares.spent(attempts[-1])
    return discharged(attempts)


class Shares:
    """The holes of one declaration share its time. What one leaves goes to those after it."""

    def __init__(self, holes: Sequence[Hole], seconds: float) -> None:
        self._holes, self._waiting = holes, Counter(hole.declaration for hole in holes)
        self._left = dict.fromkeys(self._waiting, seconds)

    def in_turn(self, progress: Progress) -> Iterator[tuple[Hole, float]]:
        for number, hole in enumerate(self._holes, 1):
            progress(f"goal {number} of {len(self._holes)}" + (f", in {hole.name}" if hole.name else ""))
            yield hole, self._share(hole)

    def spent(self, attempt: Attempt) -> None:
        self._left[attempt.hole.declaration] -= min(attempt.seconds, self._share(attempt.hole))
        self._waiting[attempt.hole.declaration] -= 1

    def _share(self, hole: Hole) -> float:
        return self._left[hole.declaration] / self._waiting[hole.declaration]


def advisers_for(document: Document, model: Model | None) -> Advisers | None:
    return Advisers(model, Prompts(project_of(document.path))) if model else None


def clues_at(document: Document, hole: Hole) -> Clues:
    return Clues(document.text[: hole.span.start], hole.name)


def _search_of_first_goal(bench: Bench, document: Document, hole: Hole, model: Model | None) -> Search:
    return Search(bench, bench.goals[0], advisers_for(document, model), hole.typed, clues_at(document, hole))


def _origin(found: Found) -> Source:
    sources = {step.source for proof in found.proofs for step in proof.steps}
    return "model" if "model" in sources else "tactic"


async def _attempt(
    bench: Bench, hole: Hole, seconds: float, advisers: Advisers | None, clues: Clues
) -> Attempt:
    if not bench.fillable:
        return Attempt(hole, "not tried", detail="It asks for data or an answer, which is yours to choose.")
    searches = [Search(bench, goal, advisers, clues=clues) for goal in bench.goals]
    if found := await proved(searches, seconds):
        replay = found.replay
        status: Status = "proved assuming" if replay.assumes else "proved"
        return Attempt(
            hole,
            status,
            replay.text,
            replay.edits,
            _origin(found),
            replay.assumes,
            search_seconds=found.seconds,
        )
    for search in searches:
        if search.counterexample:
            values = str(search.counterexample)
            return Attempt(hole, "failed", detail=f"It is false for {values}." if values else "It is false.")
    trouble = f" {advisers.trouble}" if advisers and advisers.trouble else ""
    return Attempt(hole, "not found", detail=f"No proof was found in {seconds:.3g} s.{trouble}")


async def _next_steps(bench: Bench, hole: Hole, outcomes: Sequence[Outcome], most: int) -> list[Suggestion]:
    closing = list({each.step: each for each in outcomes if not each.goals}.values())[:_CLOSING_SUGGESTIONS]
    distinct = {each.goals: each for each in reversed(outcomes) if each.goals}
    others = sorted(distinct.values(), key=outcomes.index)
    suggestions: list[Suggestion] = []
    for outcome in [*closing, *others]:
        proof = Proof(outcome.step, (None,) * len(outcome.goals))
        replay = await bench.replay([proof, *(None for _ in bench.goals[1:])])
        if not replay.error:
            goals = tuple(goal.text for goal in (*outcome.goals, *bench.goals[1:]))
            suggestions.append(
                Suggestion(hole, replay.text, replay.edits, goals, outcome.step.source, replay.assumes)
            )
        if len(suggestions) == most:
            break
    return suggestions


def discharged(attempts: Sequence[Attempt]) -> list[Attempt]:
    """A lemma that an earlier attempt has finished is assumed no longer, but what that attempt assumes is."""
    results: list[Attempt] = []
    for attempt in attempts:
        assumes = tuple(
            dict.fromkeys(name for each in attempt.assumes for name in _still_assumed(each, results))
        )
        is_discharged = attempt.status == "proved assuming" and not assumes
        results.append(
            replace(attempt, assumes=assumes, status="proved" if is_discharged else attempt.status)
        )
    return results


def _still_assumed(lemma: str, earlier: Sequence[Attempt]) -> list[str]:
    spans = {each.hole.declaration for each in earlier if each.declaration == lemma}
    own = [each for each in earlier if each.hole.declaration in spans]
    return (
        [name for each in own for name in each.assumes]
        if own and all(each.edits for each in own)
        else [lemma]
    )
