"""Steps for sets that are predicates, where the library has no lemmas about their members."""

from collections.abc import Iterator

from formalist.provers.lean.proving.libraries import MATHLIB, library_of
from formalist.provers.lean.proving.shapes import Shape
from formalist.provers.proving import Step

CONSTANTS = ("setOf",)
_OPERATIONS = ("HasSubset.Subset", "Membership.mem", "Union.union", "Inter.inter", "SDiff.sdiff", "setOf")


def steps(shape: Shape) -> Iterator[Step]:
    """Unfolded, the operations are logic."""
    mentioned = {*(each.type for each in shape.locals), *(each.name for each in shape.definitions)}
    is_about_sets = not mentioned.isdisjoint(["Set", "setOf"])
    if not is_about_sets or library_of(shape) is MATHLIB or not shape.available.issuperset(CONSTANTS):
        return
    [x] = shape.fresh(["x"])
    is_equality = shape.target.head == "Eq" and shape.target.operand_type == "Set"
    opening = f"funext {x}\napply propext\n" * is_equality
    unfolding = f"{opening}simp only [{', '.join(_OPERATIONS)}] at *"
    yield from (Step(f"{unfolding}\ngrind", 0.45, 1.5), Step(unfolding, 1))
