"""Whatever is said, in any language, is read again as the same statement and as nothing else."""

from random import Random
from typing import get_args

import pytest
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st

from formalist.lexicon.files import builtin
from formalist.prose.reader import read
from formalist.prose.writer import say
from formalist.statement.terms import App, Bind, Binder, Call, Cast, Const, Num, Var, Verbatim, app, subterms
from formalist.statement.tree import Conclusion, Premise, Statement, Variable
from formalist.statement.types import INT, NAT, NUMBERS
from tests.prose.writer.sameness import essence
from tests.prose.writer.trees import SIGNATURES, Trees


def counts_with_an_integer(statement):
    """The reader takes such an integer to be a natural number, if the premises prove that it is one."""
    parts = list(subterms(statement.as_term()))
    exponents = [part.args[1] for part in parts if isinstance(part, App) and part.concept == "pow"]
    places = [*exponents, *(part for part in parts if part.type == NAT)]
    return any(isinstance(part, Var) and part.type == INT for place in places for part in subterms(place))


@pytest.mark.parametrize("language", ["en", "fr", "sv"])
@settings(max_examples=300, derandomize=True, deadline=None, phases=[Phase.generate])
@given(seed=st.integers())
def test_reading_undoes_saying(language, seed):
    statement = Trees(Random(seed)).statement()
    assume(not counts_with_an_integer(statement))
    prose = say(statement, builtin(), language)
    (reading,) = read(prose, builtin())
    assert reading.is_whole, prose
    assert essence(reading.statement) == essence(statement), prose


def test_the_trees_reach_every_concept():
    terms = (Trees(Random(seed)).statement().as_term() for seed in range(2000))
    reached = {part.concept for term in terms for part in subterms(term) if isinstance(part, App)}
    assert SIGNATURES.keys() - reached == set()


def grown(terms):
    """Any shape of tree, whether or not it is well typed."""
    args = st.lists(terms, max_size=3).map(tuple)
    typed = {"type": st.none() | st.sampled_from(NUMBERS) | terms}
    return st.one_of(
        st.builds(App, st.sampled_from([*builtin().concepts, "unlisted"]), args, **typed),
        st.builds(Const, st.just("Foo.bar"), args, **typed),
        st.builds(Const, st.just("#1[#2]"), st.tuples(terms, terms), **typed),
        st.builds(Call, terms, args.filter(bool), **typed),
        st.builds(Bind, st.sampled_from(get_args(Binder)), NAMES, st.sampled_from(NUMBERS), terms, **typed),
        st.builds(Cast, terms, type=st.sampled_from(NUMBERS)),
    )


NAMES = st.sampled_from(["x", "f'", "acc", "a✝", "_", ""])
LEAVES = st.builds(Var, NAMES) | st.builds(Num, st.just("2")) | st.builds(Verbatim, st.just("{ `a }"))
TERMS = st.recursive(LEAVES, grown, max_leaves=6)


@settings(
    max_examples=200,
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.too_slow],
)
@given(TERMS, TERMS, st.sampled_from(["en", "fr", "sv"]))
def test_anything_can_be_said(type, claim, language):
    statement = Statement((Variable("x", type), Premise(type)), (Conclusion(claim),))
    prose = say(statement, builtin(), language)
    assert prose.endswith(".") and prose.isprintable()
    constants = {part.name for part in subterms(app("and", type, claim)) if isinstance(part, Const)}
    assert "Foo.bar" in prose or "Foo.bar" not in constants
