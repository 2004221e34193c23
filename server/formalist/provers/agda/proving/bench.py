"""One Agda hole, opened for proof search."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from formalist.provers.agda.checking import HOLE
from formalist.provers.agda.guard import objection
from formalist.provers.agda.proving.goals import Sequent, Variable
from formalist.provers.agda.proving.library import Library
from formalist.provers.agda.proving.portfolio import ALL_LEMMAS, AUTO, INTRO, NEAR_LEMMAS, Portfolio, direct
from formalist.provers.agda.proving.rings import SOLVERS, by_solver
from formalist.provers.agda.proving.site import Site, is_postulate, words_in
from formalist.provers.agda.proving.trees import Pi, leaves
from formalist.provers.agda.proving.workspace import GIVE, Rejected, Spot, TooSlow, Workspace
from formalist.provers.agda.reports import diagnose
from formalist.provers.agda.session import Load, Session
from formalist.provers.agda.tokens import tokenize
from formalist.provers.protocols import Known
from formalist.provers.proving import Goal, Outcome, Problem, Proof, Replay, Step
from formalist.statement.source import Edit, FormalistError

_UNKNOWN = re.compile(r"(?<![^\s({])(\?\d+|_\w*?\d+)(?![^\s)}])")
_OPEN = " = ?"
_HINTS = 6


class AgdaBench:
    width = 1

    def __init__(self, session: Session, site: Site, library: Library) -> None:
        self._session, self._site, self.catalog = session, site, library
        self.declaration = site.hole.name
        self.goals: Sequence[Goal] = ()
        self.fillable = False
        self._workspace = Workspace(session, site)
        self._portfolio = Portfolio(
            site, library, self._workspace, site.hole.declaration.of(site.document.text)
        )
        self._states: dict[Goal, tuple[Spot, Sequent]] = {}
        self._splits: dict[Goal, list[Step]] = {}
        self._outcomes: dict[tuple[Goal, str], Outcome] = {}
        self._errors: Counter[str] = Counter()
        """Those that the file has without a proof."""

    async def enter(self) -> None:
        async with self._session.turn():
            try:
                load = await self._workspace.load()
            except Rejected:
                if not self._site.abridgements:
                    raise
                self._site.abridgements = []
                load = await self._workspace.load()
            self._errors = Counter(map(_kind, self._errors_of(load)))
            goal = await self._goal(Spot())
        self.fillable = goal.independent and self._states[goal][1].is_proposition
        self.goals = [replace(goal, independent=self.fillable)]

    async def portfolio(self, goal: Goal) -> list[Step]:
        spot, sequent = self._states[goal]
        steps = []
        async with self._session.turn():
            with suppress(FormalistError):
                is_equation = sequent.is_equation and self._session.project.has_standard_library
                if is_equation and goal in self.goals:
                    await self._portfolio.import_equality()
                self._splits[goal] = await self._portfolio.splits(spot, sequent)
                steps += self._splits[goal] + direct(
                    sequent, bool(self._splits[goal]), await self._portfolio.refl()
                )
                steps += await self._portfolio.terms(spot, sequent, NEAR_LEMMAS)
                if is_equation and not spot.left:
                    [answer] = await self._workspace.ask(spot, "Cmd_goal_type AsIs")
                    stated = self.catalog.syntax.read(answer.get("goalInfo", {}).get("type", ""))
                    steps += [Step(term, 2.6, 3) for term in [by_solver(sequent, stated)] if term]
        return steps

    async def using(self, goal: Goal, premises: Sequence[Known]) -> list[Step]:
        spot, sequent = self._states[goal]
        steps: list[Step] = []
        if isinstance(sequent.target, Pi) and self._splits.get(goal):
            return steps  # They are tried once the arguments are introduced.
        async with self._session.turn():
            with suppress(FormalistError):
                steps += await self._portfolio.terms(spot, sequent, ALL_LEMMAS)
                names = [each.name for each in premises]
                answers = await self._workspace.ask(spot, "Cmd_infer AsIs", names)
                hints = [name for name, answer in zip(names, answers, strict=True) if "goalInfo" in answer]
                steps.append(Step(f"{AUTO}{' '.join(hints[:_HINTS])} !}}", 2, 0.5))
        return steps

    async def completions(self, goal: Goal, typed: str, premises: Sequence[Known]) -> list[Step]:
        """A hole's content is never taken for typed text."""
        return []

    async def run(self, goal: Goal, steps: Sequence[Step]) -> list[Outcome]:
        return [await self._outcome(goal, step) for step in steps]

    def simpler(self, step: Step) -> list[Step]:
        """Terms are derived shallowest first."""
        return []

    async def replay(self, proofs: Sequence[Proof | None]) -> Replay:
        [proof], site = proofs, self._site
        if proof and self._is_split(proof.step):
            edit = site.with_clauses(list(self._clauses("", proof)))
        else:
            edit = site.with_term(_term(proof))
        words = words_in(edit.text)
        edits = (*site.importing(_merged(v for k, v in self._workspace.imports.items() if k in words)), edit)
        assumes = tuple(self.catalog.unproved(words))
        return Replay(edit.text, edits, await self._error(edits, assumes), assumes)

    async def statement(self, goal: Goal) -> None:
        """Agda's goals are not read into statements."""

    async def problem(self, goal: Goal) -> Problem:
        above = self._site.document.text[: self._site.hole.declaration.start]
        notes = "".join(f"-- {line}\n" for line in goal.text.splitlines())
        own = self._site.document.text[len(above) : self._site.hole.span.start]
        return Problem(
            "Agda", "agda", self._site.name, f"{above}-- Give one term for this goal:\n{notes}{own}"
        )

    async def _outcome(self, goal: Goal, step: Step) -> Outcome:
        if step.source != "tactic" and (refusal := objection(step.text, "term")):
            return Outcome(step, "refused", message=refusal)
        if known := self._outcomes.get((goal, step.text)):
            return known
        try:
            async with self._session.turn():
                step, spots = await self._apply(goal, step)
                goals = tuple([await self._goal(spot) for spot in spots])
        except TooSlow:
            return Outcome(step, "timed out")
        except FormalistError as error:
            return Outcome(step, "failed", message=str(error))
        assumes = tuple(self.catalog.unproved(words_in(step.text)))
        return self._outcomes.setdefault((goal, step.text), Outcome(step, "ran", goals, assumes=assumes))

    async def _apply(self, goal: Goal, step: Step) -> tuple[Step, list[Spot]]:
        spot, workspace = self._states[goal][0], self._workspace
        if self._is_split(step):
            if step not in self._splits.get(goal, ()):
                raise Rejected("These clauses are for another goal.")
            if not workspace.has(_lefts(step)):
                # A load is dear, so it serves the goal's other splits too.
                with suppress(Rejected):
                    await workspace.extend([left for each in self._splits[goal] for left in _lefts(each)])
                await workspace.extend(_lefts(step))
            return step, list(map(Spot, _lefts(step)))
        command, text = GIVE, " ".join(step.text.split())
        if step.text == INTRO:
            command, text = "Cmd_intro False", ""
        elif step.text.startswith(AUTO):
            command = "Cmd_autoOne AsIs" if self._session.version >= (2, 7) else "Cmd_autoOne"
            text = f"-t {step.seconds * 1000:.0f}ms {step.text[len(AUTO) : -2]}"
        await workspace.extend(imports={word: SOLVERS[word] for word in words_in(text) if word in SOLVERS})
        term, holes = await workspace.fill(spot, command, text, step.seconds)
        is_recursive = not self._site.names.isdisjoint(words_in(term))
        if is_recursive and not re.search(r"[({]", spot.left or self._site.patterns):
            raise Rejected("It is circular.")
        return replace(step, text=term), [spot.inside(term, index) for index in range(holes)]

    async def _goal(self, spot: Spot) -> Goal:
        [answer] = await self._workspace.ask(spot, "Cmd_goal_type_context Normalised")
        if not (shown := answer.get("goalInfo")):
            raise Rejected("Agda has no goal here.")
        read, entries = self.catalog.syntax.read, shown["entries"]
        context = tuple(
            Variable(each["reifiedName"], read(each["binding"]), each["inScope"]) for each in entries
        )
        sequent = Sequent(context, read(shown["type"]))
        lines = [*(f"{each['reifiedName']} : {each['binding']}" for each in entries), f"⊢ {shown['type']}"]
        symbols = tuple(dict.fromkeys(map(str, leaves(sequent.target))))
        text = "\n".join(lines)
        goal = Goal(
            f"{spot.left} {bool(spot.path)}\n{text}", text, symbols, not _UNKNOWN.search(shown["type"])
        )
        self._states.setdefault(goal, (spot, sequent))
        return goal

    def _is_split(self, step: Step) -> bool:
        return any(step in splits for splits in self._splits.values())

    def _clauses(self, left: str, proof: Proof | None) -> Iterator[str]:
        if proof is None or not self._is_split(proof.step):
            yield f"{left} = {_term(proof)}"
            return
        rest = iter(proof.rest)
        for clause in proof.step.text.splitlines():
            is_absurd = not clause.endswith(_OPEN)
            yield from [clause] if is_absurd else self._clauses(clause.removesuffix(_OPEN), next(rest))

    async def _error(self, edits: Sequence[Edit], assumes: Sequence[str]) -> str | None:
        site = self._site
        unfinished = (e for e in site.written if not e.clauses or e.span.end > site.hole.span.end)
        later = {each.name.text for each in unfinished if not is_postulate(each.declaration)}
        if circular := sorted(set(assumes) & later):
            return f"It leans on {circular[0]}, whose proof may yet lean on this one."
        try:
            async with self._session.turn():
                errors = self._errors_of(await self._session.load(site.checked(edits)))
        except FormalistError as error:
            return str(error)
        new = Counter(map(_kind, errors)) - self._errors
        is_looping = [e for e in errors if "Termination" in e and not site.names.isdisjoint(e.split())]
        return next((error for error in errors if _kind(error) in new), next(iter(is_looping), None))

    def _errors_of(self, load: Load) -> list[str]:
        return [each.message for each in diagnose(load, self._session.mirror) if each.severity == "error"]


def _kind(error: str) -> str:
    return " ".join(error.split()[:2])


def _lefts(split: Step) -> list[str]:
    return [clause.removesuffix(_OPEN) for clause in split.text.splitlines() if clause.endswith(_OPEN)]


def _merged(lines: Iterator[str]) -> list[str]:
    """Imports from one module share a `using` list."""
    names: dict[str, list[str]] = {}
    for line in lines:
        opening, _, name = line.removesuffix(")").partition(" using (")
        names.setdefault(opening, []).extend(filter(None, [name]))
    return [f"{opening} using ({'; '.join(each)})" if each else opening for opening, each in names.items()]


def _term(proof: Proof | None) -> str:
    if proof is None:
        return HOLE
    text, tokens = proof.step.text, tokenize(proof.step.text)
    places = [index for index, token in enumerate(tokens) if token.kind == "hole"]
    for index, below in reversed(list(zip(places, proof.rest, strict=True))):
        span, term = tokens[index].span, _term(below)
        is_free = " " not in term or (index > 0 and tokens[index - 1].text in ("=", "→"))
        text = text[: span.start] + (term if is_free else f"({term})") + text[span.end :]
    return text
