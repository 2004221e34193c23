from formalist.statement.terms import Bind, Var, app, free_names, substitute
from formalist.statement.tree import decompose
from formalist.statement.types import NAT

x, y = Var("x", type=NAT), Var("y", type=NAT)


def test_substitution_renames_a_binder_that_would_capture():
    result = substitute(Bind("exists", "y", NAT, app("lt", x, y)), {"x": y})
    assert result == Bind("exists", "y₁", NAT, app("lt", y, Var("y₁", type=NAT)))
    assert free_names(result) == ["y"]


def test_decomposing_keeps_a_shadowing_variable_apart():
    inner = Bind("forall", "x", NAT, app("odd", x))
    statement = decompose(Bind("forall", "x", NAT, app("implies", app("even", x), inner)))
    assert [variable.name for variable in statement.variables] == ["x", "x₁"]
    assert statement.claim == app("odd", Var("x₁", type=NAT))
    assert decompose(statement.as_term()) == statement
