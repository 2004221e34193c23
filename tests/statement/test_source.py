from pathlib import Path

from formalist.statement.source import Document


def test_a_line_end_belongs_to_the_line_that_it_ends():
    document = Document(Path("T.lean"), "a\r\n\fb\n")
    assert [document.line_of(offset) for offset in range(7)] == [1, 1, 1, 2, 2, 2, 3]
