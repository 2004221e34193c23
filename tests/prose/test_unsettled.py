"""Each line of unsettled.txt has a tempting reading that may be wrong, so it must not be written unseen."""

from contextlib import suppress
from pathlib import Path

import pytest

from formalist.lexicon.files import builtin
from formalist.prose.definitions.reader import read_passage
from formalist.prose.reader import read
from formalist.prose.readings import Unreadable

LINES = Path(__file__).with_name("unsettled.txt").read_text("utf-8").splitlines()


def is_settled(prose):
    if prose.startswith("Definition."):
        return not read_passage(prose, builtin()).problems
    with suppress(Unreadable):
        first, *others = read(prose, builtin())
        return first.is_whole and not others
    return False


@pytest.mark.parametrize("prose", LINES)
def test_it_is_declined_or_has_several_readings(prose):
    assert not is_settled(prose)


@pytest.mark.parametrize(
    ("prose", "note"),
    [
        ("Every bounded monotone sequence converges.", "“monotone” is taken to mean nondecreasing"),
        ("The number of solutions of x^2 = 4 is at most 2.", "an infinite set counts as having 0 elements"),
    ],
)
def test_a_librarys_convention_gets_a_note(prose, note):
    assert note in read(prose, builtin())[0].notes
