"""Every wording of a statement is read as that statement and as nothing else."""

from itertools import count, islice
from random import Random

import pytest

from formalist.lexicon.files import builtin
from formalist.prose.reader import read
from formalist.prose.writer import say
from formalist.prose.writer.choices import marked, spelled_out
from formalist.prose.writer.variants import Variants
from formalist.statement.terms import App, concept_of, substitute, subterms
from formalist.statement.tree import Conclusion, Statement, Variable
from formalist.statement.types import NAT, PROP, REAL
from tests.prose.writer.sameness import essence
from tests.prose.writer.test_law import counts_with_an_integer
from tests.prose.writer.trees import SIGNATURES, Trees

LANGUAGES = ["en", "fr", "sv"]
(READING,) = read("Let m, n be integers. If m ≤ n and m ≠ 0, then m ∣ n iff ∃ k ∈ ℤ, n = k m.", builtin())


def is_within_the_law(statement):
    """Short, to be quick to read, and with no conditional value, which is written only as code."""
    parts = list(subterms(statement.as_term()))
    return len(parts) < 60 and "if" not in map(concept_of, parts) and not counts_with_an_integer(statement)


def check(statement, language, most):
    wordings = Variants(builtin()).of_statement(statement, language, most)
    assert wordings[0] == say(statement, builtin(), language)
    assert len(set(wordings)) == len(wordings) <= most
    for prose in wordings:
        (reading,) = read(prose, builtin())
        assert reading.is_whole, prose
        assert essence(reading.statement) == essence(statement), prose
    return wordings


@pytest.mark.parametrize("language", LANGUAGES)
def test_reading_undoes_every_variant(language):
    statements = (Trees(Random(f"{language}{seed}")).statement() for seed in count())
    for statement in islice(filter(is_within_the_law, statements), 10):
        check(statement, language, 6)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_wording_of_a_relation_is_read_as_that_relation(language):
    for name, (parameters, result) in SIGNATURES.items():
        if result == PROP and builtin().concepts[name].wordings(language):
            trees = Trees(Random(name))
            types = {"A": NAT, "B": NAT, "M": REAL, "N": REAL, "Z": NAT}
            atom = App(name, tuple(trees.variable(substitute(each, types), {}) for each in parameters))
            variables = tuple(Variable(*each) for each in trees.variables.items())
            closed = Statement(variables, (Conclusion(atom),)).as_term()
            check(Statement((), (Conclusion(closed),)), language, 8)


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_everyday_statement_has_many_wordings_of_several_kinds(language):
    wordings = check(READING.statement, language, 24)
    assert len(wordings) == 24
    assert any(r"$m \leq n$" in prose for prose in wordings)
    assert len({prose.count(".") for prose in wordings}) == 3


def test_a_definition_is_never_something_to_prove():
    statement = Statement(tuple(READING.statement.variables), (Conclusion(NAT),))
    wordings = Variants(builtin()).of_definition("f", statement, None, "en", 100)
    assert len(wordings) > 2 and all(". Then " in prose for prose in wordings)


def test_choices_give_every_text_once():
    texts = list(spelled_out([marked("‹a¦b¦c›‹1¦2›"), marked("‹x¦y›")], str.upper))
    assert texts[0] == "A1 X" and len(set(texts)) == len(texts) == 12
