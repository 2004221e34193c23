"""One hole in Lean, opened for an argument."""

import re
from collections import Counter
from dataclasses import replace

from formalist.lexicon.concepts import Lexicon
from formalist.provers.composing import Lemma, Split
from formalist.provers.lean import printer
from formalist.provers.lean.composing import lemmas
from formalist.provers.lean.composing.moves import Mover, proved_by, whole
from formalist.provers.lean.identifiers import IDENTIFIER
from formalist.provers.lean.inquiry import Inquiry
from formalist.provers.lean.proving import script
from formalist.provers.lean.proving.bench import LeanBench
from formalist.provers.proving import Goal, Proof, Replay, Step
from formalist.statement.argument import Move
from formalist.statement.source import Span

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LEMMA_SECONDS = 2


class LeanComposition:
    def __init__(self, bench: LeanBench, lexicon: Lexicon) -> None:
        self.bench, self._lexicon = bench, lexicon
        self._environment: printer.Environment | None = None
        self._inquiry = Inquiry(bench.states.session, bench.site)
        hole = bench.states.hole
        seen = (
            Span(hole.declaration.start, hole.span.start).of(bench.site.document.text) + bench.goals[0].text
        )
        self._stem = "h"
        while re.search(rf"\b{self._stem}[₀-₉]", seen):
            self._stem = "step" if self._stem == "h" else f"{self._stem}'"

    async def split(self, goal: Goal, move: Move, label: int) -> Split:
        if self._environment is None:
            known = await self._inquiry.known(printer.wanted(self._lexicon), printer.TOKENS)
            self._environment = printer.Environment(known.constants, known.shadowed, known.tokens)
        return await Mover(self.bench, self._lexicon, self._environment, move, self._name(label)).split(goal)

    async def written(self, proof: Proof) -> Replay:
        """The hypotheses are numbered anew, since some have been left out."""
        text = "\n".join(script.tactics(proof))
        numbered = re.compile(rf"(?<![\w'.]){self._stem}[₀-₉]+(?![\w'])")
        names = {old: self._name(n) for n, old in enumerate(dict.fromkeys(numbered.findall(text)), 1)}
        text = numbered.sub(lambda found: names[found[0]], text)
        if "sorry" in IDENTIFIER.findall(text):
            return await self._skeleton(text.split("\n"))
        return await self.bench.replay([Proof(replace(proof.step, text=text))])

    async def lemma(self, goal: Goal, proof: Proof) -> Lemma | None:
        return await lemmas.lemma(self.bench, self._inquiry, self._lexicon, goal, proof)

    async def assuming(self, goal: Goal, lemma: Lemma) -> Split:
        shape = await self.bench.shape(goal)
        [name] = shape.fresh([lemma.name]) if shape else [lemma.name]
        lines = proved_by(f"have {name} {lemma.signature}", lemma.proof.split("\n"))
        goals = await lemmas.goals_after(self.bench, goal, Step("\n".join(lines), 0, _LEMMA_SECONDS, "user"))
        return Split(goals, lambda proofs: whole([*lines, *script.tactics(proofs[0])], proofs, "user"))

    def _name(self, label: int) -> str:
        return self._stem + str(label).translate(_SUBSCRIPTS)

    async def _skeleton(self, lines: script.Lines) -> Replay:
        """Unlike a step that is suggested, it may leave no goal without its `sorry`."""
        states = self.bench.states
        slot = script.Slot(states.document, states.hole.span)
        edit = slot.edit(slot.filled(lines, as_tactic=states.is_tactic))
        if (checked := await states.checked(edit)) is None:
            return Replay(edit.text, (edit,), "Lean did not finish checking it.")
        errors = Counter[str](checked["errors"]) - Counter(states.baseline["errors"])
        return Replay(edit.text, (edit,), "\n".join(errors) or None)
