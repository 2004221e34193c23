"""Damaged input is read, or refused with a message."""

import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formalist.statement.source import FormalistError
from tests.fuzzing.readers import READERS, samples

ODD = [
    *'\r\t\f\0\u2028\ufeff\xa0\u0301𝕜²٣İ\\(){}$`"*_-',
    "\r\n",
    "\n\n",
    "#0",
    "#9",
    "9" * 5000,
    "9^9^9",
    r"\u0000",
]


def mutated(random, texts):
    pieces, other = (re.findall(r"\\?\w+|\s+|.", random.choice(texts)) for _ in range(2))
    for _ in range(random.randint(1, 4)):
        at, start = random.randint(0, len(pieces)), random.randrange(len(other))
        put = random.choice([other[start : start + random.randrange(6)], [random.choice(ODD)]])
        pieces[at : at + random.choice([0, 1, 2, 3, 20, len(pieces)])] = put
    return "".join(pieces)


@pytest.mark.parametrize("name", READERS)
def test_mutations(name):
    texts = samples(name)
    READERS[name](texts[0])

    @settings(max_examples=60, derandomize=True, deadline=None, database=None)
    @given(st.randoms(use_true_random=True).map(lambda random: mutated(random, texts)))
    def check(text):
        with suppress(FormalistError):
            READERS[name](text)

    check()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("settings", "version = " + "9" * 5000, "formalist.toml: .*digits"),
        ("settings", "silence = " + "[" * 5000, "nested too deeply"),
        ("settings", "version =\xa01", "line 1.*no-break space"),
        ("settings", r'lexicon = "\u0000"', "no path"),
        ("lexicon", "[macros]\nhalf = '#0'", "toml:2: the macro half has #0"),
        ("lexicon", '[concepts]\nprime.takes = ["N("]\nprime.gives = "("', "toml:2: .*is not a type"),
        ("lexicon", f'[concepts]\nprime.takes = ["{"set (" * 2000}"]', "toml:2: .*nested too deeply"),
        ("lexicon", '[concepts]\nprime.overloads = "prime"', "toml:2: .*overload"),
        ("lexicon", '[concepts]\nprime.overloads = "nothing"', "toml:2: .*overload"),
        ("lexicon", '[concepts]\nprime.lean = [{ text = "Prime {2}" }]', "toml:2: .*no argument"),
        ("lexicon", '[concepts]\nprime.lean = [{ text = "Prime {1" }]', "toml:2: .*no argument"),
        (".tex", r"\emph{" * 2000 + "}" * 2000, "tex:1: .*nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_what_once_crashed_gets_a_message(name, text, message):
    with pytest.raises(FormalistError, match=message):
        READERS[name](text)
