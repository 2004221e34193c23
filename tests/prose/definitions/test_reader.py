from pathlib import Path

import pytest

from formalist.lexicon.files import builtin
from formalist.prose.definitions.examples import read_examples
from formalist.prose.definitions.reader import UnknownWords, read_definitions, read_passage
from formalist.prose.definitions.spotting import defined_terms, is_convention, is_definition, with_bearer
from formalist.prose.reader import read
from formalist.prose.readings import Reading, Unreadable
from formalist.prose.writer import say
from tests.prose.definitions.pages import NUMBERS, THEOREMS, defined, last_as_lean
from tests.prose.lean_text import as_lean, readings

LINES = Path(__file__).with_name("definitions.txt").read_text("utf-8").splitlines()
CASES = dict(zip(LINES[::2], map(str.strip, LINES[1::2]), strict=True))


@pytest.fixture(scope="module")
def numbers():
    return defined(NUMBERS)[1]


@pytest.mark.parametrize("prose", CASES)
def test_definition(prose):
    assert is_definition(prose)
    assert last_as_lean(prose) == CASES[prose]


def test_wrapping_and_line_ends_change_nothing():
    for prose in list(CASES)[::4]:
        assert last_as_lean(prose.replace(" ", "\r\n  ")) == CASES[prose]


@pytest.mark.parametrize(
    "prose",
    [
        "We call $n$ *good* if $n = 2k$.",
        "A function $f$ is *tame* if $f(x) \\le M$ for all $x$.",
        "Let $p$ be a prime. We call $n$ *good* if $p$ divides $n$.",
        "Let $n$ be a wibbly number. We call $n$ *good* if $n > 3$.",
        "We call $n$ *good* if $n$ is odd. By convention, $1$ is excluded.",
        "In the integers modulo 7, we call $n$ *good* if $n^2 = 2$.",
        "We call $n$ *good* if $(n - 1)!$ is even.",
        "We call $n$ *good* if $n > 1$ or $n < 5$ and $n$ is odd.",
        "Define $a_0 = 1$ and $a_{n+2} = a_{n+1} + a_n$.",
        "Define $a_0 = 1$ and $a_n = a_{n-1} + 1$ for $n \\ge 3$.",
        "Define $a_{n+1} = 2a_n$.",
        "Definition. If $n$ is wibbly, let $f(n) = 0$. If $n$ is odd, let $f(n) = 1$.",
        "Define $a * b = a + b + 1$.",
        "Let $s(n)$ be the sum of the integers less than $n$.",
        "For real $x$, let $c(x)$ be the largest $n$ with $n \\le x$.",
        "Let $w(n) = n$ if $n$ is even; $z(n) = 0$ otherwise.",
        "Let $f(n) = 1$ if $n$ is even, so $n = 2k$, and $0$ otherwise.",
        "We call $n$ *fair* if the following hold: $n > 1$. $n$ is odd. $n$ is wibbly.",
        "Let $k(a, b) = a/b$, the result being rounded down.",
        "Definition. The *rounded half*, ignoring any remainder, comes to $h(n) = n/2$.",
        "Definition. A wibbly number $n$ is good if $n > 3$.",
        "Definition. A positive integer $n$ is a *wibble*, that is, $n$ wobbles.",
        "Definition. A *heap* is a natural number. It must be positive.",
        "Definition. A *sequence* is a function from ℕ to ℝ.",
        "Definition. We work mod 7, and the *twist* of an integer n is 3n.",
        "Definition. What remains after rounding down is the *half* of n, namely h(n) = n/2.",
        "Definition. The *half* of n is n/2, the remainder being discarded.",
        "Definition. We now work modulo 7: let t(n) = 3n.",
        "Definition. The *turn* of a list moves it; the turn of the empty list is empty.",
        "",
    ],
)
def test_what_is_in_doubt_is_declined(prose):
    with pytest.raises(Unreadable):
        read_definitions(prose, builtin())


@pytest.mark.parametrize(
    ("prose", "words"),
    [
        ("We call $n$ *weird* if it is abundant and not semiperfect.", ("abundant", "semiperfect")),
        ("We call $n$ *perfect* if $\\sigma(n) = 2n$.", ("σ",)),
    ],
)
def test_missing_words_are_named(prose, words):
    with pytest.raises(UnknownWords) as raised:
        read_definitions(prose, builtin())
    assert raised.value.words == words


def test_a_passage_gives_what_it_can():
    passage = (
        "Call $n$ *big* if $n > 9$. So 10 is big. Call $n$ *huge* if $n$ is vast. A *giant* is a big prime."
    )
    found = read_passage(passage, builtin())
    assert [each.name for each in found.definitions] == ["IsBig", "IsGiant"]
    assert [problem.words for problem in found.problems] == [("vast",)]
    assert defined_terms(passage) == ["big", "huge", "giant"]


def test_unstated_types_follow_the_text():
    prose = "We say that $a$ *beats* $b$ if $a > 2b$."
    assert last_as_lean(prose) == "Beats (a b : ℝ) : Prop := a > 2 * b"
    assert defined(["Call $n$ *big* if $n > 9$."])[0][0].notes == ("n is taken to be a natural number",)
    standing = ["Throughout, all variables denote integers."]
    assert last_as_lean(prose, standing=standing) == "Beats (a b : ℤ) : Prop := a > 2 * b"


@pytest.mark.parametrize(
    "prose",
    [
        "Let $f(x) = 2x$. Then $f$ is injective.",
        "Define $a_0 = 1$ and $a_{n+1} = 2a_n$. Prove that $a_n = 2^n$.",
        "**Theorem.** If $n$ is *even*, then $n^2$ is even.",
        "An integer is even if its square is even.",
    ],
)
def test_a_claim_is_no_definition(prose):
    assert not is_definition(prose)


@pytest.mark.parametrize("theorem", THEOREMS)
def test_theorems_use_the_new_words_and_are_read_back_with_them(numbers, theorem):
    assert readings(theorem, numbers) == [THEOREMS[theorem]]
    statement = read(theorem, numbers)[0].statement
    said = say(statement, numbers, "en")
    assert "`" not in said
    assert read(said, numbers)[0].statement == statement


@pytest.mark.parametrize(
    ("definition", "theorem", "expected"),
    [
        ("An integer $n$ is *even* if $n = 2k$ for some integer $k$.", "4 is even.", ": IsEven 4"),
        ("Let $d(n) = 2n$.", "If $d \\mid 3$ then $d \\le 3$.", "(d : ℤ) (hd : d ∣ 3) : d ≤ 3"),
        ("Let $d(n) = 2n$.", "The function $d$ is injective.", ": Function.Injective d"),
        ("The *crown* of $n$ is $q(n) = 2n$.", "The crown $q(1)$ is even.", ": Even (crown 1)"),
        ("The *length* of a natural number $n$ is $2n$.", "$|3| = 3$.", ": (|3| : ℤ) = 3"),
        ("Let $M(n) = 2n$.", "4 is of the form $M(k)$.", ": ∃ k : ℕ, 4 = M k"),
        ("Let $s(n) = n - 1$ for natural $n$.", "$s(s(3)) = 1$.", ": s (Int.toNat (s 3)) = 1"),
        (
            "Call $n$ *k-full* if $k^2 \\mid n$.",
            "Some 2-full number is even.",
            ": ∃ n : ℤ, IsFull n 2 ∧ Even n",
        ),
        ("We say $m$ *generates* $n$ if $2m = n$.", "4 is generated by 2.", ": Generates 2 4"),
        ("Let $a \\star b = ab + 1$.", "$\\star$ is commutative.", "(x y : ℝ) : star x y = star y x"),
        (
            "A real sequence $a$ is *rising* if $a_n \\le a_{n+1}$ for all $n$.",
            "If $a$ is rising then $a_0 \\le a_1$.",
            "(a : ℕ → ℝ) (ha : IsRising a) : a 0 ≤ a 1",
        ),
        (
            "A real function $f$ is *small* if $f(0) = 0$.",
            "If $f$ and $g$ are small, so is $f + g$.",
            "(f g : ℝ → ℝ) (hf : IsSmall f) (hg : IsSmall g) : IsSmall (fun x : ℝ ↦ f x + g x)",
        ),
        ("Definition. (a,b) is level if a = b.", "(1,1) is not level.", ": ¬IsLevel 1 1"),
        ("The *clamp* is $c(x) = x^3/2$.", "The clamp is injective.", ": Function.Injective clamp"),
        ("The *fee* on an integer $n$ is $2n$.", "The fee of 1 is 2.", ": feeOn 1 = 2"),
        ("Let $\\mathsf{total}(n) = 2n$.", "The total of 1 is 2.", ": total 1 = 2"),
        (
            "The $n$th *bit* of a real $x$ is $b_n(x) = \\lfloor 2^n x \\rfloor$.",
            "1 is a bit of 2.",
            ": ∃ k : ℕ, 1 = bit k 2",
        ),
        (
            "A real function $f$ is *null* if it vanishes everywhere.",
            "A null function vanishes everywhere.",
            "(f : ℝ → ℝ) (x : ℝ) (hf : IsNull f) : f x = 0",
        ),
        (
            "Let $A(x, y) = (x + y)/2$. "
            "A function $M$ of two real variables is a *mean* if $M(x, x) \\le x$ for all $x$.",
            "$A$ is a mean.",
            ": IsMean (fun x y : ℝ ↦ A x y)",
        ),
        (
            "We say $z$ lies *between* $x$ and $y$ if $x < z < y$.",
            "If $a$ and $b$ are reals and 0 lies between them, then $a < b$.",
            "(a b : ℝ) (hab : Lies 0 a b) : a < b",
        ),
        (
            "The *walk* from $x$ is the sequence $z_0(x) = x$, $z_{n+1}(x) = z_n(x)/2$.",
            "The walk from $x$ eventually stays in $[-1, 1]$.",
            "(x : ℝ) : ∃ N : ℕ, ∀ n ≥ N, walk n x ∈ Set.Icc (-1 : ℝ) 1",
        ),
        ("Let $T_n = n^2$.", "$T_1 = 1$.", ": T 1 = 1"),
        ("Let $a \\star b = ab + 1$.", "$(1 \\star 2) \\star 3 = 10$.", ": star (star 1 2) 3 = 10"),
        ("For a real $x$, let $x^+ = \\max(x, 0)$.", "$(-1)^+ = 0$.", ": plusSign (-1) = 0"),
        (
            "The $n$-th *oblong number* is $n(n+1)$.",
            "The sum of two consecutive oblong numbers is even.",
            "(n : ℕ) : Even (oblongNumber n + oblongNumber (n + 1))",
        ),
        (
            "Let $u_n = 1/(n+1)$.",
            "The sequence $(u_n)$ converges.",
            ": ∃ L : ℝ, Filter.Tendsto (fun x : ℕ ↦ (u x : ℝ)) Filter.atTop (nhds L)",
        ),
    ],
)
def test_words_and_signs_are_the_projects(definition, theorem, expected):
    assert readings(theorem, defined([definition])[1]) == [expected]


def test_a_letter_that_is_defined_twice_is_reported():
    _, lexicon = defined(["The *crown* of $n$ is $s(n) = 2n$.", "The *heir* of $n$ is $s(n) = n + 1$."])
    assert read("$s(3) = 4$.", lexicon)[0].notes == (
        "s is taken to be heir, although crown is written so too",
    )


@pytest.mark.parametrize(
    "convention",
    [
        "Letters denote integers unless we say otherwise.",
        "Conventions: $a, b$ integers.",
        "We stay inside the integers this week.",
        "By a relation we mean a binary relation on the integers.",
    ],
)
def test_a_convention_defines_nothing_and_gives_types(convention):
    assert is_convention(convention) and not is_definition(convention)
    prose = "We say that $a$ *beats* $b$ if $a > 2b$."
    assert last_as_lean(prose, standing=[convention]) == "Beats (a b : ℤ) : Prop := a > 2 * b"


def test_capital_letters_may_stand_for_sets():
    standing = ["Capital letters stand for subsets of $\\mathbb Z$."]
    found = last_as_lean("$A$ is *rooted* if $0 \\in A$.", standing=standing)
    assert found == "IsRooted (A : Set ℤ) : Prop := 0 ∈ A"


@pytest.mark.parametrize("prose", ["The function f is continuous.", "The map D is increasing."])
def test_a_function_that_nothing_defines_is_not_arbitrary(prose):
    with pytest.raises(Unreadable, match="nothing here says what"):
        read(prose, builtin())


def test_a_projects_script_p_is_not_read_back_as_a_power_set():
    lexicon = defined(["Let $\\mathcal{P}(n)$ be the set of primes dividing $n$."])[1]
    statement = read("$2 \\in \\mathcal{P}(4)$.", lexicon)[0].statement
    said = say(statement, lexicon, "en")
    assert "power" not in said
    assert read(said, lexicon)[0].statement == statement


def test_it_is_what_the_last_definition_spoke_of():
    before = "A positive integer $n$ is *big* if $n > 9$."
    assert with_bearer("It is *small* if $n < 3$.", before) == "A positive integer $n$ is *small* if $n < 3$."


def test_a_projects_operation_is_not_mixed_with_others():
    with pytest.raises(Unreadable, match="add parentheses"):
        read("$1 \\star 2 + 3 = 6$.", defined(["Let $a \\star b = ab + 1$."])[1])


def test_examples(numbers):
    passage = (
        "**Example.** 6 and 28 are perfect, but 10 is not. Since $\\sigma(4) = 7$, "
        "the number 4 is not perfect. If 5 is perfect, pigs fly. Also $2 + 2 = 4$."
    )
    found = [as_lean(Reading(each.statement), numbers) for each in read_examples(passage, numbers)]
    assert found == [": IsPerfect 6", ": IsPerfect 28", ": ¬IsPerfect 10", ": σ 4 = 7", ": ¬IsPerfect 4"]
