from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis.strategies import lists, sampled_from

from formalist.provers.agda.outline import outline_of
from formalist.provers.agda.scanner import AgdaScanner
from formalist.statement.source import Document, Span
from tests.provers.agda.harness import marked
from tests.provers.agda.projects import LITERATE

SCANNER = AgdaScanner()
FRAGMENTS = [
    *(
        "\n",
        "\n\n",
        "\r\n",
        "\f",
        " ",
        "  ",
        "x",
        " : ",
        " = ",
        "(",
        '"',
        "-- | a",
        "{- | a",
        "-}",
        "{!",
        "!}",
    ),
    *("module ", " where", "private ", "data ", "import ", "```\n", "::\n", "\\begin{code}\n"),
]


def unformalized(text, name="A.agda"):
    comments = SCANNER.comments(Document(Path(name), text))
    assert all(len(each.prose) == each.span.end - each.span.start for each in comments)
    return [" ".join(each.prose.split()) for each in comments if each.state == "unformalized"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-- | One.", ["One."]),
        ("-- | One.\n", ["One."]),
        ("\ufeff-- | One.\n  \nx = y\n", ["One."]),
        ("-- | One,\n-- |x| and two.\n\n", ["One, |x| and two."]),
        ("-- | Title.\n-- | One.\n\n", ["One."]),
        ("{- | One {- nested -}\n  two. -}\n\n{-| Three. -}", ["One {- nested -} two.", "Three."]),
        ("-- | Documented.\nx : A\n", []),
        ("-- Plain.\n\n", []),
        ("-- |\n\n", []),
        ("x = y -- | Trailing.\n\n", []),
        ('x = "{- | Text. -}"\n\ny = \'"\'\n-- | One.\n', ["One."]),
        ("x = a--b {! {! -- | In a hole.\n\n!} !}\n-- | One.\n", ["One."]),
        ("{-# FOREIGN GHC\n-- | Haskell.\n\n#-}\n", []),
        ("-- | About the module.\n\nmodule A where\n", []),
        ("data T : Set where\n  -- | Inside.\n\n  t : T\n", []),
        ("f : T\nf a = b\n-- | Between clauses.\n\nf b = a\n", []),
    ],
)
def test_unformalized_comments(text, expected, newline):
    assert unformalized(text.replace("\n", newline)) == expected


@pytest.mark.parametrize("suffix", LITERATE)
def test_only_the_code_of_a_literate_file_is_scanned(suffix):
    text = "-- | Prose {- and {!\n\n" + LITERATE[suffix].format("  x = y\n  -- | One.\n") + "-- | Prose.\n"
    assert unformalized(text, f"A{suffix}") == ["One."]
    assert SCANNER.problems(Document(Path(f"A{suffix}"), text)) == []


def test_other_languages_in_markdown_are_prose():
    text = "```haskell\n-- | No.\n```\n\n-- | No.\n\n```\n-- | Yes.\n```\n"
    assert unformalized(text, "A.lagda.md") == ["Yes."]


def test_a_selection_blanks_the_rest_of_its_comment():
    document, comment = marked(Path("A.agda"), "-- Aside. «One\n-- two.» Aside.\n")
    assert comment.span == Span(0, len(document.text) - 1)
    assert comment.prose == "          One\n   two.       "
    assert marked(Path("A.agda"), "«x = y»\n")[1] is None
    assert marked(Path("A.lagda.md"), "«Prose.\n```\nx» = y\n```\n")[1] is None


@pytest.mark.parametrize(("opening", "closing"), [("{- {- -}", "-}"), ("{-# OPTIONS", "#-}"), ("{! x", "!}")])
def test_what_is_never_closed_is_named(opening, closing):
    [problem] = SCANNER.problems(Document(Path("A.agda"), f"x = y\n{opening}\n"))
    assert problem.span.start == 6 and f"`{closing}`" in problem.message


def test_declarations_have_names_spans_and_comments():
    text = (
        "module A where\nopen import B as C\nprivate variable\n  m n : N\n"
        "-- Trees.\ndata T (X : Set) : Set where\n  {- A leaf. -}\n  leaf : T X\n"
        "-- Apart.\n\n_+_ : T\n  → T\nx + y = z\n  where z = y\n"
    )
    named = [each for each in outline_of(Document(Path("A.agda"), text)).declarations if each.names]
    assert [(each.names, each.comment and each.comment.of(text), each.span.of(text)) for each in named] == [
        (["A"], None, "module A where"),
        (["B"], None, "open import B as C"),
        (["m", "n"], None, "m n : N"),
        (["T"], "-- Trees.", "data T (X : Set) : Set where\n  {- A leaf. -}\n  leaf : T X"),
        (["leaf"], "{- A leaf. -}", "leaf : T X"),
        (["_+_"], None, "_+_ : T\n  → T"),
    ]


@given(lists(sampled_from(FRAGMENTS), max_size=30).map("".join), sampled_from([".agda", *LITERATE]))
@settings(derandomize=True, deadline=None, max_examples=300)
def test_any_text_is_scanned(text, suffix):
    document = Document(Path(f"A{suffix}"), text)
    spans = [comment.span for comment in SCANNER.comments(document)]
    assert all(left.end <= right.start for left, right in pairwise(spans))
    assert all(each.span.of(text).strip() for each in outline_of(document).declarations if each.names)
