import random

from formalist.provers.lean.lexer import lex
from formalist.provers.lean.relexing import relex
from formalist.statement.changes import shared_ends

PLAIN = ["theorem", "foo.bar", " ", " ", "\n", "\n", "\r\n", ":=", "12", "(x)", "-- note\n", "/-- doc -/"]
WHOLE = ['"a\nb"', "«a b»", "/- a\n/- b -/ -/", 's!"{x}"', "'a'", 'r#"a"#']
HALVES = ['"', "«", "»", "/-", "-/", "--", 's!"{', "}", "'", "\\", "r#", "#", ".", "\ufeff"]


def test_edits_give_the_tokens_of_a_fresh_start():
    chance = random.Random(0)
    for _ in range(400):
        text = "".join(chance.choices(PLAIN * 8 + WHOLE + ['s!"{"'], k=80))
        lexed = lex(text)
        for _ in range(8):
            start, new = chance.randrange(len(text) + 1), chance.choice(["", *PLAIN, *WHOLE, *HALVES])
            old, text = text, text[:start] + new + text[start + chance.choice([0, 0, 1, 9]) :]
            lexed = relex(old, lexed, text)
            assert lexed == lex(text), (old, text)


def test_tokens_far_above_an_edit_are_not_made_again():
    old = "theorem t : True := trivial\n" * 9
    lexed = lex(old)
    assert relex(old, lexed, old + "example").code[0] is lexed.code[0]


def test_the_shared_ends_do_not_overlap():
    assert shared_ends("aab", "aaab") == (2, 1)
    assert shared_ends("same", "same") == (4, 0)
    assert shared_ends("", "new") == shared_ends("old", "new") == (0, 0)
