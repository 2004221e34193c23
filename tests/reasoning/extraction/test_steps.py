from itertools import count

import pytest

from formalist.reasoning.extraction.steps import is_asserted, lines_of
from formalist.statement.argument import Have, Obtain
from formalist.statement.terms import Var, app

X, Y = Var("x"), Var("y")
CLAIM = Have(app("lt", X, Y))


@pytest.mark.parametrize(
    ("earlier", "status", "claim", "expected"),
    [
        (Have(app("eq", X, Y)), "false", CLAIM, True),
        (Have(app("eq", X, Y), literal=False), "false", CLAIM, False),
        (Obtain((), app("eq", X, Y)), "rejected", CLAIM, False),
        (Have(app("eq", X, Y)), "proved", Have(app("lt", app("log", X), Y)), False),
    ],
)
def test_which_step_can_be_called_wrong(earlier, status, claim, expected):
    lines = lines_of((earlier, claim), count(1))
    lines[0].status = status
    assert is_asserted(lines[1], lines) is expected
