"""The lemmas about signs that arithmetic steps cite: Mathlib's, or else those of Lean's core."""

from dataclasses import dataclass

from formalist.provers.lean.proving.shapes import Shape

_RING = "Lean.Grind.OrderedRing."


@dataclass(frozen=True, slots=True)
class Library:
    prefix: str
    """Of `mul_pos` and `mul_nonneg`."""
    closer: str
    denial: str
    square: str
    nonzero_square: str
    natural: str
    """That the cast of a natural number is not negative."""


CORE = Library(
    _RING,
    "grind",
    "false_or_by_contra",
    f"{_RING}sq_nonneg",
    f"{_RING}sq_pos (by grind)",
    f"{_RING}natCast_nonneg",
)
MATHLIB = Library("", "linarith", "by_contra!", "sq_nonneg _", "sq_pos_iff.2 (by grind)", "Nat.cast_nonneg _")
CONSTANTS = ("sq_nonneg",)


def library_of(shape: Shape) -> Library:
    return MATHLIB if {*CONSTANTS, "linarith"} <= shape.available else CORE
