"""Proofs by rewriting: chains from one side of a relation to the other, and rewrites of a whole goal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count

from formalist.provers.agda.proving.computation import Computation
from formalist.provers.agda.proving.derivation import Derivation, abstracted, fresh, is_ground
from formalist.provers.agda.proving.rules import DATA, Instance, Rule, Values, unified
from formalist.provers.agda.proving.trees import Pi, Tree, binders, conclusion, head, leaves, substituted

LONGEST = 7
_GROWTH = 4
"""How many symbols larger than the goal a rewritten term may be."""

Path = tuple[int, ...]
Relation = tuple[Tree, ...]
"""With all its arguments but the last two."""
Equations = dict[Tree, list[tuple[Tree, Tree, Instance, bool]]]
"""By the head of the side that is replaced: the two sides, the rule, and whether it is read backwards."""


@dataclass(frozen=True, slots=True)
class Link:
    before: Tree
    after: Tree
    path: Path
    proof: Tree
    backwards: bool

    @property
    def reversed(self) -> "Link":
        return Link(self.after, self.before, self.path, self.proof, not self.backwards)


@dataclass(frozen=True, slots=True)
class Chain:
    relation: Relation
    steps: Sequence[tuple[Tree, Tree]]
    """Each term but the last, with the proof that leads on from it."""
    end: Tree


class Rewriter(Derivation):
    def __init__(
        self, hypotheses: Sequence[Rule], lemmas: Sequence[Rule], effort: int, computation: Computation
    ) -> None:
        super().__init__(hypotheses, lemmas, effort)
        self._computation = computation

    def chain(self, goal: Tree) -> Chain | None:
        """It rewrites from both sides of the goal until they meet."""
        if not isinstance(goal, tuple) or len(goal) < 3 or goal[-2] == goal[-1]:
            return None
        relation = goal[:-2]
        if not self._by(relation, "a", "c", ("a", "b", "p"), ("b", "c", "q")) and not _is_equality(relation):
            return None
        steps = []
        for link in self._links(relation, goal[-2], goal[-1]):
            if not (proof := self._justified(relation, link)):
                return None
            steps.append((link.before, proof))
        return Chain(relation, steps, goal[-1]) if steps else None

    def composed(self, chain: Chain) -> Tree | None:
        """By the relation's transitivity."""
        proof: Tree | None = chain.steps[-1][1]
        for _, first in reversed(chain.steps[:-1]):
            proof = proof and self._by(chain.relation, "a", "c", ("a", "b", first), ("b", "c", proof))
        return proof

    def rewrites(self, goal: Tree) -> list[Tree]:
        """Equations for `rewrite`, which replaces every occurrence, after which the goal is easy."""
        relation, order = ("_≡_",), count()
        equations, largest = self._equations(relation), _size(goal) + 2 * _GROWTH
        waiting: list[tuple[int, int, Tree, list[Link]]] = [(0, next(order), goal, [])]
        seen, effort = {goal}, self._effort // (4 if _is_equality((head(goal),)) else 16)
        while waiting and effort > 0:
            _, _, current, links = heappop(waiting)
            for link in self._moves(current, equations):
                old, new = _at(current, link.path), _at(link.after, link.path)
                after = self._computation.normal(everywhere(current, old, new))
                if not link.path or after in seen or _size(after) > largest:
                    continue
                effort -= 1
                seen.add(after)
                if self._is_easy(after):
                    return [self._oriented(relation, each) or "_" for each in (*links, link)]
                if len(links) + 1 < LONGEST:
                    heappush(waiting, (_size(after) + 3 * len(links), next(order), after, [*links, link]))
        return []

    def _is_easy(self, goal: Tree) -> bool:
        if isinstance(goal, tuple) and _is_equality(goal[:-2]):
            return goal[-2] == goal[-1]
        self._effort_left = self._effort // 10
        return any(self._solve(goal, {}, 2, self._hypotheses))

    def _equations(self, relation: Relation) -> Equations:
        equations: Equations = defaultdict(list)
        is_symmetric = bool(self._by(relation, "b", "a", ("a", "b", "p")))
        for rule in (*self._hypotheses, *self._by_head[relation[0]]):
            each = rule.instance(self._unknowns)
            says = each.conclusion
            is_congruence = rule in self._lemmas and any(head(p) == relation[0] for _, p in each.premises)
            if isinstance(says, tuple) and says[:-2] == relation and not is_congruence:
                equations[_key(says[-2])].append((says[-2], says[-1], each, False))
                if is_symmetric:
                    equations[_key(says[-1])].append((says[-1], says[-2], each, True))
        return equations

    def _moves(self, term: Tree, equations: Equations) -> Iterator[Link]:
        for path, part in _parts(term):
            for old, new, rule, backwards in equations[_key(part)]:
                values, self._effort_left = unified(old, part, {}), self._effort // 10
                if values is not None:
                    values = next(self._all(rule.premises, values, 1, self._hypotheses), None)
                if values is not None and is_ground(result := substituted(new, values)):
                    proof = substituted(rule.term, values)
                    yield Link(term, _replaced(term, path, result), path, proof, backwards)

    def _links(self, relation: Relation, start: Tree, end: Tree) -> list[Link]:
        equations, order = self._equations(relation), count()
        is_symmetric = bool(self._by(relation, "b", "a", ("a", "b", "p")))
        reached: list[dict[Tree, list[Link]]] = [{start: []}, {end: []}]
        waiting = [[(0, next(order), start)], [(0, next(order), end)] if is_symmetric else []]
        largest, effort = max(_size(start), _size(end)) + _GROWTH, self._effort
        while any(waiting) and effort > 0:
            side = min((0, 1), key=lambda side: (not waiting[side], len(reached[side])))
            term = heappop(waiting[side])[2]
            for link in self._moves(term, equations):
                effort -= 1
                after = (
                    link.after if link.after in reached[1 - side] else self._computation.normal(link.after)
                )
                if after in reached[side] or _size(after) > largest:
                    continue
                links = reached[side][after] = [*reached[side][term], link]
                if after in reached[1 - side]:
                    return [*reached[0][after], *(each.reversed for each in reversed(reached[1][after]))]
                if len(links) < LONGEST:
                    heappush(waiting[side], (_size(after) + 3 * len(links), next(order), after))
        return []

    def _oriented(self, relation: Relation, link: Link) -> Tree | None:
        return self._by(relation, "b", "a", ("a", "b", link.proof)) if link.backwards else link.proof

    def _justified(self, relation: Relation, link: Link) -> Tree | None:
        before, after, path, proof = link.before, link.after, link.path, self._oriented(relation, link)
        if not path or proof is None:
            return proof
        cong = next((rule.term for rule in self._lemmas if _is_cong(rule)), None)
        if cong and _is_equality(relation):
            name = fresh("x", [Rule(leaf, "") for leaf in leaves(before)] + list(self._hypotheses))
            return cong, abstracted(Pi(name, "", ""), name, _replaced(before, path, name)), proof
        old, new = _at(before, path[:1]), _at(after, path[:1])
        inner = self._justified(relation, Link(old, new, path[1:], proof, False))
        return inner and self._by(relation, before, after, (old, new, inner))

    def _by(
        self, relation: Relation, left: Tree, right: Tree, *given: tuple[Tree, Tree, Tree]
    ) -> Tree | None:
        """By whatever lemma is the relation's symmetry, transitivity or congruence, from the given proofs."""
        facts = [Rule(f"#{index}", (*relation, a, b)) for index, (a, b, _) in enumerate(given)]
        proofs: Values = {f"#{index}": proof for index, (_, _, proof) in enumerate(given)}
        self._effort_left = self._effort
        for term, values in self._solve((*relation, left, right), {}, 2, [*facts, *self._hypotheses]):
            found = substituted(term, values)
            if all(name in leaves(found) for name in proofs):
                return substituted(_left_to_agda(found), proofs)
        return None


def _is_equality(relation: Relation) -> bool:
    return len(relation) == 1 and str(relation[0]).endswith("≡_")


def _left_to_agda(term: Tree) -> Tree:
    """The stand-ins for terms are not written."""
    if not isinstance(term, tuple):
        return term
    return (DATA, "_") if term[0] == DATA and term[1] in ("a", "b", "c") else tuple(map(_left_to_agda, term))


def _is_cong(rule: Rule) -> bool:
    says = conclusion(rule.type)
    explicit = [each.name for each in binders(rule.type) if each.bracket == "("]
    return isinstance(says, tuple) and len(explicit) == 2 and head(says[-1]) == head(says[-2]) == explicit[0]


def _size(tree: Tree) -> int:
    return sum(map(_size, tree)) if isinstance(tree, tuple) else 1


def _key(tree: Tree) -> Tree:
    """A rewrite from a bare unknown would apply everywhere, so nothing has its key."""
    return "suc" if isinstance(tree, str) and tree.isdigit() else head(tree)


def _parts(tree: Tree, path: Path = ()) -> Iterator[tuple[Path, Tree]]:
    yield path, tree
    if isinstance(tree, tuple) and tree[0] != "λ":
        for index, part in enumerate(tree[1:], 1):
            yield from _parts(part, (*path, index))


def _at(tree: Tree, path: Path) -> Tree:
    return _at(tree[path[0]], path[1:]) if path and isinstance(tree, tuple) else tree


def _replaced(tree: Tree, path: Path, new: Tree) -> Tree:
    if not path or not isinstance(tree, tuple):
        return new
    return (*tree[: path[0]], _replaced(tree[path[0]], path[1:], new), *tree[path[0] + 1 :])


def everywhere(tree: Tree, old: Tree, new: Tree) -> Tree:
    if tree == old:
        return new
    return (tree[0], *(everywhere(part, old, new) for part in tree[1:])) if isinstance(tree, tuple) else tree
