"""What `grind` needs to be told about an equation: facts from other number types, and nonzero factors."""

from collections.abc import Iterator

from formalist.provers.lean.proving.libraries import library_of
from formalist.provers.lean.proving.shapes import INTEGERS, ORDERED_FIELDS, Formula, Shape
from formalist.provers.proving import Step

_TOWER = (*INTEGERS, "Rat", "Real")
_MOST_EQUATIONS = 8
_CASTS = {
    "HAdd.hAdd": "Int.natCast_add",
    "HMul.hMul": "Int.natCast_mul",
    "HPow.hPow": "Int.natCast_pow",
    "numeral": "Int.cast_ofNat_Int",
}


def steps(shape: Shape) -> Iterator[Step]:
    yield from _carried(shape)
    yield from _nonzero_factors(shape)


def _carried(shape: Shape) -> Iterator[Step]:
    """Equations of a narrower type, in that of the goal."""
    if shape.target.head != "Eq" or (type_ := shape.target.operand_type) not in _TOWER:
        return
    narrower = _TOWER[: min(_TOWER.index(type_), len(INTEGERS))]
    known = [(name, c) for name, c in shape.hypotheses if c.head == "Eq" and c.operand_type in narrower]
    if not (known := known[-_MOST_EQUATIONS:]):
        return
    lines = [f"replace {name} := congrArg ({c.operand_type}.cast (R := {type_})) {name}" for name, c in known]
    heads = {part.head for _, claim in known for part in claim.parts()}
    laws = ", ".join(law for head, law in _CASTS.items() if head in heads)
    pushing = f"simp only [{laws}]" if type_ == "Int" else "push_cast"  # Core's loops on casts to `Int`.
    lines.append(f"{pushing} at {' '.join(name for name, _ in known)}")
    yield Step("\n".join([*lines, "grind"]), 1.3, 2)


def _nonzero_factors(shape: Shape) -> Iterator[Step]:
    """Of a divisor that is a product, or has a natural number in it. `grind` does not ask if each is zero."""
    quotients = (p for p in shape.target.parts() if p.head == "HDiv.hDiv" and p.type not in INTEGERS)
    divisors = [
        each.args[1] for each in quotients if each.args[1].head == "HMul.hMul" or _casts(each.args[1])
    ]
    factors = dict.fromkeys(factor for divisor in divisors for factor in _factors(divisor))
    casts = dict.fromkeys(cast for divisor in divisors for cast in _casts(divisor))
    lines = [f"have : 0 ≤ {each.written()} := {library_of(shape).natural}" for each in casts]
    lines += [f"have : ({e.written()} : {e.type}) ≠ 0 := by grind" for e in factors if not e.value]
    if lines and shape.target.head == "Eq":
        yield Step("\n".join([*lines, "grind"]), 1.2, 2)


def _casts(term: Formula) -> list[Formula]:
    return [part for part in term.parts() if part.head == "Nat.cast" and part.type in ORDERED_FIELDS]


def _factors(term: Formula) -> list[Formula]:
    return [each for arg in term.args for each in _factors(arg)] if term.head == "HMul.hMul" else [term]
