"""Steps for whole numbers: quotients as witnesses, residues, and finitely many cases."""

from collections.abc import Iterator
from math import lcm, prod

from formalist.provers.lean.proving.shapes import INTEGERS, ORDERS, Formula, Shape
from formalist.provers.proving import Step

MOST_RESIDUES = 12
_MOST_CASES = 20
_MOST_DECIDED = 1_500
_LARGEST_RANGE = 1_100
_PARITIES = ("Even", "Odd")


def steps(shape: Shape) -> Iterator[Step]:
    yield from _residues(shape)
    yield from _factors(shape)
    yield from _zero_products(shape)
    yield from _bounded(shape)


def moduli(formulas: list[Formula]) -> list[int]:
    found = []
    for part in (part for formula in formulas for part in formula.parts()):
        if part.head in ("HMod.hMod", "Dvd.dvd"):
            found.append(part.args[1 if part.head == "HMod.hMod" else 0].value)
        elif part.head == "HDiv.hDiv" and part.type in INTEGERS:
            found.append(part.args[1].value)
        elif part.head in _PARITIES:
            found.append(2)
    return [modulus for modulus in dict.fromkeys(found) if modulus and modulus > 1]


def _residues(shape: Shape) -> Iterator[Step]:
    """Writes a variable as `m * k + r`. Powers of it then expand into multiples of `m` and a number."""
    [k] = shape.fresh(["k"])
    variables = [each.name for each in shape.variables if each.type in INTEGERS]
    known = set()
    for fact in shape.facts:
        if fact.head == "Eq" and fact.args[0].head == "HMod.hMod" and fact.args[1].value is not None:
            (x, modulus), r = fact.args[0].args, fact.args[1].value
            if x.text in variables and modulus.value:
                known.add(x.text)
                claim = f"{x.text} = {modulus.value} * {k} + {r}"
                yield Step(
                    f"obtain ⟨{k}, rfl⟩ : ∃ {k}, {claim} := ⟨{x.text} / {modulus.value}, by omega⟩", 1.1
                )
    found = moduli([shape.target, *shape.facts])
    wanted = [m for m in dict.fromkeys([lcm(*found), *found]) if 1 < m <= MOST_RESIDUES][:2]
    for name in [name for name in variables if name not in known][:3]:
        for m in wanted:
            yield Step(by_residue(name, m, k), 1.7 + m / 20)


def by_residue(name: str, modulus: int, k: str) -> str:
    cases = " ∨ ".join(f"{name} = {modulus} * {k}" + (f" + {r}" if r else "") for r in range(modulus))
    pattern = " | ".join(["rfl"] * modulus)
    return f"obtain ⟨{k}, {pattern}⟩ : ∃ {k}, {cases} := ⟨{name} / {modulus}, by omega⟩"


def _factors(shape: Shape) -> Iterator[Step]:
    """Where two variables have a known product, one is bounded and gives the other."""
    for name, claim in shape.hypotheses:
        if claim.head != "Eq" or claim.operand_type != "Nat" or claim.args[0].head != "HMul.hMul":
            continue
        (x, y), product = claim.args[0].args, claim.args[1].value
        if x.head == y.head == "variable" and x != y and product and product < _LARGEST_RANGE:
            [h] = shape.fresh([f"h{x.text}"])
            lines = [
                f"have {h} : {x.text} < {product + 1} :=",
                f"  Nat.lt_succ_of_le (Nat.le_of_dvd (by decide) ⟨{y.text}, {name}.symm⟩)",
                f"obtain rfl : {product} / {x.text} = {y.text} :=",
                f"  Nat.div_eq_of_eq_mul_right (Nat.pos_of_ne_zero (by rintro rfl; omega)) {name}.symm",
            ]
            yield Step("\n".join(lines), 1.1, safe=True)


def _zero_products(shape: Shape) -> Iterator[Step]:
    """`grind` knows that a factor is zero only in a field."""
    for fact in shape.facts:
        if fact.head == "Eq" and fact.operand_type in INTEGERS:
            product, value = fact.args
            if product.head == "HMul.hMul" and value.value == 0:
                yield Step(f"have := {product.type}.mul_eq_zero.1 (show {fact.written()} by grind)\ngrind", 1)


def _bounded(shape: Shape) -> Iterator[Step]:
    """A variable's bound is a guess from the numbers beside it. Proving it is a goal of its own."""
    naturals = [each.name for each in shape.variables if each.type == "Nat"]
    bounds = {name: bound for name in naturals if (bound := _bound(shape, name))}
    for name, bound in bounds.items():
        if not any(_is_bound(fact, name) for fact in shape.facts):
            [h] = shape.fresh([f"h{name}"])
            yield Step(f"refine (Nat.lt_or_ge {name} {bound}).elim (fun {h} => ?_) fun {h} => ?_", 2.6)
    for name, bound in bounds.items():
        if bound <= _MOST_CASES:
            if "interval_cases n" in shape.available:
                yield Step(f"interval_cases {name}", 1.6)
            cases = " ∨ ".join(f"{name} = {value}" for value in range(bound))
            yield Step(f"obtain {' | '.join(['rfl'] * bound)} : {cases} := by omega", 1.7 + bound / 20)
    if bounds and prod(bounds.values()) <= _MOST_DECIDED:
        yield _decided(shape, bounds)


def _decided(shape: Shape, bounds: dict[str, int]) -> Step:
    """Each variable is reverted with its bound first, which makes the whole statement decidable."""
    stated = {claim.written(): name for name, claim in shape.hypotheses if claim.head == "LT.lt"}
    wanted = [claim for name, bound in bounds.items() if (claim := f"{name} < {bound}") not in stated]
    names = shape.fresh([f"h{claim.split()[0]}" for claim in wanted])
    lines = [f"have {name} : {claim} := by omega" for name, claim in zip(names, wanted, strict=True)]
    kept = [stated.get(f"{name} < {bound}") for name, bound in bounds.items()]
    about = [
        name
        for name, claim in shape.hypotheses
        if name not in kept and any(_mentions(claim, x) for x in bounds)
    ]
    lines += [f"revert {' '.join(about)}"] if about else []
    lines += [f"revert {name}" for name in reversed(bounds)]
    return Step("\n".join([*lines, "decide +kernel"]), 1.4, 2)


def _bound(shape: Shape, name: str) -> int | None:
    """One more than the variable can be, if a fact has it at most or equal to a number, or dividing one."""
    found = []
    for fact in shape.facts:
        if fact.head not in (*ORDERS, "Eq", "Dvd.dvd"):
            continue
        for small, large in [fact.sides, fact.sides[::-1]] if fact.head == "Eq" else [fact.sides]:
            if large.value is not None and (most := _most(small, name, large.value)) is not None:
                found.append(most if fact.is_strict and small.text == name else most + 1)
    return min((bound for bound in found if bound <= _LARGEST_RANGE), default=None)


def _most(term: Formula, name: str, limit: int) -> int | None:
    """How large the variable can be in a term that grows with it and is at most the limit."""
    if term.head == "variable" and term.text == name:
        return limit
    if term.head in ("HAdd.hAdd", "HMul.hMul"):
        found = []
        for part, other in (term.args, term.args[::-1]):
            factor = other.value if term.head == "HMul.hMul" else None
            found.append(_most(part, name, limit // (factor or 1)))
        return min((most for most in found if most is not None), default=None)
    return None


def _is_bound(fact: Formula, name: str) -> bool:
    return fact.head in ORDERS and name in (arg.text for arg in fact.args)


def _mentions(claim: Formula, name: str) -> bool:
    return not claim.args or any(
        part.text == name or (not part.args and part.head not in ("variable", "numeral"))
        for part in claim.parts(under_binders=True)
    )
