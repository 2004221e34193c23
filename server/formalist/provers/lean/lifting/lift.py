"""Choosing the context of a lifted lemma, and having Lean check the lemma and its use."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from textwrap import dedent
from typing import Any

from formalist.lexicon.files import builtin
from formalist.provers.lean.expressions import Decoder
from formalist.provers.lean.inquiry import Inquiry
from formalist.provers.lean.inspector import HEARTBEATS, TACTICS, vocabulary_of
from formalist.provers.lean.lexer import lex
from formalist.provers.lean.lifting.context import Context, Places, Section
from formalist.provers.lean.lifting.lemma import Lemma
from formalist.provers.lean.names import theorem_name
from formalist.provers.lean.outline import name_parts, outline
from formalist.provers.lean.proving.holes import GAPS
from formalist.provers.lean.proving.script import Lines, Slot
from formalist.provers.lean.proving.states import Json, States
from formalist.provers.lean.sites import Site, above
from formalist.provers.lean.worker import Worker
from formalist.provers.lifting import Lifted, NotLifted
from formalist.statement.source import Document, Edit, Span
from formalist.statement.tree import Conclusion, Premise, Statement

_OPEN = ["by", "sorry"]
_CARRIED = ("open", "set_option", "omit", "attribute")
"""The prefixes that a lemma needs too. What the others declare, it binds itself."""
_TAKES_AN_APPLICATION = re.compile(r"(:=|=>|↦|[(⟨,]|\b(exact|from|then|else))\s*\Z")


async def lift(states: States, *, is_step: bool) -> Lifted:
    if len(states.roots) > 1:
        raise NotLifted("It stands for several goals. Give each its own `sorry`.")
    answer = await _asked(states, "Lifting.context", None)
    context = Context.model_validate(answer)
    if not context.target.is_proposition:
        raise NotLifted("It asks for data, and a lemma states a proposition.")
    if context.target.text is None:
        raise NotLifted(f"The goal has unknowns, or parts that cannot be written: {context.target.plain}")
    lifting = _Lifting(states)
    proof = _moved(states.document, states.hole.span) if is_step else _OPEN
    lemma = await lifting.narrowed(await lifting.over_everything(context, proof))
    lemma = replace(lemma, name=await lifting.name(answer, lemma))
    for application in lemma.applications():
        use = _use(states, application)
        if not (faults := await lifting.faults(lemma, use)):
            return Lifted(lemma.name, lemma.text, (above(states.document, lifting.start, lemma.text), use))
    raise NotLifted(f"The lemma does not close the goal: {faults[0]}")


class _Lifting:
    """What Lean is asked in order to lift one hole."""

    def __init__(self, states: States) -> None:
        self._states, self._document = states, states.document
        self.start = states.hole.declaration.start
        self._namespace = "".join(states.hole.name.rpartition(".")[:2])
        """A dotted name opens its namespace, in which the goal was printed."""

    async def over_everything(self, context: Context, proof: Lines) -> Lemma:
        text, cut = self._document.text, outline(self._document.text)
        command = cut.commands[cut.last_starting_by(self.start)]
        prefixes = [span.of(text) for span in command.preamble if span.of(text).startswith(_CARRIED)]
        if any(
            each.text == "classical" and each.end < self._states.hole.span.start for each in command.tokens
        ):
            prefixes.append("open scoped Classical")
        section = Section.model_validate(await self._call("Lifting.section", None, prefixes))
        is_private = any(token.text == "private" for token in command.tokens)
        name = f"{self._namespace}formalist_lifted"
        return Lemma(name, context, context.everything, section, proof, prefixes, is_private)

    async def narrowed(self, lemma: Lemma) -> Lemma:
        """An open proof keeps all that may bear on it. A finished one keeps what it fails without."""
        context = lemma.context
        words = {token.text.partition(".")[0] for token in lex("\n".join(lemma.proof)).code}
        if not words.isdisjoint(GAPS):
            kept = context.relevant(words)
            lemma = lemma if await self._is_absurd(context, kept) else replace(lemma, kept=kept)
            await self._require_elaboration(lemma)
            return lemma
        least = replace(lemma, kept=context.least(words))
        if not await self._errors(least):
            return least
        await self._require_elaboration(lemma)
        for place in sorted(lemma.kept - least.kept, reverse=True):
            smaller = replace(lemma, kept=context.without(place, lemma.kept))
            lemma = lemma if await self._errors(smaller) else smaller
        return lemma

    async def name(self, answer: Json, lemma: Lemma) -> str:
        async def decoded(worker: Worker) -> Statement:
            patterns = vocabulary_of(worker)[1]
            await patterns.learn(worker, answer["constants"])
            *types, claim = map(Decoder({}, patterns=patterns.by_head).term, answer["terms"])
            facts = (place for place in sorted(lemma.kept) if lemma.context.locals[place].is_proposition)
            return Statement(tuple(Premise(types[place]) for place in facts), (Conclusion(claim),))

        session = self._states.session
        stem = self._namespace + theorem_name(await session.run(self._document, decoded), builtin())
        site = Site(self._document, Span(self.start, self.start), "", prefixes=self._states.preamble)
        return await Inquiry(session, site).unused(stem, name_parts(self._document.text))

    async def faults(self, lemma: Lemma, use: Edit) -> list[str]:
        """The errors of the lemma, and those of the declaration that it did not have with a `sorry` there."""
        whole, text = self._states.hole.declaration, self._document.text
        margin = " " * (whole.start - text.rfind("\n", 0, whole.start) - 1)
        edited = margin + text[whole.start : use.span.start] + use.text + text[use.span.end : whole.end]
        own, after = await self._in_turn([lemma.text, edited.replace("\r\n", "\n")])
        return [*own, *(Counter(after) - Counter(self._states.baseline["errors"]))]

    async def _require_elaboration(self, lemma: Lemma) -> None:
        if errors := await self._errors(lemma):
            raise NotLifted(f"On its own, it does not elaborate: {errors[0]}")

    async def _errors(self, lemma: Lemma) -> list[str]:
        [errors] = await self._in_turn([lemma.text])
        return errors

    async def _is_absurd(self, context: Context, kept: Places) -> bool:
        """Facts that have nothing to do with the goal still prove it if they contradict each other."""
        dropped = [place for place in context.everything - kept if context.locals[place].is_proposition]
        given = (sorted(context.closure(dropped)), (TACTICS, HEARTBEATS))
        return bool(dropped and (await _asked(self._states, "Lifting.absurd", given))["absurd"])

    async def _in_turn(self, commands: Sequence[str]) -> list[list[str]]:
        limit = int(1000 * self._states.session.limits.candidate_seconds)
        errors: list[list[str]] | None = await self._call(
            "Lifting.inTurn", {"declarations": commands, "milliseconds": limit}
        )
        return errors or [["Lean did not finish checking it."] for _ in commands]

    async def _call(self, method: str, params: Any, preamble: Sequence[str] = ()) -> Any:
        return await self._states.session.call(
            self._document, self.start, method, params, preamble=tuple(preamble)
        )


async def _asked(states: States, method: str, given: Any) -> Json:
    answer = await states.ask(states.roots[0], method, given, states.session.limits.candidate_seconds)
    if answer["status"] != "ran":
        raise NotLifted(answer["message"])
    return answer


def _moved(document: Document, proof: Span) -> Lines:
    """Without the indentation of its place. Lines that are aligned with the first stay so."""
    column = proof.start - document.text.rfind("\n", 0, proof.start) - 1
    first, *rest = proof.of(document.text).replace("\r\n", "\n").split("\n")
    if first == "by" or any(line[:column].strip() for line in rest) or not rest:
        return [first, *dedent("\n".join(rest)).split("\n")] if rest else [first]
    return ["", first, *(line[column:] for line in rest)]


def _use(states: States, application: Lines) -> Edit:
    document, span = states.document, states.hole.span
    if states.is_tactic or len(application) > 1:
        slot = Slot(document, span)
        return slot.edit(slot.filled(application, as_tactic=states.is_tactic))
    term = application[0].removeprefix("exact ")
    is_whole = " " not in term or _TAKES_AN_APPLICATION.search(
        document.text, max(span.start - 200, 0), span.start
    )
    return Edit(span, term if is_whole else f"({term})")
