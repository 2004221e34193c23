"""Steps that replace a clause: by one with more patterns, by cases, by `with` or by `rewrite`.

Each is written as its clauses, and those that leave a goal end in `= ?`.
"""

from collections.abc import Iterator
from itertools import combinations, islice

from formalist.provers.agda.proving.goals import Sequent, is_sort
from formalist.provers.agda.proving.meanings import Meanings
from formalist.provers.agda.proving.site import HoleSite, words_in
from formalist.provers.agda.proving.trees import Pi, Tree, applied, binders, head, leaves, shown
from formalist.provers.agda.proving.workspace import Spot, Workspace
from formalist.provers.agda.tokens import short_name
from formalist.provers.proving import Step
from formalist.statement.terms import fresh_name

OPEN = " = ?"
_MOST_SPLITS = 4
_SCRUTINEES: dict[str, tuple[str, ...]] = {
    "Bool": ("true", "false"),
    "Dec": ("yes {}", "no ¬{}"),
    "_⊎_": ("inj₁ {}", "inj₂ {}"),
}
"""The patterns for each type, with a place for the name of the proof."""


class Clauses(Step):
    """A step that is no term."""


class Splitter:
    """Its methods are called within a turn of the session."""

    def __init__(self, site: HoleSite, workspace: Workspace, meanings: Meanings) -> None:
        self._site, self._workspace, self._meanings = site, workspace, meanings

    def left(self, spot: Spot) -> str | None:
        """Of the clause whose whole right side the spot is, if more can be added to it."""
        left = None if spot.path else spot.left or self._site.left
        return left if left and not {"with", "rewrite"} & set(left.split()) else None

    async def steps(self, spot: Spot, sequent: Sequent) -> list[Step]:
        if not (left := self.left(spot)):
            return []
        if isinstance(sequent.target, Pi):
            names = introduced(sequent)
            return [Clauses(f"{left} {names}{OPEN}", 0.08, 2)] if names else []
        depth = 0.15 * (spot.left or "").count("(")
        steps: list[Step] = [
            Clauses(clauses, cost + depth, 2)
            for variables, cost in _split_costs(sequent, left).items()
            if (clauses := await self.cases(spot, variables, sequent))
        ]
        for scrutinee in islice(dict.fromkeys(_scrutinees(sequent.target)), 2):
            if clauses := await self._with(spot, left, scrutinee, sequent):
                steps.append(Clauses(clauses, 0.35, 2))
        return steps

    async def cases(self, spot: Spot, variables: str, sequent: Sequent) -> str:
        """A hidden variable is only made a pattern. Agda does not do so for a generalized one in a λ."""
        hidden = [each.name for each in sequent.context if each.name == variables and not each.in_scope]
        clauses = await self._made(spot, variables)
        if hidden and not clauses and (left := self.left(spot)):
            name = self._site.name
            return f"{name} {{{variables} = {variables}}}{left.removeprefix(name)}{OPEN}" * bool(spot.left)
        return "\n".join(clauses)

    async def _made(self, spot: Spot, variables: str) -> list[str]:
        answer = await self._workspace.cases(spot, variables)
        if answer.get("variant") == "ExtendedLambda" and not spot.left:
            return []
        clauses = [" ".join(each.split()).replace(" → ?", OPEN) for each in answer.get("clauses", ())]
        # Agda writes a constructor that is out of scope with its whole path.
        is_written = all(word.count(".") < 2 for word in words_in(" ".join(clauses)))
        return [f"{self._site.name} {each.partition(' ')[2]}" for each in clauses] if is_written else []

    async def _with(self, spot: Spot, left: str, scrutinee: Tree, sequent: Sequent) -> str:
        [text, *_] = sequent.written(scrutinee)
        if not (type_ := await self._workspace.type_of(spot, text)):
            return ""
        proof = fresh_name(["p", "q", "r"], {each.name for each in sequent.context})
        patterns = [each.format(proof) for each in _SCRUTINEES.get(str(head(type_)), ())]
        if not patterns and (meaning := await self._meanings.of(head(type_))) and meaning.kind == "data":
            parts = self._meanings.parts(meaning).items()
            patterns = [shown(applied(name, *["_"] * arity(each))) for name, each in parts]
        lines = (f"... | {each}{OPEN}" for each in patterns)
        return "\n".join([f"{left} with {text}", *lines]) if patterns else ""


def lefts_of(split: Step) -> list[str]:
    """One for each goal. A clause under `with` comes with the line that it continues."""
    lines = split.text.splitlines()
    above = f"{lines[0]}\n" if " with " in lines[0] else ""
    return [above + line.removesuffix(OPEN) for line in lines if line.endswith(OPEN)]


def introduced(sequent: Sequent) -> str:
    """Names for the explicit arguments of the goal."""
    taken = [str(leaf) for each in sequent.context for leaf in (each.name, *leaves(each.type))]
    names: list[str] = []
    for each in binders(sequent.target):
        others = {other.name for other in binders(sequent.target) if other is not each}
        if each.bracket == "(":
            wishes = [each.name] if each.name else ["p", "q", "r"]
            names.append(fresh_name(wishes, {*taken, *names, *others}))
    return " ".join(names)


def arity(tree: Tree) -> int:
    return sum(each.bracket == "(" for each in binders(tree))


def _scrutinees(tree: Tree) -> Iterator[Tree]:
    """What a `with` or an `if` in the goal is stuck on, the innermost first."""
    if isinstance(tree, tuple) and tree[0] != "λ":
        yield from (each for part in tree[1:] for each in _scrutinees(part))
        stuck = {"|": tree[2:3], "if_then_else_": tree[1:2]}.get(str(tree[0]), ())
        for each in stuck:
            if isinstance(each, tuple) and "|" not in leaves(each):
                yield each[1] if short_name(str(each[0])) in ("does", "isYes", "⌊_⌋") else each


def _split_costs(sequent: Sequent, left: str) -> dict[str, float]:
    """A proof is split before the data that it is about, and data in the order that the goal has it."""
    patterns = words_in(left)
    order = [leaf for each in (sequent.target, *(e.type for e in sequent.context)) for leaf in leaves(each)]
    in_target, names = set(leaves(sequent.target)), {each.name for each in sequent.context}
    costs: dict[str, float] = {}
    data = []
    for each in sequent.context:
        is_open = isinstance(each.type, Pi) or is_sort(each.type) or head(each.type) in names
        if is_open or (each.in_scope and each.name not in patterns):
            continue
        if each.name in order:
            data.append(each)
        elif each.in_scope and isinstance(each.type, tuple):
            costs[each.name] = 0.4
    data.sort(key=lambda each: order.index(each.name))
    for rank, each in enumerate(data):
        costs[each.name] = 0.5 + 0.2 * rank + 0.5 * (not each.in_scope) + 0.4 * (each.name not in in_target)
    costs = dict(sorted(costs.items(), key=lambda item: item[1])[:_MOST_SPLITS])
    pairs = (f"{a.name} {b.name}" for a, b in combinations(data, 2) if a.in_scope and b.in_scope)
    return costs | dict.fromkeys(islice(pairs, 1), 0.9)
