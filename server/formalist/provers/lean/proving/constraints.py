"""What a goal says about its numbers, and what goes without saying, as the signs of polynomials."""

from collections.abc import Iterator, Sequence

from formalist.provers.lean.proving import algebra
from formalist.provers.lean.proving.algebra import polynomial, written
from formalist.provers.lean.proving.certificates import Factor, is_linear_consequence
from formalist.provers.lean.proving.libraries import CORE, Library
from formalist.provers.lean.proving.shapes import ARGUMENT, INTEGERS, ORDERS, Formula, Shape
from formalist.statement.polynomials import Polynomial, constant

Stated = dict[Factor, str]
"""Each with the tactic that states it, unless a closer sees it by itself."""

_NEGATIONS = {"LE.le": "GT.gt", "LT.lt": "GE.ge", "GE.ge": "LT.lt", "GT.gt": "LE.le", "Eq": "Ne", "Ne": "Eq"}


def relations(claim: Formula, *, holds: bool = True) -> list[Formula]:
    """The comparisons that all follow from a claim, or from its denial."""
    if claim.head == "Not":
        return relations(claim.args[0], holds=not holds)
    if claim.head == ("And" if holds else "Or"):
        return [each for arg in claim.args for each in relations(arg, holds=holds)]
    if claim.head not in _NEGATIONS:
        return []
    return [claim if holds else claim.model_copy(update={"head": _NEGATIONS[claim.head]})]


def constraint(relation: Formula) -> Factor:
    """Of an equation or an order. A positive whole number is at least one."""
    small, large = relation.sides
    gap = polynomial(large) - polynomial(small)
    if relation.head == "Eq":
        return Factor("zero", gap)
    if relation.is_strict and relation.operand_type in INTEGERS:
        return Factor("nonnegative", gap - constant(1))
    return Factor("positive" if relation.is_strict else "nonnegative", gap)


def constraints(shape: Shape, facts: Sequence[Formula], type_: str, library: Library) -> Stated:
    """Of the `facts`, which are relations, only those that compare numbers of that type count."""
    kin = INTEGERS if type_ in INTEGERS else (type_,)
    own = [each for each in facts if each.operand_type in kin]
    parts = [part for part in dict.fromkeys(shape.parts) if part.type in kin]
    found = {constraint(each): "" for each in own if each.head != "Ne"}
    found |= dict(_naturals(parts, facts, library))
    found |= dict(_nonzero_squares(own, library))
    found |= dict(_powers(parts, list(found), library))
    found |= dict(_without_denominators(own, list(found), library))
    return {each: line for each, line in found.items() if each.base.value is None}


def square_roots(shape: Shape, type_: str) -> list[Polynomial]:
    """Of the even powers that the goal mentions."""
    powers = [part.args for part in shape.parts if part.head == "HPow.hPow" and part.type == type_]
    return [
        polynomial(base) ** constant(exponent.value // 2)
        for base, exponent in powers
        if exponent.value in (2, 4, 6, 8) and base.value is None
    ]


def product_proof(proofs: Sequence[str], library: Library, *, is_strict: bool) -> str:
    """That a product is positive or nonnegative, from the same of each factor."""
    proof, *others = proofs
    for other in others:
        proof = f"{library.prefix}{'mul_pos' if is_strict else 'mul_nonneg'} ({proof}) ({other})"
    return proof


def _naturals(
    parts: Sequence[Formula], facts: Sequence[Formula], library: Library
) -> Iterator[tuple[Factor, str]]:
    """None is negative. Their bounds hold of their casts too."""
    for part in parts:
        if part.type == "Nat" and algebra.is_atom(part):
            yield Factor("nonnegative", polynomial(part)), ""
        if part.head == "Nat.factorial":
            law = "∀ k, 0 < Nat.factorial k from fun k => by induction k <;> simp [Nat.factorial, *]"
            yield (
                Factor("nonnegative", polynomial(part) - constant(1)),
                f"have : 0 < {part.text} := (show {law}) _",
            )
        if part.head != "Nat.cast":
            continue
        for natural in (
            each for each in part.args[0].parts() if each.type == "Nat" and algebra.is_atom(each)
        ):
            value = polynomial(algebra.cast(natural, part.type))
            text, low = written(value), least(natural, facts)
            if not low:
                yield Factor("nonnegative", value), f"have : 0 ≤ {text} := {library.natural}"
                continue
            bound = f"(show {low} ≤ {natural.written()} by omega)"
            proof = f"by exact_mod_cast {bound}"
            if library.prefix == CORE.prefix:
                proof = f"by\n  have := {CORE.prefix}natCast_le_natCast_of_le (R := {part.type}) _ _ {bound}"
                proof += "\n  grind"
            yield Factor("nonnegative", value - constant(low)), f"have : {low} ≤ {text} := {proof}"


def least(natural: Formula, facts: Sequence[Formula]) -> int:
    bounds = (
        each.sides[0].value + each.is_strict
        for each in facts
        if each.head in ORDERS and each.sides[1] == natural and each.sides[0].value is not None
    )
    return max(bounds, default=0)


def _nonzero_squares(facts: Sequence[Formula], library: Library) -> Iterator[tuple[Factor, str]]:
    for left, right in (each.args for each in facts if each.head == "Ne"):
        gap = polynomial(left) - polynomial(right)
        line = f"have : 0 < {written(gap, enclosed=True)} ^ 2 := {library.nonzero_square}"
        yield Factor("positive", gap * gap), line


def _powers(
    parts: Sequence[Formula], known: Sequence[Factor], library: Library
) -> Iterator[tuple[Factor, str]]:
    """Whatever its exponent, a power has the sign of a base that is not negative."""
    powers = (
        algebra.lowest(part) for part in parts if part.head == "HPow.hPow" and part.args[1].type == "Nat"
    )
    for power in dict.fromkeys(filter(algebra.is_atom, powers)):
        base, value = polynomial(power.args[0]), polynomial(power)
        is_strict = is_linear_consequence(Factor("positive", base), known)
        if is_strict and power.type in INTEGERS:
            line = f"have : 0 < ({power.written()} : {power.type}) := {power.type}.pow_pos (by omega)"
            yield Factor("nonnegative", value - constant(1)), line
        elif power.type != "Nat" and is_linear_consequence(Factor("nonnegative", base), known):
            line = _sign_of_power(power, library, is_strict=is_strict)
            yield Factor("positive" if is_strict else "nonnegative", value), line


def _sign_of_power(power: Formula, library: Library, *, is_strict: bool) -> str:
    """Core has no lemma for it."""
    base, exponent = power.args
    sign = f"0 {'<' if is_strict else '≤'} ({base.written()} : {power.type})"
    heading = f"have : {sign} ^ {exponent.written(ARGUMENT)} :="
    if library.prefix != CORE.prefix:
        return f"{heading} pow_{'pos' if is_strict else 'nonneg'} (by linarith) _"
    step = product_proof(["ih", f"show {sign} by grind"], library, is_strict=is_strict)
    induction = f"Nat.rec (motive := ({sign} ^ ·)) (by grind) (fun _ ih => ?_) {exponent.written(ARGUMENT)}"
    return f"{heading} by\n  refine {induction}\n  have := {step}\n  grind"


def _without_denominators(
    facts: Sequence[Formula], known: Sequence[Factor], library: Library
) -> Iterator[tuple[Factor, str]]:
    """Each fact with a quotient, multiplied by its denominators if they are plainly positive."""
    for fact in (each for each in facts if each.head != "Ne"):
        small, large = fact.sides
        top, factors = algebra.difference(large, small)
        if not factors or not all(is_linear_consequence(Factor("positive", each), known) for each in factors):
            continue
        if fact.head == "Eq":
            yield Factor("zero", top), f"have : {written(top)} = 0 := by grind"
            continue
        divisors = [each for each, power in factors.items() for _ in range(power)]
        product = " * ".join(
            [
                f"({large.written()} - {small.written(66)})",
                *(written(each, enclosed=True) for each in divisors),
            ]
        )
        proof = product_proof(
            [f"by {library.closer}"] * (len(divisors) + 1), library, is_strict=fact.is_strict
        )
        order = "<" if fact.is_strict else "≤"
        lines = [
            f"have : 0 {order} ({written(top)} : {fact.operand_type}) := by",
            f"  rw [show {written(top)} = {product} by grind]",
            f"  exact {proof}",
        ]
        yield Factor("positive" if fact.is_strict else "nonnegative", top), "\n".join(lines)
