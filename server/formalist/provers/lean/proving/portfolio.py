"""The steps that suit a goal. A step's cost weighs its chance of helping against the time it takes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from formalist.provers.lean.proving import equations, instances, integers, libraries, sets, structure, sums
from formalist.provers.lean.proving.shapes import INTEGERS, NUMBERS, ORDERS, Shape
from formalist.provers.proving import Step


def _always(_: Shape) -> bool:
    return True


def _has_numbers(shape: Shape) -> bool:
    return any(part.type in NUMBERS for part in shape.parts)


def _has_integers(shape: Shape) -> bool:
    return any(part.type in INTEGERS for part in shape.parts)


def _has_hypotheses(shape: Shape) -> bool:
    return bool(shape.facts)


def _is_relation(shape: Shape) -> bool:
    return shape.target.head not in ("forall", "exists", "implies", "And", "Or", "Not", "Ne", "False")


def _is_equation(shape: Shape) -> bool:
    return shape.target.head == "Eq"


def _is_inequality(shape: Shape) -> bool:
    return shape.target.head in (*ORDERS, "Ne")


def _divides(shape: Shape) -> bool:
    return any(part.head in ("HDiv.hDiv", "Inv.inv") and part.type not in INTEGERS for part in shape.parts)


def _is_finite(shape: Shape) -> bool:
    return not any(variable.in_target for variable in shape.locals)


@dataclass(frozen=True, slots=True)
class Closer:
    text: str
    cost: float
    suits: Callable[[Shape], bool] = _always
    seconds: float = 1


CLOSERS = (
    Closer("rfl", 0.1, _is_relation, seconds=0.1),
    Closer("decide", 0.2, _is_finite, seconds=0.5),
    Closer("assumption", 0.2, _has_hypotheses, seconds=0.3),
    Closer("omega", 0.3, _has_integers),
    Closer("simp", 0.4),
    Closer("simp_all", 0.6, _has_hypotheses),
    Closer("grind", 0.9, seconds=1.5),
    Closer("decide +kernel", 1, _is_finite, seconds=2),
    Closer("contradiction", 1.5, _has_hypotheses, seconds=0.3),
    Closer("infer_instance", 2, lambda shape: shape.data is None and not shape.binders, seconds=0.3),
    Closer("solve_by_elim", 2.5, _has_hypotheses, seconds=0.3),
    Closer("simp +arith [*]", 3, _has_integers),
    Closer(
        "norm_cast at *",
        3,
        lambda shape: any("↑" in part.text or part.head == "Nat.cast" for part in shape.parts),
    ),
    Closer("ac_rfl", 3, _is_equation, seconds=0.3),
    Closer("bv_omega", 3, lambda shape: any(part.type == "BitVec" for part in shape.parts)),
    Closer("exact?", 8, seconds=3),
    # Aesop's and Mathlib's.
    Closer("ring", 0.5, _is_equation),
    Closer("linarith", 0.5, _has_numbers),
    Closer("positivity", 0.5, _is_inequality),
    Closer("norm_num", 0.7, _has_numbers),
    Closer("field_simp", 1.2, _divides),
    Closer("aesop", 1.4, seconds=1.5),
    Closer("nlinarith", 1.4, _has_numbers, seconds=2),
    Closer("field_simp at *", 2, _divides),
    Closer("gcongr", 2, _is_inequality),
    Closer("norm_num at *", 2.2, _has_numbers),
    Closer("tauto", 2.2, _has_hypotheses),
    Closer("fun_prop", 2.2, lambda shape: not _is_equation(shape) and not _is_inequality(shape)),
    Closer("ring_nf", 2, _is_equation),
    Closer("ring_nf at *", 2.8, _has_numbers),
    Closer("abel", 2.8, _is_equation),
    Closer("group", 2.8, _is_equation),
    Closer("noncomm_ring", 3, _is_equation),
    Closer("bound", 3, _is_inequality),
)
TACTICS = (*(closer.text for closer in CLOSERS), "interval_cases n", "grobner")
_MEMBER = "Membership.mem"
CONSTANTS = (*libraries.CONSTANTS, *sets.CONSTANTS, *sums.CONSTANTS)


def portfolio(shape: Shape) -> list[Step]:
    """All but the steps for nonlinear inequalities, which take a computation to find."""
    steps = [
        *(Step(c.text, c.cost, c.seconds) for c in CLOSERS if c.text in shape.available and c.suits(shape)),
        *_unfolding(shape),
        *sets.steps(shape),
        *sums.steps(shape),
        *structure.steps(shape),
        *instances.steps(shape),
        *integers.steps(shape),
        *equations.steps(shape),
    ]
    return list(dict.fromkeys(sorted(steps, key=lambda step: step.cost)))


def blind() -> list[Step]:
    """For a goal whose shape is not known. A tactic that does not exist here just fails."""
    return [Step(closer.text, closer.cost, closer.seconds) for closer in CLOSERS]


def _unfolding(shape: Shape) -> Iterator[Step]:
    """Core's definitions come last: they have lemmas, which unfolding would put out of reach."""
    own = [each for each in shape.definitions if not each.core]
    direct = [each.name for each in own if each.direct]
    core = [each.name for each in shape.definitions if each.core and each.direct]
    groups = [(direct[:1], 0.7), (direct, 0.8), ([each.name for each in own], 1.3), (direct + core[:1], 1.5)]
    groups += [(direct + core, 2), *(([name], 2.4) for name in [*direct[1:4], *core[:3]])]
    formulas = (shape.target, *shape.facts)
    if direct and any(part.head == _MEMBER for each in formulas for part in each.parts(under_binders=True)):
        groups.append(([*direct, _MEMBER], 1.1))  # A new kind of set may have no lemma about its members yet.
    for names, cost in groups:
        if listed := ", ".join(names):
            yield Step(f"{shape.simp} [{listed}]", cost)
            yield Step(f"grind [{listed}]", cost + 0.6, 1.2)
            yield Step(f"simp [{listed}]", cost + 1)
    for rank, each in enumerate([each for each in shape.definitions if each.direct][:3]):
        cost = 1.6 + 0.5 * rank + each.core
        yield Step(f"unfold {each.name}" + ("" if each.in_target else " at *"), cost)
        yield Step(f"fun_induction {each.name}" if each.recursive else f"fun_cases {each.name}", cost - 0.2)
