"""How each move of an argument splits an Agda goal. The steps become the bindings of a `let`."""

from collections.abc import Sequence
from functools import reduce

from formalist.provers.agda.composing.claims import Claims
from formalist.provers.agda.guard import is_plain_name
from formalist.provers.agda.proving.bench import AgdaBench
from formalist.provers.agda.proving.goals import Sequent
from formalist.provers.agda.proving.site import words_in
from formalist.provers.agda.proving.trees import binders, conclusion
from formalist.provers.agda.proving.workspace import Workspace
from formalist.provers.composing import Lemma, Split
from formalist.provers.protocols import Inexpressible, Refused
from formalist.provers.proving import Goal, Proof, Replay, Step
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
from formalist.statement.source import FormalistError
from formalist.statement.terms import Bind, Term, app, fresh_name, operands

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_PRINCIPLE = """{name} : ∀ {{p}} (P : {nat} → Set p) → P 0 → (∀ n → P n → P (suc n)) → ∀ n → P n
{name} P base step 0 = base
{name} P base step (suc n) = step n ({name} P base step n)"""


class AgdaComposition:
    def __init__(self, bench: AgdaBench, claims: Claims) -> None:
        self.bench, self._claims = bench, claims
        self._taken = set(words_in(bench.site.heading))

    async def split(self, goal: Goal, move: Move, label: int) -> Split:
        try:
            return await self._split(goal, move, label)
        except (FormalistError, Refused) as error:
            raise Inexpressible(str(error)) from error

    async def written(self, proof: Proof) -> Replay:
        return await self.bench.replay([proof])

    async def lemma(self, goal: Goal, proof: Proof) -> Lemma | None:
        """Agda's steps are not stored."""
        return None

    async def assuming(self, goal: Goal, lemma: Lemma) -> Split:
        raise Inexpressible("Stored lemmas are not used in Agda.")

    async def _split(self, goal: Goal, move: Move, label: int) -> Split:
        name, sequent = self._name("h", label), self.bench.states[goal][1]
        match move:
            case Have(term):
                claim = await self._claims.proposition(term, move.origin)
                written = f"let {name} : {claim}\n    {name} = ?\nin ?"
                return await self._by(goal, written, Workspace.binding(claim, "?", name))
            case Obtain():
                return await self._obtain(goal, move, label)
            case Cases():
                return await self._cases(goal, move, label)
            case Introduce(variables) if binders(sequent.target):
                return await self._by(goal, _introduction(sequent, [each.name for each in variables], name))
            case Introduce(()):
                return Split((goal,), lambda proofs: proofs[0] or Proof(Step("?"), (None,)))
            case Contradiction() if str(conclusion(sequent.target)).endswith("⊥"):
                return await self._by(goal, _introduction(sequent, [], name))
            case Witness(values):
                texts = [await self._claims.value(each, move.origin) for each in values]
                return await self._by(goal, " , ".join([*texts, "?"]))
            case Parts():
                return await self._by(goal, "? , ?")
            case Induction(variable, 0):
                return await self._induction(goal, _plain(variable), label)
        raise Inexpressible("Agda cannot take this step at this goal.")

    async def _obtain(self, goal: Goal, move: Obtain, label: int) -> Split:
        exists: Term = move.term
        for each in reversed(move.variables):
            exists = Bind("exists", each.name, each.type, exists)
        claim, name = await self._claims.proposition(exists, move.origin), self._name("exists", label)
        facts = [self._name("h", label) + "′" * index for index in range(len(operands("and", move.term)))]
        pattern = f"({' , '.join([*(_plain(each.name) for each in move.variables), *facts])})"
        written = f"let {name} : {claim}\n    {name} = ?\n    {pattern} = {name}\nin ?"
        return await self._by(goal, written, Workspace.binding(claim, "?", pattern))

    async def _cases(self, goal: Goal, move: Cases, label: int) -> Split:
        assumptions = [each.assumption for each in reversed(move.cases)]
        some = reduce(lambda rest, first: app("or", first, rest), assumptions)
        claim, name = await self._claims.proposition(some, move.origin), self._name("cases", label)
        fact, last = self._name("h", label), len(assumptions) - 1
        patterns = [
            "(inj₂ " * n + (fact if n == last else f"(inj₁ {fact})") + ")" * n for n in range(last + 1)
        ]
        lines = "".join(f"\n  {each} → ?" for each in patterns)
        written = f"let {name} : {claim}\n    {name} = ?\nin case {name} of λ where{lines}"
        return await self._by(goal, written, Workspace.binding(claim, "?", *patterns))

    async def _induction(self, goal: Goal, variable: str, label: int) -> Split:
        """By recursion where the goal is a whole clause, and elsewhere by a principle that is put above."""
        bench, hypothesis, spot = self.bench, self._name("ih", label), self.bench.states[goal][0]
        async with bench.session.turn():
            stated = await bench.workspace.sequent(spot, "AsIs")
        premises = [each for each in stated.context if variable in words_in(each.text)]
        left = bench.splitter.left(spot)
        if left and not premises and "(" not in left:
            cases = await bench.cases(goal, variable)
            if len(cases.goals) == 2:
                given = Workspace.binding("_", f"({left})", hypothesis)
                step = await self._by(cases.goals[1], f"let {hypothesis} = {left}\nin ?", given)
                return Split(
                    (cases.goals[0], *step.goals),
                    lambda proofs: Proof(cases.step, (proofs[0], step.joined(proofs[1:]))),
                )
        numbers = next((each.text for each in stated.context if each.name == variable), "ℕ")
        name = f"{bench.site.hole.name.replace('_', '')}-induction"
        async with bench.session.turn():
            await bench.workspace.extend(imports={name: _PRINCIPLE.format(name=name, nat=numbers)})
        motive = " ".join(" → ".join([*(f"({each.text})" for each in premises), stated.text]).split())
        names = "".join(f" {each.name}" for each in premises)
        arguments = [f"(λ{names} → ?)" if premises else "?", f"(λ {variable} {hypothesis}{names} → ?)"]
        return await self._by(
            goal, "\n  ".join([f"{name} (λ {variable} → {motive})", *arguments, variable + names])
        )

    async def _by(self, goal: Goal, written: str, given: str = "") -> Split:
        goals = await self.bench.descend(goal, written, given or written)
        return Split(goals, lambda proofs: Proof(Step(written), tuple(proofs)))

    def _name(self, stem: str, label: int) -> str:
        name = stem + str(label).translate(_SUBSCRIPTS)
        return fresh_name([name, f"{name}″"], self._taken)


def _introduction(sequent: Sequent, wishes: Sequence[str], premise: str) -> str:
    names, left = [], list(map(_plain, wishes))
    for index, each in enumerate(binders(sequent.target)):
        name = premise + "′" * index if not each.name else left.pop(0) if left else each.name
        names.append(name if each.bracket == "(" else f"{{{name}}}")
    return f"λ {' '.join(names)} → ?"


def _plain(name: str) -> str:
    if not is_plain_name(name):
        raise Inexpressible(f"{name} cannot be a name in Agda.")
    return name
