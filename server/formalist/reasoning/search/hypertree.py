"""The AND/OR hypertree of HyperTree Proof Search.

A goal is proved by any one of its edges, and an edge needs all its goals. Equal goals are one node.
"""

import heapq
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import count

from formalist.provers.proving import Goal, Job, Outcome, Proof

DEPTH_COST = 0.2
KEPT_SHARE = 0.7
"""Of a step's cost, once it is known to run."""
DETOUR_COST = 1.0
"""Of any other way than a safe step that has run."""
COST_PER_SECOND = 1.2
"""An edge grows dearer with the time spent under it, which turns the search to others."""


@dataclass(eq=False, slots=True)
class Node:
    goal: Goal
    waiting: list[tuple[float, int, Job]] = field(default_factory=list)
    """A heap."""
    offered: set[Job] = field(default_factory=set)
    edges: list["Edge"] = field(default_factory=list)
    proof: Proof | None = None


@dataclass(eq=False, slots=True)
class Edge:
    outcome: Outcome
    children: list[Node]
    cost: float
    seconds: float = 0


@dataclass(frozen=True, slots=True)
class Choice:
    cost: float
    """Of the job and of the way to it."""
    node: Node
    path: tuple[Edge, ...]


class Hypertree:
    """Every new goal gets its obvious steps and the `first` jobs."""

    def __init__(self, *first: Job) -> None:
        self._first = first
        self._nodes: dict[Goal, Node] = {}
        self._order = count()

    def node(self, goal: Goal) -> Node:
        if goal not in self._nodes:
            node = self._nodes[goal] = Node(goal)
            self.offer(node, [*goal.obvious, *self._first])
        return self._nodes[goal]

    def offer(self, node: Node, jobs: Iterable[Job], base: float = 0) -> None:
        for job in jobs:
            if job not in node.offered:
                node.offered.add(job)
                heapq.heappush(node.waiting, (base + job.cost, next(self._order), job))

    def cheapest(self, root: Node) -> Choice | None:
        """Of an edge's goals only the first open one is worked on: if that fails, the rest were in vain."""
        found: dict[Node, Choice | None] = {}

        def under(node: Node) -> Choice | None:
            if node not in found:
                found[node] = None
                safe = next((edge for edge in node.edges if edge.outcome.step.safe), None)
                detour = DETOUR_COST if safe else 0
                choices = [Choice(node.waiting[0][0] + detour, node, ())] if node.waiting else []
                for edge in node.edges:
                    child = next((child for child in edge.children if not child.proof), None)
                    if child and (best := under(child)):
                        own = 0 if edge is safe else edge.cost + detour
                        cost = own + COST_PER_SECOND * edge.seconds + best.cost
                        choices.append(Choice(cost, best.node, (edge, *best.path)))
                found[node] = min(choices, key=lambda choice: choice.cost, default=None)
            return found[node]

        return None if root.proof else under(root)

    def take(self, node: Node) -> tuple[float, Job]:
        cost, _, job = heapq.heappop(node.waiting)
        return cost, job

    def put_back(self, node: Node, cost: float, job: Job) -> None:
        """One that was taken and did not finish."""
        node.offered.discard(job)
        self.offer(node, [job], cost - job.cost)

    def expand(self, node: Node, outcome: Outcome, cost: float) -> None:
        """A step that leaves its own goal, or the same goals as another, adds nothing."""
        goals = outcome.goals
        if outcome.status != "ran" or node.goal in goals or not all(goal.independent for goal in goals):
            return
        if goals and any(edge.outcome.goals == goals for edge in node.edges):
            return
        node.edges.append(Edge(outcome, [self.node(goal) for goal in goals], KEPT_SHARE * cost + DEPTH_COST))
        self._propagate()

    def prune(self, unwanted: Callable[[Goal, Outcome], bool]) -> None:
        for node in self._nodes.values():
            node.edges = [edge for edge in node.edges if not unwanted(node.goal, edge.outcome)]
            node.proof = None
        self._propagate()

    def _propagate(self) -> None:
        """Proofs are built from finished proofs only, so a cycle among goals never becomes one."""
        changed = True
        while changed:
            changed = False
            for node in reversed(self._nodes.values()):
                finished = (edge for edge in node.edges if all(child.proof for child in edge.children))
                if not node.proof and (edge := next(finished, None)):
                    node.proof = Proof(edge.outcome.step, tuple(child.proof for child in edge.children))
                    changed = True
