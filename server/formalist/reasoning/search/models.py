"""Steps and whole proofs from models. Their text is untrusted, which its `source` tells the bench."""

import re
from collections.abc import Sequence
from textwrap import dedent

from pydantic import BaseModel

from formalist.model.client import Model
from formalist.model.messages import BadReply, Message, ModelError, OverBudget
from formalist.model.prompts import Prompts
from formalist.model.whole_files import proof_body
from formalist.provers.proving import Bench, Goal, Step

ROUNDS = 4
MOST_STEPS = 8
PROOF_SECONDS = 20
_LONGEST_ERROR = 2_000
_FENCED = re.compile(r"^[ \t]*```[^\n]*\n(.*?)^[ \t]*```", re.DOTALL | re.MULTILINE)


class NextSteps(BaseModel):
    steps: list[str]


class Advisers:
    """A model that fails is not asked again, and the search goes on without it."""

    def __init__(self, model: Model, prompts: Prompts) -> None:
        self._model, self._prompts = model, prompts
        self.samples = model.samples
        self.gives_steps = "step" in model.endpoint.settings.tasks
        self.trouble: str | None = None

    async def steps(self, bench: Bench, goal: Goal) -> Sequence[Step]:
        if self.trouble:
            return []
        prompt = self._prompts.render(
            "step", problem=await bench.problem(goal), goal=goal.text, most=MOST_STEPS
        )
        try:
            reply = await self._model.ask("step", [Message("user", prompt)], NextSteps)
        except BadReply:
            return []
        except (ModelError, OverBudget) as error:
            self.trouble = str(error)
            return []
        texts = [dedent(text).strip() for text in reply.steps[:MOST_STEPS]]
        return [Step(text, rank / 10 - 1, 2, "model") for rank, text in enumerate(texts) if text]

    async def whole_proof(self, bench: Bench, sample: int, goal: Goal) -> Sequence[Step]:
        """Each try's error is fed back. Only the last try is quoted, since prover models write at length."""
        problem = await bench.problem(goal)
        messages = [Message("user", self._prompts.render("prove", problem=problem))]
        for _ in range(ROUNDS):
            if self.trouble:
                break
            try:
                reply = await self._model.ask_text("prove", messages, sample)
            except BadReply as error:
                reply = error.text
            except (ModelError, OverBudget) as error:
                self.trouble = str(error)
                return []
            text = (
                proof_body(reply, problem.name)
                or dedent(next(reversed(_FENCED.findall(reply)), reply)).strip()
            )
            [outcome] = await bench.run(goal, [Step(text, -1, PROOF_SECONDS, "model")])
            if outcome.status == "ran" and not outcome.goals:
                return [outcome.step]
            feedback = self._prompts.render(
                "prove-again",
                problem=problem,
                error=outcome.message[:_LONGEST_ERROR],
                goals=[each.text[:_LONGEST_ERROR] for each in outcome.goals],
            )
            tried = f"```{problem.fence}\n{text}\n```"
            messages = [messages[0], Message("assistant", tried), Message("user", feedback)]
        return []
