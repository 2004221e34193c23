import pytest

from formalist.lexicon.files import builtin
from formalist.provers.lean.identifiers import is_usable
from formalist.provers.lean.names import theorem_name
from formalist.statement.terms import Bind, Const, Num, Var, Verbatim, app, joined
from formalist.statement.tree import decompose
from formalist.statement.types import NAT

a, b, zero, two = Var("a"), Var("b"), Num("0"), Num("2")
NAMES = {
    "even_add_of_odd_of_odd": app(
        "implies", app("and", app("odd", a), app("odd", b)), app("even", app("add", a, b))
    ),
    "abs_add_le_abs_add_abs": app(
        "le", app("abs", app("add", a, b)), app("add", app("abs", a), app("abs", b))
    ),
    "sq_nonneg": app("ge", app("pow", a, two), zero),
    "exists_prime_gt": Bind("exists", "b", NAT, app("and", app("prime", b), app("gt", b, a))),
    "two_mul_eq_add_self": app("eq", app("mul", two, a), app("add", a, a)),
    "add_comm": app("eq", app("add", a, b), app("add", b, a)),
    "exp_pos": app("lt", zero, app("exp", a)),
    "comp_injective": app("injective", app("compose", a, b)),
    "not_isSquare_two": app("not", app("is_square", two)),
    "isNice_of_pos": app("implies", app("gt", a, zero), Const("Foo.IsNice", (a,))),
}


def name_of(term):
    return theorem_name(decompose(term), builtin())


@pytest.mark.parametrize("name", NAMES)
def test_names_follow_mathlib(name):
    assert name_of(NAMES[name]) == name


@pytest.mark.parametrize(
    "claim",
    [
        a,
        Verbatim("∀ x, 1 + 2 = 3"),
        Verbatim("fun x => x"),
        Const("«2 é»"),
        Const("Foo.End"),
        Const("Very" * 30),
        Bind("exists", "a", NAT, a),
        app("eq", Num("0.5"), Num("1" * 5000)),
        joined("or", NAMES.values()),
        app("implies", joined("and", NAMES.values()), app("even", a)),
    ],
)
def test_a_name_is_always_a_short_identifier(claim):
    name = name_of(claim)
    assert is_usable(name, ())
    assert len(name) <= 53
