"""Whatever is said, in any language, is read again as the same statement and as nothing else."""

from random import Random

import pytest
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from formalist.lexicon.files import builtin
from formalist.prose.reader import read
from formalist.prose.writer import say
from formalist.statement.terms import App, Var, subterms
from formalist.statement.types import INT, NAT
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
    terms = (Trees(Random(seed)).statement().as_term() for seed in range(3000))
    reached = {part.concept for term in terms for part in subterms(term) if isinstance(part, App)}
    assert SIGNATURES.keys() - reached == set()
