"""Steps that follow the form of a goal: introductions, witnesses, case splits, induction, extensionality."""

from collections.abc import Iterator
from fractions import Fraction

from formalist.provers.lean.proving import algebra
from formalist.provers.lean.proving.script import OPEN_ARM
from formalist.provers.lean.proving.shapes import INTEGERS, NUMBERS, ORDERS, Data, Formula, Local, Shape
from formalist.provers.proving import Step
from formalist.statement.polynomials import constant

_FIELD_NAMES = {"head": "a", "tail": "l"}
_MOST_CASES = 8


def steps(shape: Shape) -> Iterator[Step]:
    yield from _on_target(shape)
    yield from _on_hypotheses(shape)
    variables = sorted((each for each in shape.variables if each.data), key=lambda each: not each.in_target)
    ranks = {True: 0, False: 0}
    for variable in variables:
        assert variable.data
        is_number = variable.type in NUMBERS
        cost = 1.2 + 0.3 * ranks[is_number] + 0.3 * is_number + (not variable.in_target)
        ranks[is_number] += 1
        yield from _on_variable(shape, variable, variable.data, cost)


def _on_target(shape: Shape) -> Iterator[Step]:
    target = shape.target
    if shape.binders:
        names = shape.fresh([name or ("h" if is_proof else "x") for name, is_proof in shape.binders])
        is_plain = target.head in ("forall", "implies")
        yield Step(f"intro {' '.join(names)}", 0.5 if is_plain else 1, safe=is_plain)
    elif target.head == "exists":
        yield from _witnesses(shape)
    elif target.head == "Or":
        yield from (Step(side, 2.2) for side in ("left", "right"))
    elif target.head == "Eq" and target.operand_type not in NUMBERS:
        [x] = shape.fresh(["x"])
        yield from (Step(f"funext {x}", 0.9), Step("ext", 1.2), Step("ext1", 2), Step("congr 1", 2))
        if target.operand_type == "Bool":
            yield Step("rw [Bool.eq_iff_iff]", 2.2)
    elif target.head == "Eq":
        yield Step("congr 1", 2.8)
    elif shape.data and target.head not in ORDERS:
        yield Step("constructor", 0.95 if target.head in ("And", "Iff") else 1.1, safe=target.head == "And")
        if target.head == "IsSquare":
            yield from _roots(shape)
        if shape.data.name == "Exists":
            is_arithmetic = all(each.type in NUMBERS for each in shape.variables if each.in_target)
            yield Step(f"unfold {target.head}", 0.45, safe=is_arithmetic)
    yield Step("split", 1.1)


def _witnesses(shape: Shape) -> Iterator[Step]:
    type_ = shape.target.type
    yield Step("exact ⟨_, rfl⟩", 0.6)
    if solution := _solution(shape.target):
        yield Step(f"refine ⟨{solution}, ?_⟩", 0.45, safe=True)
    terms = [variable.name for variable in shape.variables if variable.type == type_]
    if type_ in NUMBERS:
        terms += [f"{name} + 1" for name in terms[:2]] + list(map(str, range(4)))
    for rank, term in enumerate(terms[:8]):
        yield Step(f"refine ⟨{term}, ?_⟩", 1.5 + 0.15 * rank)


def _roots(shape: Shape) -> Iterator[Step]:
    """Of the squares that are written, from the latest."""
    powers = (part for each in (shape.target, *reversed(shape.facts)) for part in each.parts())
    bases = (each.args[0] for each in powers if each.head == "HPow.hPow" and each.args[1].value == 2)
    for base in list(dict.fromkeys(bases))[:3]:
        yield Step(f"exact ⟨{base.written()}, by grind⟩", 0.4)


def _solution(target: Formula) -> str | None:
    """Of the first equation, where it is linear in the unknown."""
    equation = next((part for part in target.args[0].conjuncts() if part.head == "Eq"), None)
    if target.type not in NUMBERS or equation is None:
        return None
    unknown = Formula(head="variable", type=target.type, text=target.text)
    for known, open_ in (equation.args, equation.args[::-1]):
        value, base = algebra.polynomial(open_), algebra.polynomial(unknown)
        slope = algebra.coefficient_of(value, base)
        offset = (value - base * constant(slope)).value
        if slope and offset is not None and unknown not in known.parts():
            return _solved(known, slope, offset, is_whole=target.type in INTEGERS)
    return None


def _solved(known: Formula, slope: Fraction, offset: Fraction, *, is_whole: bool) -> str:
    """The `x` of `known = slope * x + offset`."""
    if slope == 1 and not offset:
        return known.written(70)
    value = algebra.polynomial(known) - constant(offset)
    if is_whole and (
        exact := algebra.exact_quotient(value, constant(slope), list(known.parts()), known.type)
    ):
        return exact
    if not offset or (is_whole and 0 <= offset < slope):  # Division drops a remainder.
        top = known.written(70)
    else:
        top = f"({known.written()} - {algebra.written(constant(offset), enclosed=offset < 0)})"
    return top if slope == 1 else f"{top} / {slope if slope.denominator == 1 else f'({slope})'}"


def _on_hypotheses(shape: Shape) -> Iterator[Step]:
    if any(fact.head == "Eq" and "variable" in (arg.head for arg in fact.args) for fact in shape.facts):
        yield Step("subst_vars", 1.2)
    for each in shape.locals:
        if not (each.name and each.claim):
            continue
        name, claim, data = each.name, each.claim, each.data
        if claim.head == "Or":
            yield Step(f"rcases {name} with {name} | {name}", 1.8)
        elif data and data.name == "Exists":
            k, hk = shape.fresh(["k", "hk"])
            yield Step(f"obtain ⟨{k}, rfl⟩ := {name}", 0.35, safe=True)
            yield Step(f"obtain ⟨{k}, {hk}⟩ := {name}", 1.2)
        elif claim.head == "Eq" and claim.operand_type not in NUMBERS:
            yield from (Step(f"rw [{name}]", 2.2), Step(f"rw [← {name}]", 2.2), Step(f"cases {name}", 2.6))
        elif claim.head == "Eq":
            yield Step(f"rw [{name}]", 3)
        elif data and claim.head not in ORDERS and claim.head != "And":
            yield Step(f"cases {name}", 1.8)
            if data.recursive:
                yield Step(f"induction {name}", 1.3)
        elif claim.head in ("forall", "implies"):
            yield Step(f"apply {name}", 1.8)
            if _conclusion(claim).head in ("Eq", "Iff"):
                yield from (Step(f"simp only [{name}]", 1.5), Step(f"rw [{name}]", 2.2))
        if claim.head == "Eq" or not (data or claim.args):
            yield Step(f"split at {name}", 2)


def _conclusion(claim: Formula) -> Formula:
    return _conclusion(claim.args[-1]) if claim.head in ("forall", "implies") else claim


def _on_variable(shape: Shape, variable: Local, data: Data, cost: float) -> Iterator[Step]:
    name = variable.name
    if len(data.constructors) > _MOST_CASES or variable.type in NUMBERS[1:]:
        return
    if not data.recursive:
        fields = [field or "x" for field, _ in data.constructors[0][1]] if len(data.constructors) == 1 else []
        if fields and not data.indexed:
            yield Step(f"obtain ⟨{', '.join(shape.fresh(fields))}⟩ := {name}", cost + 0.3)
        else:
            yield Step(f"cases {name}", cost - 0.2)
        return
    yield Step(f"cases {name} with{_arms(shape, name, data, inductive=False)}", cost + 0.5)
    arms = _arms(shape, name, data, inductive=True)
    yield Step(f"induction {name} with{arms}", cost + 0.1)
    # An accumulator or an index changes in the recursive call, so the hypothesis must hold for all of them.
    others = [
        each.name for each in shape.variables if each.in_target and each is not variable and each.varies
    ]
    if others:
        yield Step(f"induction {name} generalizing {' '.join(others)} with{arms}", cost + 0.2)


def _arms(shape: Shape, name: str, data: Data, *, inductive: bool) -> str:
    arms = []
    for constructor, fields in data.constructors:
        recursive = sum(is_recursive for _, is_recursive in fields)
        hypotheses = ["ih"] * recursive if inductive else []
        names = shape.fresh([*(_FIELD_NAMES.get(field, field or "x") for field, _ in fields), *hypotheses])
        if recursive == 1:
            names[[is_recursive for _, is_recursive in fields].index(True)] = name
        arms.append(f"\n| {' '.join([constructor, *names])}{OPEN_ARM}")
    return "".join(arms)
