"""A short soak, and that its checks can fail."""

import pytest
from lsprotocol.types import Position, Range, TextEdit

from benchmarks.soak.placement import Misplaced, Wish, require_placed
from benchmarks.soak.processes import grows
from benchmarks.soak.run import soak

TEXT = "theorem a101 : 𝕜 := by sorry\r\n\r\ntheorem b202 : 𝕜 := by sorry\r\n\r\n/-- 303 -/\r\n"


async def test_a_short_soak_finds_nothing(tmp_path):
    outcome = await soak(tmp_path, seed=1, steps=100)
    assert [fault for faults in outcome.faults.values() for fault in faults] == []
    assert outcome.counts["edits"] and outcome.commands and outcome.counts["diagnostics compared"]


def edit(line, start, end, text="omega"):
    return TextEdit(Range(Position(line, start), Position(line, end)), text)


def test_an_edit_at_its_hole_is_in_place():
    require_placed(TEXT, [edit(0, 24, 29)], [Wish(TEXT.index("sorry"))])
    require_placed(TEXT, [edit(4, 10, 10, "\r\ntheorem c : 303")], [Wish(None)])
    require_placed(TEXT, [edit(0, 0, 0, "def big := 3030 ")], [Wish(None)])


@pytest.mark.parametrize(
    ("edits", "offset"),
    [
        ([edit(0, 23, 28)], 0),  # Counted in code points.
        ([edit(0, 16, 17)], 0),
        ([edit(0, 24, 30)], 0),
        ([edit(2, 24, 29)], 0),
        ([edit(9, 0, 0)], None),
        ([edit(0, 24, 29), edit(0, 21, 29)], 0),
        ([edit(0, 24, 29, "\n  omega")], 0),
        ([edit(0, 29, 29, " theorem c : 303")], None),
    ],
)
def test_a_misplaced_edit_is_noticed(edits, offset):
    with pytest.raises(Misplaced):
        require_placed(TEXT, edits, [Wish(offset)])


def test_growth_is_told_from_warming_up():
    assert grows(range(100, 140), 0.1)
    assert not grows([50] * 10 + [100] * 30, 0.1)
