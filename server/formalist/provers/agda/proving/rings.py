"""Arithmetic in ℕ and ℤ, by the standard library's ring solver. It is only asked what is known to hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Literal

from formalist.provers.agda.proving.chains import Chain, everywhere
from formalist.provers.agda.proving.polynomials import divided, is_positive, polynomial, solved, written
from formalist.provers.agda.proving.rules import DATA, unified
from formalist.provers.agda.proving.trees import Tree, applied, head, is_numeral, leaves, shown, substituted
from formalist.statement.polynomials import Polynomial, constant
from formalist.statement.terms import fresh_name

Numbers = Literal["ℕ", "ℤ"]
Fact = tuple[Tree, Tree, Tree]
"""A proof, and the two sides that it relates."""

IMPORTS = {
    "ℕ-Solver": "import Data.Nat.Tactic.RingSolver as ℕ-Solver",
    "ℤ-Solver": "import Data.Integer.Tactic.RingSolver as ℤ-Solver",
    "ℕ-Properties": "import Data.Nat.Properties as ℕ-Properties",
}
"""They are imported qualified, which can make no name ambiguous."""
_SUBSTITUTIONS = 3
_WIDEST = 40
_FIXITIES = {"_≡_": (4.0, False), "_+_": (6.0, False), "_*_": (7.0, False)}


@dataclass(frozen=True, slots=True)
class Ring:
    numbers: Numbers
    equations: Sequence[Fact]
    """Those at hand. They are substituted in either direction."""

    def chain(self, start: Tree, end: Tree) -> Chain | None:
        """Substitutions, with a rearrangement around each."""
        wanted = polynomial(end)
        for steps, last in self._reached(start):
            if polynomial(last) == wanted:
                steps = [*steps, *self._rearranged(last, end)]
                return Chain(("_≡_",), steps, end) if steps else None
        return None

    def witness(self, unknown: str, left: Tree, right: Tree) -> Tree | None:
        """A value for which the equation follows."""
        known, pattern = (right, left) if unknown in leaves(left) else (left, right)
        for _, old, new in self.equations:
            values = unified(substituted(pattern, {unknown: 0}), new, {}) if old == known else None
            if values:
                return values[0]
        found = (solved(polynomial(pattern), unknown, polynomial(e)) for _, e in self._reached(known))
        return next((self._written(each) for each in found if each and self._exists(each)), None)

    def bounded(self, small: Tree, large: Tree, bounds: Sequence[Fact]) -> Chain | None:
        """`small ≤ large` in ℕ, by adding up bounds and a remainder. The equations are left as holes."""
        for count in range(3):
            for used in combinations_with_replacement(bounds, count):
                low, high = (sum((polynomial(e[side]) for e in used), constant(0)) for side in (1, 2))
                for _, start in self._reached(small):
                    rest = polynomial(start) - low
                    slacks = (polynomial(end) - high - rest for _, end in self._reached(large))
                    if is_positive(rest) and (slack := next(filter(is_positive, slacks), None)):
                        return self._added(small, large, used, self._written(rest), self._written(slack))
        return None

    def _added(self, small: Tree, large: Tree, used: Sequence[Fact], rest: Tree, slack: Tree) -> Chain:
        proof: Tree = ("ℕ-Properties.m≤m+n", rest, slack)
        low: Tree = rest
        high: Tree = ("_+_", rest, slack)
        for by, less, more in used:
            proof, low, high = ("ℕ-Properties.+-mono-≤", by, proof), ("_+_", less, low), ("_+_", more, high)
        equal = ("ℕ-Properties.≤-reflexive", "?")
        steps = [*[(small, equal)] * (small != low), (low, proof), *[(high, equal)] * (high != large)]
        return Chain(("_≤_",), steps, large)

    def _reached(self, start: Tree) -> Iterator[tuple[list[tuple[Tree, Tree]], Tree]]:
        """The terms that equal it, by the fewest substitutions first."""
        waiting: list[tuple[list[tuple[Tree, Tree]], Tree, int]] = [([], start, 0)]
        seen = {polynomial(start)}
        both = [
            *self.equations,
            *((by if by == "refl" else ("sym", by), new, old) for by, old, new in self.equations),
        ]
        for steps, term, depth in waiting:
            yield steps, term
            for by, old, new in both if depth < _SUBSTITUTIONS and len(waiting) < _WIDEST else ():
                name = fresh_name(["x", "y", "z"], {*map(str, leaves((term, by, old, new)))})
                for context in self._contexts(term, old, name):
                    before, after = (everywhere(context, name, each) for each in (old, new))
                    if polynomial(after) not in seen:
                        seen.add(polynomial(after))
                        is_plain = context == name or by == "refl"
                        proof = by if is_plain else ("cong", ("λ", name, context), by)
                        waiting.append(
                            ([*steps, *self._rearranged(term, before), (before, proof)], after, depth + 1)
                        )

    def _contexts(self, term: Tree, part: Tree, name: str) -> Iterator[Tree]:
        """The term with a variable for the part: where it is written, or after dividing by it."""
        if is_numeral(part):
            return
        if (literal := everywhere(term, part, name)) != term:
            yield literal
        quotient, rest = divided(polynomial(term), polynomial(part), self.numbers == "ℕ")
        if quotient.terms:
            multiple = name if quotient == constant(1) else ("_*_", self._written(quotient), name)
            yield ("_+_", multiple, self._written(rest)) if rest.terms else multiple

    def _rearranged(self, left: Tree, right: Tree) -> list[tuple[Tree, Tree]]:
        if left == right:
            return []
        if by := next((by for by, old, new in self.equations if (old, new) == (left, right)), None):
            return [(left, by)]
        taken, names = {*map(str, leaves((left, right)))}, dict[Tree, str]()

        def general(tree: Tree) -> Tree:
            """In the operations that the solver knows, over variables."""
            match tree:
                case ("_-_", a, b):
                    return "_+_", general(a), ("-_", general(b))
                case ("_^_", base, power) if is_numeral(power):
                    return general(
                        _power(base, 0 if power == "zero" else int(str(power)), self._written(constant(1)))
                    )
                case _ if _is_literal(tree):
                    return "0" if tree == "zero" else tree
                case ("_+_" | "_*_" | "-_" | "suc" as operation, *operands):
                    return (operation, *map(general, operands))
            own = tree if isinstance(tree, str) else fresh_name(["a", "b", "c"], {*taken, *names.values()})
            return names.setdefault(tree, own)

        identity = shown(("_≡_", general(left), general(right)), 0, _FIXITIES)
        if not names:
            return [(left, "refl")]
        stated = f"ring : ∀ {' '.join(names.values())} → {identity}; ring = {self.numbers}-Solver.solve-∀"
        return [(left, ("let", stated, applied("ring", *((DATA, each) for each in names))))]

    def _exists(self, value: Polynomial) -> bool:
        return self.numbers == "ℤ" or is_positive(value)

    def _written(self, value: Polynomial) -> Tree:
        return written(value, self.numbers == "ℤ")


def _is_literal(tree: Tree) -> bool:
    """A number, or a natural number as an integer."""
    return head(tree) == "+_" or (not isinstance(tree, tuple) and polynomial(tree).value is not None)


def _power(base: Tree, exponent: int, one: Tree) -> Tree:
    """As it unfolds."""
    return ("_*_", base, _power(base, exponent - 1, one)) if exponent else one
