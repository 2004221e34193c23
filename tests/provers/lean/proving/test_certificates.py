from hypothesis import assume, given, settings
from hypothesis import strategies as st

from formalist.provers.lean.proving.certificates import Factor, certificate
from formalist.statement.polynomials import atom, constant

X, Y, Z = map(atom, "xyz")
linear = st.tuples(*[st.integers(-4, 4)] * 4).map(
    lambda weights: sum(
        (each * constant(w) for each, w in zip((X, Y, Z), weights, strict=False)), constant(weights[3])
    )
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(linear, linear, linear)
def test_a_sum_of_squares_cannot_be_negative(a, b, c):
    total = a * a + b * b + c * c
    assume(total.value is None)
    assert certificate([Factor("positive", -total)])


@settings(derandomize=True, max_examples=15, deadline=None)
@given(linear, linear)
def test_what_holds_at_the_origin_is_no_contradiction(a, b):
    a, b = (each - constant(dict(each.terms).get(frozenset(), 0)) for each in (a, b))
    assert certificate([Factor("nonnegative", a), Factor("positive", constant(1) - a * b)]) is None
