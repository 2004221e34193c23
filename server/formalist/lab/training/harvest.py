"""Formalize and prove one file, and keep only what the prover has verified. The file is not changed."""

from dataclasses import dataclass
from textwrap import dedent
from typing import Literal

from pydantic import BaseModel

from formalist.actions.formalize import formalize
from formalist.actions.formalize_all import unformalized
from formalist.actions.offers import Offer
from formalist.actions.prove import prove
from formalist.lab.training.examples import Example, statement_example
from formalist.model.client import Model
from formalist.model.messages import Message
from formalist.model.prompts import Prompts
from formalist.provers.protocols import Comment, Prover
from formalist.provers.proving import Hole, Step
from formalist.reasoning.search.models import PROOF_SECONDS
from formalist.reasoning.translation.compact import UNCOMPARED
from formalist.statement.source import Document
from formalist.statement.terms import app
from formalist.statement.tree import Conclusion, Statement


class Verified(BaseModel):
    """One line of a round's `verified.jsonl`."""

    version: Literal[1] = 1
    kind: Literal["statement", "proof"]
    origin: str
    """Who found it: the grammar, a tactic or the model."""
    source: str
    example: Example


@dataclass(frozen=True, slots=True)
class Harvester:
    prover: Prover
    language: str
    prompts: Prompts
    model: Model
    seconds: float

    async def file(self, document: Document) -> tuple[int, list[Verified]]:
        """How many comments and open goals it has, and what came of them."""
        comments, holes = unformalized(self.prover, document), self.prover.tactician.holes(document)
        found: list[Verified] = []
        for comment in comments:
            found += await self._comment(document, comment)
        for hole in holes:
            found += await self._proof(document, hole, _line(document, hole.span.start)) or []
        return len(comments) + len(holes), found

    async def _comment(self, document: Document, comment: Comment) -> list[Verified]:
        """If two readings that differ are both true, the prover cannot tell which was meant."""
        source, proved = _line(document, comment.span.start), []
        for offer in (await formalize(self.prover, document, comment, self.model)).offers:
            if offer.reading.is_whole and set(offer.doubts) <= {UNCOMPARED}:
                proofs = await self._proofs_of(offer, document, source)
                proved += [] if proofs is None else [(offer, proofs)]
        if len(proved) != 1:
            return []
        [(offer, proofs)] = proved
        example = statement_example(self.prompts, self.language, comment.prose, offer.draft.text)
        return [Verified(kind="statement", origin=offer.origin, source=source, example=example), *proofs]

    async def _proofs_of(self, offer: Offer, document: Document, source: str) -> list[Verified] | None:
        snapshot = document.edited(offer.draft.edits)
        holes = [each for each in self.prover.tactician.holes(snapshot) if each.name == offer.draft.name]
        if len(holes) != 1 or await self._is_vacuous(snapshot, holes[0]):
            return None
        return await self._proof(snapshot, holes[0], source)

    async def _is_vacuous(self, document: Document, hole: Hole) -> bool:
        """Premises that contradict each other prove any conclusion."""
        inspector = self.prover.inspector
        for each in await inspector.elaborated(document, [hole.span]):
            absurd = Statement(each.statement.context, (Conclusion(app("false")),))
            return any(await inspector.provable(document, [(each, absurd)]))
        return True

    async def _proof(self, document: Document, hole: Hole, source: str) -> list[Verified] | None:
        """None unless it is proved outright. A proof is an example only if it works as a model's reply."""
        attempt = await prove(self.prover, document, hole, self.seconds, self.model.afresh())
        if attempt.status != "proved":
            return None
        text = _as_step(attempt.text, document, hole)
        async with self.prover.tactician.opened(document, hole) as bench:
            [outcome] = await bench.run(bench.goals[0], [Step(text, -1, PROOF_SECONDS, "model")])
            if outcome.status != "ran" or outcome.goals:
                return []
            problem = await bench.problem(bench.goals[0])
        asked = Message("user", self.prompts.render("prove", problem=problem))
        example = Example((asked,), f"```{problem.fence}\n{text}\n```")
        return [Verified(kind="proof", origin=attempt.origin or "", source=source, example=example)]


def _as_step(proof: str, document: Document, hole: Hole) -> str:
    """Without the indentation of its place, and without the `by` that a term's place needs."""
    column = hole.span.start - document.text.rfind("\n", 0, hole.span.start) - 1
    opened = f"  {proof[2:]}" if proof.split()[:1] == ["by"] else proof
    return dedent(" " * column + opened.replace("\r\n", "\n")).strip()


def _line(document: Document, offset: int) -> str:
    return f"{document.path}:{document.line_of(offset)}"
