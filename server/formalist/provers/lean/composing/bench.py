"""Steps for what informal proofs state without a reason: signs of squares and products, parity, witnesses."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, permutations

from formalist.provers.lean.proving.bench import LeanBench
from formalist.provers.lean.proving.inequalities import CORE, MATHLIB, Library
from formalist.provers.lean.proving.shapes import INTEGERS, NUMBERS, ORDERS, Formula, Shape
from formalist.provers.proving import Goal, Step

_ROUTINE_COST = 0.35
_MOST_WITNESSES = 6
_PARITIES = {"Even": ("even_iff", 0), "Odd": ("odd_iff", 1)}


class ArgumentBench(LeanBench):
    """Most steps of an argument are routine arithmetic, so its closers go before the simplifier."""

    async def portfolio(self, goal: Goal) -> list[Step]:
        steps = await super().portfolio(goal)
        if goal in self.goals or not (shape := await self.shape(goal)):
            return steps
        library = MATHLIB if "linarith" in shape.available else CORE
        routine = (library.closer, "ring", "positivity") if shape.target.operand_type in NUMBERS else ()
        usual = [replace(step, cost=_ROUTINE_COST) if step.text in routine else step for step in steps]
        return [*_signs(shape, library), *_witnesses(shape), *_parities(shape, library), *usual]


def _signs(shape: Shape, library: Library) -> Iterator[Step]:
    target = shape.target
    if target.head not in ORDERS:
        return
    small, large = target.args[::-1] if target.head in ("GE.ge", "GT.gt") else target.args
    if small.value == 0 and large.head in ("HPow.hPow", "HMul.hMul"):
        proof = _sign(large, "pos" if target.head in ("LT.lt", "GT.gt") else "nonneg", library)
        if not proof.startswith("by "):
            yield Step(f"exact {proof}", 0.25)


def _sign(term: Formula, sign: str, library: Library) -> str:
    if term.head == "HMul.hMul":
        left, right = (_sign(factor, sign, library) for factor in term.args)
        return f"{library.prefix}mul_{sign} ({left}) ({right})"
    is_square = term.head == "HPow.hPow" and term.args[1].value == 2
    return library.square if is_square and sign == "nonneg" else f"by {library.closer}"


def _witnesses(shape: Shape) -> Iterator[Step]:
    """For "write b = ak and d = al": those of the hypotheses, or else a quotient."""
    body, count = shape.target, 0
    while body.head == "exists":
        body, count = body.args[0], count + 1
    sources = [
        each.name
        for each in shape.locals
        if each.name and each.claim and each.data and each.data.name == "Exists"
    ]
    names = shape.fresh(["u", "v", "w"][:count])
    for chosen in islice(permutations(sources, count), _MOST_WITNESSES) if 0 < count == len(names) else ():
        opened = [f"obtain ⟨{name}, _⟩ := {source}" for name, source in zip(names, chosen, strict=True)]
        yield Step("\n".join([*opened, f"exact ⟨{', '.join(names)}, by grind⟩"]), 0.33)
    if count == 1 and shape.target.type in INTEGERS and body.head == "Or":
        equation = body.args[0]
        factors = (part.args[0].value for part in equation.parts() if part.head == "HMul.hMul")
        if equation.head == "Eq" and (modulus := next(filter(None, factors), None)):
            yield Step(f"refine ⟨{equation.args[0].written(70)} / {modulus}, ?_⟩", 0.4)


def _parities(shape: Shape, library: Library) -> Iterator[Step]:
    """As remainders, which `omega` and `grind` decide. Only Mathlib has the lemmas that say so."""
    claims = (shape.target, *shape.facts)
    heads = [
        head for head in _PARITIES if any(part.head == head for claim in claims for part in claim.parts())
    ]
    types = dict.fromkeys(each.type for each in shape.variables if each.type in INTEGERS)
    for type_ in types if heads else ():
        names = [_PARITIES[head][0] for head in heads]
        if library is MATHLIB:
            yield Step(f"simp only [{', '.join(f'{type_}.{name}' for name in names)}] at *", 0.5)
            continue
        proof = "⟨fun ⟨_, _⟩ => by omega, fun _ => ⟨a / 2, by omega⟩⟩"
        lines = [
            f"have {_PARITIES[head][0]} (a : {type_}) : {head} a ↔ a % 2 = {_PARITIES[head][1]} :=\n  {proof}"
            for head in heads
        ]
        yield Step("\n".join([*lines, f"simp only [{', '.join(names)}] at *"]), 0.7)
