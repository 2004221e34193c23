"""A goal on its own: as a statement to test on examples, and as a theorem for a model to prove."""

import re

from formalist.provers.lean.expressions import Decoder
from formalist.provers.lean.inspector import vocabulary_of
from formalist.provers.lean.proving.states import States
from formalist.provers.lean.sites import Site
from formalist.provers.lean.surroundings import surroundings
from formalist.provers.lean.worker import Worker
from formalist.provers.proving import Goal, Problem
from formalist.statement.tree import Statement, decompose

NAME = "goal"
_NEAREST = 8


async def statement(states: States, goal: Goal) -> Statement | None:
    async def own_modules(worker: Worker) -> list[str]:
        return vocabulary_of(worker)[0]

    answer = await states.ask(goal, "Claims.claim", await states.session.run(states.document, own_modules))
    if answer["status"] != "ran":
        return None

    async def decoded(worker: Worker) -> Statement:
        patterns = vocabulary_of(worker)[1]
        await patterns.learn(worker, answer["own"])
        own = {name: name for name, is_own in answer["own"].items() if is_own}
        # Or `(a b) (h : f a = f b) : a = b` would come back as "f is injective", without its variables.
        unquantified = {head: each for head, each in patterns.by_head.items() if head != "forall"}
        return decompose(Decoder(own, patterns=unquantified).term(answer["term"]), "prover")

    return await states.session.run(states.document, decoded)


def problem(site: Site, goal: Goal) -> Problem:
    around = surroundings(site)
    header = [line for line in around.header if not line.startswith("variable")]
    definitions = [each.source for each in reversed(around.definitions[:_NEAREST])]
    *context, target = re.split(r"\n(?=\S)", goal.text)
    binders = "".join(f" {binder(' '.join(each.split()))}" for each in context)
    theorem = f"theorem {NAME}{binders} :\n    {target.removeprefix('⊢ ')} := by"
    return Problem(
        around.language, "lean4", NAME, "\n\n".join(["\n".join(header), *definitions, theorem]).strip()
    )


def binder(line: str) -> str:
    names, _, type_ = line.partition(" : ")
    if names.startswith("inst✝"):
        return f"[{type_}]"
    return f"({re.sub(r'[^ ]*✝[^ ]*', '_', names)} : {type_})"
