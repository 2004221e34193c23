"""What `extract` gives: the proof or its skeleton, and what became of each step."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from formalist.actions.proofs import Attempt
from formalist.provers.composing import Lemma
from formalist.reasoning.extraction.steps import Status
from formalist.statement.source import Diagnostic, Edit, Severity, Span

FALSE_STEP = "false-step"
STEP = "step"
_SAYINGS: dict[Status, str] = {
    "open": "No proof of this step was found.",
    "unread": "This was not read.",
    "false": "This step, as it was read, does not hold.",
    "waiting": "Working on this step.",
    "rejected": "This step is left out.",
    "proved": "This step is proved from those before it.",
    "applied": "The proof goes this way.",
}
"""Of several steps in the same words, the one that comes first here speaks for all."""


@dataclass(frozen=True, slots=True)
class StepResult:
    span: Span
    """Its words in the document."""
    status: Status
    detail: str = ""
    round: int = 0
    """In which a model stated it. The grammar's is 0."""
    says: str = ""
    is_used: bool = False
    """It stands in the text that is offered."""
    is_asserted: bool = False
    """The prose surely says just this, so it is wrong if this is false."""


@dataclass(frozen=True, slots=True)
class Stages:
    """How many steps got how far."""

    extracted: int
    formalized: int
    rejected: int
    false: int
    proved: int
    used: int
    stored: int
    rounds: int


@dataclass(frozen=True, slots=True)
class Extraction:
    attempt: Attempt
    """Its text and edits are those of a whole proof only."""
    steps: Sequence[StepResult] = ()
    skeleton: tuple[Edit, ...] = ()
    """If there is no proof: the argument, open at just the `gaps`."""
    gaps: tuple[str, ...] = ()
    lemmas: Sequence[Lemma] = ()
    """The proved steps, as they have gone into the store."""
    rounds: int = 0
    """How often a model was asked for conjectures."""

    @property
    def edits(self) -> tuple[Edit, ...]:
        return self.attempt.edits or self.skeleton

    @property
    def stages(self) -> Stages:
        tally, used = Counter(step.status for step in self.steps), sum(step.is_used for step in self.steps)
        total, proved = len(self.steps), tally["proved"] + tally["applied"]
        formalized = total - tally["unread"]
        return Stages(
            total, formalized, tally["rejected"], tally["false"], proved, used, len(self.lemmas), self.rounds
        )

    @property
    def summary(self) -> str:
        tally = Counter(step.status for step in self.steps if step.status != "applied")
        steps = ", ".join(f"{number} {status}" for status, number in tally.items())
        gaps = (
            f" The skeleton has {len(self.gaps)} gap{'s' * (len(self.gaps) != 1)}." if self.skeleton else ""
        )
        return self.attempt.summary.removesuffix(".") + (f". Steps: {steps}." if steps else ".") + gaps


def false_steps(steps: Sequence[StepResult]) -> list[Diagnostic]:
    """Once for the same words, as the links of one chain can be."""
    wrong = {step.span: step for step in reversed(steps) if step.status == "false" and step.is_asserted}
    return [
        Diagnostic(span, "warning", FALSE_STEP, "formalist", f"This step does not hold. {step.detail}")
        for span, step in sorted(wrong.items(), key=lambda item: item[0])
    ]


def step_diagnostics(steps: Sequence[StepResult]) -> list[Diagnostic]:
    """The false steps, and the status of every other."""
    found = {each.span: each for each in false_steps(steps)}
    for step in sorted(steps, key=lambda step: list(_SAYINGS).index(step.status)):
        message = " ".join(filter(None, [_SAYINGS[step.status], step.detail, step.says * bool(step.round)]))
        severity: Severity = "hint" if step.status in ("proved", "applied", "rejected") else "information"
        found.setdefault(step.span, Diagnostic(step.span, severity, STEP, "formalist", message))
    return [found[span] for span in sorted(found)]
