"""Steps for what informal proofs state without a reason: signs of squares and products, parity, witnesses."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, permutations

from formalist.provers.lean.proving.bench import LeanBench
from formalist.provers.lean.proving.inequalities import CORE, MATHLIB, Library
from formalist.provers.lean.proving.shapes import (
    INTEGERS,
    NUMBERS,
    ORDERED_FIELDS,
    ORDERS,
    Data,
    Formula,
    Shape,
)
from formalist.provers.proving import Goal, Step

_ROUTINE_COST = 0.35
_MOST_WITNESSES = 6
_MOST_HINTS = 6
_HINT_SECONDS = 4
"""A hint runs several closers, which a slow machine does not fit into the usual second."""
_PARITIES = {"Even": ("even_iff", 0), "Odd": ("odd_iff", 1)}
_BY_HALVING = "⟨fun ⟨_, _⟩ => by omega, fun _ => ⟨a / 2, by omega⟩⟩"


class ArgumentBench(LeanBench):
    """Most steps of an argument are routine arithmetic, so its closers go before the simplifier."""

    async def portfolio(self, goal: Goal) -> list[Step]:
        steps = await super().portfolio(goal)
        if goal in self.goals or not (shape := await self.shape(goal)):
            return steps
        library = MATHLIB if "linarith" in shape.available else CORE
        routine = (library.closer, "ring", "positivity") if shape.target.operand_type in NUMBERS else ()
        # Cut short, as slices of time are, `exact?` goes on indexing and holds up every other request.
        steps = [step for step in steps if step.text != "exact?"]
        usual = [replace(step, cost=_ROUTINE_COST) if step.text in routine else step for step in steps]
        hints = [*_signs(shape, library), *_evident(shape, library)]
        hints += [*_witnesses(shape), *_parities(shape, library)]
        return [*(replace(step, seconds=_HINT_SECONDS) for step in hints), *usual]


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


def _evident(shape: Shape, library: Library) -> Iterator[Step]:
    """What a reader sees at once: no square or natural number is negative, and `x^(n+1)` is `x^n * x`."""
    parts = [part for part in dict.fromkeys(shape.parts) if part.type in NUMBERS and "✝" not in repr(part)]
    powers = [part for part in parts if part.head == "HPow.hPow"]
    squares = [
        f"have : 0 ≤ {part.written()} := {library.square}"
        for part in powers
        if part.args[1].value == 2 and part.type in ("Int", *ORDERED_FIELDS) and part.args[0].value is None
    ]
    if squares and shape.target.head not in ORDERS:
        yield Step("\n".join([*squares[-_MOST_HINTS:], library.closer]), 0.6)
    cast = "Nat.cast_nonneg _" if library is MATHLIB else f"{library.prefix}natCast_nonneg"
    hints = {
        f"0 ≤ {part.written()}": cast
        for part in parts
        if part.head == "Nat.cast" and part.type in ORDERED_FIELDS
    }
    for part in powers:
        base, exponent = part.args
        if exponent.head == "HAdd.hAdd" and exponent.args[1].value == 1 and base.value is None:
            lower = part.model_copy(update={"args": (base, exponent.args[0])})
            hints[f"{part.written()} = {lower.written()} * {base.written(71)}"] = "by grind"
    known = {fact.written() for fact in shape.facts if fact.head in ("Eq", "LE.le")}
    lines = [f"have : {claim} := {proof}" for claim, proof in hints.items() if claim not in known]
    if lines and shape.target.head in ORDERS:
        yield Step("\n".join(lines[:_MOST_HINTS]), 0.65)


def _witnesses(shape: Shape) -> Iterator[Step]:
    """For "write b = ak and d = al", those of the hypotheses. For "= 2(…), which is even", that factor."""
    body, count = shape.target, 0
    while body.head == "exists":
        body, count = body.args[0], count + 1
    sources = [each.name for each in shape.locals if each.name and each.claim and _is_existential(each.data)]
    names = shape.fresh(["u", "v", "w"][:count])
    for chosen in islice(permutations(sources, count), _MOST_WITNESSES) if 0 < count == len(names) else ():
        opened = [f"obtain ⟨{name}, _⟩ := {source}" for name, source in zip(names, chosen, strict=True)]
        yield Step("\n".join([*opened, f"exact ⟨{', '.join(names)}, by grind⟩"]), 0.33)
    if not count and _is_existential(shape.data):
        products = (_product(fact.args[1]) for fact in reversed(shape.facts) if fact.head == "Eq")
        for product in islice(filter(None, products), 2):
            yield Step(f"exact ⟨{product.args[1].written()}, by grind⟩", 0.33)
    if body.head == "Or" and (quotient := _quotient(shape.target)):
        yield Step(f"refine ⟨{quotient}, ?_⟩", 0.4)


def _is_existential(data: Data | None) -> bool:
    return data is not None and data.name == "Exists"


def _product(term: Formula) -> Formula | None:
    """Of `a * b` or `a * b + c`."""
    leading = term.args[0] if term.head == "HAdd.hAdd" else term
    return leading if leading.head == "HMul.hMul" else None


def _quotient(target: Formula) -> str | None:
    """The witness of `∃ k, n = m * k + r`, or of several such cases."""
    if target.head != "exists" or target.type not in INTEGERS:
        return None
    equation = target.args[0].args[0] if target.args[0].head == "Or" else target.args[0]
    product = _product(equation.args[1]) if equation.head == "Eq" else None
    return f"{equation.args[0].written(70)} / {product.args[0].written(71)}" if product else None


def _parities(shape: Shape, library: Library) -> Iterator[Step]:
    """As remainders, which `omega` and `grind` decide. Only Mathlib has the lemmas that say so."""
    mentioned = {part.head for part in shape.parts}
    used = {head: each for head, each in _PARITIES.items() if head in mentioned}
    for type_ in dict.fromkeys(each.type for each in shape.variables if used and each.type in INTEGERS):
        names = ", ".join(f"{type_}.{name}" if library is MATHLIB else name for name, _ in used.values())
        lines = [
            f"have {name} (a : {type_}) : {head} a ↔ a % 2 = {remainder} :=\n  {_BY_HALVING}"
            for head, (name, remainder) in used.items()
            if library is not MATHLIB
        ]
        text = "\n".join([*lines, f"simp only [{names}] at *"])
        quotient = _quotient(shape.target)
        yield Step(f"{text}\nexact ⟨{quotient}, by omega⟩" if quotient else f"{text}\nomega", 0.42)
        yield Step(text, 0.8)
