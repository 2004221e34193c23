"""Conjectures from a model: asking for them, and deciding which are worth proving."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import Field

from formalist.model.asking import ask_twice
from formalist.model.client import Model
from formalist.model.messages import Message
from formalist.model.prompts import Prompts
from formalist.model.replies import Line as Words
from formalist.model.replies import Reply
from formalist.reasoning.extraction.informal import InformalProof
from formalist.reasoning.extraction.steps import Line
from formalist.reasoning.traps.vacuity import contradictory_premises
from formalist.statement.terms import Term, app, operands
from formalist.statement.tree import Assumption, Premise, Statement, Variable

MOST_CONJECTURES = 12


class Conjecture(Reply):
    quote: Words = ""
    """The words of the informal proof that it comes from."""
    reasoning: Words = ""
    given: tuple[Words, ...] = Field(default=(), max_length=20)
    assumes: tuple[Words, ...] = Field(default=(), max_length=20)
    shows: Words = Field(min_length=1)
    by_contradiction: bool = False
    """It is a step of a proof by contradiction, whose assumptions are meant to clash."""

    @property
    def prose(self) -> str:
        given = [f"Let {each}" for each in self.given]
        assumed = [f"Suppose that {each}" for each in self.assumes]
        claim = f"Then {self.shows}" if given or assumed else self.shows
        return " ".join(f"{sentence.rstrip('.')}." for sentence in [*given, *assumed, claim])


class ExtractionReply(Reply):
    """The answer to `prompts/extract.jinja`."""

    conjectures: tuple[Conjecture, ...]


class Rejected(Exception):
    """The message says why."""


async def conjectures(
    model: Model, prompts: Prompts, informal: InformalProof, goal: str, earlier: Sequence[Line]
) -> Sequence[Conjecture]:
    """The model is told what has become of the earlier steps."""
    tried: dict[str, str] = {}
    for line in earlier:
        tried.setdefault(line.says if line.round else line.claim, line.status)
    prompt = prompts.render(
        "extract",
        statement=informal.statement,
        proof=informal.comment.prose.strip(),
        goal=goal,
        earlier=[{"says": says, "status": status} for says, status in tried.items() if says],
        most=MOST_CONJECTURES,
    )
    reply = await ask_twice(model, prompts, "extract", [Message("user", prompt)], ExtractionReply)
    return reply.conjectures[:MOST_CONJECTURES]


def as_step(statement: Statement, goal: Statement, known: Sequence[Term], *, by_contradiction: bool) -> Term:
    """The conjecture inside the goal: about its variables, and without the premises that are known there.

    `known` are the earlier steps. Raises `Rejected`.
    """
    shared = {(variable.name, variable.type) for variable in goal.variables}
    facts = [
        part for term in (*(each.term for each in goal.premises), *known) for part in operands("and", term)
    ]
    has_own = any((variable.name, variable.type) not in shared for variable in statement.variables)
    shadows = {v.name for v in statement.variables if (v.name, v.type) not in shared} & {n for n, _ in shared}

    def is_given(clause: Assumption) -> bool:
        if isinstance(clause, Variable):
            return (clause.name, clause.type) in shared
        return isinstance(clause, Premise) and not shadows and clause.term in facts

    own = replace(statement, context=tuple(clause for clause in statement.context if not is_given(clause)))
    term, whole = own.as_term(), statement if has_own else replace(own, context=goal.context + own.context)
    if own.premises and not by_contradiction and contradictory_premises(whole):
        raise Rejected("Its assumptions contradict each other or the theorem's.")
    if term == goal.claim:
        raise Rejected("It restates the goal.")
    if all(part in facts or part == app("true") for part in operands("and", term)):
        raise Rejected("It repeats a hypothesis or an earlier step.")
    return term
