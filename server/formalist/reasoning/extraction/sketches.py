"""A sketch: an argument laid over a goal, with the goals that it leaves to proof search.

Each step is a hypothesis of those after it whether it is proved or not, so no gap waits for another.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from formalist.provers.composing import Composition, Split
from formalist.provers.protocols import Inexpressible
from formalist.provers.proving import Goal, Proof
from formalist.reasoning.extraction.steps import Line
from formalist.statement.argument import Cases, Have, Introduce, Obtain, Witness

Role = tuple[Line | None, int]
"""Which of a move's goals it is. The theorem's own has no move."""
CONCLUSION: Role = (None, 0)


@dataclass(frozen=True, slots=True)
class Gap:
    goal: Goal
    role: Role
    """The same in every sketch of the argument, while the goal changes with the hypotheses."""


@dataclass(frozen=True, slots=True)
class Fork:
    line: Line
    goal: Goal
    split: Split
    parts: tuple["Sketch", ...]


Sketch = Gap | Fork


def nodes(sketch: Sketch) -> Iterator[Sketch]:
    yield sketch
    if isinstance(sketch, Fork):
        for part in sketch.parts:
            yield from nodes(part)


def gaps(sketch: Sketch) -> list[Gap]:
    return [node for node in nodes(sketch) if isinstance(node, Gap)]


def forks(sketch: Sketch) -> list[Fork]:
    return [node for node in nodes(sketch) if isinstance(node, Fork)]


def assembled(sketch: Sketch, proofs: Mapping[Goal, Proof]) -> Proof | None:
    if isinstance(sketch, Gap):
        return proofs.get(sketch.goal)
    return sketch.split.joined([assembled(part, proofs) for part in sketch.parts])


class Sketcher:
    def __init__(self, composition: Composition) -> None:
        self._composition = composition
        self._splits: dict[tuple[Goal, Line], Split | str] = {}
        self._opening = Line(Introduce(()), 0)
        """Prose takes the variables and premises of what it proves for granted."""

    async def sketch(
        self, lines: Sequence[Line], without: Collection[Line] = (), late: Collection[Line] = ()
    ) -> Sketch:
        """The `late` steps go after their neighbours. A step that fits no sketch is marked as rejected."""

        async def branch(goal: Goal, lines: Sequence[Line], role: Role) -> Sketch:
            kept = [line for line in lines if not (line.is_dropped or line in without)]
            kept.sort(key=lambda line: 2 if line.branches and not line.is_claim else line in late)
            if kept and not isinstance(kept[0].move, Introduce):
                kept.insert(0, self._opening)
            return await sequence(goal, kept, role)

        async def sequence(goal: Goal, lines: Sequence[Line], role: Role) -> Sketch:
            for index, line in enumerate(lines, 1):
                split = await self._split(goal, line)
                if isinstance(split, str):
                    if not (without or late or line is self._opening):
                        line.drop("rejected", f"{split[:1].upper()}{split[1:].rstrip('.')}.")
                    continue
                if line.is_claim:
                    line.claim = " ".join(split.goals[0].text.rpartition("⊢")[2].split())
                own = [[], *line.branches] if isinstance(line.move, Obtain | Cases) else line.branches
                parts = [await branch(split.goals[n], moves, (line, n)) for n, moves in enumerate(own)]
                if isinstance(line.move, Have | Obtain | Introduce | Witness):
                    next_role = (line, 0) if isinstance(line.move, Witness) else role
                    parts.append(await sequence(split.goals[-1], lines[index:], next_role))
                return Fork(line, goal, split, tuple(parts))
            return Gap(goal, role)

        return await branch(self._composition.bench.goals[0], lines, CONCLUSION)

    async def _split(self, goal: Goal, line: Line) -> Split | str:
        if (goal, line) not in self._splits:
            try:
                self._splits[goal, line] = await self._composition.split(goal, line.move, line.label)
            except Inexpressible as reason:
                self._splits[goal, line] = str(reason)
        return self._splits[goal, line]
