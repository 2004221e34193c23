"""Instances of universal hypotheses about numbers, where `grind` has no pattern to go by."""

from collections.abc import Iterator
from itertools import islice, product

from formalist.provers.lean.proving.shapes import ARGUMENT, NUMBERS, Formula, Shape
from formalist.provers.proving import Step

_MOST_INSTANCES = 16
_MOST_INDICES = 12


def steps(shape: Shape) -> Iterator[Step]:
    laws = [(name, claim) for name, claim in shape.hypotheses if _bound_types(claim)]
    lines = [
        line
        for name, claim in laws
        for line in islice(_instances(shape, name, claim), _MOST_INSTANCES // len(laws))
    ]
    if lines:
        for closer in sorted(shape.available & {"grind", "linarith", "nlinarith"}):
            yield Step("\n".join([*lines, closer]), 2, 1.5)
    equations = [name for name, claim in laws if claim.args[0].head == "Eq"]
    if len(equations) > 1:
        yield Step(f"simp only [{', '.join(equations)}]", 1.2)
    yield from (Step(f"simp only [{name}] at *", 1.8) for name in equations)


def _bound_types(claim: Formula) -> list[str]:
    is_explicit_number = claim.head == "forall" and claim.text and claim.type in NUMBERS
    return [claim.type, *_bound_types(claim.args[0])] if is_explicit_number else []


def _instances(shape: Shape, name: str, claim: Formula) -> Iterator[str]:
    values = [_values(shape, type_) for type_ in _bound_types(claim)[:3]]
    ranked = product(*(list(enumerate(each)) for each in values))
    for chosen in sorted(ranked, key=lambda chosen: max(rank for rank, _ in chosen)):
        yield f"have := {name} {' '.join(value for _, value in chosen)}"


def _values(shape: Shape, type_: str) -> list[str]:
    """What the goal applies functions to, then small numbers, then its variables."""
    applied = [arg for part in shape.parts if part.head == "call" for arg in part.args if arg.type == type_]
    written = [arg.written(ARGUMENT) for arg in applied]
    if type_ == "Nat":
        last = min(max((arg.value or 0 for arg in applied), default=2), _MOST_INDICES)
        small = list(map(str, range(last + 1)))
    else:
        small = ["0", "1", "2", "(-1)", "4"]
    names = [variable.name for variable in shape.variables if variable.type == type_]
    return [value for value in dict.fromkeys([*written, *small, *names]) if "✝" not in value]
