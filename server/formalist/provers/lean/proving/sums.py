"""Finite sums, products and factorials: the last term comes off, as the step of an induction needs."""

from collections.abc import Iterator
from dataclasses import dataclass

from formalist.provers.lean.proving.shapes import Shape
from formalist.provers.proving import Step

_SIGNS = {"sum": "+", "prod": "*"}
CONSTANTS = tuple(f"Finset.{name}_range_succ" for name in _SIGNS)


@dataclass(frozen=True, slots=True)
class _Indices:
    """A set of them that ends at `n`, or just before it."""

    lemma: str
    """The ending of Mathlib's name for taking off the last."""
    up_to: str
    last: str
    binders: str
    definitions: str
    as_list: str
    growth: str
    """The lemmas that add the last to that list."""


_RANGE = _Indices(
    "range_succ", "Finset.range", "n", "(n : Nat)", "Finset.range", "List.range n", "List.range_succ"
)
_INTERVAL = _Indices(
    "Icc_succ_top",
    "Finset.Icc m",
    "(n + 1)",
    "(m n : Nat) (_ : m ≤ n + 1)",
    "Finset.Icc, Finset.Ico",
    "List.range' m (n + 1 - m)",
    "show n + 1 + 1 - m = n + 1 - m + 1 by omega, List.range'_concat",
)


def steps(shape: Shape) -> Iterator[Step]:
    for name in _SIGNS:
        yield from _peeling(shape, name)
    if _closer(shape) != "grind":
        yield Step(_closer(shape), 0.34, 2)
        yield Step("simp only [Nat.factorial, Nat.succ_eq_add_one] at *", 0.8)


def _closer(shape: Shape) -> str:
    has_next = any(part.head == "Nat.factorial" and "+" in part.text for part in shape.parts)
    return "grind [Nat.factorial]" if has_next else "grind"


def _peeling(shape: Shape, name: str) -> Iterator[Step]:
    operator = f"Finset.{name}"
    if not (first := next((part for part in shape.parts if part.head == operator), None)):
        return
    indices = _INTERVAL if "Icc" in first.text else _RANGE
    lemma = f"{name}_{indices.lemma}"
    if f"{operator}_range_succ" not in shape.available:
        unfolded = f"simp [{operator}, {indices.definitions}, List.range_succ, List.range'] <;> grind"
        is_last = any(part.head == operator and "+" in part.text for part in shape.parts)
        has_variables = any(each.in_target and each.type == "Nat" for each in shape.variables)
        yield Step(unfolded, 0.9 if has_variables else 0.3, 2)
        peeled = [*_law(name, indices, first.type), f"simp (disch := omega) only [{lemma}] at *"]
        if is_last and has_variables:
            yield Step("\n".join([*peeled, f"all_goals clear {lemma}; {_closer(shape)}"]), 0.37, 3)
            yield Step("\n".join([*peeled, f"clear {lemma}"]), 0.7, 2)
    elif first in shape.target.parts():
        yield Step(f"rw [Finset.{lemma}{' (by omega)' * (indices is _INTERVAL)}]", 0.3, safe=True)
        yield Step(f"simp [Finset.{lemma}]", 0.9)


def _law(name: str, indices: _Indices, type_: str) -> list[str]:
    """Mathlib's lemma with a proof, for a library whose sums are folds over lists."""
    longer, shorter = (f"({indices.up_to} {end}).{name} f" for end in ("(n + 1)", "n"))
    return [
        f"have {name}_{indices.lemma} (f : Nat → {type_}) {indices.binders} :",
        f"    {longer} = {shorter} {_SIGNS[name]} f {indices.last} := by",
        f"  simp only [Finset.{name}, {indices.definitions}, {indices.growth}]",
        f"  induction {indices.as_list} <;> grind",
    ]
