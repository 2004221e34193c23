"""Each move of an argument as tactics: run to get its goals, and laid out around their proofs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

from formalist.lexicon.concepts import Lexicon
from formalist.provers.composing import Split
from formalist.provers.lean import printer
from formalist.provers.lean.proving.bench import LeanBench
from formalist.provers.lean.proving.script import OPEN_ARM, Lines, hanging, in_turn, tactics
from formalist.provers.protocols import Inexpressible
from formalist.provers.proving import Goal, Proof, Source, Step
from formalist.statement.argument import (
    Cases,
    Contradiction,
    Have,
    Induction,
    Introduce,
    Move,
    Obtain,
    Parts,
    Witness,
)
from formalist.statement.terms import Bind, Term, Var, Verbatim, app, subterms
from formalist.statement.tree import Variable

_SECONDS = 3
_WIDTH = 96
_MOST_PREMISES = 4


@dataclass(slots=True)
class Mover:
    bench: LeanBench
    lexicon: Lexicon
    environment: printer.Environment
    move: Move
    name: str
    """For the hypothesis that the move brings in."""
    source: Source = "tactic"

    async def split(self, goal: Goal) -> Split:
        name = self.name
        match self.move:
            case Have(term):
                heading = f"have {name} : {self._printed(term)}"
                rest, claim = await self._run(goal, 2, f"{heading} := ?_")
                return self._split((claim, rest), lambda proof, then: proved_by(heading, proof) + then)
            case Obtain(variables, fact):
                for each in reversed(variables):
                    fact = Bind("exists", each.name, each.type, fact)
                pattern = ", ".join([*(self._printed(Var(each.name)) for each in variables), name])
                return await self._obtain(goal, f"⟨{pattern}⟩" if variables else name, fact, 1)
            case Cases(cases):
                any_ = reduce(lambda a, b: app("or", b, a), [case.assumption for case in reversed(cases)])
                return await self._obtain(goal, " | ".join([name] * len(cases)), any_, len(cases))
            case Introduce(variables):
                return await self._plain(goal, 1, f"intro {await self._binders(goal, variables)}")
            case Witness(values):
                return await self._plain(goal, 1, f"refine ⟨{', '.join(map(self._printed, values))}, ?_⟩")
            case Parts():
                return await self._plain(goal, 2, "constructor")
            case Contradiction():
                return await self._contradiction(goal)
            case Induction(variable, start):
                return await self._induction(goal, self._printed(Var(variable)), start)
        raise Inexpressible("it was not read")

    async def _obtain(self, goal: Goal, pattern: str, fact: Term, count: int) -> Split:
        stated = self._printed(fact)
        rest, claim = await self._run(goal, 2, f"have {self.name} : {stated} := ?_")
        goals = await self._run(rest, count, f"obtain {pattern} := {self.name}")
        heading = f"obtain {pattern} : {stated}"
        return self._split((claim, *goals), lambda proof, *then: proved_by(heading, proof) + in_turn(then))

    async def _binders(self, goal: Goal, variables: Sequence[Variable]) -> str:
        shape = await self.bench.shape(goal)
        if not (shape and shape.binders):
            raise Inexpressible("the goal has nothing to assume")
        if self.move.span is None and not variables and shape.target.head not in ("forall", "implies"):
            raise Inexpressible("the goal is no quantifier or implication")
        chosen = iter(self._printed(Var(each.name)) for each in variables)
        own = shape.fresh([name or ("h" if is_proof else "x") for name, is_proof in shape.binders])
        pairs = zip(own, shape.binders, strict=True)
        return " ".join(name if is_proof else next(chosen, name) for name, (_, is_proof) in pairs)

    async def _contradiction(self, goal: Goal) -> Split:
        shape, name = await self.bench.shape(goal), self.name
        head = shape.target.head if shape else ""
        if head == "False":
            return self._split((goal,), lambda proof: proof)
        ways = [f"intro {name}"] if head in ("Not", "Ne", "Irrational") else []
        ways += [
            f"by_contra! {name}",
            f"by_contra {name}",
            f"refine Classical.byContradiction fun {name} => ?_",
        ]
        text, goals = await self._first(goal, 1, ways)
        return self._split(goals, lambda proof: [text, *proof])

    async def _induction(self, goal: Goal, n: str, start: int) -> Split:
        """From a later start, the case of zero is absurd and the first case is one of the successors."""
        shape = await self.bench.shape(goal)
        [ih] = shape.fresh(["ih"]) if shape else ["ih"]
        opening, arms = f"induction {n} with", ("| zero", f"| succ {n} {ih}")
        base, step = await self._run(goal, 2, "\n".join([opening, *(arm + OPEN_ARM for arm in arms)]))
        absurd = parting = ""
        if start:
            absurd, _ = await self._first(base, 0, ["omega", "simp_all", "grind"])
            parting = f"obtain rfl | {self.name} : {n} = {start - 1} ∨ {start} ≤ {n} := by omega"
            base, step = await self._run(step, 2, parting)
        premises, step = await self._discharged(step, ih)

        def laid_out(first: Lines, then: Lines) -> Lines:
            then = [*premises, *then]
            bodies = ([absurd], [parting, *in_turn([first, then])]) if start else (first, then)
            blocks = (_under(f"{arm} =>", body) for arm, body in zip(arms, bodies, strict=True))
            return [opening, *(line for block in blocks for line in block)]

        return self._split((base, step), laid_out)

    async def _discharged(self, goal: Goal, ih: str) -> tuple[Lines, Goal]:
        """The premises that mention the variable have become those of the induction hypothesis."""
        lines: Lines = []
        for _ in range(_MOST_PREMISES):
            shape = await self.bench.shape(goal)
            if not shape or not any(n == ih and claim.head == "implies" for n, claim in shape.hypotheses):
                break
            ways = [f"specialize {ih} {proof}" for proof in (self.name, "(by omega)", "(by grind)")]
            try:
                text, [goal] = await self._first(goal, 1, ways)
            except Inexpressible:
                break
            lines.append(text)
        return lines, goal

    async def _plain(self, goal: Goal, count: int, text: str) -> Split:
        return self._split(await self._run(goal, count, text), lambda *proofs: [text, *in_turn(proofs)])

    async def _run(self, goal: Goal, count: int, text: str) -> tuple[Goal, ...]:
        return (await self._first(goal, count, [text]))[1]

    async def _first(self, goal: Goal, count: int, texts: Sequence[str]) -> tuple[str, tuple[Goal, ...]]:
        """The first of the tactics that leaves that many goals."""
        for text in texts:
            [outcome] = await self.bench.run(goal, [Step(text, 0, _SECONDS, self.source)])
            goals = outcome.goals
            if outcome.status == "ran" and len(goals) == count and all(each.independent for each in goals):
                return text, goals
        reason = f": {outcome.message}" if outcome.message else ""
        raise Inexpressible(
            f"Lean does not accept `{' '.join(texts[-1].removesuffix(' := ?_').split())}` there{reason}"
        )

    def _printed(self, term: Term) -> str:
        if self.move.origin == "model":
            self.source = "model"
        elif any(isinstance(part, Verbatim) for part in subterms(term)):
            self.source = "user"
        return printer.term(term, self.lexicon, self.environment)

    def _split(self, goals: tuple[Goal, ...], laid_out: Callable[..., Lines]) -> Split:
        return Split(goals, lambda proofs: whole(laid_out(*map(tactics, proofs)), proofs, self.source))


def whole(lines: Lines, parts: Sequence[Proof | None], source: Source) -> Proof:
    """As one step, which is trusted no more than any of its parts."""
    steps = [step for part in parts if part for step in part.steps]
    sources = {source, *(step.source for step in steps)}
    least: Source = "model" if "model" in sources else "user" if "user" in sources else "tactic"
    return Proof(Step("\n".join(lines), 0, _SECONDS + sum(step.seconds for step in steps), least))


def proved_by(heading: str, proof: Lines) -> Lines:
    if len(proof) == 1 and proof[0].startswith("exact ") and ";" not in proof[0]:
        return [f"{heading} := {proof[0].removeprefix('exact ')}"]
    return _under(f"{heading} := by", proof)


def _under(heading: str, lines: Lines) -> Lines:
    if len(lines) == 1 and len(heading) + len(lines[0]) < _WIDTH:
        return [f"{heading} {lines[0]}"]
    return [heading, *hanging("  ", lines)]
