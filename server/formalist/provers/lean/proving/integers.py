"""Steps for whole numbers: residues, shifts, divisors, and finitely many cases."""

from collections.abc import Iterator
from itertools import islice
from math import lcm, prod

from formalist.provers.lean.proving.constraints import least
from formalist.provers.lean.proving.shapes import ARGUMENT, INTEGERS, ORDERS, Formula, Shape
from formalist.provers.proving import Step

MOST_RESIDUES = 12
_MOST_CASES = 20
_MOST_DECIDED = 1_500
_LARGEST_RANGE = 1_100
_PARITIES = ("Even", "Odd")
_CONGRUENCES = ("Nat.ModEq", "Int.ModEq")


def steps(shape: Shape) -> Iterator[Step]:
    yield from congruences(shape)
    yield from _residues(shape)
    yield from _forms(shape.target)
    yield from _cycles(shape)
    yield from _shifts(shape)
    yield from by_divisors(shape)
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


def congruences(shape: Shape) -> Iterator[Step]:
    """As remainders, which the other steps know."""
    if names := [name for name in _CONGRUENCES if any(part.head == name for part in shape.parts)]:
        yield Step(f"simp only [{', '.join(names)}] at *", 0.55)


def _residues(shape: Shape) -> Iterator[Step]:
    """Writes a variable as `m * k + r`. Powers of it then expand into multiples of `m` and a number."""
    [k] = shape.fresh(["k"])
    variables = [each.name for each in shape.variables if each.type in INTEGERS]
    known: dict[str, tuple[int, int]] = {}
    for fact in shape.facts:
        if fact.head == "Eq" and fact.args[0].head == "HMod.hMod" and (r := fact.args[1].value) is not None:
            number, divisor = fact.args[0].args
            if number.text in variables and divisor.value:
                known.setdefault(number.text, (divisor.value, r))
    lines = [
        f"obtain ⟨{q}, rfl⟩ : ∃ {q}, {x} = {modulus} * {q} + {r} := ⟨{x} / {modulus}, by omega⟩"
        for q, (x, (modulus, r)) in zip(shape.fresh(["k"] * len(known)), known.items(), strict=True)
    ]
    if lines:
        yield Step("\n".join(lines), 1.1)
    found = moduli([shape.target, *shape.facts])
    wanted = [m for m in dict.fromkeys([lcm(*found), *found]) if 1 < m <= MOST_RESIDUES][:2]
    for name in [name for name in variables if name not in known][:3]:
        for m in wanted:
            yield Step(by_residue(name, m, k), 1.7 + m / 20)


def by_residue(name: str, modulus: int, k: str) -> str:
    cases = " ∨ ".join(f"{name} = {modulus} * {k}" + (f" + {r}" if r else "") for r in range(modulus))
    pattern = " | ".join(["rfl"] * modulus)
    return f"obtain ⟨{k}, {pattern}⟩ : ∃ {k}, {cases} := ⟨{name} / {modulus}, by omega⟩"


def _forms(target: Formula) -> Iterator[Step]:
    """That a number is `m * k` for some k, or `m * k + 1` for some k, and so on."""
    cases: list[Formula] = []
    while target.head == "Or":
        cases, target = [*cases, target.args[0]], target.args[1]
    quotients = {_quotient(each) for each in (*cases, target)}
    if cases and len(quotients) == 1 and (quotient := quotients.pop()):
        yield Step(f"exact {_each_case(len(cases), quotient)} (by omega)", 0.3)


def _each_case(count: int, witness: str) -> str:
    """A function from a disjunction to the same with a witness in each of its cases."""
    given = f"Exists.intro ({witness})"
    return f"Or.imp ({given}) ({_each_case(count - 1, witness)})" if count else given


def _quotient(claim: Formula) -> str | None:
    if claim.head != "exists" or claim.type not in INTEGERS or claim.args[0].head != "Eq":
        return None
    number, form = claim.args[0].args
    product = form.args[0] if form.head == "HAdd.hAdd" else form
    modulus = product.args[0].value if product.head == "HMul.hMul" else None
    return f"{number.written(70)} / {modulus}" if modulus else None


def _cycles(shape: Shape) -> Iterator[Step]:
    """The remainders of the powers of a number repeat."""
    powers = (part for part in shape.parts if part.head == "HPow.hPow")
    power = next((p for p in powers if p.type == "Nat" and p.args[0].value and p.args[1].value is None), None)
    if power is None:
        return
    base, exponent = int(power.args[0].text), power.args[1].written(ARGUMENT)
    for m in moduli([shape.target, *shape.facts])[:2]:
        if period := next((p for p in range(1, MOST_RESIDUES + 1) if pow(base, p, m) == 1), None):
            [h] = shape.fresh(["hp"])
            cases = " ∨ ".join(f"{exponent} % {period} = {r}" for r in range(period))
            laws = "Nat.pow_add, Nat.pow_mul, Nat.mul_mod, Nat.pow_mod"
            lines = [
                f"have {h} : {power.written()} % {m} = {base} ^ ({exponent} % {period}) % {m} := by",
                f"  conv => lhs; rw [← Nat.div_add_mod {exponent} {period}, {laws}]",
                "  simp",
                f"obtain {' | '.join([f'{h}₁'] * period)} : {cases} := by omega",
                f"all_goals rw [{h}₁] at {h}; grind",
            ]
            yield Step("\n".join(lines), 1.1, 2)


def _shifts(shape: Shape) -> Iterator[Step]:
    """With `n + 4` for an `n` that is at least 4, subtracting a number from it no longer truncates."""
    differences = (part.args for part in shape.parts if part.head == "HSub.hSub" and part.type == "Nat")
    lowered = dict.fromkeys(left for left, right in differences if left.head == "variable" and right.value)
    lines = [
        f"obtain ⟨{n.text}, rfl⟩ : ∃ {n.text}', {n.text} = {n.text}' + {low} := ⟨{n.text} - {low}, by omega⟩"
        for n in lowered
        if (low := least(n, shape.facts))
    ]
    if lines:
        yield Step("\n".join([*lines, "simp only [Nat.reduceSubDiff, Nat.add_sub_cancel] at *"]), 0.95)


def by_divisors(shape: Shape) -> Iterator[Step]:
    """A factor of a known number is one of its divisors."""
    for factor, number, proof in islice(_factors_of_numbers(shape), 2):
        divisors = [d for d in range(1, number + 1) if number % d == 0]
        if len(divisors) * (1 + (factor.type == "Int")) > 2 * _MOST_CASES:
            continue
        h, d = shape.fresh(["hd", "d"])
        lines = [f"have {h} : {factor.written(51)} ∣ {number} := {proof}"]
        closer = "grind"
        if factor.type == "Int":
            lines.append(f"replace {h} := Int.natAbs_dvd_natAbs.2 {h}")
            closer = f"rcases Int.natAbs_eq_iff.1 {h} with {h} | {h} <;> grind"
        law = f"∀ {d} < {number + 1}, {d} ∣ {number} → {' ∨ '.join(f'{d} = {each}' for each in divisors)}"
        lines += [
            f"obtain {' | '.join([h] * len(divisors))} :=",
            f"  (by decide +kernel : {law})",
            f"    _ (Nat.lt_succ_of_le (Nat.le_of_dvd (by decide) {h})) {h}",
        ]
        yield Step("\n".join([*lines, f"all_goals {closer}"]), 1.05, 3)


def _factors_of_numbers(shape: Shape) -> Iterator[tuple[Formula, int, str]]:
    """From the latest fact back, each with the proof that it divides the number."""
    for name, fact in reversed(shape.hypotheses):
        if fact.head not in ("Dvd.dvd", "Eq") or fact.operand_type not in INTEGERS:
            continue
        term, number = fact.args[::-1] if fact.head == "Eq" and fact.args[0].value else fact.args
        if not (number.value and number.value < _LARGEST_RANGE and term.value is None):
            continue
        if fact.head == "Dvd.dvd":
            yield term, number.value, name
        elif term.head == "HMul.hMul" and not any(each.value for each in term.args):
            other, factor = sorted(term.args, key=lambda each: -len(list(each.parts())))
            yield factor, number.value, f"⟨{other.written()}, by grind⟩"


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
