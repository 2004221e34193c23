"""Long and repetitive input. At these sizes a reader whose time is quadratic runs into the cap."""

from contextlib import suppress

import pytest

from formalist.statement.source import FormalistError
from tests.fuzzing.caps import capped
from tests.fuzzing.readers import READERS, samples

STUB = "@[blueprint (statement := /-- a -/) (uses := [b])] theorem a : (sorry : Prop) := sorry\n"


@pytest.mark.parametrize(
    ("name", "before", "repeated", "times", "after"),
    [
        ("statement", "ab", "1", 60, " is odd."),
        ("statement", "x = ", "9", 5000, "."),
        ("argument", "Then n = 2 * ", "9", 5000, " + 1."),
        (".md", "", "<!-- ", 30_000, ""),
        (".md", "", r"\( \[ ", 30_000, ""),
        (".md", "", r"\begin{equation} ", 15_000, ""),
        (".md", "Add a", "\n+ a", 15_000, ""),
        (".tex", "", r"\iffalse \begin{verbatim}", 15_000, ""),
        (".tex", "", r"\declaretheorem[", 15_000, ""),
        (".tex", "", r"\begin{a}", 20_000, ""),
        (".tex", r"\def", " ", 200_000, "x"),
        (".tex", r"\input{", "a", 300, "}"),
        (".lean", "", '«\\"', 60_000, ""),
        (".lean", "", 'r#"', 60_000, ""),
        (".lean", "def a ", "private ", 15_000, "x"),
        (".lean", "", STUB, 1500, ""),
        (".agda", "", "variable ", 2000, "\n-- | a\n"),
        (".agda", "", "-- | a\n\na : A\n", 6000, ""),
        (".agda", "", '\\"', 60_000, ""),
        (".agda", "{- a", "-", 200_000, " -}"),
        (".agda", "-- | a\n", "{-\n-}", 2000, ""),
        ("agda term", "", "(λ x → ", 1000, "x" + ")" * 1000),
        (".dk", "", "{|", 60_000, ""),
        (".dk", "a : ", "(", 5000, "."),
        (".jsonl", "", "[", 100_000, ""),
        ("reply", "", '{"a":[', 100_000, ""),
    ],
    ids=lambda value: str(value)[:20],
)
def test_is_read_or_refused_under_the_caps(name, before, repeated, times, after):
    def work():
        with suppress(FormalistError):
            READERS[name](before + repeated * times + after)

    READERS[name](samples(name)[0])  # The child inherits what is loaded.
    capped(work)
