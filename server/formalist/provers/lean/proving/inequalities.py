"""Nonlinear inequalities: denominators are cleared, and squares and products go to a linear closer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from formalist.provers.lean.proving import algebra
from formalist.provers.lean.proving.algebra import written
from formalist.provers.lean.proving.certificates import Factor, Product, certificate, linear_certificate
from formalist.provers.lean.proving.constraints import constraints, product_proof, relations, square_roots
from formalist.provers.lean.proving.libraries import MATHLIB, Library, library_of
from formalist.provers.lean.proving.script import hanging
from formalist.provers.lean.proving.shapes import INTEGERS, ORDERED_FIELDS, ORDERS, Formula, Shape
from formalist.provers.proving import Step

_MOST_FACTS = 10
_SECONDS = 3
_ORDERED = (*INTEGERS, *ORDERED_FIELDS)
_SCALING = "Lean.Grind.Field.IsOrdered.mul_{0}_mul_iff_of_pos_right"


def steps(shape: Shape) -> Iterator[Step]:
    """Their costs count from that of computing them."""
    target, library = shape.target, library_of(shape)
    if target.head in ORDERS and target.operand_type in ORDERED_FIELDS:
        yield from _without_denominators(target, library)
    if any(map(algebra.is_regrouped, shape.parts)):
        library = replace(library, closer="grind")  # `linarith` takes such a term for an atom.
    lines = _from_both_sides(shape, library) if target.head == "Eq" else _hinted(shape, target, library)
    if lines and len(lines) > 1 and not any("✝" in line for line in lines):
        # `grind` does without hints where equations are enough.
        has_signs = target.head != "Eq" and any(not line.endswith("= 0 := by grind") for line in lines[:-1])
        yield Step("\n".join(lines), 0.05 if has_signs else 0.45, _SECONDS)


def _without_denominators(target: Formula, library: Library) -> Iterator[Step]:
    small, large = target.sides
    numerator, factors = algebra.difference(large, small)
    if not factors:
        return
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
    yield Step("\n".join([*lines, f"  {library.closer}"]), 0.25, _SECONDS)


def _from_both_sides(shape: Shape, library: Library) -> list[str]:
    """An equation that needs the sign of a square or a product, as one that rings alone cannot give."""
    left, right = shape.target.args
    if algebra.polynomial(left) == algebra.polynomial(right):
        return []
    lines = []
    for sides in ((left, right), (right, left)):
        bound = Formula(head="LE.le", type="", args=sides)
        if (proof := _hinted(shape, bound, library)) is None:
            return []
        if len(proof) > 1:
            lines += [f"have : ({sides[0].written()} : {left.type}) ≤ {sides[1].written()} := by"]
            lines += hanging("  ", proof)
    return [*lines, library.closer]


def _hinted(shape: Shape, claim: Formula, library: Library) -> list[str] | None:
    """A proof's lines, which are the closer alone if the claim is linear in what is known."""
    facts = [each for fact in shape.facts for each in relations(fact)]
    denials = relations(claim, holds=False)
    about = denials or (facts[-1:] if claim.head == "False" else [])
    if not about or (type_ := about[0].operand_type) not in _ORDERED:
        return None
    given = constraints(shape, facts, type_, library)
    known = constraints(shape, [*facts, *denials], type_, library)
    denied = [each for each in known if each not in given]
    roots = square_roots(shape, type_)
    found = (certificate([*chosen, *denied], roots) for chosen in _choices(list(given), denied))
    products = linear_certificate(list(known)) or next(filter(None, found), None)
    if products is None:
        return None
    used = {factor for product in products for factor in product}
    stated = [line for each, line in known.items() if line and each in used]
    hints = [_hint(each, library) for each in products if len(each) > 1 or each[0].sign == "squared"]
    needs_denial = any(
        each in product and (len(product) > 1 or known[each]) for each in denied for product in products
    )
    stated += _regroupings(shape, type_)
    opening = [library.denial] * (needs_denial and claim.head != "False")
    closer = library.closer if claim.head in ORDERS else "grind"
    return "\n".join(dict.fromkeys([*opening, *stated, *hints, closer])).split("\n")


def _choices(given: Sequence[Factor], denied: Sequence[Factor]) -> list[list[Factor]]:
    """The facts about the claim's own atoms go first, since others can make the problem too large."""
    atoms = {base for each in denied for base in algebra.atoms_of(each.base)}
    own = [each for each in given if atoms.issuperset(algebra.atoms_of(each.base))]
    return [_fewer(each) for each in ([own, given] if atoms and own != given else [given])]


def _fewer(facts: Sequence[Factor]) -> list[Factor]:
    newest = facts[::-1]
    plainest = sorted(newest[_MOST_FACTS // 2 :], key=lambda each: algebra.degree(each.base))
    return [*newest[: _MOST_FACTS // 2], *plainest][:_MOST_FACTS][::-1]


def _regroupings(shape: Shape, type_: str) -> list[str]:
    """In an inequality of a field, no closer sees that `x ^ (n + 1)` is `x ^ n * x`."""
    powers = (part for part in shape.parts if part.head == "HPow.hPow" and part.type == type_)
    return [
        f"have : ({power.written()} : {type_}) = {written(algebra.polynomial(power))} := by grind"
        for power in dict.fromkeys(powers)
        if type_ in ORDERED_FIELDS and algebra.is_regrouped(power)
    ]


def _hint(product: Product, library: Library) -> str:
    text = " * ".join(
        written(each.base, enclosed=True) + " ^ 2" * (each.sign == "squared") for each in product
    )
    if product[-1].sign == "zero":
        return f"have : {text} = 0 := by grind"
    is_strict = all(each.sign == "positive" for each in product)
    proofs = [library.square if each.sign == "squared" else f"by {library.closer}" for each in product]
    proof = product_proof(proofs, library, is_strict=is_strict)
    return f"have : 0 {'<' if is_strict else '≤'} {text} := {proof}"
