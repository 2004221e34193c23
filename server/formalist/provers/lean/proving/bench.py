"""One hole, opened in Lean. Its goal states live in the plugin's `Goals`."""

import asyncio
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from formalist.provers.lean.proving import arguments, inequalities, portfolio, problems, script
from formalist.provers.lean.proving.holes import GAPS, is_in_a_question
from formalist.provers.lean.proving.lemmas import Lemmas
from formalist.provers.lean.proving.shapes import Shape
from formalist.provers.lean.proving.states import States
from formalist.provers.lean.sites import Site
from formalist.provers.protocols import Known
from formalist.provers.proving import Goal, Job, Outcome, Problem, Proof, Proposer, Replay, Step
from formalist.provers.untrusted import objection_to_characters
from formalist.statement.tree import Statement

_MOST_LANES = 8
_CERTIFYING_COST = 0.55
_SEARCHES = re.compile(r"\b(exact|apply|rw|simp|simp_all|aesop|grind|try)\?")
_FOUND = re.compile(r"Try (?:this|these):\s*(?:\[apply\] )?(.*?)(?:\n *(?:\[apply\]|--)|\Z)", re.DOTALL)


class LeanBench:
    def __init__(self, states: States) -> None:
        self.states, self._hole, self._document = states, states.hole, states.document
        self._slot = script.Slot(self._document, self._hole.span)
        self.goals = states.roots
        self.width = min(os.cpu_count() or 1, _MOST_LANES)
        self._lanes = asyncio.Semaphore(self.width + 1)  # One more is on its way to Lean or back.
        self._shapes: dict[Goal, Shape | None] = {}
        self._certified: dict[Goal, asyncio.Task[list[Step]]] = {}
        self._used: dict[Step, Sequence[str]] = {}

    @property
    def fillable(self) -> bool:
        asks = is_in_a_question(self._document, self._hole)
        return not asks and all(goal.independent for goal in self.goals)

    @property
    def declaration(self) -> str:
        return "" if self.states.baseline["errors"] else self.states.baseline["name"] or ""

    @cached_property
    def catalog(self) -> Lemmas:
        return Lemmas(self.states, self.site)

    async def shape(self, goal: Goal) -> Shape | None:
        if goal not in self._shapes:
            known = next(filter(None, self._shapes.values()), None)
            wanted = ((), ()) if known else (portfolio.TACTICS, portfolio.CONSTANTS)
            answer = await self.states.ask(goal, "Shapes.shape", wanted)
            answer |= {"available": known.available} if known else {}
            self._shapes[goal] = Shape.model_validate(answer) if answer["status"] == "ran" else None
        return self._shapes[goal]

    async def portfolio(self, goal: Goal) -> Sequence[Job]:
        if not (shape := await self.shape(goal)):
            return portfolio.blind()
        return [
            *await asyncio.to_thread(portfolio.portfolio, shape),
            Proposer(_CERTIFYING_COST, self.certified),
        ]

    async def certified(self, goal: Goal) -> list[Step]:
        """A thread cannot be cancelled, so a search that is resumed waits for the same one."""
        if not (shape := await self.shape(goal)):
            return []
        if goal not in self._certified:
            self._certified[goal] = asyncio.create_task(asyncio.to_thread(list, inequalities.steps(shape)))
        return await asyncio.shield(self._certified[goal])

    async def using(self, goal: Goal, premises: Sequence[Known]) -> list[Step]:
        shape = await self.shape(goal)
        return list(arguments.using(shape, await self.catalog.fits(goal, premises))) if shape else []

    async def completions(self, goal: Goal, typed: str, premises: Sequence[Known]) -> list[Step]:
        shape = await self.shape(goal)
        return list(arguments.completions(shape, typed, premises)) if shape else []

    async def run(self, goal: Goal, steps: Sequence[Step]) -> list[Outcome]:
        return await asyncio.gather(*(self._run(goal, step) for step in steps))

    def simpler(self, step: Step) -> list[Step]:
        texts = arguments.simpler(step.text, self._used.get(step, ()))
        return [replace(step, text=text) for text in dict.fromkeys(texts)]

    async def replay(self, proofs: Sequence[Proof | None]) -> Replay:
        states, lines = self.states, self._lines(proofs)
        text = self._slot.filled(lines, as_tactic=states.is_tactic, in_line=bool(self._hole.typed))
        edit = self._slot.edit(text)
        checked = await states.checked(edit)
        if checked is None:
            return Replay(text, (edit,), "Lean did not finish checking it.")
        is_partial = not all(proof and proof.is_complete for proof in proofs)
        errors = Counter[str](checked["errors"]) - Counter(states.baseline["errors"])
        faults = [error for error in errors if not (is_partial and error.startswith("unsolved goals"))]
        audit, before = checked["audit"], states.baseline["audit"]
        faults += [
            f"It rests on the axiom {name}." for name in audit["forbidden"] if name not in before["forbidden"]
        ]
        assumes = tuple(dict.fromkeys(name for name in audit["unproved"] if name != "sorryAx"))
        if not is_partial and "sorryAx" in audit["unproved"] and not states.has_other_gaps:
            faults.append("It has a `sorry`.")
        return Replay(text, (edit,), "\n".join(faults) or None, assumes)

    async def counterexample(self, goal: Goal) -> None:
        return None

    async def statement(self, goal: Goal) -> Statement | None:
        return await problems.statement(self.states, goal)

    async def problem(self, goal: Goal) -> Problem:
        return problems.problem(self.site, goal)

    @property
    def site(self) -> Site:
        return Site.before(self._document, self._hole.declaration.start, self.states.preamble)

    def _lines(self, proofs: Sequence[Proof | None]) -> script.Lines:
        """On a line that the user is typing, the goals that stay open need no `sorry`."""
        if self.states.is_repeated:
            return script.any_of([script.tactics(proof) for proof in proofs])
        lines = script.in_turn([script.tactics(proof) for proof in proofs])
        if self._hole.span.of(self._document.text) in GAPS:
            return lines
        if proofs[0] and (self._hole.typed or not proofs[0].is_complete):
            lines = script.tactics(proofs[0])
        while len(lines) > 1 and lines[-1] in ("sorry", "· sorry"):
            lines = lines[:-1]
        return lines

    async def _run(self, goal: Goal, step: Step) -> Outcome:
        if step.source != "tactic" and (objection := objection_to_characters(step.text)):
            return Outcome(step, "refused", message=objection)
        async with self._lanes:
            answer, goals = await self.states.step(goal, step)
        if answer["status"] != "ran":
            return Outcome(step, answer["status"], message=answer["message"])
        if _SEARCHES.search(step.text):
            return await self._with_what_was_found(goal, step, answer["notes"])
        if step.source == "tactic" and any(map(_FOUND.match, answer["notes"])):
            return Outcome(
                step, "failed", message="It fell back on another tactic, as `ring` does on `ring_nf`."
            )
        audit = answer["audit"]
        if audit["forbidden"]:
            return Outcome(step, "refused", message=f"It rests on the axiom {audit['forbidden'][0]}.")
        self._used[step] = audit["uses"]
        return Outcome(step, "ran", goals, assumes=tuple(audit["unproved"]))

    async def _with_what_was_found(self, goal: Goal, step: Step, notes: Sequence[str]) -> Outcome:
        lines = step.text.split("\n")
        searches = [index for index, line in enumerate(lines) if _SEARCHES.match(line.lstrip(" ·"))]
        found = [" ".join(each[1].split()) for note in notes if (each := _FOUND.match(note))]
        if not searches or len(searches) != len(found) or any(map(_SEARCHES.search, found)):
            return Outcome(step, "failed", message="What a search tactic finds must be written out.")
        for index, text in zip(searches, found, strict=True):
            lines[index] = lines[index].removesuffix(lines[index].lstrip(" ·")) + text
        return await self._run(goal, replace(step, text="\n".join(lines)))
