import pytest

from formalist.lexicon.concepts import Concept, Lexicon
from formalist.lexicon.files import builtin
from formalist.prose.reader import read
from formalist.prose.writer import say, say_definition
from formalist.statement.terms import App, Bind, Cast, Const, Num, Var, Verbatim, app
from formalist.statement.tree import (
    Conclusion,
    Definition,
    Instance,
    LocalDefinition,
    Premise,
    Statement,
    Variable,
)
from formalist.statement.types import INT, NAT, PROP, REAL, TYPE, UNKNOWN, function

N, ONE, TWO = Var("n", type=NAT), Num("1", type=NAT), Num("2", type=NAT)
LET_N = Variable("n", NAT)


def stating(*clauses):
    *context, claim = clauses
    return Statement(tuple(context), (Conclusion(claim),))


@pytest.mark.parametrize(
    "texts",
    [
        (
            "Let m and n be odd integers. Then m + n is even.",
            "Soient m et n des entiers impairs. Alors m + n est pair.",
            "Låt m och n vara udda heltal. Då är m + n jämnt.",
        ),
        (
            "Let f and g be injective functions from ℝ to ℝ. Then f ∘ g is not surjective.",
            "Soient f et g des fonctions injectives de ℝ dans ℝ. Alors f ∘ g n'est pas surjective.",
            "Låt f och g vara injektiva funktioner från ℝ till ℝ. Då är f ∘ g inte surjektiv.",
        ),
        (
            "Let f be a function from ℝ to ℝ. Let A be a finite set of real numbers. "
            "Then the image of A under f is finite.",
            "Soit f une fonction de ℝ dans ℝ. Soit A un ensemble fini de nombres réels. "
            "Alors l'image de A par f est finie.",
            "Låt f vara en funktion från ℝ till ℝ. Låt A vara en ändlig mängd av reella tal. "
            "Då är bilden av A under f ändlig.",
        ),
        (
            "Let a be an integer. Suppose that 3 does not divide a. Then a² is congruent to 1 modulo 3.",
            "Soit a un entier. Supposons que 3 ne divise pas a. Alors a² est congru à 1 modulo 3.",
            "Låt a vara ett heltal. Antag att 3 inte delar a. Då är a² kongruent med 1 modulo 3.",
        ),
        (
            "Let A be a set of integers. Suppose that there is a sorted list l of integers such that "
            "l ≠ []. Then 0 ∉ A.",
            "Soit A un ensemble d'entiers. Supposons qu'il existe une liste triée l d'entiers telle que "
            "l ≠ []. Alors 0 ∉ A.",
            "Låt A vara en mängd av heltal. Antag att det finns en sorterad lista l av heltal sådan att "
            "l ≠ []. Då gäller att 0 ∉ A.",
        ),
        (
            "Let x be a nonzero real number. Then (x < 0 and x < 1) or (if x > 0, then x is irrational).",
            "Soit x un nombre réel non nul. Alors (x < 0 et x < 1) ou (si x > 0, alors x est irrationnel).",
            "Låt x vara ett nollskilt reellt tal. "
            "Då gäller att (x < 0 och x < 1) eller (om x > 0, så är x irrationellt).",
        ),
        (
            "There are infinitely many prime natural numbers p such that p + 2 is prime.",
            "Il existe une infinité d'entiers naturels premiers p tels que p + 2 est premier.",
            "Det finns oändligt många naturliga tal p sådana att p är ett primtal och p + 2 är ett primtal.",
        ),
    ],
)
def test_each_language_translates_into_each(texts):
    for text in texts:
        (reading,) = read(text, builtin())
        assert tuple(say(reading.statement, builtin(), language) for language in ("en", "fr", "sv")) == texts


def at(type, concept, *args):
    return App(concept, args, type=type)


@pytest.mark.parametrize(
    ("value", "said"),
    [
        (at(NAT, "sub", N, ONE), "n ∸ 1 > 0. Here ∸ is truncated subtraction, which stops at zero."),
        (at(INT, "sub", Cast(N, type=INT), Num("1", type=INT)), "(n - 1 : ℤ) > 0."),
        (at(NAT, "div", N, TWO), "n div 2 > 0. Here div is integer division, which drops the remainder."),
        (at(REAL, "div", Cast(N, type=REAL), Num("2", type=REAL)), "(n/2 : ℝ) > 0."),
        (Cast(at(NAT, "add", N, ONE), type=REAL), "((n + 1 : ℕ) : ℝ) > 0."),
    ],
)
def test_the_type_of_an_operation_is_visible(value, said):
    statement = stating(LET_N, app("gt", value, Num("0", type=value.type)))
    assert say(statement, builtin()) == f"Let n be a natural number. Then {said}"


def test_a_power_in_an_exponent_is_bracketed():
    tower = at(NAT, "pow", N, at(NAT, "pow", TWO, Num("3", type=NAT)))
    assert say(stating(LET_N, app("le", N, tower)), builtin()).endswith("Then n ≤ n^(2³).")


def test_articles_and_elision_stay_out_of_formulas():
    statement = stating(Variable("e", NAT), Verbatim("max a a = de e"))
    assert say(statement, builtin()).endswith("Then `max a a = de e` holds.")
    assert say(statement, builtin(), "fr").endswith("Alors `max a a = de e` est vraie.")


def test_instances_definitions_and_dependent_types():
    group, index = Var("G"), Var("i", type=Const("Fin", (N,)))
    statement = stating(
        Variable("G", TYPE),
        Instance(Const("Group", (group,))),
        LET_N,
        Variable("i", index.type),
        Variable("h", app("lt", ONE, N)),
        Variable("u", UNKNOWN),
        LocalDefinition("k", at(NAT, "add", N, ONE)),
        app("eq", Const("#1[#2]", (Verbatim("f x"), index), type=NAT), Var("k", type=NAT)),
    )
    assert say(statement, builtin()) == (
        "Let G be a type. Assume an instance of `Group G`. Let n be a natural number. "
        "Let i be an element of type `Fin n`. Let h be a proof of 1 < n. Let u be given. "
        "Let k = n + 1. Then `(f x)[i] = k`."
    )
    for language in ("fr", "sv"):
        assert all(code in say(statement, builtin(), language) for code in ("`Group G`", "`Fin n`", "[i]"))


def test_hidden_and_unwritable_names_are_replaced():
    inner = Bind("exists", "n", NAT, app("lt", N, Var("a✝", type=NAT)))
    assert say(stating(LET_N, Variable("a✝", NAT), Premise(app("lt", ONE, N)), inner), builtin()) == (
        "Let n and a be natural numbers. Suppose that 1 < n. "
        "Then there is a natural number n₁ such that n₁ < a."
    )


def test_a_primed_function_is_not_taken_for_a_derivative():
    f, other = (Var(name, type=function(REAL, REAL)) for name in ("f", "f'"))
    claim = app("eq", at(f.type, "derivative", f), other)
    said = say(stating(Variable("f", f.type), Variable("f'", f.type), claim), builtin())
    assert said.endswith("Then `deriv f = f'`.")


@pytest.mark.parametrize(
    ("documentation", "said"),
    [
        ("A number `k` is perfect if it is the sum of its proper divisors.", "n is not perfect."),
        ("`Perfect k` means that `k` equals its aliquot sum.", "n does not equal its aliquot sum."),
        ("`k` is small or perfect.", "`Perfect n` does not hold."),
        ("Perfect numbers.", "`Perfect n` does not hold."),
        ("", "`Perfect n` does not hold."),
    ],
)
def test_a_constant_is_worded_from_its_docstring_or_kept(documentation, said):
    perfect = Definition("Perfect", (Variable("k", NAT),), PROP, documentation)
    statement = stating(LET_N, app("not", Const("Perfect", (N,))))
    assert say(statement, builtin(), "en", [perfect]) == f"Let n be a natural number. Then {said}"


def test_a_constant_is_worded_by_its_concept():
    own = Concept(takes=("nat",), constant="Perfect", en=("#1 is perfect",), fr=("#1 est parfait",))
    lexicon = builtin().under(Lexicon(concepts={"Perfect": own}))
    statement = stating(LET_N, Premise(Const("Perfect", (N,))), app("even", N))
    assert [say(statement, lexicon, language) for language in ("en", "fr", "sv")] == [
        "Let n be a perfect natural number. Then n is even.",
        "Soit n un entier naturel parfait. Alors n est pair.",
        "Låt n vara ett naturligt tal. Antag att `Perfect n` är sant. Då är n jämnt.",
    ]


@pytest.mark.parametrize(
    ("type", "value", "language", "said"),
    [
        (PROP, app("even", N), "en", "`d n` means that n is even."),
        (NAT, at(NAT, "mul", TWO, N), "en", "Then `d n` is a natural number, defined as 2n."),
        (INT, None, "en", "Then `d n` is an integer."),
        (function(NAT, REAL), None, "fr", "Alors `d n` est une suite de nombres réels."),
        (NAT, N, "sv", "Då är `d n` ett naturligt tal, definierat som n."),
    ],
)
def test_definitions(type, value, language, said):
    assert say_definition("d", stating(LET_N, type), value, builtin(), language).endswith(f". {said}")
