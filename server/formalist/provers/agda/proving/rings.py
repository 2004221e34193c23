"""The standard library's ring solver, for identities of polynomials in ℕ and ℤ."""

from collections.abc import Mapping
from operator import add, mul, sub
from random import Random

from formalist.provers.agda.proving.goals import Sequent
from formalist.provers.agda.proving.trees import Tree, binders, conclusion, head, leaves, shown

SOLVERS = {
    "ℕ-Solver.solve-∀": "import Data.Nat.Tactic.RingSolver as ℕ-Solver",
    "ℤ-Solver.solve-∀": "import Data.Integer.Tactic.RingSolver as ℤ-Solver",
}
"""They are imported qualified, which can make no name ambiguous."""
_OPERATIONS = {"_+_": add, "_*_": mul, "_-_": sub}


def by_solver(sequent: Sequent, stated: Tree) -> str | None:
    """Importing it takes seconds, so the sides are first compared at a random point."""
    says = conclusion(stated)
    if not isinstance(says, tuple) or head(says) != "_≡_" or len(says) != 3:
        return None
    types = {e.name: e.type for e in sequent.context if e.in_scope and e.name in leaves(says)}
    bound = {each.name: each.domain for each in binders(stated)}
    numbers = {*types.values(), *bound.values()}
    solver = f"{next(iter(numbers), '')}-Solver.solve-∀"
    random = Random(0)
    point = {name: random.getrandbits(64) for name in (*types, *bound)}
    left, right = _value(says[1], point), _value(says[2], point)
    if len(numbers) != 1 or solver not in SOLVERS or left is None or left != right or (types and bound):
        return None
    names = " ".join(types)
    return (
        f"let identity : ∀ {names} → {shown(says)}; identity = {solver} in identity {names}"
        if types
        else solver
    )


def _value(tree: Tree, point: Mapping[str, int]) -> int | None:
    if isinstance(tree, str):
        return int(tree) if tree.isdecimal() else {"zero": 0, "0ℤ": 0, "1ℤ": 1, **point}.get(tree)
    if not isinstance(tree, tuple):
        return None
    match tree[0], [_value(part, point) for part in tree[1:]]:
        case str(name), [int(left), int(right)] if name in _OPERATIONS:
            return int(_OPERATIONS[name](left, right))
        case str(name), [int(value)]:
            return {"suc": value + 1, "-_": -value, "+_": value}.get(name)
    return None
