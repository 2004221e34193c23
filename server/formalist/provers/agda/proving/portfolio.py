"""The steps that suit a goal, from the cheapest."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import combinations, islice

from formalist.provers.agda.proving.derivation import Derivation
from formalist.provers.agda.proving.goals import Sequent, induction_hypotheses, is_sort
from formalist.provers.agda.proving.library import Library
from formalist.provers.agda.proving.rules import Rule
from formalist.provers.agda.proving.site import Site, words_in
from formalist.provers.agda.proving.trees import Pi, Tree, binders, conclusion, head, leaves
from formalist.provers.agda.proving.workspace import Rejected, Spot, Workspace
from formalist.provers.agda.scope import short_name
from formalist.provers.index import words_of
from formalist.provers.proving import Step
from formalist.statement.terms import fresh_name

INTRO, AUTO = "{! intro !}", "{! auto "
"""Steps that ask Agda for a term, and are written as the term that it finds."""
NEAR_LEMMAS, ALL_LEMMAS = 30, 100
_EQUALITY = ("refl", "sym", "trans", "cong")
_BASICS = (*_EQUALITY, "⊥-elim", "contradiction", "≤-refl", "≤-trans", "z≤n", "s≤s", "∙-cong")
_MOST_SPLITS = 4


class Portfolio:
    """Its methods are called within a turn of the session."""

    def __init__(self, site: Site, library: Library, workspace: Workspace, stated: str) -> None:
        self._site, self._library, self._workspace = site, library, workspace
        self._words = words_of(f"{site.hole.name} {stated}")
        self._rules: dict[str, Rule | None] = {}

    async def import_equality(self) -> None:
        """Whichever of `refl`, `sym`, `trans` and `cong` the file neither has nor mentions."""
        await self._lemmas(_EQUALITY)
        written = {token.text.rpartition(".")[2] for token in self._site.outline.tokens}
        missing = [name for name in _EQUALITY if name not in written and not self._rules[name]]
        answers = await self._workspace.ask(Spot(), "Cmd_why_in_scope", missing)
        missing = [n for n, a in zip(missing, answers, strict=True) if "not in scope" in a.get("message", "")]
        line = "open import Relation.Binary.PropositionalEquality using ({})"
        with suppress(Rejected):
            await self._workspace.extend(imports={name: line.format(name) for name in missing})
            self._rules = {name: rule for name, rule in self._rules.items() if name not in missing}

    async def splits(self, spot: Spot, sequent: Sequent) -> list[Step]:
        """Each is written as its clauses. Agda can only split at a hole that has not been forked."""
        left = spot.left or self._site.left
        if left is None or spot.path:
            return []
        if isinstance(sequent.target, Pi):
            return [Step(f"{left} {names} = ?", 0.3, 2) for names in [_introduced(sequent)] if names]
        wanted = _split_costs(sequent, left)
        answers = await self._workspace.ask(spot, "Cmd_make_case", list(wanted))
        steps = []
        for cost, answer in zip(wanted.values(), answers, strict=True):
            clauses = [" ".join(clause.split()) for clause in answer.get("clauses", ())]
            clauses = [f"{self._site.name} {clause.partition(' ')[2]}" for clause in clauses]
            # Agda writes a constructor that is out of scope with its whole path.
            is_written = all(word.count(".") < 2 for word in words_in(" ".join(clauses)))
            if clauses and is_written and answer["variant"] == "Function":
                steps.append(Step("\n".join(clauses), cost + 0.4 * (spot.left or "").count("("), 2))
        return steps

    async def terms(self, spot: Spot, sequent: Sequent, most: int) -> list[Step]:
        """From the hypotheses and that many of the likeliest lemmas."""
        mentioned = (str(leaf) for leaf in leaves(sequent.target))
        likeliest = self._library.likeliest([*self._words, *words_of(" ".join(mentioned))])
        basics = [each for name in _BASICS for each in self._library.spellings(name)]
        lemmas = await self._lemmas([*basics, *(each.name for each in likeliest[:most])])
        hypotheses = sequent.hypotheses
        for function in await self._lemmas([self._site.name], recursive=True):
            names = [each.name for each in sequent.context if each.in_scope]
            hypotheses += induction_hypotheses(function, spot.left or self._site.patterns, names)
        return await asyncio.to_thread(_derived, sequent, hypotheses, lemmas, most)

    async def refl(self) -> str:
        found = await self._lemmas(self._library.spellings("refl"))
        return next((str(each.term) for each in found if str(each.head).endswith("≡_")), "refl")

    async def _lemmas(self, names: Iterable[str], recursive: bool = False) -> list[Rule]:
        names = [
            name for name in dict.fromkeys(names) if name and (recursive or name not in self._site.names)
        ]
        new = [name for name in names if name not in self._rules]
        for start in range(0, len(new), 10):
            batch = new[start : start + 10]
            self._rules |= dict.fromkeys(batch)
            answers = await self._workspace.ask(Spot(), "Cmd_infer Normalised", batch)
            for name, answer in zip(batch, answers, strict=True):
                if "goalInfo" in answer:
                    self._rules[name] = Rule(name, self._library.syntax.read(answer["goalInfo"]["expr"]))
        return [rule for name in names if (rule := self._rules[name])]


def direct(sequent: Sequent, can_split: bool, refl: str) -> list[Step]:
    """The steps that need no lemma."""
    says, auto = conclusion(sequent.target), Step(f"{AUTO}!}}", 2.0, 0.3)
    if isinstance(sequent.target, Pi):
        absurd = [Step("λ ()", 0.2)] if says == "⊥" else []
        names = "" if can_split else _introduced(sequent)
        return [auto, *absurd, *([Step(f"λ {names} → ?", 1.0)] if names else [])]
    if sequent.is_equation:
        return [auto, Step(refl, 0.05)]
    if short_name(str(head(says))) != "Σ":
        return [auto, Step(INTRO, 0.7)]
    values = [each.name for each in sequent.context if each.in_scope and not is_sort(each.type)]
    witnesses = [Step(f"{each} , ?", 1.6) for each in [*values[-3:], "0", "1"]]
    return [auto, Step(f"_ , {refl}", 0.6), Step(INTRO, 0.7), *witnesses]


def _derived(sequent: Sequent, hypotheses: Sequence[Rule], lemmas: Sequence[Rule], most: int) -> list[Step]:
    derivation, goal = Derivation(hypotheses, lemmas, effort=15 * most), sequent.target
    proofs = derivation.proofs(goal, 3)
    terms: list[tuple[Tree, float]] = [(term, 0.1) for term in proofs]
    if chain := derivation.chain(goal):
        terms.append((chain, 0.15))
    terms += [(term, 1.3) for term in islice(derivation.applications(goal), 2)]
    steps = [
        Step(text, cost + rank / 10)
        for term, cost in terms
        for rank, text in enumerate(sequent.written(term))
    ]
    # Agda unfolds definitions as it compares types, so a lemma may fit that does not look as if it does.
    alike = (
        each for each in lemmas if (each.head, _arity(each.type)) == (head(conclusion(goal)), _arity(goal))
    )
    names = [str(each.term) for each in alike if short_name(str(each.term)) not in _BASICS]
    return [*steps, *(Step(name, 1.2) for name in names[:2])]


def _introduced(sequent: Sequent) -> str:
    taken = [str(leaf) for each in sequent.context for leaf in (each.name, *leaves(each.type))]
    names: list[str] = []
    for each in binders(sequent.target):
        others = {other.name for other in binders(sequent.target) if other is not each}
        if each.bracket == "(":
            wishes = [each.name] if each.name else ["p", "q", "r"]
            names.append(fresh_name(wishes, {*taken, *names, *others}))
    return " ".join(names)


def _arity(tree: Tree) -> int:
    return sum(each.bracket == "(" for each in binders(tree))


def _split_costs(sequent: Sequent, left: str) -> dict[str, float]:
    """A proof is split before the data that it is about, and data in the order that the goal has it."""
    patterns, order = words_in(left), list(leaves(sequent.target))
    names = {each.name for each in sequent.context}
    costs: dict[str, float] = {}
    data = []
    for each in sequent.context:
        is_open = isinstance(each.type, Pi) or is_sort(each.type) or head(each.type) in names
        if is_open or (each.in_scope and each.name not in patterns):
            continue
        if each.name in order:
            data.append(each)
        elif each.in_scope and isinstance(each.type, tuple):
            costs[each.name] = 0.8
    data.sort(key=lambda each: order.index(each.name))
    costs |= {each.name: 0.9 + 0.2 * rank + 0.5 * (not each.in_scope) for rank, each in enumerate(data)}
    costs = dict(sorted(costs.items(), key=lambda item: item[1])[:_MOST_SPLITS])
    pairs = (f"{a.name} {b.name}" for a, b in combinations(data, 2) if a.in_scope and b.in_scope)
    return costs | dict.fromkeys(islice(pairs, 1), 1.3)
