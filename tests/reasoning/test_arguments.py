"""`arguments.txt` holds model-written proofs, each with its moves. A `?` marks a loose reading."""

import random
import re
from pathlib import Path

import pytest

from formalist.lexicon.files import builtin
from formalist.prose.reader import LONGEST_PROSE, read
from formalist.prose.readings import Reading
from formalist.reasoning.arguments import read_argument
from formalist.statement import argument as moves
from formalist.statement.terms import Const, Var, app
from formalist.statement.tree import Conclusion, Statement, Variable
from formalist.statement.types import NAT
from tests.prose.lean_text import as_lean

BLOCKS = Path(__file__).with_name("arguments.txt").read_text("utf-8").strip().split("\n\n")
CASES = {prose: [line[4:] for line in lines] for prose, *lines in map(str.splitlines, BLOCKS)}


def argument(text):
    theorem, proof = text.split(" Proof. ")
    return read_argument(proof, read(theorem, builtin())[0].statement, builtin())


def lean(term):
    return as_lean(Reading(Statement((), (Conclusion(term),)))).removeprefix(": ")


def shown(sequence):
    for move in sequence:
        match move:
            case moves.Have(term, proof, literal):
                blocks = {f"have{'?' * (not literal)} {lean(term)}": proof}
            case moves.Obtain(variables, term):
                blocks = {
                    f"obtain {', '.join(f'{v.name} : {v.type.concept}' for v in variables)}; {lean(term)}": ()
                }
            case moves.Witness(values):
                blocks = {f"take {', '.join(map(lean, values))}": ()}
            case moves.Cases(cases):
                blocks = {f"case {lean(case.assumption)}": case.moves for case in cases}
            case moves.Parts(first, second):
                blocks = {"first part": first, "second part": second}
            case moves.Induction(variable, start, base, step):
                blocks = {f"base {variable} = {start}": base, "step": step}
            case _:
                blocks = {type(move).__name__.lower(): next(iter(moves.branches(move)), ())}
        for heading, inner in blocks.items():
            yield heading
            yield from (f"  {line}" for line in shown(inner))


@pytest.mark.parametrize("text", CASES)
def test_argument(text):
    assert list(shown(argument(text))) == CASES[text]


def test_a_step_is_tied_to_its_words():
    proof = "Clearly $x^2 \\ge 0$.\r\nHence x² + 1 is positive."
    found = argument(f"For every real x, x² + 2 > 0. Proof. {proof}")
    assert [move.span.of(proof) for move in found] == ["x^2 \\ge 0", "x² + 1 is positive"]


def test_a_formula_after_the_name_of_a_function_is_not_read_without_it():
    n = Var("n", type=NAT)
    goal = Statement((Variable("n", NAT),), (Conclusion(app("le", n, Const("M.double", (n,), type=NAT))),))
    (move,) = read_argument("Then double n = 2n.", goal, builtin())
    assert "brackets" in move.reason


def test_a_proof_past_the_limit_is_refused():
    (move,) = argument("For every real x, x² ≥ 0. Proof. " + "So x = x. " * LONGEST_PROSE)
    assert "10,000" in move.reason


def test_aims_within_aims_are_each_read_once():
    aims = "".join(f"It suffices to show that x² + {30 - n} > 0. " for n in range(30))
    assert len(argument(f"For every real x, x² + 31 > 0. Proof. {aims}")) == 30


def test_an_induction_under_contradictory_premises_starts_at_zero():
    (move,) = argument("For every natural number n with n < 0, n² > n. Proof. By induction.")
    assert move.start == 0


def test_shuffled_proofs_give_moves_within_their_prose():
    seeded = random.Random(8)
    theorems, proofs = zip(*(text.split(" Proof. ") for text in CASES), strict=True)
    phrases = [phrase for proof in proofs for phrase in re.split(r"(?<=[.,;]) ", proof)]
    for _ in range(300):
        proof = " ".join(seeded.choices(phrases, k=seeded.randint(1, 7)))
        for move in moves.all_moves(argument(f"{seeded.choice(theorems)} Proof. {proof}")):
            assert move.span is None or 0 <= move.span.start < move.span.end <= len(proof)
