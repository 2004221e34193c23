import json
import re
import textwrap

import pytest

from formalist.actions import corpus
from formalist.actions.corpus import read_corpus
from formalist.statement.source import Document, FormalistError
from tests.provers.lean.harness import write

PERFECT = "A number $n$ is *perfect* if $s(n) - n + 1 > 0$ and $n > 0$."
CLAIM = "No prime is perfect."
EXPECTED = [("definition", PERFECT), ("claim", CLAIM)]


@pytest.fixture
def read(tmp_path):
    def read(text, name="notes.md"):
        (tmp_path / name).write_bytes(text.encode())
        return [(each.kind, each.text) for each in read_corpus([tmp_path / name]).passages]

    return read


@pytest.mark.parametrize(
    "style",
    [
        "**Definition 1.** {}\n\n**Theorem 2.** {}\n",
        "**Definition 1** (Euclid). {}\n**Theorem 2**: {}",
        "__Definition 1.2 (Perfect numbers).__ {}\n\n*Lemma.* {}\n",
        "Definition 1. {}\nTheorem 2. {}\n",
        "# Notes\n\n## Definition 1: perfect numbers\n{}\n\n### Theorem 2\n\n{}\n",
        "##\u00a0Definition\n{}\n\n**Theorem\u00a02.**\u00a0{}\n",
        "**Definition&nbsp;1.**&nbsp;{}\n\n**Theorem&nbsp;2.** {}&nbsp;\n",
        "Definition\n==========\n{}\n\nTheorem\n-------\n{}\n",
        "- **Definition.** {}\n- **Theorem.** {}\n",
        "1. Definition: {}\n2. Theorem: {}\n",
        "> **Definition.**\n> {}\n>\n> **Theorem.** {}\n",
        "> [!definition] Perfect\n> {}\n\n> [!theorem]\n> {}\n",
        "::: {{.definition}}\n{}\n:::\n\n::: theorem\n{}\n:::\n",
        "---\ntitle: N\n---\n<!-- x -->\n    Definition. {}\n\n```lean\ndef x := $\n```\n\nTheorem. {}",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_styles_and_line_ends_give_the_same_passages(read, style, newline):
    assert read("\ufeff" + style.format(PERFECT, CLAIM).replace("\n", newline)) == EXPECTED


@pytest.mark.parametrize("margin", ["", "> ", "  "])
@pytest.mark.parametrize("text", [PERFECT, "We call n *big* if n * n - 3 + n > 10 and n > 2."])
def test_wrapping_at_any_width_changes_nothing(read, text, margin):
    for width in range(4, 60):
        lines = textwrap.wrap(f"Definition. {text}", width, break_long_words=False)
        assert read("".join(f"{margin}{line}\n" for line in lines)) == [("definition", text)], lines


@pytest.mark.parametrize("marks", [("-", "-"), ("1.", "2."), ("(i)", "(ii)"), ("a)", "b)")])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_list_belongs_to_its_lead(read, marks, gap):
    text = gap.join(["We call n **nice** if", f"{marks[0]} n is odd", f"{marks[1]} n > 3."]) + "\n\nNext."
    assert read(text) == [("prose", "We call n *nice* if n is odd; n > 3."), ("prose", "Next.")]


def test_a_display_belongs_to_its_sentence(read):
    text = "Define\n\n$$\nf(n) = n\n- 1\n$$\n\nfor all $n$.\n\nTheorem 2 shows more."
    assert read(text) == [
        ("prose", "Define $$ f(n) = n - 1 $$ for all $n$."),
        ("prose", "Theorem 2 shows more."),
    ]


def test_a_formula_and_a_code_span_may_run_over_many_lines(read):
    assert read("Let $a\n- b\n- c$ be `f $\nx`:\n- odd\n- big.") == [
        ("prose", "Let $a - b - c$ be `f $ x`: odd; big.")
    ]


def test_stars_and_underscores_in_formulas_are_no_emphasis(read):
    text = "Let $A^* = a_i * b_j * c$, and x * y * z = a_1 + b_2."
    assert read(text) == [("prose", text)]


def test_latex_with_inputs_macros_and_its_own_environments(tmp_path):
    main = r"""\documentclass{article}
        \input{glyphtounicode} \input{macros}
        \begin{document}\section{Start}
        \input{parts/one}
        \end{document} Ignored."""
    part = r"""% a comment
        \begin{dfe}[Euclid]\label{d}\lean{Perfect}\leanok
          A number~$n$ is \term{perfect} % so they say
          % and more
          if $\excess{n} + 1 > 0$ and $n > 0$.
        \end{dfe}
        \begin{thm}\uses{d} No prime is perfect. \end{thm}"""
    macros = r"\newtheorem{dfe}{Definition} \newcommand{\term}[1]{\emph{#1}} \def\excess#1{s(#1) - #1}"
    write(tmp_path, {"main.tex": main, "parts/one.tex": part, "macros.tex": macros})
    for path in (tmp_path / "main.tex", tmp_path):
        found = read_corpus([path])
        first = found.passages[0]
        assert ([(each.kind, each.text) for each in found.passages], found.problems) == (EXPECTED, [])
        assert (first.path.name, first.line, first.title, first.declares) == (
            "one.tex",
            2,
            "Euclid",
            ("Perfect",),
        )


def test_a_missing_input_is_reported_and_one_outside_is_refused(tmp_path):
    write(tmp_path, {"secret.tex": "x", "in/a.tex": "Text.\n\\input{gone}", "in/b.tex": r"\input{../secret}"})
    assert (
        "a.tex:2: The file of \\input{gone} does not exist"
        in read_corpus([tmp_path / "in/a.tex"]).problems[0]
    )
    with pytest.raises(FormalistError, match="outside the project"):
        read_corpus([tmp_path / "in/b.tex"])


def test_records_give_their_prose(read):
    records = [{"statement": "∀ n, n = n", "informal": CLAIM}, {"definition": PERFECT}, "Plain."]
    expected = [("prose", CLAIM), ("definition", PERFECT), ("prose", "Plain.")]
    assert read("\r\n\r\n".join(map(json.dumps, records)), "set.jsonl") == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("A.lean", f"-- Definition. {PERFECT}\n\n/-- Theorem.\n{CLAIM} -/\ntheorem t : True := trivial\n"),
        ("A.agda", f"{{- Definition. {PERFECT} -}}\n\n-- | Theorem.\n-- {CLAIM}\nt : Set₁\nt = Set\n"),
    ],
)
def test_comments_know_what_they_document(tmp_path, name, text):
    write(tmp_path, {name: "-- saved"})
    passages = read_corpus([tmp_path], [Document(tmp_path / name, text)]).passages
    assert [(each.kind, each.text) for each in passages] == EXPECTED
    assert [(each.line, each.declares) for each in passages] == [(1, ()), (3, ("t",))]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.md", "One.\n\n```\ncode", "a.md:3: This code block is never closed"),
        ("a.md", "One.\n\n$$x = 1\n\nTwo $$y$$.", "a.md:3: The formula that $$ opens"),
        ("a.txt", "One.\nT\0w\0o", "a.txt:2: This is not text"),
        ("a.tex", "\n\\begin{definition}\nx", "a.tex:2: This definition has no \\end"),
        ("a.tex", "\\begin{lemma}\n\\begin{itemize}\n\\end{lemma}", "a.tex:2: This itemize has no \\end"),
        ("a.tex", "x\n\n\\end{lemma}", "a.tex:3: This \\end{lemma} has no \\begin"),
        ("a.tex", "x\n\\emph{y", "a.tex:2: This { is never closed"),
        ("a.tex", "x\n\nLet $y = 1.", "a.tex:3: A formula in this paragraph lacks"),
        ("a.tex", "\\def\\a{\\a}\n\n$\\a$", "a.tex:3: The macro \\a is defined in terms of itself"),
        ("a.jsonl", '"x"\n{"text": ', "a.jsonl:2: This line is not one JSON value"),
        ("a.jsonl", '"x"\n\n{"id": 3}', "a.jsonl:3: This record has no text"),
        ("a.jsonl", '{"informal": "x"}\n{"informal": null, "statement": "y"}', "a.jsonl:2: This record"),
        ("A.lean", "\n/- open", "A.lean:2: This comment is never closed"),
        ("a.pdf", "x", "a.pdf: a corpus holds"),
    ],
)
def test_malformed_input_is_named_by_file_and_line(read, name, text, message):
    with pytest.raises(FormalistError, match=re.escape(message)):
        read(text, name)


def test_in_a_folder_a_malformed_file_costs_only_itself(tmp_path):
    write(tmp_path, {"a.jsonl": "{", "b.md": CLAIM, ".git/c.md": "Hidden."})
    found = read_corpus([tmp_path])
    assert [each.text for each in found.passages] == [CLAIM]
    assert ["a.jsonl:1" in each for each in found.problems] == [True]


def test_a_link_out_of_the_folder_is_not_followed(tmp_path):
    write(tmp_path, {"secret.md": "Secret.", "notes/a.md": CLAIM})
    (tmp_path / "notes/b.md").symlink_to(tmp_path / "secret.md")
    assert [each.text for each in read_corpus([tmp_path / "notes"]).passages] == [CLAIM]


def test_a_corpus_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(corpus, "CORPUS_SIZE", 10)
    with pytest.raises(FormalistError, match="larger than the limit"):
        read(CLAIM)


@pytest.mark.parametrize(
    ("written", "kind", "text"),
    [
        ("[1] Definition. A set is big.", "definition", "A set is big."),
        ("(1) Theorem. A set is big.", "claim", "A set is big."),
        ("(D1) The last digit is small.", "definition", "The last digit is small."),
        ("T1. Every set is big.", "claim", "Every set is big."),
        ("Def 3 A set is big.", "definition", "A set is big."),
        ("Def 3 f is big.", "definition", "f is big."),
        ("DEFINITION 7 the set is big.", "definition", "the set is big."),
        ("(D1) d(x, y) ≥ 0.", "prose", "(D1) d(x, y) ≥ 0."),
        ("Theorem 2 shows this.", "prose", "Theorem 2 shows this."),
        ("::: {.definition}\nA set is big.\n:::", "definition", "A set is big."),
    ],
)
def test_labels_of_other_shapes(tmp_path, written, kind, text):
    (file := tmp_path / "notes.md").write_text(written, "utf-8")
    assert [(each.kind, each.text) for each in read_corpus([file]).passages] == [(kind, text)]


@pytest.mark.parametrize(("heading", "last"), [("Definition 4", "prose"), ("Definitions", "definition")])
def test_a_numbered_heading_labels_one_definition(tmp_path, heading, last):
    text = f"### {heading}\n\nLet n be odd.\n\nIt is big if n > 9.\n\nSpot the difference?\n"
    (file := tmp_path / "notes.md").write_text(text, "utf-8")
    assert [each.kind for each in read_corpus([file]).passages] == ["definition", "definition", last]


def test_a_short_label_begins_a_passage_with_no_blank_line_above_it(read):
    assert read(f"Def 1. {PERFECT}\nThm A. {CLAIM}\n", "notes.txt") == EXPECTED


def test_accents_in_latex_become_letters(read):
    assert read(r"The *Ces\`aro mean* of M\"{o}bius and Erd\H{o}s.") == [
        ("prose", "The *Cesàro mean* of Möbius and Erdős.")
    ]
