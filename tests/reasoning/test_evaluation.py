"""The evaluator against Lean's kernel, and its real numbers against decimals, on seeded random terms."""

import random
from decimal import Decimal, localcontext
from fractions import Fraction

import pytest

from formalist.provers.lean.prover import LeanProver
from formalist.reasoning.counterexamples import search
from formalist.reasoning.evaluation import reals
from formalist.reasoning.evaluation.values import Unknown
from formalist.statement.source import Document
from tests.provers.lean.harness import errors

CASES = 300

FORMS = {
    "ℕ": [
        *(f"<ℕ> {sign} <ℕ>" for sign in "+-*/%"),
        *(f"{name} <ℕ> <ℕ>" for name in ("Nat.gcd", "Nat.lcm", "min", "max")),
        "<ℕ> ^ (<ℕ> % 4)",
        "Nat.factorial (<ℕ> % 6)",
        "Nat.choose (<ℕ> % 7) (<ℕ> % 7)",
        "Int.natAbs <ℤ>",
        "Int.toNat <ℤ>",
        "Int.gcd <ℤ> <ℤ>",
        "List.length <List ℕ>",
        "List.sum <List ℕ>",
        "∑ i ∈ Finset.range (<ℕ> % 5), i * <ℕ>",
        "∏ i ∈ Finset.Icc (<ℕ> % 3) (<ℕ> % 5), (i + <ℕ>)",
        "Finset.card (Nat.divisors (<ℕ> % 30))",
        "if <Prop> then <ℕ> else <ℕ>",
    ],
    "ℤ": [*(f"<ℤ> {sign} <ℤ>" for sign in "+-*/%"), "-<ℤ>", "abs <ℤ>", "Nat.cast <ℕ>", "⌊<ℚ>⌋", "⌈<ℚ>⌉"],
    "ℚ": [*(f"<ℚ> {sign} <ℚ>" for sign in "+-*//"), "-<ℚ>", "Int.cast <ℤ>", "<ℚ> ^ (<ℤ> % 5 - 2)"],
    "List ℕ": [
        "<ℕ> :: <List ℕ>",
        "<List ℕ> ++ <List ℕ>",
        "List.reverse <List ℕ>",
        "List.take <ℕ> <List ℕ>",
        "List.drop <ℕ> <List ℕ>",
        "List.map (fun j => j - <ℕ>) <List ℕ>",
    ],
    "Prop": [
        *(f"<{type}> {sign} <{type}>" for type in "ℕℤℚ" for sign in "=≠<≤"),
        *(f"<Prop> {sign} <Prop>" for sign in "∧∨→↔"),
        "¬<Prop>",
        "<ℕ> ∣ <ℕ>",
        "<ℤ> ∣ <ℤ>",
        "<ℤ> ≡ <ℤ> [ZMOD <ℤ>]",
        "Nat.Prime (<ℕ> % 30)",
        "<ℕ> ∈ <List ℕ>",
        "List.Nodup <List ℕ>",
    ],
}
QUANTIFIERS = ["∀ {0} < 6, {1}", "∃ {0} < 6, {1}", "∀ {0} ∈ [2, 5], {1}", "∃ {0} < 9, 2 * {0} + 1 = 7 ∧ {1}"]


def term(rng, type, depth, names):
    if type == "Prop" and depth > 1 and rng.random() < 0.4:
        name = f"n{len(names)}"
        return f"({rng.choice(QUANTIFIERS).format(name, term(rng, type, depth - 1, [*names, name]))})"
    if depth <= 0:
        number = rng.choice([*map(str, range(6)), *names * 4])
        leaves = {"ℕ": number, "ℤ": rng.randint(-4, 4), "ℚ": rng.randint(-3, 3), "Prop": f"{number} < 3"}
        return f"({leaves.get(type, f'[1, {number}]')} : {type})"
    text = rng.choice(FORMS[type])
    for wanted in FORMS:
        pieces = text.split(f"<{wanted}>")
        text = pieces[0] + "".join(term(rng, wanted, depth - 1, names) + piece for piece in pieces[1:])
    return f"({text} : {type})"


async def test_verdicts_agree_with_the_kernel(standin):
    rng = random.Random(5)
    propositions = [term(rng, "Prop", rng.randint(2, 4), []) for _ in range(CASES)]
    header = "import Mathlib\nset_option linter.unusedVariables false\nset_option synthInstance.maxSize 999\n"
    stated = Document(
        standin / "Random.lean", header + "".join(f"example : {p} := sorry\n" for p in propositions)
    )
    prover = LeanProver()
    try:
        results = [search(each.statement) for each in await prover.inspector.elaborated(stated)]
        decided = [
            f"example : {'¬' * bool(result.counterexample)}{proposition} := by decide +kernel\n"
            for proposition, result in zip(propositions, results, strict=True)
            if result.counterexample or result.exhaustive
        ]
        assert await errors(prover, Document(stated.path, header + "".join(decided), 1)) == []
    finally:
        await prover.close()
    assert len(decided) > 0.95 * CASES
    assert CASES / 4 < sum(bool(result.counterexample) for result in results) < CASES * 3 / 4


def real(rng, depth):
    """A value of ours, and the same number to 60 digits."""
    if depth == 0:
        number = Fraction(rng.randint(-9, 9), rng.randint(1, 4))
        return number, Decimal(number.numerator) / number.denominator
    (a, x), (b, y) = real(rng, depth - 1), real(rng, depth - 1)
    return rng.choice(
        [
            lambda: (a + b, x + y),
            lambda: (a - b, x - y),
            lambda: (a * b, x * y),
            lambda: (reals.inverse(a * a + 1), 1 / (x * x + 1)),
            lambda: (reals.sqrt(abs(a) + 1), (abs(x) + 1).sqrt()),
            lambda: (reals.log(abs(a) + 1), (abs(x) + 1).ln()),
            lambda: (reals.exp(-abs(a)), (-abs(x)).exp()),
            lambda: (reals.power(abs(a) + 1, Fraction(2, 3)), (abs(x) + 1) ** (Decimal(2) / 3)),
        ]
    )()


def test_an_enclosure_holds_its_number():
    rng = random.Random(7)
    with localcontext(prec=60):
        for _ in range(300):
            ours, precise = real(rng, 3)
            bounds = reals.enclosed(ours)
            assert (
                Decimal(bounds.low) - Decimal("1e-50") <= precise <= Decimal(bounds.high) + Decimal("1e-50")
            )


def test_irrational_numbers_are_ordered_but_never_equated():
    root = reals.sqrt(2)
    assert Fraction(7, 5) < root < Fraction(3, 2)
    assert root != 1
    with pytest.raises(Unknown):
        assert root * root == 2
    assert reals.power(Fraction(8, 27), Fraction(-2, 3)) == Fraction(9, 4)
