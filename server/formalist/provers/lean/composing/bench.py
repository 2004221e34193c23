"""The steps that suit the gaps of an argument, which are many and mostly routine."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import replace

from formalist.provers.lean.composing import divisibility
from formalist.provers.lean.proving import equations, portfolio
from formalist.provers.lean.proving.bench import LeanBench
from formalist.provers.lean.proving.constraints import product_proof
from formalist.provers.lean.proving.libraries import MATHLIB, Library, library_of
from formalist.provers.lean.proving.shapes import (
    INTEGERS,
    NUMBERS,
    ORDERS,
    Formula,
    Shape,
)
from formalist.provers.proving import Goal, Job, Proposer, Step

_ROUTINE_COST = 0.35
_LATE_COST = 1.5
_RELATIONS = (*ORDERS, "Eq", "Ne", "Dvd.dvd")
_MOST_LAWS = 6
_HINT_SECONDS = 4
"""A hint runs several closers, which a slow machine does not fit into the usual second."""


class ArgumentBench(LeanBench):
    """Most steps of an argument are routine arithmetic, so its closers go before the simplifier."""

    async def portfolio(self, goal: Goal) -> Sequence[Job]:
        if goal in self.goals or not (shape := await self.shape(goal)):
            return await super().portfolio(goal)
        # A bare `grind` fails slowly on an inequality, while most equations need no squares or products.
        cost = 0.45 if shape.target.head == "Eq" else 0.2
        return [*await asyncio.to_thread(_portfolio, shape), Proposer(cost, self.certified)]


def _portfolio(shape: Shape) -> list[Step]:
    library = library_of(shape)
    hints = [*_signs(shape, library), *_instances(shape), *divisibility.steps(shape, library)]
    hints += [replace(step, cost=0.33) for step in equations.steps(shape)]
    if shape.target.head == "Eq" and "grobner" in shape.available and library is not MATHLIB:
        hints.append(Step("grobner", 0.31))
    costs = _costs(shape, library)
    # Cut short, as slices of time are, `exact?` goes on indexing and holds up every other request.
    usual = (step for step in portfolio.portfolio(shape) if step.text != "exact?")
    return [
        *(replace(step, seconds=_HINT_SECONDS) for step in hints),
        *(replace(step, cost=costs.get(step.text, step.cost)) for step in usual),
    ]


def _costs(shape: Shape, library: Library) -> dict[str, float]:
    """An argument has many steps, so even a quick failure at each of them adds up."""
    costs = {"rfl": _LATE_COST}
    if not any(shape.target in (claim, *claim.conjuncts()) for _, claim in shape.hypotheses):
        costs["assumption"] = _LATE_COST
    if not _is_arithmetic(shape.target):
        return costs | {"omega": _LATE_COST, "simp": 0.5}
    about = shape.parts if shape.target.head == "False" else shape.target.parts()
    if not any(part.operand_type in INTEGERS for part in about if part.head in _RELATIONS):
        costs["omega"] = _LATE_COST
    return costs | dict.fromkeys((library.closer, "ring", "positivity"), _ROUTINE_COST) | {"simp": 0.55}


def _is_arithmetic(claim: Formula) -> bool:
    if claim.head in ("And", "Or", "Not"):
        return all(map(_is_arithmetic, claim.args))
    return claim.head == "False" or (claim.head in _RELATIONS and claim.operand_type in NUMBERS)


def _signs(shape: Shape, library: Library) -> Iterator[Step]:
    """Of a square or a product, as it stands."""
    target = shape.target
    if target.head not in ORDERS or target.sides[0].value != 0:
        return
    known = {
        claim.sides[1]: name
        for name, claim in shape.hypotheses
        if claim.head in ORDERS and claim.sides[0].value == 0 and claim.is_strict == target.is_strict
    }

    def sign(term: Formula) -> str:
        if term in known:
            return known[term]
        if term.head == "HMul.hMul":
            return product_proof(list(map(sign, term.args)), library, is_strict=target.is_strict)
        is_square = term.head == "HPow.hPow" and term.args[1].value == 2
        return library.square if is_square and not target.is_strict else f"by {library.closer}"

    if not (proof := sign(target.sides[1])).startswith("by "):
        yield Step(f"exact {proof}", 0.2)


def _instances(shape: Shape) -> Iterator[Step]:
    """As in "Put x = 0", which gives a law's instance as it stands."""
    laws = [name for name, claim in shape.hypotheses if claim.head == "forall"]
    return (Step(f"exact {name} ..", 0.22) for name in laws[:_MOST_LAWS])
