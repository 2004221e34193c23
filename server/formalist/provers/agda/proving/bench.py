"""One Agda hole, opened for proof search."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from formalist.provers.agda.declarations import written_in
from formalist.provers.agda.guard import is_plain_name, objection
from formalist.provers.agda.outline import outline_of
from formalist.provers.agda.proving import writing
from formalist.provers.agda.proving.completion import completed
from formalist.provers.agda.proving.errands import Errands
from formalist.provers.agda.proving.goals import Sequent, is_sort
from formalist.provers.agda.proving.library import HoleLibrary
from formalist.provers.agda.proving.meanings import Meanings
from formalist.provers.agda.proving.portfolio import (
    ALL_LEMMAS,
    AUTO,
    BASICS,
    INTRO,
    NEAR_LEMMAS,
    ROUTINE,
    Portfolio,
    imported_by,
)
from formalist.provers.agda.proving.propositions import is_proposition
from formalist.provers.agda.proving.recursion import is_structural
from formalist.provers.agda.proving.refutation import Refuter
from formalist.provers.agda.proving.site import HoleSite, words_in
from formalist.provers.agda.proving.splits import OPEN, Clauses, introduced, lefts_of
from formalist.provers.agda.proving.trees import Pi, leaves
from formalist.provers.agda.proving.workspace import Rejected, Spot, TooSlow, Workspace
from formalist.provers.agda.reports import diagnose
from formalist.provers.agda.session import Session
from formalist.provers.protocols import Known
from formalist.provers.proving import Goal, Outcome, Problem, Proof, Replay, Step
from formalist.statement.source import Document, Edit, FormalistError
from formalist.statement.tree import Statement

_UNKNOWN = re.compile(r"(?<![^\s({])(\?\d+|_\w*?\d+)(?![^\s)}])")
_UNPACKING = re.compile(r"let ([^=:]+) = (\S+)\nin \?")
_CASES = " {! cases !}"
"""After the names of variables, a step that splits them."""
_HINTS = 6


class AgdaBench:
    width = 1

    def __init__(self, session: Session, site: HoleSite, library: HoleLibrary) -> None:
        self.session, self.site, self.catalog = session, site, library
        self.declaration = site.hole.name
        self.goals: Sequence[Goal] = ()
        self.fillable = False
        self.workspace = Workspace(session, site, library.syntax)
        self.meanings = Meanings(site, library.syntax, self.workspace)
        self.states: dict[Goal, tuple[Spot, Sequent]] = {}
        self._portfolio = Portfolio(site, library, self.workspace, self.meanings)
        self.splitter = self._portfolio.splitter
        self.errands = Errands()
        self.statements: dict[Goal, Statement] = {}
        self._openings: list[Step] = []
        """The steps from the hole to the first goal."""
        self._splits: dict[Goal, set[str]] = {}
        self._outcomes: dict[tuple[Goal, str], Outcome] = {}
        self._errors: Counter[str] = Counter()
        """Those that the file has without a proof."""

    async def enter(self) -> None:
        async with self.session.turn():
            self._errors = Counter(map(_kind, await self.workspace.enter()))
            goal = await self.goal_at(Spot())
            self.fillable = goal.independent and await is_proposition(self.states[goal][1], self.meanings)
            stated = self.site.signature.words if self.site.signature else ()
            await self.meanings.learn_abbreviations(
                each for each in stated if is_plain_name(each) and len(each) > 2
            )
        self.goals = [replace(goal, independent=self.fillable)]

    async def introduce(self) -> None:
        """Name the arguments that the signature shows, and take the goal that is left for the first."""

        def take(outcome: Outcome) -> None:
            if len(outcome.goals) == 1:
                self.goals, self._openings = outcome.goals, [*self._openings, outcome.step]

        async with self.session.turn():
            names = introduced(await self.workspace.sequent(Spot(), "AsIs"))
        if names and self.site.left:
            [step] = self._offered(self.goals[0], [Clauses(f"{self.site.left} {names}{OPEN}")])
            take(await self._outcome(self.goals[0], step))
        for each in self.states[self.goals[0]][1].context:
            if not (each.in_scope or is_sort(each.type)):
                take(await self.cases(self.goals[0], each.name))

    async def warm_up(self) -> None:
        """The ring solver takes seconds to load, which a short search would never get past."""
        async with self.session.turn():
            with suppress(Rejected):
                stated = await self.workspace.sequent(self.states[self.goals[0]][0], "AsIs")
                await self._portfolio.import_arithmetic(stated)

    async def cases(self, goal: Goal, variable: str) -> Outcome:
        return await self._outcome(goal, Step(variable + _CASES))

    async def descend(self, goal: Goal, written: str, given: str) -> tuple[Goal, ...]:
        """The goals of a trusted term with holes, which Agda is given in another form. Raises `Rejected`."""
        spot = self.states[goal][0]
        async with self.session.turn():
            await self._portfolio.import_for(written)
            term, holes = await self.workspace.give(spot, given)
            return tuple([await self.goal_at(spot.inside(term, index)) for index in range(holes)])

    async def portfolio(self, goal: Goal) -> list[Step]:
        return await self.errands.result(("portfolio", goal), partial(self._first_steps, goal))

    async def using(self, goal: Goal, premises: Sequence[Known]) -> list[Step]:
        return await self.errands.result(("using", goal), partial(self._further_steps, goal, premises))

    async def _first_steps(self, goal: Goal) -> list[Step]:
        (spot, sequent), portfolio = self.states[goal], self._portfolio
        steps: list[Step] = []
        async with self.session.turn():
            with suppress(FormalistError):
                if sequent.is_equation and self.workspace.has_standard_library:
                    await portfolio.import_equality()
                if sequent.is_reflexive and goal not in self.goals:
                    return [Step(await portfolio.refl(), 0)]
                steps += await portfolio.splitter.steps(spot, sequent)
                steps += await portfolio.direct(spot, sequent, can_split=bool(steps))
                steps += (arithmetic := await portfolio.arithmetic(spot, sequent))
                # Where arithmetic will do, only a plainer proof without lemmas is worth looking for.
                is_routine = bool(spot.path) and any(each.cost <= ROUTINE for each in arithmetic)
                steps += await portfolio.terms(spot, sequent, 0 if is_routine else NEAR_LEMMAS)
        return self._offered(goal, steps)

    async def _further_steps(self, goal: Goal, premises: Sequence[Known]) -> list[Step]:
        spot, sequent = self.states[goal]
        steps: list[Step] = []
        if isinstance(sequent.target, Pi) and self._splits.get(goal):
            return steps  # They are tried once the arguments are introduced.
        async with self.session.turn():
            with suppress(FormalistError):
                steps += await self._portfolio.terms(spot, sequent, ALL_LEMMAS)
                hints = self._portfolio.hints(each.name for each in premises)
                steps.append(Step(f"{AUTO}{' '.join(hints[:_HINTS])} !}}", 2, 0.5))
        return self._offered(goal, steps)

    async def completions(self, goal: Goal, typed: str, premises: Sequence[Known]) -> list[Step]:
        """The names of variables alone ask for their cases, as they do in Agda's own editor modes."""
        sequent = self.states[goal][1]
        known = (each.name for each in (*premises, *self.catalog.likeliest(goal.symbols)))
        steps = list(completed(typed, sequent, [*self.site.names, *BASICS, *known]))
        are_variables = set(typed.split()) <= {each.name for each in sequent.context}
        if are_variables:
            return [Step(typed + _CASES, 0.1, 2), *(replace(e, cost=e.cost + bool(e.cost)) for e in steps)]
        return steps

    async def run(self, goal: Goal, steps: Sequence[Step]) -> list[Outcome]:
        return [
            await self.errands.result((goal, step, step.seconds), partial(self._outcome, goal, step))
            for step in steps
        ]

    def simpler(self, step: Step) -> list[Step]:
        """Terms are derived shallowest first."""
        return []

    async def replay(self, proofs: Sequence[Proof | None]) -> Replay:
        [proof], site = proofs, self.site
        for step in reversed(self._openings):
            proof = Proof(step, (proof,))
        if site.left and proof and (self._is_split(proof.step) or "\n" in writing.term(proof)):
            edit = site.with_clauses(list(writing.clauses(site.left, proof, self._is_split)))
        else:
            edit = site.with_term(writing.term(proof))
        needed, imports = set(imported_by(edit.text)), self.workspace.imports
        lines = writing.merged(imports[name] for name in imports if name in needed)
        edits = (*site.additions, *site.importing(lines), edit)
        assumes = tuple(self.catalog.unproved(words_in(edit.text)))
        return Replay(edit.text, edits, await self.error(edits, assumes), assumes)

    async def counterexample(self, goal: Goal) -> Mapping[str, str] | None:
        return await self.errands.result(("refutation", goal), partial(self._refutation, goal))

    async def _refutation(self, goal: Goal) -> Mapping[str, str] | None:
        async with self.session.turn():
            with suppress(FormalistError):
                refuter = Refuter(self.site, self.catalog.syntax, self.meanings, self.workspace)
                return await refuter.counterexample(*self.states[goal])
        return None

    async def statement(self, goal: Goal) -> Statement | None:
        """Reading one takes a load, so there are only those that an argument has needed."""
        return self.statements.get(goal)

    async def problem(self, goal: Goal) -> Problem:
        above = self.site.document.text[: self.site.hole.declaration.start]
        notes = "".join(f"-- {line}\n" for line in goal.text.splitlines())
        own = self.site.document.text[len(above) : self.site.hole.span.start]
        return Problem(
            "Agda", "agda", self.site.name, f"{above}-- Give one term for this goal:\n{notes}{own}"
        )

    async def goal_at(self, spot: Spot) -> Goal:
        """Within a turn of the session."""
        sequent = await self.workspace.sequent(spot)
        text = "\n".join([*(f"{each.name} : {each.text}" for each in sequent.context), f"⊢ {sequent.text}"])
        symbols = tuple(dict.fromkeys(map(str, leaves(sequent.target))))
        goal = Goal(
            f"{spot.left} {bool(spot.path)}\n{text}", text, symbols, not _UNKNOWN.search(sequent.text)
        )
        self.states.setdefault(goal, (spot, sequent))
        return goal

    async def error(self, edits: Sequence[Edit], assumes: Sequence[str] = ()) -> str | None:
        """Why the file is worse off with these edits."""
        site = self.site
        unfinished = (e for e in site.written if not e.clauses or e.span.end > site.hole.span.end)
        later = {each.name.text for each in unfinished if not each.declaration.is_inside("postulate")}
        if circular := sorted(set(assumes) & later):
            return f"It leans on {circular[0]}, whose proof may yet lean on this one."
        document = site.checked(edits)
        if self.catalog.is_unchecked and self._may_loop(document, edits):
            return "The library turns off the termination check, and this is no plain structural recursion."
        try:
            async with self.session.turn():
                found = diagnose(await self.session.load(document), self.session.mirror)
        except FormalistError as error:
            return str(error)
        errors = [each.message for each in found if each.severity == "error"]
        new = Counter(map(_kind, errors)) - self._errors
        is_looping = [e for e in errors if "Termination" in e and not site.names.isdisjoint(e.split())]
        return next((error for error in errors if _kind(error) in new), next(iter(is_looping), None))

    def _may_loop(self, document: Document, edits: Sequence[Edit]) -> bool:
        words, names, outline = set(words_in(edits[-1].text)), self.site.names, outline_of(document)
        own = (each for each in written_in(outline) if each.name.text == self.declaration)
        is_local_recursion = self.site.name != self.declaration and self.site.name in words
        is_mutual = not names.isdisjoint(self.catalog.reached(words - names))
        return is_local_recursion or is_mutual or not all(is_structural(each, outline) for each in own)

    def _offered(self, goal: Goal, steps: list[Step]) -> list[Step]:
        """Those that lean on something unproved wait a little."""
        self._splits.setdefault(goal, set()).update(each.text for each in steps if isinstance(each, Clauses))
        return [replace(e, cost=e.cost + 0.2 * bool(self.catalog.unproved(words_in(e.text)))) for e in steps]

    def _is_split(self, step: Step) -> bool:
        return any(step.text in splits for splits in self._splits.values())

    async def _outcome(self, goal: Goal, step: Step) -> Outcome:
        if step.source != "tactic" and (refusal := objection(step.text, "term")):
            return Outcome(step, "refused", message=refusal)
        if known := self._outcomes.get((goal, step.text)):
            return known
        try:
            async with self.session.turn():
                found, spots = await self._apply(goal, step)
                goals = tuple([await self.goal_at(spot) for spot in spots])
        except TooSlow:
            return Outcome(step, "timed out")
        except FormalistError as error:
            return Outcome(step, "failed", message=str(error))
        assumes = tuple(self.catalog.unproved(words_in(found.text)))
        return self._outcomes.setdefault((goal, found.text), Outcome(found, "ran", goals, assumes=assumes))

    async def _apply(self, goal: Goal, step: Step) -> tuple[Step, list[Spot]]:
        (spot, sequent), workspace = self.states[goal], self.workspace
        if step.text.endswith(_CASES):
            variables = step.text.removesuffix(_CASES)
            clauses = self.splitter.left(spot) and await self.splitter.cases(spot, variables, sequent)
            if not clauses:
                raise Rejected("Agda cannot split that here.")
            [step] = self._offered(goal, [Clauses(clauses)])
        if self._is_split(step):
            if step.text not in self._splits.get(goal, ()):
                raise Rejected("These clauses are for another goal.")
            await workspace.open(lefts_of(step))
            return step, list(map(Spot, lefts_of(step)))
        if step.text == INTRO:
            term, holes = await workspace.fill(spot, "Cmd_intro False", "", step.seconds)
        elif step.text.startswith(AUTO):
            command = "Cmd_autoOne AsIs" if self.session.version >= (2, 7) else "Cmd_autoOne"
            options = f"-t {step.seconds * 1000:.0f}ms {step.text[len(AUTO) : -2]}"
            term, holes = await workspace.fill(spot, command, options, step.seconds)
        else:
            await self._portfolio.import_for(step.text)
            found = _UNPACKING.fullmatch(step.text)
            text = workspace.binding("_", found[2], f"({found[1]})") if found else step.text
            term, holes = await workspace.give(spot, text, step.seconds)
        is_recursive = not self.site.names.isdisjoint(words_in(term))
        if is_recursive and not re.search(r"[({]", spot.left or self.site.patterns):
            raise Rejected("It is circular.")
        written = step if not step.text.startswith("{!") else replace(step, text=term)
        return written, [spot.inside(term, index) for index in range(holes)]


def _kind(error: str) -> str:
    return " ".join(error.split()[:2])
