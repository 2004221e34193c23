"""The steps that suit a goal, from the cheapest."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from formalist.provers.agda.proving import rings
from formalist.provers.agda.proving.arithmetic import by_arithmetic, is_in_order, numbers_of
from formalist.provers.agda.proving.chains import Chain, Rewriter
from formalist.provers.agda.proving.goals import Sequent, induction_hypotheses, is_sort
from formalist.provers.agda.proving.library import HoleLibrary
from formalist.provers.agda.proving.meanings import Meanings
from formalist.provers.agda.proving.rules import Rule, generalized
from formalist.provers.agda.proving.site import HoleSite, words_in
from formalist.provers.agda.proving.splits import OPEN, Clauses, Splitter, arity, introduced
from formalist.provers.agda.proving.trees import Pi, Tree, applied, conclusion, head, leaves, shown
from formalist.provers.agda.proving.workspace import Rejected, Spot, Workspace
from formalist.provers.agda.proving.writing import chain_text
from formalist.provers.agda.tokens import short_name
from formalist.provers.index import words_of
from formalist.provers.proving import Step
from formalist.statement.terms import fresh_name

INTRO, AUTO = "{! intro !}", "{! auto "
"""Steps that ask Agda for a term, and are written as the term that it finds."""
NEAR_LEMMAS, ALL_LEMMAS = 30, 100
ROUTINE = 0.35
"""The cost of arithmetic, which comes after a term such as `cong suc ih`."""
_EQUALITY = ("refl", "sym", "trans", "cong")
BASICS = (*_EQUALITY, "⊥-elim", "contradiction", "≤-refl", "≤-trans", "z≤n", "s≤s", "∙-cong")
_FROM_EQUALITY = "open import Relation.Binary.PropositionalEquality using ({})"
_IMPORTABLE = {
    **rings.IMPORTS,
    "≡-Reasoning": _FROM_EQUALITY.format("module ≡-Reasoning"),
    "≈-Reasoning": "import Relation.Binary.Reasoning.Setoid as ≈-Reasoning",
    "divides": "open import Data.Nat.Divisibility using (divides)",
    "_,_": "open import Data.Product using (_,_)",
    "case_of_": "open import Function.Base using (case_of_)",
    **{name: f"open import Data.Sum.Base using ({name})" for name in ("inj₁", "inj₂")},
}


class Portfolio:
    """Its methods are called within a turn of the session."""

    def __init__(
        self, site: HoleSite, library: HoleLibrary, workspace: Workspace, meanings: Meanings
    ) -> None:
        self._site, self._library, self._workspace, self._meanings = site, library, workspace, meanings
        self.splitter = Splitter(site, workspace, meanings)
        self._words = words_of(f"{site.hole.name} {site.hole.declaration.of(site.document.text)}")
        self._rules: dict[str, Rule | None] = {}
        self._written = {short_name(token.text) for token in site.outline.tokens}

    async def import_equality(self) -> None:
        """Whichever of `refl`, `sym`, `trans` and `cong` the file neither has nor mentions."""
        missing = [name for name in _EQUALITY if await self._lacks(name) and name not in self._written]
        if missing and await self._meanings.full_name("_≡_") == "Agda.Builtin.Equality._≡_":
            with suppress(Rejected):
                await self._workspace.extend(imports={name: _FROM_EQUALITY.format(name) for name in missing})
                self._rules = {name: rule for name, rule in self._rules.items() if name not in missing}

    async def import_for(self, text: str) -> None:
        """What a step of the portfolio needs from the standard library."""
        wanted = [name for name in imported_by(text) if name in _IMPORTABLE and await self._lacks(name)]
        if self._workspace.has_standard_library:
            await self._workspace.extend(imports={name: _IMPORTABLE[name] for name in wanted})

    async def import_arithmetic(self, sequent: Sequent) -> None:
        """All that its steps may need, in one load."""
        if not is_in_order(sequent) and (numbers := await numbers_of(sequent, self._meanings)):
            await self.import_equality()
            await self.import_for(
                f"{numbers}-Solver ≡-Reasoning ," + " ℕ-Properties divides" * (numbers == "ℕ")
            )

    async def direct(self, spot: Spot, sequent: Sequent, can_split: bool) -> list[Step]:
        """The steps that need no lemma."""
        says, steps = conclusion(sequent.target), [Step(f"{AUTO}!}}", 2.0, 0.3)]
        if isinstance(sequent.target, Pi):
            absurd = [Step("λ ()", 0.2)] if arity(sequent.target) == 1 and not sequent.target.name else []
            names = "" if can_split else introduced(sequent)
            return [*steps, *absurd, *([Step(f"λ {names} → ?", 1.0)] if names else [])]
        steps += _unpacking(sequent, bool(self.splitter.left(spot)))
        refl = await self.refl()
        if sequent.is_equation:
            return [*steps, Step(refl, 0.05)]
        if short_name(str(head(says))) != "Σ":
            return [*steps, Step(INTRO, 0.7), *await self._constructors(says)]
        values = [each.name for each in sequent.context if each.in_scope and not is_sort(each.type)]
        witnesses = [Step(f"{each} , ?", 1.6) for each in [*values[-3:], "0", "1"]]
        return [*steps, Step(f"_ , {refl}", 0.6), Step(INTRO, 0.7), Step("? , ?", 0.8), *witnesses]

    async def refl(self) -> str:
        found = await self._lemmas(self._library.spellings("refl"))
        return next((str(each.term) for each in found if str(each.head).endswith("≡_")), "refl")

    def hints(self, names: Iterable[str]) -> list[str]:
        """Those that are known to be in scope, and to be no types."""
        return [
            name for name in names if (rule := self._rules.get(name)) and not is_sort(conclusion(rule.type))
        ]

    async def terms(self, spot: Spot, sequent: Sequent, most: int) -> list[Step]:
        """From the hypotheses and that many of the likeliest lemmas."""
        goal = sequent.target
        lemmas, hypotheses = await self._likeliest(goal, most), await self._hypotheses(spot, sequent)
        mentioned, claims = set(leaves(goal)), (conclusion(each.type) for each in (*hypotheses, *lemmas))
        near = (e for e in claims if isinstance(e, tuple) and len(e) == 3 and head(e[1]) in mentioned)
        computation = await self._meanings.computation([goal, *near])
        rewriter = Rewriter(hypotheses, lemmas, 15 * max(most, NEAR_LEMMAS // 3), computation)
        proofs = await asyncio.to_thread(rewriter.proofs, goal, 3)
        steps = [step for each in proofs for step in _spellings(sequent, each, 0.1)]
        if chain := await asyncio.to_thread(rewriter.chain, goal):
            steps += await self._chained(sequent, chain, 0.15 if proofs else 0.1)
            steps += _spellings(sequent, rewriter.composed(chain), 0.2 if len(chain.steps) > 1 else 0.09)
        if not (proofs or chain or isinstance(goal, Pi)) and (left := self.splitter.left(spot)):
            equations = await asyncio.to_thread(rewriter.rewrites, goal)
            text = " | ".join(sequent.written(each)[0] for each in equations)
            steps += [Clauses(f"{left} rewrite {text}{OPEN}", 0.3, 2)] if equations else []
        steps += [
            s for each in islice(rewriter.applications(goal), 2) for s in _spellings(sequent, each, 1.3)
        ]
        # Agda unfolds definitions as it compares types, so a lemma may fit that does not look as if it does.
        alike = (e for e in lemmas if (e.head, arity(e.type)) == (head(conclusion(goal)), arity(goal)))
        names = [str(each.term) for each in alike if short_name(str(each.term)) not in BASICS]
        return [*steps, *(Step(name, 1.2) for name in names[:2])]

    async def arithmetic(self, spot: Spot, sequent: Sequent) -> list[Step]:
        """On the goal as it is written, which reads better, or else on its normal form."""
        if isinstance(sequent.target, Pi) or not self._workspace.has_standard_library:
            return []
        stated = await self._workspace.sequent(spot, "AsIs")
        numbers = await numbers_of(stated, self._meanings) or await numbers_of(sequent, self._meanings)
        if not numbers:
            return []
        for view, form in ((stated, "AsIs"), (sequent, "Normalised")):
            hypotheses = await self._hypotheses(spot, view, form)
            computation = await self._meanings.computation([view.target, *(e.type for e in view.context)])
            found = await asyncio.to_thread(by_arithmetic, numbers, view.target, hypotheses, computation)
            if isinstance(found, Chain):
                # The solver's first import takes seconds, so what needs none has its turn before.
                has_solver = not self._workspace.imports.keys().isdisjoint(rings.IMPORTS)
                can_wait = self.splitter.left(spot) or is_in_order(stated)
                cost = 2.2 if can_wait and not has_solver else ROUTINE
                if len(found.steps) == 1:
                    return _spellings(sequent, found.steps[0][1], cost, 3)[:2]
                return _sure(await self._chained(sequent, found, cost, 3))
            if found:
                return _sure(_spellings(sequent, found, ROUTINE)[:1])
        return []

    async def _chained(self, sequent: Sequent, chain: Chain, cost: float, seconds: float = 1) -> list[Step]:
        """As `begin … ∎`, if it has several links and its terms can be named."""
        terms = list(map(sequent.syntax.abbreviated, [*(term for term, _ in chain.steps), chain.end]))
        symbol = short_name(str(chain.relation[0]).strip("_"))
        if len(chain.steps) < 2 or not all(map(sequent.can_name, terms)):
            return []
        if await self._meanings.origins("_∎"):
            opening = ""
        elif self._workspace.has_standard_library and symbol == "≤":
            opening = "ℕ-Properties.≤-Reasoning"
        elif self._workspace.has_standard_library or not await self._lacks(f"{symbol}-Reasoning"):
            opening = (
                "≈-Reasoning setoid"
                if symbol == "≈" and await self._lacks("≈-Reasoning")
                else f"{symbol}-Reasoning"
            )
        else:
            return []
        proofs = [sequent.ways(proof) for _, proof in chain.steps]
        texts = dict.fromkeys(
            chain_text(opening, symbol, [shown(e, way, fixities) for e in terms], [e[way] for e in proofs])
            for way, fixities in enumerate([sequent.syntax.operators, None])
        )
        return [Step(text, cost + rank / 50, seconds) for rank, text in enumerate(texts)]

    async def _constructors(self, goal: Tree) -> list[Step]:
        """Agda introduces one by itself only if no other fits."""
        meaning = await self._meanings.of(head(goal))
        parts = self._meanings.parts(meaning) if meaning and meaning.kind == "data" else {}
        terms = (applied(name, *["?"] * arity(each)) for name, each in parts.items())
        return [Step(shown(each), 0.9 if isinstance(each, tuple) else 0.1) for each in islice(terms, 6)]

    async def _likeliest(self, goal: Tree, most: int) -> list[Rule]:
        likeliest = self._library.likeliest([*self._words, *words_of(" ".join(map(str, leaves(goal))))])
        # A goal's words never point to associativity, which the step of many an induction needs.
        operators = (each for each in map(str, leaves(goal)) if each.startswith("_") and each.endswith("_"))
        laws = [f"{each.strip('_')}-assoc" for each in operators if most]
        basics = [each for name in (*BASICS, *laws) for each in self._library.spellings(name)]
        meaning = await self._meanings.of(head(conclusion(goal)))
        basics += self._meanings.parts(meaning) if meaning and meaning.kind == "data" else ()
        names = [*basics, *(each.name for each in likeliest[:most])]
        return await self._lemmas(name for name in names if name not in self._site.names)

    async def _hypotheses(self, spot: Spot, sequent: Sequent, form: str = "Normalised") -> list[Rule]:
        name, left = self._site.name, spot.left or self._site.patterns
        if not name or not (own := await self._workspace.type_of(Spot(), name, form)):
            return sequent.hypotheses
        variables = [each.name for each in sequent.context if each.in_scope]
        return [
            *sequent.hypotheses,
            *induction_hypotheses(Rule(name, own), left, variables, self._library.syntax),
        ]

    async def _lacks(self, name: str) -> bool:
        """Without the imports that the search has added."""
        if name in self._workspace.imports:
            return True
        [answer] = await self._workspace.ask(Spot(), "Cmd_why_in_scope", [name])
        return "not in scope" in answer.get("message", "")

    async def _lemmas(self, names: Iterable[str]) -> list[Rule]:
        names = list(dict.fromkeys(filter(None, names)))
        new = [name for name in names if name not in self._rules]
        for start in range(0, len(new), 10):
            batch = new[start : start + 10]
            self._rules |= dict.fromkeys(batch)
            answers = await self._workspace.ask(Spot(), "Cmd_infer Normalised", batch)
            for name, answer in zip(batch, answers, strict=True):
                if "goalInfo" in answer:
                    self._rules[name] = Rule(
                        name, generalized(self._library.syntax.read(answer["goalInfo"]["expr"]))
                    )
        return [rule for name in names if (rule := self._rules[name])]


def imported_by(text: str) -> Iterator[str]:
    """The names and modules that an import might have to supply."""
    for word in dict.fromkeys(words_in(text)):
        yield {",": "_,_", "case": "case_of_"}.get(word) or word.partition(".")[0]


def _unpacking(sequent: Sequent, can_split: bool) -> list[Step]:
    """A `let` takes a pair apart where no clause can be split, and a divisibility anywhere."""
    taken = {each.name for each in sequent.context}
    for each in sequent.context:
        constructor = {"Σ": None if can_split else "_,_", "_∣_": "divides"}.get(
            short_name(str(head(each.type)))
        )
        if each.in_scope and constructor and f"{each.name}′" not in taken:
            pattern = shown((constructor, fresh_name(["k", "l", "j"], taken), f"{each.name}′"))
            return [Step(f"let {pattern} = {each.name}\nin ?", 0.4)]
    return []


def _sure(steps: Iterable[Step]) -> list[Step]:
    """The goals that arithmetic leaves are known to hold, so they go before any other step."""
    return [replace(step, safe=True) for step in steps]


def _spellings(sequent: Sequent, term: Tree | None, cost: float, seconds: float = 1) -> list[Step]:
    texts: Sequence[str] = sequent.written(term) if term else ()
    return [Step(text, cost + rank / 10, seconds) for rank, text in enumerate(texts)]
