"""Nonlinear inequalities: denominators are cleared, and squares and products go to a linear closer."""

from collections.abc import Iterator
from dataclasses import dataclass

from formalist.provers.lean.proving import algebra
from formalist.provers.lean.proving.algebra import written
from formalist.provers.lean.proving.certificates import Factor, Product, certificate
from formalist.provers.lean.proving.shapes import INTEGERS, ORDERED_FIELDS, ORDERS, Formula, Shape
from formalist.provers.proving import Step
from formalist.statement.polynomials import atom

_MOST_FACTS = 8


@dataclass(frozen=True, slots=True)
class Library:
    square: str
    prefix: str
    """Of `mul_pos` and `mul_nonneg`."""
    closer: str
    denial: str


CORE = Library("Lean.Grind.OrderedRing.sq_nonneg", "Lean.Grind.OrderedRing.", "grind", "false_or_by_contra")
MATHLIB = Library("sq_nonneg _", "", "linarith", "by_contra!")
_SCALING = "Lean.Grind.Field.IsOrdered.mul_{0}_mul_iff_of_pos_right"
CONSTANTS = (CORE.square, "sq_nonneg")


def steps(shape: Shape) -> Iterator[Step]:
    target = shape.target
    if target.head not in ORDERS or target.operand_type not in (*INTEGERS, *ORDERED_FIELDS):
        return
    library = MATHLIB if {"sq_nonneg", "linarith"} <= shape.available else CORE
    if cleared := _without_denominators(target, library):
        yield cleared
    elif hinted := _with_hints(shape, library):
        yield hinted


def _without_denominators(target: Formula, library: Library) -> Step | None:
    small, large = target.sides
    numerator, factors = algebra.difference(large, small)
    if not factors:
        return None
    top, bottom = written(numerator), written(algebra.expanded(factors), enclosed=True)
    sign, name = ("<", "lt") if target.is_strict else ("≤", "le")
    gap = f"{large.written()} - {small.written(66)}"
    lines = [f"suffices 0 < {bottom} ∧ 0 {sign} ({top} : {target.operand_type}) by"]
    if library is MATHLIB:
        lines.append(f"  have := div_{'pos this.2 this.1' if sign == '<' else 'nonneg this.2 this.1.le'}")
        lines.append(f"  have : {gap} = ({top}) / {bottom} := by grind")
    else:
        lines.append(f"  have := {_SCALING.format(name)} (a := 0) (b := {gap}) this.1")
        lines.append(f"  have : ({gap}) * {bottom} = {top} := by grind")
    return Step("\n".join([*lines, f"  {library.closer}"]), 0.8, 2)


def _constraint(relation: Formula, *, denied: bool = False) -> Factor:
    small, large = relation.sides
    gap = algebra.polynomial(large) - algebra.polynomial(small)
    if relation.head == "Eq":
        return Factor("zero", gap)
    return Factor("positive" if relation.is_strict != denied else "nonnegative", -gap if denied else gap)


def _with_hints(shape: Shape, library: Library) -> Step | None:
    type_ = shape.target.operand_type
    kin = INTEGERS if type_ in INTEGERS else (type_,)
    facts = [_constraint(f) for f in shape.facts if f.head in (*ORDERS, "Eq") and f.operand_type in kin]
    denial = _constraint(shape.target, denied=True)
    if type_ == "Nat":
        bases = sorted({str(base) for base in algebra.atoms_of(denial.base)})
        facts += [Factor("nonnegative", atom(base)) for base in bases]
    products = certificate([*facts[-_MOST_FACTS:], denial]) or []
    needed = [product for product in products if len(product) > 1 or product[0].sign == "squared"]
    lines = list(dict.fromkeys(_hint(product, library) for product in needed))
    if not lines or any("✝" in line for line in lines):
        return None
    opening = [library.denial] if any(denial in product for product in needed) else []
    return Step("\n".join([*opening, *lines, library.closer]), 0.7, 2)


def _hint(product: Product, library: Library) -> str:
    text = " * ".join(
        written(each.base, enclosed=True) + " ^ 2" * (each.sign == "squared") for each in product
    )
    if product[-1].sign == "zero":
        return f"have : {text} = 0 := by grind"
    is_strict = all(each.sign == "positive" for each in product)
    proofs = (library.square if each.sign == "squared" else f"by {library.closer}" for each in product)
    proof = next(proofs)
    for other in proofs:
        proof = f"{library.prefix}{'mul_pos' if is_strict else 'mul_nonneg'} ({proof}) ({other})"
    return f"have : 0 {'<' if is_strict else '≤'} {text} := {proof}"
