"""`statements.txt` holds model-written sentences, each with every reading that it should have."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.files import builtin
from formalist.prose.reader import read
from formalist.statement.terms import Const
from formalist.statement.tree import Variable
from formalist.statement.types import INT, NAT
from tests.prose.lean_text import as_lean, readings

BLOCKS = Path(__file__).with_name("statements.txt").read_text("utf-8").strip().split("\n\n")
CASES = {prose: [line.strip() for line in lines] for prose, *lines in map(str.splitlines, BLOCKS)}


@pytest.mark.parametrize("prose", CASES)
def test_statement(prose):
    assert readings(prose) == CASES[prose]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(CASES)), st.randoms(use_true_random=False))
def test_wrapping_changes_nothing(prose, random):
    wrapped = re.sub(" ", lambda _: random.choice([" ", " ", "  ", "\n", "\r\n    ", "\u00a0", "\t"]), prose)
    assert readings(wrapped) == CASES[prose]


@pytest.mark.parametrize(
    "formula",
    [
        r"$2xy \le x^2 + y^2$",
        r"$$2 \cdot x \cdot y \leq x^{2} + y^{2}$$",
        r"\(2xy \leqslant x^2+y^2\)",
        r"\[ 2xy \le \left( x^2 + y^2 \right). \]",
        "\\begin{equation*}\n2xy \\le x^2 + y^2\n\\end{equation*}",
        "\\begin{align*} 2xy &\\le x^2 \\\\ &\\quad + y^2 \\end{align*}",
        "2xy ≤ x² + y²",
        "2*x*y <= x**2 + y^2",
        "`2 * x * y ≤ x ^ 2 + y ^ 2`",
    ],
)
def test_every_notation_gives_the_same_statement(formula):
    assert readings(f"For all reals x and y, {formula}") == ["(x y : ℝ) : 2 * x * y ≤ x ^ 2 + y ^ 2"]


@pytest.mark.parametrize(
    "template",
    [
        "**Parity**: {}",
        "**Theorem 1.** {}",
        "Lemma 2.3 (Euclid). {}",
        "(iii) {}",
        "Q5 [4 marks]. {}",
        "Euclid's lemma: {}",
        "{} (Euclid)",
        "{} [Er56]",
        "{} See https://example.org/primes",
        "{}\n\nProof. Left to the reader.",
    ],
)
def test_labels_citations_and_proofs_are_skipped(template):
    [reading] = read(template.format("Every *odd* prime exceeds 2."), builtin())
    assert reading.is_whole
    assert as_lean(reading) == "(p : ℕ) (hp : Nat.Prime p) (hp' : Odd p) : p > 2"


def test_commentary_is_shown_as_left_out():
    prose = "Every prime exceeds 1. This was known long ago."
    [reading] = read(prose, builtin())
    assert [span.of(prose) for span in reading.left_out] == ["This was known long ago"]
    assert not reading.is_whole


def test_a_bound_that_no_cast_can_replace_is_a_visible_premise():
    [reading] = read("For every natural number n, (n-1)! ≤ n!.", builtin())
    assert as_lean(reading) == "(n : ℕ) (hn : 1 ≤ n) : (n - 1).factorial ≤ n.factorial"
    assert reading.added == tuple(reading.statement.premises)


def test_unstated_types_come_from_use_and_are_told():
    [reading] = read("If d divides m, then x^2 + k! > 0.", builtin())
    assert reading.notes == (
        "d and m are each taken to be an integer",
        "x is taken to be a real number",
        "k is taken to be a natural number",
    )


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("n + 1 > n.", Variable("n", NAT, in_scope=True)),
        ("Let n be a natural number. Then n + 1 > n.", Variable("n", NAT, in_scope=True)),
        ("Let n be an integer. Then n + 1 > n.", Variable("n", INT)),
        ("For all n, n + 1 > n.", Variable("n", NAT)),
    ],
)
def test_variables_in_scope(prose, expected):
    [reading] = read(prose, builtin(), [Variable("n", NAT, in_scope=True)])
    assert reading.statement.variables == [expected]
    assert not reading.notes


def test_a_variable_of_the_projects_own_type_gets_no_casts():
    [reading] = read("a - 1 < a.", builtin(), [Variable("a", Const("Ordinal"), in_scope=True)])
    assert as_lean(reading) == ": a - 1 < a"


def test_clauses_keep_their_words():
    prose = "Let n be an integer. If n is odd and n > 2, then 8 divides n^2 - 1."
    [reading] = read(prose, builtin())
    clauses = [*reading.statement.premises, *reading.statement.conclusions]
    assert [clause.span.of(prose) for clause in clauses] == ["n is odd", "n > 2", "8 divides n^2 - 1"]


def test_macros():
    lexicon = builtin().under(Lexicon(macros={"N": r"\mathbb{N}", "half": r"\frac{#1}{2}"}))
    assert readings(r"$\half{n+1} > 0$ for $n \in \N$.", lexicon) == ["(n : ℕ) : ((n : ℚ) + 1) / 2 > 0"]
