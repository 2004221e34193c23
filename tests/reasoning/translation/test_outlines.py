"""The steps that need no prover."""

from dataclasses import replace

import pytest
from pydantic import ValidationError

from formalist.lexicon.files import builtin
from formalist.model.replies import DecompositionReply
from formalist.prose.reader import read
from formalist.reasoning.equivalence import alike
from formalist.reasoning.translation.grammar import with_grammar
from formalist.reasoning.translation.outline import outline_of, statement_of
from formalist.reasoning.translation.quotes import anchored


def variable(name, says, quote=""):
    return {"role": "variable", "names": name.split(), "says": says, "quote": quote}


def claim(says, quote="", **others):
    return {"role": "conclusion", "says": says, "quote": quote, **others}


def outlined(prose, *clauses, **others):
    return anchored(DecompositionReply(clauses=clauses, **others), prose, ())


@pytest.mark.parametrize(
    "prose",
    [
        "For every integer n, n is even or n is odd.",
        "For every natural number n there is a prime p such that p > n and p is odd.",
        "An integer n is even if and only if for every integer m, m * n is even.",
        "There is no integer n such that n > 0 and n < 1.",
        "If n is a natural number and every natural number m satisfies n ≤ m, then n = 0.",
    ],
)
def test_composing_the_opened_clauses_gives_the_statement_back(prose):
    reading = read(prose, builtin())[0]
    outline = outline_of(reading, prose)
    assert len(outline.entries) > len(outline.parts)
    for entry in outline.leaves:
        outline = outline.replaced(entry.label, replace(entry.part))
    assert alike(statement_of(outline.parts), reading.statement)


@pytest.mark.parametrize(
    ("prose", "quote", "words"),
    [
        ("Then $x  +\r\n y$ is big.", "x+y is big.", "x  +\r\n y$ is big"),
        ("The set of all n.", "n", "n"),
        ("Let N be n.", "let n", "Let N"),
        (r"So $\alpha \le 1$.", r"$\alpha \le 1$", r"\alpha \le 1"),
    ],
)
def test_a_quote_is_found_however_it_was_retyped(prose, quote, words):
    outline, faults = outlined(prose, claim("it", quote))
    assert (outline.parts[0].span.of(prose), faults, outline.left_out) == (words, [], ())


def test_repeated_words_go_to_their_clauses_in_order():
    prose = "x is big, then y is big"
    outline, _ = outlined(prose, variable("y", "a thing", "y"), claim("y is big", "is big"))
    assert outline.parts[1].span.start == prose.rindex("is big")


def test_an_invented_quote_ties_to_no_words():
    outline, faults = outlined("x is big", claim("x is big", "x is big"), claim("x is odd", "x is odd"))
    assert outline.parts[1].span is None
    assert "“x is odd” is not in the text" in faults[0]


def test_a_formula_that_no_clause_quotes_is_left_out():
    prose = "If n > 2 then n is big."
    outline, faults = outlined(prose, claim("n is big", "n is big"))
    assert [span.of(prose) for span in outline.left_out] == ["If n > 2 then"]
    assert len(faults) == 1


def test_commentary_is_left_out_but_is_no_fault():
    prose = "Surely n is big. Euler knew it."
    outline, faults = outlined(prose, claim("n is big", "n is big"), commentary=["Euler knew it."])
    assert ([span.of(prose) for span in outline.left_out], faults) == (["Euler knew it."], [])


@pytest.mark.parametrize(("name", "faulty"), [("X", False), ("S", True)])
def test_variables_keep_the_names_of_the_text(name, faulty):
    outline, faults = outlined(
        "A space X is big.", variable(name, "a space", "A space X"), claim("it", "is big")
    )
    assert bool(faults) == bool(outline.doubts) == faulty


@pytest.mark.parametrize(
    ("kind", "says", "origins"),
    [
        ("a natural number", "n + 1 > n", ["grammar", "grammar"]),
        ("a list of integers", "n is haunted", ["grammar", "model"]),
        ("a prime", "n > 1", ["model", "model"]),
        ("an ordinal", "n + 1 > n", ["model", "model"]),
        ("a natural number", "p is prime", ["grammar", "model"]),
        ("a natural number", "`n.isPowerOfTwo`", ["grammar", "model"]),
    ],
    ids=["read", "unknown word", "more than a type", "foreign type", "undeclared variable", "backticks"],
)
def test_the_grammar_takes_only_what_it_need_not_guess(kind, says, origins):
    outline, _ = outlined("", variable("n", kind), claim(says))
    assert [part.origin for part in with_grammar(outline, builtin(), ()).parts] == origins


def test_an_article_is_not_taken_for_the_variable_a():
    outline, _ = outlined("", variable("a", "an ordinal"), variable("n", "a natural number"), claim("n ≥ 0"))
    assert [part.origin for part in with_grammar(outline, builtin(), ()).parts] == ["model", *["grammar"] * 2]


@pytest.mark.parametrize(
    "clauses",
    [
        [],
        [variable("n", "a number")],
        [claim("a"), variable("n", "a number"), claim("b")],
        [claim("a", form="iff", parts=[claim("b")])],
        [claim("a", form="or", parts=[variable("n", "a number"), claim("b")])],
        [claim("a", form="exists", parts=[{"role": "premise", "says": "b"}, claim("c")])],
        [claim("a", parts=[claim("b")])],
    ],
)
def test_an_outline_that_code_could_not_compose_whole_is_refused(clauses):
    with pytest.raises(ValidationError):
        DecompositionReply(clauses=clauses)
