"""Showing that a quotient such as `n(3n - 1)/2` is a whole number, so that it needs no fractions."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import lcm
from operator import add, mul, sub

from formalist.prose.elaboration.bounds import at_most, uncast
from formalist.statement.terms import App, Num, Term, Var, app, free_names, operands
from formalist.statement.types import NAT

_OPERATIONS = {"add": add, "sub": sub, "mul": mul}
_MOST_CASES = 20_000


def is_harmless(bound: Term, value: Term, facts: Sequence[Term]) -> bool:
    """Whether the value is exact although casting could not prove this bound. All are typed."""
    match uncast(bound):
        case App("divides", (Num(digits), number)) if digits.isdigit() and int(digits):
            return _always_divides(int(digits), number, [uncast(fact) for fact in facts])
        case App("le", (small, large)):
            # Where a factor is 0, so is the product, whatever became of the other factors.
            numerator = value.args[0] if isinstance(value, App) and value.concept == "div" else value
            factors = [f for f in operands("mul", uncast(numerator)) if f.type == NAT]
            positive = (
                app("lt", Num("0"), factor) for factor in factors if factors[1:] and isinstance(factor, Var)
            )
            return at_most(small, large, [*facts, *positive], thorough=True)
    return False


def _always_divides(divisor: int, number: Term, facts: Sequence[Term]) -> bool:
    """A polynomial's residues repeat, so one period tells."""
    names, period = free_names(number), lcm(divisor, 2)
    if period ** len(names) > _MOST_CASES:
        return False
    parities = {
        name: [rest for word, rest in (("even", 0), ("odd", 1)) if any(_says(word, name, f) for f in facts)]
        for name in names
    }
    ranges = (range(parities[name][0], period, 2) if parities[name] else range(period) for name in names)
    try:
        return all(
            _value(number, dict(zip(names, case, strict=True))) % divisor == 0 for case in product(*ranges)
        )
    except ArithmeticError:
        return False


def _says(concept: str, name: str, fact: Term) -> bool:
    return (
        isinstance(fact, App)
        and fact.concept == concept
        and fact.args == (Var(name, type=fact.args[0].type),)
    )


def _value(term: Term, values: Mapping[str, int]) -> int:
    match term:
        case Num(digits) if digits.isdigit():
            return int(digits)
        case Var(name):
            return values[name]
        case App("pow", (base, Num(digits))) if digits.isdigit() and len(digits) < 3:
            return int(_value(base, values) ** int(digits))
        case App(concept, (a, b)) if concept in _OPERATIONS:
            return int(_OPERATIONS[concept](_value(a, values), _value(b, values)))
    raise ArithmeticError
