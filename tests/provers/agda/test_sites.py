import os
from pathlib import Path

import pytest

from formalist.provers.agda.notation import Fixity
from formalist.provers.agda.outline import outline_of
from formalist.provers.agda.sites import declared_fixity, outline_at
from formalist.statement.source import Document


@pytest.mark.parametrize(
    ("line", "fixity"),
    [
        ("infixl 6 _-_ _+_", Fixity("infixl", 6)),
        ("infixr -1.5\n  _+_ -- Loose.", Fixity("infixr", -1.5)),
        ("infix 4 _++_", None),
        ("infixl 6..5 _+_", None),
    ],
)
def test_a_fixity_is_read_only_if_it_is_well_formed(line, fixity):
    assert declared_fixity("_+_", outline_of(Document(Path("A.agda"), line)).declarations) == fixity


def test_a_file_is_read_again_though_its_time_is_the_same(tmp_path):
    file = tmp_path / "A.agda"
    for text in ("a : Set", "longer : Set"):
        file.write_text(text, "utf-8")
        os.utime(file, (1, 1))
        assert outline_at(file).text == text
