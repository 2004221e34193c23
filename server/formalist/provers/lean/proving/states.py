"""The goal states of one search. A new Lean process gets them by the steps that led to them."""

from contextlib import suppress
from itertools import count
from typing import Any

from formalist.provers.lean.errors import Interrupted, Unavailable
from formalist.provers.lean.outline import outline
from formalist.provers.lean.positions import BOM
from formalist.provers.lean.proving.holes import GAPS
from formalist.provers.lean.proving.script import Slot
from formalist.provers.lean.session import Session
from formalist.provers.lean.worker import Worker
from formalist.provers.proving import Goal, Hole, NoGoal, Step
from formalist.statement.source import Document, Edit, FormalistError

Json = dict[str, Any]
_SEARCHES = count()
_OBVIOUS = (Step("rfl", 0, 0.4),)
_GRACE_SECONDS = 10
"""The plugin keeps its own deadlines. A process that is this much later is hung."""


class States:
    baseline: Json
    """What Lean says of the declaration with a `sorry` in the hole."""

    def __init__(self, session: Session, document: Document, hole: Hole) -> None:
        self.session, self.document, self.hole = session, document, hole
        self._search = next(_SEARCHES)
        self._origins: dict[Goal, tuple[Goal, Step]] = {}
        command = outline(document.text).command_at(hole.declaration.start)
        self.preamble = command.prefixes(document.text, "open")
        outside = (token for token in command.tokens if not hole.span.start <= token.start < hole.span.end)
        self._other_gaps = any(token.text in GAPS for token in outside)

    @property
    def roots(self) -> list[Goal]:
        return [_goal(each, _OBVIOUS) for visit in self.baseline["visits"] for each in visit]

    @property
    def is_tactic(self) -> bool:
        return bool(self.baseline["tactic"])

    @property
    def is_repeated(self) -> bool:
        """The hole is reached once for each of several goals, as after `all_goals`."""
        return len(self.baseline["visits"]) > 1

    @property
    def has_other_gaps(self) -> bool:
        return self._other_gaps or bool(self.baseline["errors"])

    async def open(self) -> None:
        slot = Slot(self.document, self.hole.span)
        before = self.document.text[self.hole.declaration.start : self.hole.span.start] + slot.padding
        is_line = self.hole.span.of(self.document.text) not in GAPS
        answer = await self._elaborate(
            Edit(self.hole.span, f"{slot.padding}sorry"),
            {
                "search": self._search,
                "hole": len(_sent(before).encode()),
                "all": is_line and slot.ends_its_block,
            },
        )
        if answer is None:
            raise NoGoal("Lean did not finish checking the declaration.")
        if not any(answer["visits"]):
            raise NoGoal(next(iter(answer["errors"]), "Nothing is left to prove here."))
        self.baseline = answer

    async def close(self) -> None:
        async def forget(worker: Worker) -> None:
            if await worker.call(0, "Goals.close", self._search, (), _GRACE_SECONDS):
                worker.retire()

        # Another text may be in Lean by now, and this one must not be sent again.
        if worker := self.session.worker_of(self.document.path):
            with suppress(FormalistError):
                await self.session.run(Document(self.document.path, worker.positions.text), forget)

    async def checked(self, edit: Edit) -> Json | None:
        """The errors and the audit of the declaration with this edit, unless time runs out."""
        return await self._elaborate(edit, {"hole": 0, "all": False})

    async def step(self, goal: Goal, step: Step) -> tuple[Json, tuple[Goal, ...]]:
        method = "Goals.step" if step.source == "tactic" else "Untrusted.step"
        answer = await self.ask(goal, method, step.text, step.seconds)
        goals = tuple(map(_goal, answer.get("goals", ())))
        for each in goals:
            self._origins.setdefault(each, (goal, step))
        return answer, goals

    async def ask(self, goal: Goal, method: str, given: Any, seconds: float = 5) -> Json:
        """A failure of any kind is an answer whose `status` is not `ran`."""
        answer = await self._once(goal, method, given, seconds)
        if answer["status"] == "lost":
            await self._restore(goal)
            answer = await self._once(goal, method, given, seconds)
        return (
            answer if answer["status"] != "lost" else {"status": "failed", "message": "Lean lost the goal."}
        )

    async def _once(self, goal: Goal, method: str, given: Any, seconds: float) -> Json:
        work = {"search": self._search, "key": goal.key, "milliseconds": int(1000 * seconds), "input": given}
        attempts = count()

        async def call(worker: Worker) -> Json:
            if next(attempts):
                return {"status": "failed", "message": "Lean crashed."}
            answer: Json = await worker.call(0, method, work, (), seconds + _GRACE_SECONDS)
            return answer

        try:
            return await self.session.run(self.document, call)
        except Interrupted as error:
            return {"status": "timed out", "message": str(error)}
        except Unavailable as error:
            return {"status": "refused", "message": str(error)}

    async def _restore(self, goal: Goal) -> None:
        if goal in self.roots:
            with suppress(NoGoal):
                await self.open()
        else:
            await self.step(*self._origins[goal])

    async def _elaborate(self, edit: Edit, more: Json) -> Json | None:
        span, text, seconds = self.hole.declaration, self.document.text, self.session.limits.candidate_seconds
        source = _sent(text[span.start : edit.span.start] + edit.text + text[edit.span.end : span.end])
        margin = " " * len(text[text.rfind("\n", 0, span.start) + 1 : span.start].removeprefix(BOM))
        params = {
            **more,
            "text": margin + source,
            "hole": more["hole"] + len(margin),
            "milliseconds": int(1000 * seconds),
        }
        try:
            answer: Json | None = await self.session.call(
                self.document, span.start, "Goals.elaborate", params, seconds=seconds + _GRACE_SECONDS
            )
        except Interrupted:
            return None
        return answer


def _sent(text: str) -> str:
    return text.replace("\r\n", "\n").encode(errors="replace").decode()


def _goal(found: Json, obvious: tuple[Step, ...] = ()) -> Goal:
    return Goal(found["key"], found["text"], tuple(found["symbols"]), found["independent"], obvious)
