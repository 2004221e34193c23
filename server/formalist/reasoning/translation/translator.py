"""One sample's conversation with the model: outline, translate what the grammar cannot, then repair."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from pydantic import BaseModel

from formalist.model.asking import ask_twice, retry
from formalist.model.client import Model
from formalist.model.messages import BadReply, Message, OverBudget
from formalist.model.prompts import Prompts
from formalist.model.replies import DecompositionReply, TranslationReply
from formalist.project import Project, project_of
from formalist.reasoning.translation.briefing import Briefing, briefing_at
from formalist.reasoning.translation.candidates import Candidate, Workplace, assembled
from formalist.reasoning.translation.checking import checked, mended
from formalist.reasoning.translation.grammar import with_grammar
from formalist.reasoning.translation.outline import Entry, Outline
from formalist.reasoning.translation.quotes import anchored, sentences
from formalist.reasoning.translation.revisions import revised, with_instances
from formalist.settings import Task

MOST_REPAIR_ROUNDS = 3
_LONGEST_MESSAGE = 700

Reply = TypeVar("Reply", bound=BaseModel)


class Declined(Exception):
    """The model gave no statement. The message says why."""


@dataclass(slots=True)
class Translator:
    at: Workplace
    model: Model
    sample: int = 0
    _project: Project = field(init=False)
    _prompts: Prompts = field(init=False)

    def __post_init__(self) -> None:
        self._project = project_of(self.at.document.path)
        self._prompts = Prompts(self._project)

    async def run(self) -> Candidate:
        outline, keywords = await self._decomposed()
        return await self.translated(
            with_grammar(outline, self.at.lexicon, self.at.place.variables), keywords
        )

    async def translated(self, outline: Outline, keywords: Sequence[str] = ()) -> Candidate:
        """Fill in the untranslated clauses. The result elaborates, or shows how far the work came."""
        outline = await checked(outline, self.at.place, self.at.lexicon)
        objections: list[str] = []
        if labels := [entry.label for entry in outline.leaves if entry.part.status != "elaborates"]:
            outline, objections = await self._round("translate", outline, labels, keywords)
        candidate = await assembled(outline, self.at)
        reviewed = False
        for _ in range(MOST_REPAIR_ROUNDS):
            elaborates = candidate.verdict.status == "elaborates"
            labels, findings = _to_repair(candidate)
            if not labels or (elaborates and reviewed):
                break
            reviewed |= elaborates
            try:
                outline, refused = await self._round(
                    "repair", candidate.outline, labels, keywords, [*findings, *objections]
                )
            except (Declined, OverBudget):
                if not elaborates:
                    raise
                break
            if outline == candidate.outline and refused == objections:
                break
            objections, attempt = refused, await assembled(outline, self.at)
            if attempt.verdict.status == "elaborates" or not elaborates:
                candidate = attempt
        return candidate

    async def _decomposed(self) -> tuple[Outline, Sequence[str]]:
        prose = self.at.comment.prose
        context = await self._briefing([span.of(prose) for span in sentences(prose)])
        messages = [Message("user", self._prompt("decompose", context))]
        reply = await self._ask("decompose", messages, DecompositionReply)
        outline, faults = anchored(reply, prose, context.attributes)
        if faults and not reply.declined:
            again = retry(self._prompts, messages, reply.model_dump_json(exclude_defaults=True), faults)
            reply = await self._ask("decompose", again, DecompositionReply)
            outline, _ = anchored(reply, prose, context.attributes)
        if reply.declined:
            raise Declined(f"The model finds no statement in it: {reply.declined}")
        return outline, reply.look_up

    async def _round(
        self,
        task: Task,
        outline: Outline,
        labels: Sequence[str],
        keywords: Sequence[str],
        findings: Sequence[str] = (),
    ) -> tuple[Outline, list[str]]:
        """Each round's prompt stands alone, so prompts do not grow."""
        parts = [entry.part for entry in outline.leaves if entry.label in labels]
        queries = dict.fromkeys([*(f"{part.says} {part.translation}" for part in parts), *keywords])
        prompt = self._prompt(
            "translate",
            await self._briefing(list(queries)),
            clauses=[_described(entry, entry.label in labels) for entry in outline.entries],
            repairing=task == "repair",
            findings=findings,
        )
        reply = await self._ask(task, [Message("user", prompt)], TranslationReply)
        if reply.missing:
            raise Declined(f"The model finds that the libraries here cannot state it: {reply.missing}")
        outline, objections = revised(outline, reply, labels)
        outline = with_instances(outline, reply, repairing=task == "repair")
        for entry in outline.leaves:
            if entry.part.term is None:
                unanswered = replace(entry.part, status="failed", message="the model gave no translation")
                outline = outline.replaced(entry.label, unanswered)
        return await mended(outline, self.at.place, self.at.lexicon), objections

    async def _ask(self, task: Task, messages: list[Message], reply_type: type[Reply]) -> Reply:
        try:
            return await ask_twice(self.model, self._prompts, task, messages, reply_type, self.sample)
        except BadReply as fault:
            raise Declined(f"The model twice gave no usable answer. {fault}") from None

    async def _briefing(self, queries: Sequence[str]) -> Briefing:
        return await briefing_at(self.at.place, self._project, queries, self.at.comment.uses)

    def _prompt(self, name: str, context: Briefing, **values: object) -> str:
        return self._prompts.render(
            name, place=context, text=" ".join(self.at.comment.prose.split()), **values
        )


def _to_repair(candidate: Candidate) -> tuple[list[str], Sequence[str]]:
    """The clauses that the model may change, and what is wrong beyond their own errors."""
    outline, verdict = candidate.outline, candidate.verdict
    if faulty := [e.label for e in outline.leaves if e.part.status in ("failed", "refused")]:
        return faulty, ()
    own = [entry.label for entry in outline.leaves if entry.part.origin == "model"]
    if verdict.status == "failed":
        return own, [
            f"Each clause elaborates, but together they do not: {verdict.message[:_LONGEST_MESSAGE]}"
        ]
    doubts = candidate.vacuities if verdict.status == "elaborates" else ()
    return own if doubts else [], [f"It elaborates, but {doubt}." for doubt in doubts]


def _described(entry: Entry, is_open: bool) -> dict[str, object]:
    part = entry.part
    is_faulty = part.status in ("failed", "refused") and not part.parts
    shown = not part.parts and (part.origin == "model" or not is_open)
    return {
        "number": entry.label,
        "depth": entry.depth,
        "role": part.role,
        "name": part.name,
        "says": part.says,
        "form": part.form,
        "translation": " ".join(part.translation.split()) if shown else "",
        "error": " ".join(part.message.split())[:_LONGEST_MESSAGE] if is_faulty and shown else "",
        "open": is_open,
    }
