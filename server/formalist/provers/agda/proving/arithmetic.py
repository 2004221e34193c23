"""The steps for a goal of arithmetic: which numbers it is about, and what the ring solver is asked."""

from collections.abc import Iterator, Sequence
from itertools import count

from formalist.provers.agda.proving.chains import Chain
from formalist.provers.agda.proving.computation import Computation
from formalist.provers.agda.proving.goals import Sequent
from formalist.provers.agda.proving.meanings import Meanings
from formalist.provers.agda.proving.polynomials import atoms
from formalist.provers.agda.proving.rings import Fact, Numbers, Ring
from formalist.provers.agda.proving.rules import DATA, Rule
from formalist.provers.agda.proving.trees import Tree, binders, head, is_numeral, leaves, substituted
from formalist.provers.agda.tokens import module_of
from formalist.statement.terms import fresh_name

_OPERATIONS: dict[str, Numbers] = {"Agda.Builtin.Nat": "ℕ", "Data.Integer.Base": "ℤ"}
_UNKNOWN = "#"


async def numbers_of(sequent: Sequent, meanings: Meanings) -> Numbers | None:
    """The solver knows nothing of an addition that the user has defined."""
    mentioned = {
        leaf for each in (sequent.target, *(e.type for e in sequent.context)) for leaf in leaves(each)
    }
    operations = mentioned & {"_+_", "_*_", "_-_"} or ({"_+_"} if "_∣_" in mentioned else set())
    homes = {module_of(await meanings.full_name(each)) for each in operations}
    numbers = _OPERATIONS.get(homes.pop()) if len(homes) == 1 else None
    return None if numbers == "ℕ" and "_-_" in mentioned else numbers


def is_in_order(sequent: Sequent) -> bool:
    """An equation of sums with the variables in the same order on both sides, for which recursion will do."""
    mentioned = {leaf for each in sequent.context for leaf in leaves(each.type)} | {*leaves(sequent.target)}
    names = {each.name for each in sequent.context}
    match sequent.target:
        case ("_≡_", left, right) if mentioned.isdisjoint(["_*_", "_-_", "_^_", "ℤ"]):
            first, second = ([leaf for leaf in leaves(side) if leaf in names] for side in (left, right))
            return first == second
    return False


def by_arithmetic(
    numbers: Numbers, goal: Tree, hypotheses: Sequence[Rule], computation: Computation
) -> Chain | Tree | None:
    """A chain, or a term with a witness and a hole for its equation."""
    equations = list(_facts("_≡_", hypotheses))
    sides = [*_as_bound(goal)[1:], *(side for each in equations for side in each[1:])]
    if numbers == "ℕ":
        equations += dict.fromkeys(fact for side in sides for fact in _unfoldings(side, computation))
    ring = Ring(numbers, equations)
    match goal:
        case ("_≡_", left, right):
            return ring.chain(left, right)
        case ("_≤_" | "_<_" | "_≥_" | "_>_", _, _) if numbers == "ℕ":
            _, small, large = _as_bound(goal)
            bounds = [Rule(each.term, _as_bound(each.type), each.smaller) for each in hypotheses]
            return ring.bounded(small, large, list(_facts("_≤_", bounds)))
        case ("_∣_", divisor, value):
            found = ring.witness(_UNKNOWN, value, ("_*_", _UNKNOWN, divisor))
            return found and ("divides", (DATA, found), "?")
        case ("Σ" | "∃" | "∃-syntax" | "Σ-syntax", *_, ("λ", str(name), ("_≡_", left, right))):
            left, right = (substituted(side, {name: _UNKNOWN}) for side in (left, right))
            found = ring.witness(_UNKNOWN, left, right)
            return found and ("_,_", (DATA, found), "?")
    return None


def _unfoldings(side: Tree, computation: Computation) -> Iterator[Fact]:
    """`2 ^ suc n` and `2 ^ (n + 1)` are `2 * 2 ^ n`, and so for any function that is defined by recursion."""
    for atom in atoms(side):
        match atom:
            case (*start, ("_+_", value, size)) if is_numeral(size):
                name = fresh_name(["x"], set(map(str, leaves(atom))))
                proof = ("cong", ("λ", name, (*start, name)), ("ℕ-Properties.+-comm", value, size))
                yield proof, atom, computation.unfolded((*start, computation.normal(("_+_", size, value))))
            case tuple() if (unfolded := computation.unfolded(atom)) != atom:
                yield "refl", atom, unfolded


def _as_bound(relation: Tree) -> tuple[Tree, ...]:
    match relation:
        case ("_≥_" | "_>_" as name, large, small):
            return _as_bound(("_≤_" if name == "_≥_" else "_<_", small, large))
        case ("_<_", small, large):
            return "_≤_", ("suc", small), large
    return relation if isinstance(relation, tuple) else (relation,)


def _facts(relation: str, hypotheses: Sequence[Rule]) -> Iterator[Fact]:
    """An induction hypothesis is taken at the variables that are named as its own."""
    for rule in hypotheses:
        instance = rule.instance(count())
        says = instance.conclusion
        if isinstance(says, tuple) and head(says) == relation and not instance.premises:
            if binders(rule.type) and not rule.smaller:
                continue
            names: dict[str | int, Tree] = {n: each.name for n, each in enumerate(binders(rule.type))}
            yield substituted(instance.term, names), substituted(says[1], names), substituted(says[2], names)
