"""What some library constants compute that have no concept, by name and number of explicit arguments."""

import math

from formalist.reasoning.evaluation import complexes
from formalist.reasoning.evaluation.domains import below, is_inhabited
from formalist.reasoning.evaluation.operations import Operation, digits, interval, selection
from formalist.reasoning.evaluation.values import MOST_ELEMENTS, finite, natural, whole

CONSTANTS: dict[tuple[str, int], Operation] = {
    ("Bool.true", 0): lambda: True,
    ("Bool.false", 0): lambda: False,
    ("Bool.not", 1): lambda a: not a,
    ("Bool.and", 2): lambda a, b: a and b,
    ("Bool.or", 2): lambda a, b: a or b,
    ("Decidable.decide", 1): lambda a: a,
    ("Prod.fst", 1): lambda pair: pair[0],
    ("Prod.snd", 1): lambda pair: pair[1],
    ("Fin", 1): below,
    ("Fin.val", 1): whole,
    ("Nat.succ", 1): lambda n: n + 1,
    ("Nat.pred", 1): lambda n: max(n - 1, 0),
    ("Nat.sqrt", 1): lambda n: math.isqrt(natural(n)),
    ("Nat.digits", 2): digits,
    ("Int.natAbs", 1): abs,
    ("Int.toNat", 1): lambda n: max(n, 0),
    ("Rat.num", 1): lambda q: q.numerator,
    ("Rat.den", 1): lambda q: q.denominator,
    ("Complex.normSq", 1): complexes.norm_squared,
    ("List.range", 1): lambda n: tuple(interval(0, n)),
    ("List.replicate", 2): lambda n, x: (x,) * natural(n, MOST_ELEMENTS),
    ("List.take", 2): lambda n, elements: elements[: natural(n)],
    ("List.drop", 2): lambda n, elements: elements[natural(n) :],
    ("List.tail", 1): lambda elements: elements[1:],
    ("List.dropLast", 1): lambda elements: elements[:-1],
    ("List.isEmpty", 1): lambda elements: not elements,
    ("List.zip", 2): lambda a, b: tuple(zip(a, b, strict=False)),
    ("List.filter", 2): lambda keep, elements: selection(elements, keep),
    ("List.all", 2): lambda elements, holds: all(map(holds, elements)),
    ("List.any", 2): lambda elements, holds: any(map(holds, elements)),
    ("Finset.filter", 2): lambda keep, elements: selection(elements, keep),
    ("Finset.Nonempty", 1): lambda elements: bool(finite(elements)),
    ("Fact", 1): lambda holds: holds,
    # Classes that every sampled type has, and on whose choice nothing depends.
    ("DecidableEq", 1): lambda _: True,
    ("Nonempty", 1): is_inhabited,
    ("Inhabited", 1): is_inhabited,
}

ON_WHOLE_NUMBERS: dict[tuple[str, int], Operation] = {
    ("NeZero", 1): lambda n: n != 0,
    ("Finset.Icc", 2): lambda a, b: frozenset(interval(a, b + 1)),
    ("Finset.Ico", 2): lambda a, b: frozenset(interval(a, b)),
    ("Finset.Ioc", 2): lambda a, b: frozenset(interval(a + 1, b + 1)),
    ("Finset.Ioo", 2): lambda a, b: frozenset(interval(a + 1, b)),
}
