import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formalist.provers.lean.outline import outline, outline_of_header
from formalist.provers.lean.scanner import LeanScanner
from formalist.provers.lean.sites import site_of
from formalist.statement.source import Document, Span

SCANNER = LeanScanner()
THEOREM = "theorem t : True := trivial"


def document(text):
    return Document(Path("A.lean"), text)


def found(text):
    return [(" ".join(c.prose.split()), c.state) for c in SCANNER.comments(document(text))]


@pytest.mark.parametrize(
    "text",
    [
        "/-- x -/",
        "\ufeff/-- x -/\r\n",
        "namespace A\n/-- x -/\nend A",
        "/-- x -/\nvariable (n : Nat)",
        "/-- x -/\n#check 1",
        "/-- x -/\nnoncomputable section",
        "/-- x -/\n@[expose] public section",
        "/-- x -/\nderiving instance Repr for A",
        f"/-- x -/\n\nopen Nat in\n{THEOREM}",
        "open Nat in\n/-- x -/",
        "structure A where\n  a : Nat\n/-- x -/",
        "def broken := (1 +\n/-- x -/\nend A\ndef b := 1)",
        "def a := '\"'\n/-- x -/\n#eval '\"'",
        "theorem a : f' = g' := by\n  module\n/-- x -/",
    ],
)
def test_a_docstring_that_no_declaration_follows_is_unformalized(text):
    assert found(text) == [("x", "unformalized")]


@pytest.mark.parametrize(
    "rest",
    [
        f"\n\n{THEOREM}",
        f"\r\n \r\n@[simp] {THEOREM}",
        "\n@[simp]",
        f"\n@[category research open, AMS 11]\n\n{THEOREM}",
        "\nprivate",
        "\nlemma",
        f"\n@[simp] theorem a\n{THEOREM}",
        "\ntheorem a (n : Nat) {m : Nat} :\nend A",
    ],
)
def test_a_blank_line_or_a_partial_header_invites(rest):
    assert found("/-- x -/" + rest) == [("x", "inviting")]


@pytest.mark.parametrize(
    "text",
    [
        f"/-- x -/\n{THEOREM}",
        f"/-- x -/ @[simp] private {THEOREM}",
        f"/-- x -/\nopen Nat in\n{THEOREM}",
        "/-- x -/\ndef a",
        "/-- x -/\ntheorem a : True",
        "/-- x -/\n\n#guard_msgs in\n#check 1",
        "/-- x -/\n\nmy_command a",
        '/-- x -/\nscoped[A] notation "a" => 1',
        "structure A where\n  /-- x -/\n\n  protected a : Nat",
        "structure A where\n/-- x -/\n(a : Nat)",
        "inductive A\n| local\n/-- x -/\n| end",
        "def a := go\nwhere\n  /-- x -/\n  go := 1",
        f"@[to_additive\n/-- x -/]\n{THEOREM}",
        f"@[blueprint (statement := /-- x -/)] {THEOREM}",
        "#adaptation_note /-- x -/\nend A",
        "example : True := by\n  #adaptation_note\n  /-- x -/\n  open Nat in trivial",
        'library_note "a" /-- x -/',
        "/-! x -/",
        "/- x -/",
        "--- x",
    ],
)
def test_other_comments_are_left_alone(text):
    assert found(text) == [("x", "other")]


@pytest.mark.parametrize(
    "code",
    ['"/-- x -/"', r'"\" -- x"', 'r#"a " /-- x -/ "#', r'r"\" ++ "--"', "«/-- x -/»", 's!"{f "--"}"'],
)
def test_literals_hold_no_comments(code):
    assert found(f"def a := {code}") == []


def test_comments_nest_and_docstrings_follow_one_another():
    assert found(f"/-- a /- b -/ c -/\n/-- d -/\n/-- e -/\n-- f\n{THEOREM}") == [
        ("a /- b -/ c", "unformalized"),
        ("d", "unformalized"),
        ("e", "other"),
        ("f", "other"),
    ]


def test_adjacent_line_comments_are_one():
    text = "def a := 1 -- a\n-- b\r\n  -- c\x0c d\u2028 e\n\n-- f"
    assert [prose for prose, _ in found(text)] == ["a", "b c d e", "f"]


def test_a_selection_blanks_the_rest():
    text = "-- one two\n-- three four\ndef a := 1 /- five -/"
    chosen = SCANNER.selected(document(text), Span(text.index("two"), text.index(" four")))
    assert chosen.prose == "       two\n   three     "
    assert SCANNER.selected(document(text), Span(text.index("def"), text.index(":="))) is None
    assert SCANNER.selected(document(text), Span(0, len(text))) is None


def test_an_unterminated_comment_names_its_cause():
    [problem] = SCANNER.problems(document("def a := 1\n/-- 1 +/- 2 -/\n"))
    assert problem.span == Span(11, 14)
    assert "`+/-`" in problem.message


def test_declarations_have_names_spans_and_docstrings():
    first = "open Nat in\n/-- One. -/\n@[simp] theorem A.«b c» : True := by\n  open Nat in\n  trivial"
    text = (
        f"{first}\n\n-- next\ninstance (priority := low) i : A := a\ninstance : B := b\nclass inductive C | c"
    )
    declarations = SCANNER.declarations(document(text))
    assert [(d.keyword, d.name, d.name_span.of(text)) for d in declarations] == [
        ("theorem", "A.«b c»", "A.«b c»"),
        ("instance", "i", "i"),
        ("instance", "", "instance"),
        ("class", "C", "C"),
    ]
    assert declarations[0].span.of(text) == first
    assert declarations[0].docstring.prose.strip() == "One."


def test_the_header_ends_at_the_last_import():
    header = f"module\npublic import A.B\n/- {'long ' * 900} -/\nimport all C"
    cut = outline_of_header(f"{header}\nmy_command a" + "\nexample : a = b := by\n  module" * 900)
    assert (cut.imports, cut.header_end) == (["A.B", "C"], len(header))


PIECES = """/-- -/ /- /-! -- " ' ( ) @[ ] « » : := | theorem def class instance private scoped [ open in end
mutual import module deriving #adaptation_note a 𝕜""".split()  # noqa: SIM905


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "/-- x -/", "\n", "\r\n", "\n\n"])).map(" ".join))
def test_any_text_is_scanned_and_drafted_in_place(text):
    assert [token for command in outline(text).commands for token in command.tokens] == outline(
        text
    ).lexed.code
    assert all(d.name in d.span.of(text) for d in SCANNER.declarations(document(text)))
    for comment in SCANNER.comments(document(text)):
        assert all(kept in (" ", was) for kept, was in zip(comment.prose, comment.span.of(text), strict=True))
        site = site_of(document(text), comment.span)
        edits = site.draft("t", ": True").edits
        written = document(text).edited(edits).text.replace("\r\n", "\n")
        assert site.exact_text(edits).strip() in written


def test_scanning_does_not_import_the_client():
    code = "import sys, formalist.provers.lean.prover; assert 'leanclient' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
