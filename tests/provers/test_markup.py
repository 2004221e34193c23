from formalist.provers.markup import escaped, wrapped


def test_only_what_is_outside_code_is_escaped():
    assert escaped("a_1 `b_2` `` c`_ `` [x]", "_[]", "{lit}") == r"a\_1 {lit}`b_2` {lit}`` c`_ `` \[x\]"


def test_no_line_opens_a_list_or_splits_code():
    prose = "Then " + " - ".join(["x"] * 30) + " and `one two three four five six seven eight nine` holds."
    lines = wrapped(prose, 40)
    assert " ".join(lines) == prose
    assert len(lines) > 2
    assert all(line[0].isalpha() and line.count("`") % 2 == 0 for line in lines)
