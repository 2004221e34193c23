"""Proof terms from rules: backward chaining, and chains of rewrites in any equivalence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, islice

from formalist.provers.agda.proving.rules import DATA, Rule, Values, unified
from formalist.provers.agda.proving.trees import Pi, Tree, binders, conclusion, head, leaves, substituted
from formalist.statement.terms import fresh_name

DEEPEST = 4
LONGEST_CHAIN = 6
_GROWTH = 4
"""How many symbols larger than the goal's sides a term in a chain may be."""
_ABSURDITY = ("⊥-elim", "contradiction")

Path = tuple[int, ...]
Link = tuple[Tree, Tree, Path, Tree, bool]
"""From a term to a term, at a path, by a proof, and whether that is read backwards."""


class Derivation:
    """`effort` bounds the rules that each search tries, so that its result does not depend on time."""

    def __init__(self, hypotheses: Sequence[Rule], lemmas: Sequence[Rule], effort: int) -> None:
        self._hypotheses, self._lemmas, self._effort, self._left = hypotheses, lemmas, effort, effort
        self._unknowns = count()
        self._by_head: dict[Tree | None, list[Rule]] = defaultdict(list)
        for rule in sorted(lemmas, key=lambda rule: sum(not each.name for each in binders(rule.type))):
            self._by_head[rule.head].append(rule)

    def proofs(self, goal: Tree, most: int) -> list[Tree]:
        """The shallowest ones."""
        self._left = self._effort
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
            if all(map(_is_ground, premises)) and not any(_is_flipped(each, goal) for each in premises):
                yield substituted(instance.term, values | {proof: "?" for proof, _ in instance.premises})

    def chain(self, goal: Tree, facts: Sequence[Rule] = ()) -> Tree | None:
        """It rewrites from both sides of the goal until they meet."""
        if isinstance(goal, Pi):
            body = self.chain(goal.body, [Rule(goal.name, goal.domain), *facts]) if goal.name else None
            return body and _abstracted(goal, goal.name, body)
        if not isinstance(goal, tuple) or len(goal) < 3:
            return None
        relation, facts = goal[:-2], [*facts, *self._hypotheses]
        self._left = self._effort
        if not self._by(relation, "a", "c", ("a", "b", "p"), ("b", "c", "q")):
            return None
        links = self._links(relation, goal[-2], goal[-1], facts)
        if not links:
            return None
        proof = self._justified(relation, links[-1])
        for link in reversed(links[:-1]):
            first = self._justified(relation, link)
            proof = proof and first and self._by(relation, "a", "c", ("a", "b", first), ("b", "c", proof))
        return proof

    def _solve(
        self, goal: Tree, values: Values, depth: int, facts: Sequence[Rule]
    ) -> Iterator[tuple[Tree, Values]]:
        goal = substituted(goal, values)
        if isinstance(goal, Pi):
            name = _fresh(goal.name or "h", facts)
            body = substituted(goal.body, {goal.name: name})
            for term, found in self._solve(body, values, depth, [Rule(name, goal.domain), *facts]):
                yield _abstracted(goal, name, substituted(term, found)), found
            return
        first = head(goal)
        if isinstance(goal, tuple) and first == DATA:
            stated = next((rule.type for rule in facts if rule.term == goal[1]), "")
            if (fits := unified(goal[2], stated, values)) is not None:
                yield goal[1], fits
            return
        rules = [rule for rule in facts if isinstance(first, int) or rule.head == first]
        rules += self._by_head[first] if not isinstance(first, int) else []
        if first != "⊥" and depth > 1 and _is_ground(goal) and any(rule.head == "⊥" for rule in facts):
            rules += [rule for rule in self._by_head[None] if rule.term in _ABSURDITY]
        for rule in rules:
            self._left -= 1
            if self._left < 0:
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
        for term, found in islice(ways, 1 if _is_ground(substituted(premise, values)) else None):
            yield from self._all(rest, {**found, proof: term}, depth, facts)

    def _links(self, relation: tuple[Tree, ...], start: Tree, end: Tree, facts: Sequence[Rule]) -> list[Link]:
        rewrites: dict[Tree, list[tuple[Tree, Tree, Tree, Sequence[tuple[int, Tree]], bool]]] = defaultdict(
            list
        )
        is_symmetric = bool(self._by(relation, "b", "a", ("a", "b", "p")))
        for rule in (*facts, *self._by_head[relation[0]]):
            each = rule.instance(self._unknowns)
            says = each.conclusion
            is_congruence = rule in self._lemmas and any(head(p) == relation[0] for _, p in each.premises)
            if isinstance(says, tuple) and says[:-2] == relation and not is_congruence:
                for old, new, backwards in [(says[-2], says[-1], False), (says[-1], says[-2], True)]:
                    if is_symmetric or not backwards:
                        rewrites[_key(old)].append((old, new, each.term, each.premises, backwards))
        reached: list[dict[Tree, list[Link]]] = [{start: []}, {end: []}]
        largest, self._left = max(_size(start), _size(end)) + _GROWTH, self._effort * 2
        waiting: list[list[Tree]] = [[start], [end] if is_symmetric else []]
        while any(waiting) and self._left > 0:
            side = min((0, 1), key=lambda side: (not waiting[side], len(reached[side])))
            term = min(waiting[side], key=lambda each: _size(each) + 3 * len(reached[side][each]))
            waiting[side].remove(term)
            for path, part in _parts(term):
                for old, new, proof, premises, backwards in rewrites[_key(part)]:
                    self._left -= 1
                    values = unified(old, part, {})
                    values = None if values is None else next(self._all(premises, values, 1, facts), None)
                    if values is None or not _is_ground(result := substituted(new, values)):
                        continue
                    after = _replaced(term, path, result)
                    if after in reached[side] or _size(after) > largest:
                        continue
                    links = [*reached[side][term], (term, after, path, substituted(proof, values), backwards)]
                    reached[side][after] = links
                    if after in reached[1 - side]:
                        back = [
                            (b, a, at, by, not flip) for a, b, at, by, flip in reversed(reached[1][after])
                        ]
                        return [*reached[0][after], *back]
                    waiting[side] += [after] if len(links) < LONGEST_CHAIN else []
        return []

    def _justified(self, relation: tuple[Tree, ...], link: Link) -> Tree | None:
        before, after, path, proof, backwards = link
        turned = self._by(relation, "b", "a", ("a", "b", proof)) if backwards else proof
        if not path or turned is None:
            return turned
        cong = next(
            (rule.term for rule in self._lemmas if str(rule.term).endswith("cong") and _is_cong(rule)), None
        )
        if cong and str(relation[0]).endswith("≡_"):
            name = _fresh("x", [Rule(leaf, "") for leaf in leaves(before)] + list(self._hypotheses))
            context = _abstracted(Pi(name, "", ""), name, _replaced(before, path, name))
            return cong, context, turned
        assert isinstance(before, tuple) and isinstance(after, tuple)
        old, new = before[path[0]], after[path[0]]
        inner = self._justified(relation, (old, new, path[1:], turned, False))
        return inner and self._by(relation, before, after, (old, new, inner))

    def _by(
        self,
        relation: tuple[Tree, ...],
        left: Tree,
        right: Tree,
        *given: tuple[Tree, Tree, Tree],
        depth: int = 2,
    ) -> Tree | None:
        """By whatever lemma is the relation's symmetry, transitivity or congruence, from the given proofs."""
        facts = [Rule(f"#{index}", (*relation, a, b)) for index, (a, b, _) in enumerate(given)]
        proofs: Values = {f"#{index}": proof for index, (_, _, proof) in enumerate(given)}
        self._left = self._effort
        for term, values in self._solve((*relation, left, right), {}, depth, [*facts, *self._hypotheses]):
            found = substituted(term, values)
            if all(name in leaves(found) for name in proofs):
                return substituted(_left_to_agda(found), proofs)
        return None


def _left_to_agda(term: Tree) -> Tree:
    """The stand-ins for terms are not written."""
    if not isinstance(term, tuple):
        return term
    return (DATA, "_") if term[0] == DATA and term[1] in ("a", "b", "c") else tuple(map(_left_to_agda, term))


def _is_cong(rule: Rule) -> bool:
    says = conclusion(rule.type)
    explicit = [each.name for each in binders(rule.type) if each.bracket == "("]
    return isinstance(says, tuple) and len(explicit) == 2 and head(says[-1]) == explicit[0]


def _is_flipped(premise: Tree, goal: Tree) -> bool:
    return isinstance(goal, tuple) and premise in (goal, (*goal[:-2], goal[-1], goal[-2]))


def _abstracted(binder: Pi, name: str, body: Tree) -> Tree:
    if binder.bracket != "(":
        return substituted(body, {name: "_"})
    if isinstance(body, tuple) and body[0] != "λ" and body[-1] in (name, (DATA, name)):
        shorter = body[:-1] if len(body) > 2 else body[0]
        if name not in leaves(shorter) and "_" not in str(body[0]):
            return shorter
    return ("λ", name, *body[1:]) if isinstance(body, tuple) and body[0] == "λ" else ("λ", name, body)


def _fresh(name: str, facts: Sequence[Rule]) -> str:
    return fresh_name([name], {str(rule.term) for rule in facts})


def _is_ground(tree: Tree) -> bool:
    return not any(isinstance(leaf, int) for leaf in leaves(tree))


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


def _replaced(tree: Tree, path: Path, new: Tree) -> Tree:
    if not path or not isinstance(tree, tuple):
        return new
    return (*tree[: path[0]], _replaced(tree[path[0]], path[1:], new), *tree[path[0] + 1 :])
