"""What each concept computes, given the values of its arguments."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import pairwise

from formalist.reasoning.evaluation import complexes, reals
from formalist.reasoning.evaluation.domains import is_inhabited
from formalist.reasoning.evaluation.values import (
    MOST_ELEMENTS,
    Comprehension,
    Function,
    Value,
    capped,
    finite,
    is_rational,
    natural,
    unknown,
    whole,
)
from formalist.statement.terms import App
from formalist.statement.types import COMPLEX, INT, NAT, NUMBERS

Operation = Callable[..., Value]

_LARGEST_TRIAL_DIVISOR = 2000
_MOST_STEPS = 1000


def operation(term: App) -> Operation | None:
    """Signs such as `+` and `<` have a known meaning only at the number types."""
    concept, operand = term.concept, term.args[0].type if term.args else None
    if concept not in _ON_NUMBERS:
        return _ON_ANYTHING.get(concept)
    if operand not in NUMBERS or (concept == "pow" and term.args[1].type not in NUMBERS):
        return None
    if concept in _ON_WHOLE_NUMBERS and operand not in (NAT, INT):
        return None
    if concept in _ON_ORDERED_NUMBERS and operand == COMPLEX:
        return None
    if concept == "prime" and operand == INT:
        return lambda n: _is_prime(abs(n))
    if concept == "sub" and term.type == NAT:
        return lambda a, b: max(a - b, 0)
    if concept == "div" and term.type in (NAT, INT):
        return quotient
    return _ON_NUMBERS[concept]


def remainder(a: Value, b: Value) -> int:
    return whole(a) % abs(whole(b)) if b else whole(a)


def quotient(a: Value, b: Value) -> int:
    """The one that leaves a remainder of at least 0."""
    return (whole(a) - remainder(a, b)) // whole(b) if b else 0


def ratio(a: Value, b: Value) -> Value:
    return a * reals.inverse(b)


def divisors(n: Value) -> frozenset[int]:
    n = natural(n, _LARGEST_TRIAL_DIVISOR**2)
    return frozenset(d for low in range(1, math.isqrt(n) + 1) if n % low == 0 for d in (low, n // low))


def _is_prime(n: Value) -> bool:
    root = math.isqrt(natural(n, 2**256))
    if n < 2 or any(n % d == 0 for d in range(2, min(root, _LARGEST_TRIAL_DIVISOR) + 1)):
        return False
    return root <= _LARGEST_TRIAL_DIVISOR or unknown()


def digits(base: Value, n: Value) -> tuple[int, ...]:
    """The lowest first."""
    found, n = [], natural(n, 2**_MOST_STEPS)
    while n:
        n, digit = divmod(n, base) if whole(base) > 1 else unknown()
        found.append(digit)
    return tuple(found)


def interval(start: Value, stop: Value) -> range:
    return range(whole(start), whole(stop)) if stop - start <= MOST_ELEMENTS else unknown()


def total(numbers: Iterable[Value]) -> Value:
    return reduce(lambda a, b: capped(a + b), numbers, 0)


def product(numbers: Iterable[Value]) -> Value:
    return reduce(lambda a, b: capped(a * b), numbers, 1)


def _fibonacci(n: Value) -> int:
    a, b = 0, 1
    for _ in range(natural(n, _MOST_STEPS)):
        a, b = b, a + b
    return a


def _union(a: Value, b: Value) -> Value:
    if isinstance(a, frozenset) and isinstance(b, frozenset):
        return a | b
    return Comprehension(lambda x: x in a or x in b)


def selection(elements: Value, keep: Callable[[Value], bool]) -> Value:
    if isinstance(elements, tuple | frozenset):
        return type(elements)(filter(keep, elements))
    return Comprehension(lambda x: x in elements and keep(x))


_ON_WHOLE_NUMBERS: dict[str, Operation] = {
    "mod": remainder,
    "divides": lambda a, b: remainder(b, a) == 0,
    "congruent": lambda a, b, modulus: remainder(a, modulus) == remainder(b, modulus),
    "even": lambda n: whole(n) % 2 == 0,
    "odd": lambda n: whole(n) % 2 == 1,
    "prime": _is_prime,
    "coprime": lambda a, b: math.gcd(whole(a), whole(b)) == 1,
    "is_square": lambda n: n >= 0 and math.isqrt(whole(n)) ** 2 == n,
    "gcd": lambda a, b: math.gcd(whole(a), whole(b)),
    "lcm": lambda a, b: math.lcm(whole(a), whole(b)),
    "from_to": lambda a, b: frozenset(interval(a, b + 1)),
}

_ON_ORDERED_NUMBERS: dict[str, Operation] = {
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
    "abs": abs,
    "min": min,
    "max": max,
    "floor": math.floor,
    "ceil": lambda x: -math.floor(-x),
    "closed_interval": lambda a, b: Comprehension(lambda x: a <= x <= b),
    "open_interval": lambda a, b: Comprehension(lambda x: a < x < b),
    "left_open_interval": lambda a, b: Comprehension(lambda x: a < x <= b),
    "right_open_interval": lambda a, b: Comprehension(lambda x: a <= x < b),
}

_ON_NUMBERS: dict[str, Operation] = {
    **_ON_WHOLE_NUMBERS,
    **_ON_ORDERED_NUMBERS,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": ratio,
    "neg": operator.neg,
    "pow": reals.power,
}

_ON_ANYTHING: dict[str, Operation] = {
    "true": lambda: True,
    "false": lambda: False,
    "not": lambda a: not is_inhabited(a),
    "iff": lambda a, b: is_inhabited(a) == is_inhabited(b),
    "eq": operator.eq,
    "ne": operator.ne,
    "tuple": lambda a, b: (a, b),
    "factorial": lambda n: math.factorial(natural(n, _MOST_STEPS)),
    "choose": lambda n, k: math.comb(natural(n, _MOST_STEPS * 3), natural(k)),
    "fibonacci": _fibonacci,
    "totient": lambda n: sum(math.gcd(n, k) == 1 for k in range(natural(n, _MOST_STEPS))),
    "divisors": divisors,
    "digits": lambda n: digits(10, n),
    "below": lambda n: frozenset(interval(0, n)),
    "irrational": lambda x: False if is_rational(x) else unknown(),
    "sqrt": reals.sqrt,
    "exp": reals.exp,
    "log": reals.log,
    "logb": lambda base, x: ratio(reals.log(x), reals.log(base)),
    "sin": reals.sin,
    "cos": reals.cos,
    "tan": lambda x: ratio(reals.sin(x), reals.cos(x)),
    "pi": lambda: reals.around(math.pi),
    "imaginary_unit": lambda: complexes.gaussian(0, 1),
    "real_part": lambda z: complexes.parts(z)[0],
    "imaginary_part": lambda z: complexes.parts(z)[1],
    "conjugate": complexes.conjugate,
    "modulus": lambda z: reals.sqrt(complexes.norm_squared(z)),
    "member": lambda x, elements: x in elements,
    "union": _union,
    "intersection": lambda a, b: selection(a, b.__contains__),
    "set_difference": lambda a, b: selection(a, lambda x: x not in b),
    "complement": lambda a: Comprehension(lambda x: x not in a),
    "cartesian": lambda a, b: Comprehension(lambda pair: pair[0] in a and pair[1] in b),
    "empty_set": frozenset,
    "universe": lambda: Comprehension(lambda _: True),
    "insert": lambda x, elements: _union(frozenset([x]), elements),
    "finite": lambda elements: finite(elements) is not None,
    "infinite": lambda elements: finite(elements) is None,
    "cardinality": lambda elements: len(finite(elements)),
    "finset_cardinality": lambda elements: len(finite(elements)),
    "image": lambda f, elements: frozenset(map(f, finite(elements))),
    "preimage": lambda f, elements: Comprehension(lambda x: f(x) in elements),
    "compose": lambda f, g: Function(lambda x: f(g(x))),
    "identity": lambda: Function(lambda x: x),
    "nil": tuple,
    "cons": lambda x, rest: (x, *rest),
    "append": operator.add,
    "reverse": lambda elements: elements[::-1],
    "length": len,
    "list_member": lambda x, elements: x in elements,
    "map": lambda f, elements: tuple(map(f, elements)),
    "take": lambda count, elements: elements[:count],
    "no_duplicates": lambda elements: len(set(elements)) == len(elements),
    "permutation": lambda a, b: Counter(a) == Counter(b),
}

ON_LISTS_OF_NUMBERS: dict[str, Operation] = {
    "list_sum": total,
    "list_product": product,
    "first_entry": lambda numbers: next(iter(numbers), 0),
    "list_max": lambda numbers: max(numbers, default=0),
    "list_min": lambda numbers: min(numbers, default=0),
    "sorted": lambda numbers: all(a <= b for a, b in pairwise(numbers)),
}
