"""Running a system over cases, and judging what it answers.

marks = [mark async for mark in marked(prover, cases, by_grammar, context)]
print(Scores.of(marks))
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from statistics import fmean
from typing import Literal, Self

from pydantic import BaseModel

from formalist.actions import formalize
from formalist.lab.cases import Case, workplace_of
from formalist.lab.languages import DIALECTS
from formalist.lab.metrics import overlap
from formalist.model.client import Endpoint
from formalist.model.messages import BadReply, ModelError, OverBudget
from formalist.provers.protocols import Prover, Verdict
from formalist.reasoning.equivalence import equivalent
from formalist.reasoning.translation.agreement import poll
from formalist.reasoning.translation.candidates import (
    Candidate,
    Workplace,
    assembled,
    automation,
    elaborated_draft,
)
from formalist.reasoning.translation.checking import checked
from formalist.reasoning.translation.outline import Outline, Part
from formalist.statement.source import Document
from formalist.statement.terms import Verbatim

System = Callable[[Case, Workplace], Awaitable[Candidate | str | None]]
"""It answers with what the product made, with the text of a declaration, or not at all."""

Outcome = Literal["no answer", "syntax error", "ill-typed", "not checked", "type-correct", "equivalent"]
_NO_DECLARATION = Candidate(Outline(()), Verdict("failed", "This is no theorem or postulate."))


class Mark(BaseModel):
    id: str
    prose: str
    output: str
    reference: str
    outcome: Outcome
    message: str = ""
    """Why the output does not elaborate."""
    reference_fault: str = ""
    """Why the reference does not."""


class Scores(BaseModel):
    """All but the counts are out of 100, over every case."""

    cases: int
    unanswered: int
    not_checked: int
    faulty_references: int
    """They do not elaborate at their place, so nothing can be shown equivalent to them."""
    bleu: float
    rouge_1: float
    rouge_2: float
    rouge_l: float
    syntax_errors: float
    """No answer counts as one."""
    smad_score: float
    type_correct: float
    equivalent: float

    @classmethod
    def of(cls, marks: Sequence[Mark]) -> Self:
        def share(*outcomes: Outcome) -> float:
            return 100 * fmean(mark.outcome in outcomes for mark in marks)

        pairs = [(_comparable(mark.output), _comparable(mark.reference)) for mark in marks]
        surface, errors = overlap(pairs), share("no answer", "syntax error")
        return cls(
            cases=len(marks),
            unanswered=sum(mark.outcome == "no answer" for mark in marks),
            not_checked=sum(mark.outcome == "not checked" for mark in marks),
            faulty_references=sum(bool(mark.reference_fault) for mark in marks),
            **asdict(surface),
            syntax_errors=errors,
            smad_score=surface.smad_score(errors),
            type_correct=share("type-correct", "equivalent"),
            equivalent=share("equivalent"),
        )

    def __str__(self) -> str:
        rows = {
            "cases": f"{self.cases}",
            "unanswered": f"{self.unanswered}",
            "not checked in time": f"{self.not_checked}",
            "faulty references": f"{self.faulty_references}",
            "BLEU-4": f"{self.bleu:.2f}",
            "ROUGE-1/2/L": f"{self.rouge_1:.2f} / {self.rouge_2:.2f} / {self.rouge_l:.2f}",
            "syntax errors": f"{self.syntax_errors:.2f}%",
            "SMAD score": f"{self.smad_score:.2f}",
            "type-correct": f"{self.type_correct:.2f}%",
            "equivalent": f"{self.equivalent:.2f}%",
        }
        return "\n".join(f"{name:21}{value}" for name, value in rows.items())


async def by_grammar(case: Case, at: Workplace) -> Candidate | None:
    """Only what `formalize --write` would write is an answer."""
    if not (offer := (await formalize.by_grammar(at)).settled):
        return None
    return Candidate(offer.outline, offer.verdict, offer.draft, await elaborated_draft(offer.draft, at))


def by_model(endpoint: Endpoint) -> System:
    """The model is asked about every case, also where the grammar alone would do."""

    async def answer(case: Case, at: Workplace) -> Candidate | None:
        found = await poll(at, endpoint.model())
        for reason in found.declined:
            if isinstance(reason, ModelError) and not isinstance(reason, BadReply | OverBudget):
                raise reason  # An endpoint that is down has no score.
        return next(iter(found.groups[0] if found.groups else found.failed), None)

    return answer


def by_outputs(outputs: Mapping[str, str]) -> System:
    async def answer(case: Case, at: Workplace) -> str | None:
        return outputs.get(case.id)

    return answer


async def marked(
    prover: Prover, cases: Iterable[Case], system: System, context: Callable[[Case], Document]
) -> AsyncIterator[Mark]:
    """Each case stands at the end of its context."""
    for case in cases:
        at = await workplace_of(prover, case, context(case))
        yield await judged(case, await system(case, at), at)


async def judged(case: Case, answer: Candidate | str | None, at: Workplace) -> Mark:
    dialect = DIALECTS[case.formal]
    name, signature = dialect.split(case.reference) or ("statement", "")
    wanted = await stated(dialect.claim(signature), at)
    if isinstance(answer, Candidate):
        # The paper's models copy the name from a label in their input, so ours is not held against it.
        drafted = dialect.split(answer.draft.text) if answer.draft else None
        found, output = answer, dialect.axiom(name, drafted[1]) if drafted else ""
    else:
        output = (answer or "").strip()
        written = dialect.split(output)
        found = await stated(dialect.claim(written[1]), at) if written else _NO_DECLARATION
    outcome: Outcome
    if not output:
        outcome = "no answer"
    elif found.verdict.status == "not checked":
        outcome = "not checked"
    elif found is _NO_DECLARATION or dialect.is_syntax_error(found.verdict.message):
        outcome = "syntax error"
    elif found.verdict.status == "failed":
        outcome = "ill-typed"
    else:
        outcome = "equivalent" if await is_equivalent(found, wanted, at) else "type-correct"
    return Mark(
        id=case.id,
        prose=case.prose,
        output=output,
        reference=case.reference,
        outcome=outcome,
        message=found.verdict.message if answer else "",
        reference_fault="" if wanted.verdict.status == "elaborates" else wanted.verdict.message,
    )


async def stated(claim: str, at: Workplace) -> Candidate:
    """A closed proposition in the prover's syntax, vetted and then elaborated."""
    outline = Outline((Part("conclusion", "", None, "user", term=Verbatim(claim)),))
    return await assembled(await checked(outline, at.place, at.lexicon), at)


async def is_equivalent(found: Candidate, wanted: Candidate, at: Workplace) -> bool:
    if not (found.elaborated and wanted.elaborated):
        return False
    return await equivalent(found.elaborated.statement, wanted.elaborated.statement, automation(wanted, at))


def _comparable(text: str) -> str:
    """Both provers take the two arrows for one token."""
    return " ".join(text.replace("→", "->").split())
