import pytest

from formalist.lexicon.project import lexicon_at
from formalist.lexicon.vocabulary import learned
from formalist.statement.source import FormalistError
from formalist.statement.terms import Const
from formalist.statement.tree import Definition, Variable
from formalist.statement.types import NAT, PROP, REAL, TYPE, set_of
from tests.prose.lean_text import readings

CIRCLE, POINT, VECTOR = Const("Circle"), Const("Point"), Const("Vec")


def definition(name, result, documentation="", /, **parameters):
    variables = tuple(Variable("" if key[0] == "_" else key, type) for key, type in parameters.items())
    return Definition(name, variables, result, documentation)


@pytest.mark.parametrize(
    ("documentation", "parameters", "result", "wording"),
    [
        ("A set is elementary if it is a finite union of boxes.", "E", PROP, "#1 is elementary"),
        ("A number `n` is called *perfect* when σ(n) = 2n.", "n", PROP, "#1 is perfect"),
        ("Definition 2.1. A natural number is said to be lucky iff …", "n", PROP, "#1 is lucky"),
        ("`p n` means that `n` is a twin prime.", "k", PROP, "#1 is a twin prime"),
        ("`p b a` means `a` beats `b`.", "x y", PROP, "#2 beats #1"),
        ("We say that $a$ precedes $b$ if a < b.", "a b", PROP, "#1 precedes #2"),
        ("We call n abundant if its divisors sum to more.", "n", PROP, "#1 is abundant"),
        ("`a` divides `b`", "_1 _2", PROP, "#1 divides #2"),
        ("`b` is a multiple of `a`", "a b", PROP, "#2 is a multiple of #1"),
        ("Two lines are parallel if they do not meet.", "l m", PROP, "#1 and #2 are parallel"),
        ("the radius of `c`", "c", REAL, "the radius of #1"),
        ("The area of a circle.", "c", REAL, "the area of #1"),
        ("The distance between two points.", "p q", REAL, "the distance between #1 and #2"),
        ("less than or equal to", "_1 _2", PROP, "#1 is less than or equal to #2"),
        ("an element", "", TYPE, "an element"),
    ],
)
def test_documentation_gives_a_wording(documentation, parameters, result, wording):
    concept = learned(definition("p", result, documentation, **dict.fromkeys(parameters.split(), NAT)))
    assert concept.en == (wording,)


@pytest.mark.parametrize(
    ("documentation", "parameters"),
    [
        ("`b` is a multiple of `a`", "_1 _2"),
        ("`n` is not prime.", "n"),
        ("Every divisor of `n` is odd.", "n"),
        ("`a` is positive.", "a b"),
        ("Exercise 3.1.", "n"),
    ],
)
def test_unclear_documentation_gives_none(documentation, parameters):
    assert learned(definition("p", PROP, documentation, **dict.fromkeys(parameters.split(), NAT))).en == ()


@pytest.fixture
def geometry(tmp_path):
    return lexicon_at(
        tmp_path / "A.lean",
        [
            definition("Point", TYPE),
            definition("Circle", TYPE),
            definition("Vec", TYPE, "A vector."),
            definition("Circle.radius", REAL, c=CIRCLE),
            definition("liesOn", PROP, p=POINT, c=CIRCLE),
            definition("IsTangentTo", PROP, a=CIRCLE, b=CIRCLE),
            definition("vadd", VECTOR, "The sum of two vectors.", u=VECTOR, v=VECTOR),
            definition("IsPerfect", PROP, n=NAT),
            definition("difference", NAT, a=NAT, b=NAT),
            definition("Sparse", PROP, "A set is thin if …", s=set_of(NAT)),
            definition("f", NAT, n=NAT),
        ],
    )


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("Every perfect number is even.", "(n : ℕ) (hn : IsPerfect n) : Even n"),
        ("Every perfect square is nonnegative.", "(n : ℤ) (hn : IsSquare n) : 0 ≤ n"),
        ("The radius of a circle is positive.", "(a : Circle) : 0 < Circle.radius a"),
        ("Some point lies on every circle.", ": ∃ a : Point, ∀ b : Circle, liesOn a b"),
        ("No circle is tangent to itself.", ": ¬∃ a : Circle, IsTangentTo a a"),
        ("Every finite set of naturals is thin.", "(A : Set ℕ) (hA : A.Finite) : Sparse A"),
        ("For vectors u and v, u + v = v + u.", "(u v : Vec) : vadd u v = vadd v u"),
        ("x + y = y + x.", "(x y : ℝ) : x + y = y + x"),
        ("For naturals a and b, a - b ≤ a.", "(a b : ℕ) : (a : ℤ) - b ≤ a"),
        ("f(n) > n for all n.", "(n : ℕ) : f n > n"),
        ("For every f : ℤ → ℤ, f(0) ≤ |f(0)|.", "(f : ℤ → ℤ) : f 0 ≤ |f 0|"),
    ],
)
def test_definitions_become_words(geometry, prose, expected):
    assert readings(prose, geometry) == [expected]


def test_a_projects_own_numbers_are_the_numbers(tmp_path):
    prose = "For every natural number n, n + 0 = n."
    own = lexicon_at(tmp_path / "A.lean", [definition("Nat", TYPE)])
    hidden = lexicon_at(tmp_path / "A.lean", [definition("Chapter2.Nat", TYPE)])
    assert readings(prose, own) == ["(n : Nat) : n + 0 = n"]
    assert readings(prose, hidden) == ["(n : ℕ) : n + 0 = n"]


def with_file(tmp_path, text):
    (tmp_path / "formalist.lexicon.toml").write_text(text, "utf-8")
    return lexicon_at(tmp_path / "A.lean", [definition("rel", PROP, a=NAT, b=NAT)])


def test_the_lexicon_file_adds_wordings_concepts_and_macros(tmp_path):
    lexicon = with_file(
        tmp_path,
        """
        version = 1
        [concepts]
        rel.en = ["#2 dominates #1"]
        elsewhere.en = ["#1 is far"]
        prime.en = ["#1 is indecomposable"]
        small = { takes = ["N"], means = "|#1| < 1", en = ["#1 is small"] }
        [macros]
        Nats = '\\mathbb{N}'
        """,
    )
    assert readings(r"If $n \in \Nats$ is indecomposable, then it dominates 1.", lexicon) == [
        "(n : ℕ) (hn : Nat.Prime n) : rel 1 n"
    ]
    assert readings("The square of a small real is small.", lexicon) == [
        "(x : ℝ) (hx : |x| < 1) : |x ^ 2| < 1"
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[concepts]\nrel.en = ["#1 is related"]', r"toml:2: “#1 is related” must have #1, #2"),
        ("[concepts]\nrel.english = []", "concepts.rel.english: Extra inputs"),
        ("version = 2", "version: Input should be 1"),
        ("[concepts", "line 1|end of document"),
        ('[concepts]\nsmall = { takes = ["N"], means = "|#1 <", en = ["#1 is small"] }', "`means` of small"),
        ('[concepts]\nsmall = { takes = ["set nope"], means = "#1 < 1" }', "toml:2: .*nope"),
    ],
)
def test_a_faulty_lexicon_file_is_named(tmp_path, text, message):
    with pytest.raises(FormalistError, match=message):
        readings("Every small real is positive.", with_file(tmp_path, text))
