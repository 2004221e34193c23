import re
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.files import builtin
from formalist.prose.elaboration.bounds import at_most
from formalist.prose.reader import LONGEST_PROSE, read
from formalist.prose.readings import Unreadable
from formalist.statement.terms import Num, Var, app
from formalist.statement.types import NAT
from tests.prose.test_reader import CASES


@pytest.mark.parametrize(
    "marked",
    [
        "Every «admissible» integer is even.",
        "The sum of two even integers is «usually» «tiny».",
        "Let G be a «group». Then xy = yx.",
        "«Definition». Let x be an integer. Then x is odd if x is not even.",
        "«Counterexample»: 2 is even.",
        "«False: every prime is odd».",
        "«Modulo 2: x + x = 0».",
        "Every prime is odd (Except «Two)».",
        "Is every prime odd«?»",
        "«Every positive integer is a product of primes».",
        "«F»(n) ≤ n^2 for all n.",
        "«a»(2n) = 2n + 1 for all n.",
        "«U» is bounded.",
        "«Each N_k is positive».",
        "«2, 4, …, 28 are all even».",
        "If $«a * b =» a^b + b^a$ for all positive integers a and b, what is $2 * 6$? Show that it is 100.",
        "Define $«a * b =» 2a - b^2$. What is $2 * 6$? Show that it is -32.",
        "There is p such that p is prime and n < p and p < 2n for every natural number «n».",
        "Let x be real. Then «sin x» is a real number.",
        "Let f : ℝ → ℝ. There is M such that f(«x») ≤ M.",
        "There is a real A > 1 such that ⌊A^(3^«n»)⌋ is prime.",
        "For real x, 1/«2x» < 1.",
        r"$«2\frac{1}{2}» > 2$.",
        "$«rank»(A) > 0$.",
        "If $«a ≡ b»$ then a = b.",
        "For every real x, $\\sqrt[3]{«x»} < x$.",
        "For every real x, «x»! > 0.",
        "For complex z, «z < z + 1».",
        "Every rational is of the form «p/q».",
        "`Foo r r = r` for any `«r»`.",
    ],
)
def test_declines_and_marks_the_words(marked):
    prose = re.sub("[«»]", "", marked)
    with pytest.raises(Unreadable) as declined:
        read(prose, builtin())
    assert [span.of(prose) for span in declined.value.spans] == re.findall("«(.*?)»", marked)


@pytest.mark.parametrize(
    ("prose", "message"),
    [
        ("x > 0 and " * LONGEST_PROSE, "limit of 10,000 characters"),
        ("$" + "(" * 2000 + "x" + ")" * 2000 + " > 0$", "nested too deeply"),
        (r"$\again > 0$", "in terms of itself"),
        (r"$\twice > 0$", "in terms of itself"),
        ("x > 1 or x < 0 and y > 0. " * 5, "too many ways"),
        ("Let x be real. " * 101 + "Then x = x.", "limit of 100 sentences"),
        ("Proof. We have x > 0. Also y > 0.", "no statement"),
    ],
    ids=["length", "depth", "macro", "growing macro", "readings", "sentences", "only a proof"],
)
def test_limits(prose, message):
    lexicon = builtin().under(Lexicon(macros={"again": r"\again", "twice": r"\twice" * 9}))
    with pytest.raises(Unreadable, match=message):
        read(prose, lexicon)


PIECES = [re.findall(r"\\?\w+|\s+|.", prose) for prose in CASES]


@settings(max_examples=1500, derandomize=True, deadline=None)
@given(st.randoms(use_true_random=False))
def test_damaged_prose_is_read_or_declined_within_its_bounds(random):
    pieces, other = list(random.choice(PIECES)), random.choice(PIECES)
    at, start = random.randrange(len(pieces)), random.randrange(len(other))
    pieces[at : at + random.randrange(4)] = other[start : start + random.randrange(6)]
    prose = "".join(pieces)
    try:
        assert read(prose, builtin())
    except Unreadable as declined:
        assert all(0 <= span.start < span.end <= len(prose) for span in declined.spans)


SUMS = st.tuples(*[st.integers(0, 3)] * 3)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(SUMS, SUMS, st.lists(st.tuples(st.sampled_from(["lt", "le", "eq"]), SUMS, SUMS), max_size=2))
def test_a_proved_bound_has_no_counterexample(a, b, facts):
    def term(sum):
        m, n = (app("mul", Num(str(k)), Var(name, type=NAT)) for k, name in zip(sum, "mn", strict=False))
        return app("add", app("add", m, n), Num(str(sum[2])))

    if at_most(term(a), term(b), [app(relation, term(x), term(y)) for relation, x, y in facts]):
        for m, n in product(range(6), repeat=2):
            value = {
                sum: sum[0] * m + sum[1] * n + sum[2]
                for sum in (a, b, *(s for _, *pair in facts for s in pair))
            }
            if all(getattr(value[x], f"__{relation}__")(value[y]) for relation, x, y in facts):
                assert value[a] <= value[b]
