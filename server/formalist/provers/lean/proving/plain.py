"""A hole for when the plugin's `Goals` is off: each closer is tried as an edit of the ordinary document."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from formalist.provers.lean.catalog import LeanCatalog
from formalist.provers.lean.diagnostics import final_messages
from formalist.provers.lean.errors import Unavailable
from formalist.provers.lean.proving import portfolio, problems
from formalist.provers.lean.proving.holes import is_in_a_question
from formalist.provers.lean.proving.script import Lines, Slot, tactics
from formalist.provers.lean.scanner import LeanScanner
from formalist.provers.lean.session import Session
from formalist.provers.lean.sites import Site
from formalist.provers.protocols import Known
from formalist.provers.proving import Goal, Hole, NoGoal, Outcome, Problem, Proof, Replay, Step
from formalist.statement.source import Document, Edit, Span

UNNAMED = "a `sorry` that Formalist cannot name with this Lean"
_EXAMPLE = "formalist_example"
"""An `example` needs a name to be asked for its axioms."""
_SHOWING = ["trace_state", "sorry"]
_IF_A_PROPOSITION = "exact (sorry : (_ : Prop))"
_AXIOMS = re.compile(r"'.*' (?:does not depend on any axioms|depends on axioms: \[(.*)\])", re.DOTALL)


@dataclass(frozen=True, slots=True)
class _Checked:
    errors: frozenset[str]
    goals: tuple[str, ...]
    axioms: frozenset[str] | None


class PlainBench:
    """Lean keeps no states for it, so a step must close the goal. Without the guard, only our own may run."""

    width = 1
    declaration = ""

    def __init__(self, session: Session, document: Document, hole: Hole) -> None:
        self._session, self._document, self._hole = session, document, hole
        self._slot = Slot(document, hole.span)
        self._site = Site.before(document, hole.declaration.start)
        self.catalog = LeanCatalog(session, self._site)
        self.goals: list[Goal] = []
        self.fillable = False
        self._is_tactic = True

    @classmethod
    async def opened(cls, session: Session, document: Document, hole: Hole) -> "PlainBench":
        bench = cls(session, document, hole)
        await bench._open()
        return bench

    async def portfolio(self, goal: Goal) -> list[Step]:
        return [step for step in portfolio.blind() if "?" not in step.text]

    async def using(self, goal: Goal, premises: Sequence[Known]) -> list[Step]:
        return []

    async def completions(self, goal: Goal, typed: str, premises: Sequence[Known]) -> list[Step]:
        return []

    async def run(self, goal: Goal, steps: Sequence[Step]) -> list[Outcome]:
        replays = [await self.replay([Proof(step)]) for step in steps]
        return [
            Outcome(step, "failed" if each.error else "ran", message=each.error or "", assumes=each.assumes)
            for step, each in zip(steps, replays, strict=True)
        ]

    def simpler(self, step: Step) -> list[Step]:
        return []

    async def replay(self, proofs: Sequence[Proof | None]) -> Replay:
        [proof] = proofs
        if proof and proof.step.source != "tactic":
            return Replay("", (), str(Unavailable("Goals")))
        edit = self._edit(tactics(proof))
        checked = await self._checked(edit)
        faults = sorted(checked.errors)
        if checked.axioms is None:
            faults.append("Lean did not list its axioms.")
        axioms = checked.axioms or frozenset()
        faults += [f"It rests on the axiom {name}." for name in axioms if name.startswith("Lean.")]
        return Replay(edit.text, (edit,), "\n".join(faults) or None, (UNNAMED,) * ("sorryAx" in axioms))

    async def counterexample(self, goal: Goal) -> None:
        return None

    async def statement(self, goal: Goal) -> None:
        return None

    async def problem(self, goal: Goal) -> Problem:
        return problems.problem(self._site, goal)

    async def _open(self) -> None:
        shown = await self._checked(self._edit(_SHOWING))
        if not shown.goals:
            self._is_tactic = False
            shown = await self._checked(self._edit(_SHOWING))
        if shown.errors or not shown.goals:
            raise NoGoal(min(shown.errors, default="Nothing is left to prove here."))
        is_proposition = not (await self._checked(self._edit([_IF_A_PROPOSITION]))).errors
        self.goals = [Goal("", shown.goals[0], independent=is_proposition)]
        self.fillable = is_proposition and not is_in_a_question(self._document, self._hole)

    def _edit(self, lines: Lines) -> Edit:
        return self._slot.edit(
            self._slot.filled(lines, as_tactic=self._is_tactic, in_line=bool(self._hole.typed))
        )

    async def _checked(self, edit: Edit) -> _Checked:
        span, text = self._hole.declaration, self._document.text
        own = next(
            each for each in LeanScanner().declarations(self._document) if each.span.start == span.start
        )
        naming = [Edit(own.name_span, f"noncomputable def {_EXAMPLE}")] * (own.keyword == "example")
        question = Edit(Span(span.end, len(text)), f"\n\n#print axioms {own.name or _EXAMPLE}\n")
        edited = self._document.edited([*naming, edit, question])
        said = [
            each for each in await self._session.run(edited, final_messages) if each.span.start >= span.start
        ]
        notes = [each.message for each in said if each.severity == "information"]
        listed = next(filter(None, map(_AXIOMS.match, reversed(notes))), None)
        return _Checked(
            frozenset(each.message for each in said if each.severity == "error"),
            tuple(note for note in notes if "⊢" in note),
            listed and frozenset((listed[1] or "").replace(",", " ").split()),
        )
