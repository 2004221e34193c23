"""Which lemmas of a blueprint are open, and where each goes. No prover is needed."""

import pytest

from formalist.provers.blueprint.plan import Plan
from formalist.provers.blueprint.stub import with_stub
from formalist.statement.source import Document, FormalistError
from tests.provers.lean.harness import write

PROJECT = {
    "lakefile.toml": "",
    "Book.lean": "import Book.Defs\nimport Book.Later\nimport Book.WeakForm\n",
    "Book/Defs.lean": "namespace Book\ndef Big (n : Nat) := 9 < n\nend Book\n",
    "Book/Later.lean": "import Book.Defs\ntheorem known : True := by trivial\n",
    "Book/WeakForm.lean": "def unrelated := 1\n",
    "blueprint/src/web.tex": r"\input{defs}\input{glyphtounicode}\newcommand{\N}{\mathbb{N}}",
    "blueprint/src/defs.tex": r"""\input{web}
        \begin{definition}\label{def:big}\lean{Book.Big}\leanok
        $n \in \N$ is big if $9 < n$.\end{definition}""",
}
KNOWN = r"\begin{lemma}\lean{known}\leanok Known.\end{lemma}"
BIG = r"\begin{definition}\lean{Book.Big}\leanok Big.\end{definition}"


def lemma(marks=""):
    return rf"\begin{{lemma}}[A {{[title]}}]\lean{{new}}{marks} A claim.\end{{lemma}}"


@pytest.fixture
def plan(tmp_path):
    def of(text, name="chapter", **files):
        write(tmp_path, PROJECT | {f"blueprint/src/{name}.tex": text} | files)
        return Plan(
            tmp_path / f"blueprint/src/{name}.tex", lambda path: Document(path, path.read_text("utf-8"))
        )

    return of


@pytest.mark.parametrize(
    ("name", "text", "file"),
    [
        ("chapter", f"% formalist: file Book/Defs.lean\n{KNOWN}{lemma()}", "Defs"),
        ("2-weak_form", KNOWN + lemma(), "WeakForm"),
        ("weak_form", lemma(r"\uses{def:big}"), "Defs"),
        ("chapter", KNOWN + BIG + lemma() + KNOWN, "Defs"),
        ("chapter", lemma(r"\uses{def:big}") + KNOWN, "Later"),
        ("chapter", lemma(), "Later"),
    ],
    ids=["named", "same name", "must see its uses", "the node above", "the node below", "imports most"],
)
def test_the_lean_file_is_chosen_by_rule(plan, name, text, file):
    found = plan(text, name)
    assert found.stub(found.lemmas[0]).document.path.stem == file


def test_only_unmarked_lemmas_are_open(plan):
    closed = [KNOWN, BIG, lemma(r"\notready"), lemma(r"\mathlibok"), f"% {lemma()}"]
    found = plan("\n".join([*closed, lemma(r"\label{open}"), r"\begin{proof}\leanok\end{proof}"]))
    assert [node.label for node in found.lemmas] == ["open"]


def test_uses_become_context(plan):
    found = plan(lemma("\\uses{def:big, % a remark\n unknown}"))
    comment = found.stub(found.lemmas[0]).comment
    [used] = comment.uses
    assert comment.prose.strip() == "A claim."
    assert used.source == "def Book.Big (n : Nat) := 9 < n"
    assert used.documentation == r"$n \in \mathbb{N}$ is big if $9 < n$."


def test_the_lexicon_overrides_the_preamble(plan):
    found = plan(lemma(r" $\N$"), **{"formalist.lexicon.toml": "[macros]\nN = '\\mathbb{Z}'"})
    assert r"$\N$" in found.stub(found.lemmas[0]).comment.prose


@pytest.mark.parametrize(
    "command", [r"\input{../../../notes}", r"\include{link}", r"\input ../../../notes.tex"]
)
def test_an_input_must_lie_in_the_project(tmp_path, command):
    write(tmp_path, {"notes.tex": "", "project/lakefile.toml": "", "project/b/src/content.tex": command})
    (tmp_path / "project/b/src/link.tex").symlink_to(tmp_path / "notes.tex")
    with pytest.raises(FormalistError, match="outside the project"):
        Plan(tmp_path / "project/b/src/content.tex", lambda path: Document(path, path.read_text("utf-8")))


def test_an_unclosed_lemma_is_named(plan):
    with pytest.raises(FormalistError, match=r"Line 2 of chapter\.tex: this lemma has no"):
        plan("\n\\begin{lemma} Open.\n" + lemma())


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("A.B.x", "namespace A.B\nsection\ndef a := 1‸x‸\nend\nend A.B\n"),
        ("A.x", "namespace A\nnamespace B\nend B‸x‸\n\nend A\n"),
        ("C.x", "namespace A\nend A -- done‸C.x‸\n"),
        ("C.x", "namespace A\ndef a := 1‸_root_.C.x‸\n"),
        ("x", "mutual\ndef a := 1\nend‸x‸\n"),
        ("A.x", "namespace A\r\ndef a := 1‸x‸\r\nend A\r\n"),
    ],
)
def test_the_stub_goes_last_in_its_namespace(tmp_path, name, marked):
    before, written, after = marked.split("‸")
    document = Document(tmp_path / "A.lean", before + after)
    stub = f"\n\n/-- a +/ - b - / c -/\ntheorem {written}".replace("\n", document.newline)
    assert with_stub(document, "a +/- b -/ c", name).document.text == before + stub + after


def test_a_name_is_only_a_name(tmp_path):
    with pytest.raises(FormalistError, match="does not hold a Lean name"):
        with_stub(Document(tmp_path / "A.lean", ""), "A claim.", "two words")
