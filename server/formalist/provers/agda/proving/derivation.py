"""Proof terms from rules, by backward chaining."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, islice

from formalist.provers.agda.proving.rules import DATA, Rule, Values, unified
from formalist.provers.agda.proving.trees import Pi, Tree, binders, head, leaves, substituted
from formalist.statement.terms import fresh_name

DEEPEST = 4
_ABSURDITY = ("⊥-elim", "contradiction")


class Derivation:
    """`effort` bounds the rules that each search tries, so that its result does not depend on time."""

    def __init__(self, hypotheses: Sequence[Rule], lemmas: Sequence[Rule], effort: int) -> None:
        self._hypotheses, self._lemmas, self._effort, self._effort_left = hypotheses, lemmas, effort, effort
        self._unknowns = count()
        self._by_head: dict[Tree | None, list[Rule]] = defaultdict(list)
        for rule in sorted(lemmas, key=lambda rule: sum(not each.name for each in binders(rule.type))):
            self._by_head[rule.head].append(rule)

    def proofs(self, goal: Tree, most: int) -> list[Tree]:
        """The shallowest ones."""
        self._effort_left = self._effort
        for depth in range(1, DEEPEST + 1):
            found = islice(self._solve(goal, {}, depth, self._hypotheses), most)
            if terms := [substituted(term, values) for term, values in found]:
                return terms
        return []

    def applications(self, goal: Tree) -> Iterator[Tree]:
        """Rules whose premises the goal determines, with a hole for each."""
        for rule in (*self._hypotheses, *self._by_head[head(goal)]):
            instance = rule.instance(self._unknowns)
            values = unified(instance.conclusion, goal, {})
            if values is None or rule.smaller or not instance.premises:
                continue
            premises = [substituted(premise, values) for _, premise in instance.premises]
            if all(map(is_ground, premises)) and not any(_is_flipped(each, goal) for each in premises):
                yield substituted(instance.term, values | {proof: "?" for proof, _ in instance.premises})

    def _solve(
        self, goal: Tree, values: Values, depth: int, facts: Sequence[Rule]
    ) -> Iterator[tuple[Tree, Values]]:
        goal = substituted(goal, values)
        if isinstance(goal, Pi):
            name = fresh(goal.name or "h", facts)
            body = substituted(goal.body, {goal.name: name})
            for term, found in self._solve(body, values, depth, [Rule(name, goal.domain), *facts]):
                yield abstracted(goal, name, substituted(term, found)), found
            return
        first = head(goal)
        if isinstance(goal, tuple) and first == DATA:
            stated = next((rule.type for rule in facts if rule.term == goal[1]), "")
            if (fits := unified(goal[2], stated, values)) is not None:
                yield goal[1], fits
            return
        rules = [rule for rule in facts if isinstance(first, int) or rule.head == first]
        rules += self._by_head[first] if not isinstance(first, int) else []
        if first != "⊥" and depth > 1 and is_ground(goal) and any(rule.head == "⊥" for rule in facts):
            rules += [rule for rule in self._by_head[None] if rule.term in _ABSURDITY]
        for rule in rules:
            self._effort_left -= 1
            if self._effort_left < 0:
                return
            instance = rule.instance(self._unknowns)
            if depth <= 1 and any(head(premise) != DATA for _, premise in instance.premises):
                continue
            if (matched := unified(instance.conclusion, goal, values)) is not None:
                for found in self._all(instance.premises, matched, depth - 1, facts):
                    yield instance.term, found

    def _all(
        self, premises: Sequence[tuple[int, Tree]], values: Values, depth: int, facts: Sequence[Rule]
    ) -> Iterator[Values]:
        if not premises:
            yield values
            return
        (proof, premise), *rest = sorted(premises, key=lambda each: head(each[1]) != DATA)
        ways = self._solve(premise, values, depth, facts)
        for term, found in islice(ways, 1 if is_ground(substituted(premise, values)) else None):
            yield from self._all(rest, {**found, proof: term}, depth, facts)


def _is_flipped(premise: Tree, goal: Tree) -> bool:
    return isinstance(goal, tuple) and premise in (goal, (*goal[:-2], goal[-1], goal[-2]))


def abstracted(binder: Pi, name: str, body: Tree) -> Tree:
    if binder.bracket != "(":
        return substituted(body, {name: "_"})
    if isinstance(body, tuple) and body[0] != "λ" and body[-1] in (name, (DATA, name)):
        shorter = body[:-1] if len(body) > 2 else body[0]
        if name not in leaves(shorter) and "_" not in str(body[0]):
            return shorter
    return ("λ", name, *body[1:]) if isinstance(body, tuple) and body[0] == "λ" else ("λ", name, body)


def fresh(name: str, facts: Sequence[Rule]) -> str:
    return fresh_name([name], {str(rule.term) for rule in facts})


def is_ground(tree: Tree) -> bool:
    return not any(isinstance(leaf, int) for leaf in leaves(tree))
