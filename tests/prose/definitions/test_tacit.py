import pytest

from formalist.lexicon.files import builtin
from formalist.prose.definitions.tacit import defines_tacitly
from formalist.prose.languages.language import grammar


@pytest.mark.parametrize(
    ("passage", "expected"),
    [
        ("*1. Average.* The average of $a$ and $b$ is $A(a,b) = (a+b)/2$.", True),
        ("For positive $a$ and $b$, their harmonic mean is $H(a,b) = 2ab/(a+b)$.", True),
        ("*6. Window.* The window $W(c,r)$ consists of the numbers near $c$.", True),
        ("A set $S$ of reals is gapless if it is an interval.", True),
        ("An integer is even if its square is even.", False),
        ("The distance from $x$ to $y$ is $d(x,y) = d(y,x)$.", False),
        ("The simplest example of $k$ is $q(x) = x^2$.", False),
        ("A thermostat beeps if the room is cold.", False),
    ],
)
def test_only_what_is_new_is_defined_tacitly(passage, expected):
    known = grammar("en", builtin()).words
    assert defines_tacitly(passage, known, before="Let $d(x,y) = |x - y|$.") == expected
