"""Steps for what informal proofs say of whole numbers without a reason: witnesses and parity."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, permutations

from formalist.provers.lean.proving import integers
from formalist.provers.lean.proving.algebra import eliminated, exact_quotient, polynomial
from formalist.provers.lean.proving.libraries import MATHLIB, Library
from formalist.provers.lean.proving.shapes import INTEGERS, Data, Formula, Shape
from formalist.provers.proving import Step
from formalist.statement.polynomials import constant

_MOST_WITNESSES = 6
_WEIGHTS = range(1, 13)
_PARITIES = {"Even": ("even_iff", 0), "Odd": ("odd_iff", 1)}
_BY_HALVING = "⟨fun ⟨_, _⟩ => by omega, fun _ => ⟨a / 2, by omega⟩⟩"


def steps(shape: Shape, library: Library) -> Iterator[Step]:
    yield from _multiples(shape)
    yield from _combinations(shape)
    yield from _of_gcd(shape)
    yield from (replace(step, cost=0.25, safe=True) for step in integers.congruences(shape))
    yield from (replace(step, cost=0.7) for step in integers.by_divisors(shape))
    yield from _witnesses(shape)
    yield from _halves(shape.target)
    yield from _by_halving(shape)
    yield from _by_residues(shape)
    yield from _parities(shape, library)


def _multiples(shape: Shape) -> Iterator[Step]:
    """The witness of `d ∣ n`, `Even n` or `Odd n`, from an equation for `n` or for its variables."""
    target = shape.target
    if target.operand_type not in INTEGERS or target.head not in ("Dvd.dvd", *_PARITIES):
        return
    divisor, remainder = (
        (polynomial(target.args[0]), 0) if target.args[1:] else (constant(2), _PARITIES[target.head][1])
    )
    value = polynomial(target.args[-1])
    facts = [fact for fact in shape.facts if fact.head == "Eq" and fact.operand_type == target.operand_type]
    gaps = [polynomial(fact.args[0]) - polynomial(fact.args[1]) for fact in facts]
    forms = [
        value,
        *(form for gap in reversed(gaps) for form in (value - gap, value + gap)),
        eliminated(value, gaps),
    ]
    found = (
        exact_quotient(form - constant(remainder), divisor, shape.parts, target.operand_type)
        for form in forms
    )
    for witness in islice(filter(None, found), 1):
        yield Step(f"exact ⟨{witness}, by grind⟩", 0.28)


def _combinations(shape: Shape) -> Iterator[Step]:
    """As in "d divides a and b, so it divides 2a - 3b"."""
    target = shape.target
    if target.head != "Dvd.dvd" or (type_ := target.operand_type) not in INTEGERS:
        return
    divisor, value = target.args
    is_difference = value.head == "HSub.hSub"  # One of naturals is no polynomial.
    wanted = polynomial(value.args[0]) - polynomial(value.args[1]) if is_difference else polynomial(value)
    multiples = [
        (name, claim.args[1])
        for name, claim in shape.hypotheses
        if claim.head == "Dvd.dvd" and claim.args[0] == divisor
    ]
    for (first, a), (second, b) in permutations(multiples[-3:], 2):
        left, right = polynomial(a), polynomial(b)
        for m, n in ((m, n) for m in _WEIGHTS for n in _WEIGHTS):
            if left * constant(m) - right * constant(n) == wanted:
                scaled = [
                    f"({type_}.dvd_trans {name} ⟨{weight}, {type_}.mul_comm {weight} _⟩)"
                    for name, weight in ((first, m), (second, n))
                ]
                equation = f"{m} * {a.written(71)} - {n} * {b.written(71)} = {value.written()}"
                yield Step(
                    f"have := {type_}.dvd_sub {' '.join(scaled)}\nrwa [show {equation} by grind] at this",
                    0.28,
                )
                return


def _of_gcd(shape: Shape) -> Iterator[Step]:
    """As in "Let d be the gcd of a and b. Then d divides a"."""
    types = {part.head.removesuffix(".gcd") for part in shape.parts} & set(INTEGERS)
    for type_ in sorted(types) if shape.target.head == "Dvd.dvd" else ():
        yield from (Step(f"subst_vars\nexact {type_}.gcd_dvd_{side} ..", 0.29) for side in ("left", "right"))


def _witnesses(shape: Shape) -> Iterator[Step]:
    """For "write b = ak and d = al", those of the hypotheses. For "= 2(…), which is even", that factor."""
    body, count = shape.target, 0
    while body.head == "exists":
        body, count = body.args[0], count + 1
    sources = [each.name for each in shape.locals if each.name and each.claim and _is_existential(each.data)]
    names = shape.fresh(["u", "v", "w"][:count])
    for chosen in islice(permutations(sources, count), _MOST_WITNESSES) if 0 < count == len(names) else ():
        opened = [f"obtain ⟨{name}, _⟩ := {source}" for name, source in zip(names, chosen, strict=True)]
        yield Step("\n".join([*opened, f"exact ⟨{', '.join(names)}, by grind⟩"]), 0.33)
    if not count and _is_existential(shape.data):
        products = (_product(fact.args[1]) for fact in reversed(shape.facts) if fact.head == "Eq")
        for product in islice(filter(None, products), 2):
            yield Step(f"exact ⟨{product.args[1].written()}, by grind⟩", 0.33)
    if body.head == "Or" and (quotient := _quotient(shape.target)):
        yield Step(f"refine ⟨{quotient}, ?_⟩", 0.4)


def _is_existential(data: Data | None) -> bool:
    return data is not None and data.name == "Exists"


def _product(term: Formula) -> Formula | None:
    """Of `a * b` or `a * b + c`."""
    leading = term.args[0] if term.head == "HAdd.hAdd" else term
    return leading if leading.head == "HMul.hMul" else None


def _quotient(target: Formula) -> str | None:
    """The witness of `∃ k, n = m * k + r`, or of several such cases."""
    if target.head != "exists" or target.type not in INTEGERS:
        return None
    equation = target.args[0].args[0] if target.args[0].head == "Or" else target.args[0]
    product = _product(equation.args[1]) if equation.head == "Eq" else None
    return f"{equation.args[0].written(70)} / {product.args[0].written(71)}" if product else None


def _halves(target: Formula) -> Iterator[Step]:
    """A number is even or odd, whether that is said by those words or as "n = 2k or n = 2k + 1"."""
    sides = [_halved(side) for side in target.args] if target.head == "Or" else []
    match sides:
        case [(first, remainder), (second, _)]:
            ways = [
                f"· exact .{way} ⟨{half} / 2, by omega⟩" for way, half in (("inl", first), ("inr", second))
            ]
            yield Step("\n".join([f"by_cases {first} % 2 = {remainder}", *ways]), 0.3)


def _by_halving(shape: Shape) -> Iterator[Step]:
    """A parity that follows linearly from those that are known or denied."""
    target, lines = shape.target, []
    for name, claim in shape.hypotheses:
        if claim.head in _PARITIES:
            lines.append(f"have ⟨_, _⟩ := {name}")
        elif claim.head == "Not" and (denied := _halved(claim.args[0])):
            lines.append(
                f"have : {denied[0]} % 2 ≠ {denied[1]} := fun _ => {name} ⟨{denied[0]} / 2, by omega⟩"
            )
    if target.head == "Not" and _halved(target.args[0]):
        yield Step("\n".join([*lines, "rintro ⟨_, _⟩", "omega"]), 0.32)
    elif wanted := _halved(target):
        yield Step("\n".join([*lines, f"exact ⟨{wanted[0]} / 2, by omega⟩"]), 0.32 if lines else 0.4)
    elif lines and target.head == "False":
        yield Step("\n".join([*lines, "omega"]), 0.32)


def _by_residues(shape: Shape) -> Iterator[Step]:
    """As in "a product of consecutive numbers is even", which prose takes as known."""
    target = shape.target
    own = tuple(each for each in shape.locals if each.in_target)
    if target.head == "exists" and (quotient := _quotient(target)):
        opening, moduli = [f"refine ⟨{quotient}, ?_⟩"], integers.moduli([target, *shape.facts]) or [2]
    elif target.head in _PARITIES:
        opening, moduli = [f"refine ⟨{target.args[0].written(70)} / 2, ?_⟩"], [2]
    else:
        opening, moduli = [], integers.moduli([target])
    if len(own) == len(moduli[:1]) == 1 and own[0].type in INTEGERS and moduli[0] <= integers.MOST_RESIDUES:
        split = integers.by_residue(own[0].name, moduli[0], *shape.fresh(["k"]))
        yield Step("\n".join([*opening, split, "all_goals grind"]), 0.5)


def _halved(claim: Formula) -> tuple[str, int] | None:
    """The number whose parity it gives, and the remainder."""
    if claim.head in _PARITIES:
        return claim.args[0].written(70), _PARITIES[claim.head][1]
    if claim.head == "exists" and claim.type in INTEGERS and claim.args[0].head == "Eq":
        number, form = claim.args[0].args
        if (product := _product(form)) and product.args[0].value == 2:
            return number.written(70), int(product is not form)
    return None


def _parities(shape: Shape, library: Library) -> Iterator[Step]:
    """As remainders, which `omega` and `grind` decide. Only Mathlib has the lemmas that say so."""
    mentioned = {part.head for part in shape.parts}
    used = {head: each for head, each in _PARITIES.items() if head in mentioned}
    for type_ in dict.fromkeys(each.type for each in shape.variables if used and each.type in INTEGERS):
        names = ", ".join(f"{type_}.{name}" if library is MATHLIB else name for name, _ in used.values())
        lines = [
            f"have {name} (a : {type_}) : {head} a ↔ a % 2 = {remainder} :=\n  {_BY_HALVING}"
            for head, (name, remainder) in used.items()
            if library is not MATHLIB
        ]
        text = "\n".join([*lines, f"simp only [{names}] at *"])
        quotient = _quotient(shape.target)
        yield Step(f"{text}\nexact ⟨{quotient}, by omega⟩" if quotient else f"{text}\nomega", 0.6)
        yield Step(text, 0.8)
