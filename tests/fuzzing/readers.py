"""Each of our parsers as a function of text. It may refuse, but what it points at lies in the text."""

from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from formalist.actions.corpus import read_corpus
from formalist.lab.dedukti_sources import DeduktiSource
from formalist.lexicon.files import builtin
from formalist.lexicon.project import lexicon_at
from formalist.model.content import parse_reply, without_reasoning
from formalist.model.messages import BadReply
from formalist.model.replies import DecompositionReply, TranslationReply
from formalist.prose.definitions.reader import read_passage
from formalist.prose.reader import read
from formalist.prose.readings import Unreadable
from formalist.provers.agda.guard import objection
from formalist.provers.agda.literate import FORMATS
from formalist.provers.agda.mixfix import Parser, unresolved
from formalist.provers.agda.tokens import tokenize
from formalist.provers.registry import language_of
from formalist.reasoning.arguments.outline import read_argument
from formalist.statement.source import Document, Span
from formalist.statement.terms import subterms

TESTS = Path(__file__).parents[1]


def assert_within(text, spans):
    assert all(0 <= span.start <= span.end <= len(text) for span in spans if span)


def statement(text, lexicon=None):
    try:
        for reading in read(text, lexicon or builtin()):
            clauses = (*reading.statement.context, *reading.statement.conclusions)
            assert_within(text, [*reading.left_out, *(clause.span for clause in clauses)])
    except Unreadable as problem:
        assert_within(text, problem.spans)


def definition(text):
    assert_within(text, (span for each in read_passage(text, builtin()).problems for span in each.spans))


@cache
def goal():
    return read("For every natural number n, n ≤ 2^n.", builtin())[0].statement


def argument(text):
    assert_within(text, (move.span for move in read_argument(text, goal(), builtin())))


def saved_as(name, reader):
    def run(text):
        with TemporaryDirectory() as folder:
            (file := Path(folder, name)).write_text(text, "utf-8", newline="")
            reader(file)

    return run


def notes(file):
    lines = len(file.read_text("utf-8").split("\n"))
    assert all(1 <= passage.line <= lines for passage in read_corpus([file]).passages)


def project(file):
    lexicon = lexicon_at(file, ())
    statement(r"If $\half{x}$ is small then the double of n in S is a free number.", lexicon)


def source(suffix, text):
    document = Document(Path(f"Sample{suffix}"), text)
    prover = language_of(document.path).load()
    comments = prover.scanner.comments(document)
    assert all(len(comment.prose) == len(comment.span.of(text)) for comment in comments)
    selected = prover.scanner.selected(document, Span(len(text) // 3, len(text) // 2))
    assert_within(
        text, (each.span for each in (*comments, *prover.scanner.problems(document), selected) if each)
    )
    assert_within(text, (each.name_span for each in prover.inspector.headings(document)))


def agda_term(text):
    objection(text, "term")
    assert_within(text, (each.span for each in subterms(Parser(text).expression(unresolved(tokenize(text))))))


def reply(text):
    for kind in (DecompositionReply, TranslationReply):
        with suppress(BadReply):
            parse_reply(without_reasoning(text), kind)


READERS = {
    "statement": statement,
    "definition": definition,
    "argument": argument,
    **{suffix: saved_as(f"notes{suffix}", notes) for suffix in (".md", ".tex", ".jsonl")},
    **{suffix: partial(source, suffix) for suffix in (".lean", ".agda", *FORMATS)},
    ".dk": saved_as("sample.dk", lambda file: list(DeduktiSource().items(file))),
    "agda term": agda_term,
    "reply": reply,
    "lexicon": saved_as("formalist.lexicon.toml", project),
    "settings": saved_as("formalist.toml", project),
}


def samples(name):
    """Texts that the reader takes."""
    if name in FORMATS:
        code = "".join(f"  {line}\n" for line in samples(".agda")[0].splitlines())
        return [f"Prose.\n\n{FORMATS[name].opening}\n{code}{FORMATS[name].closing}\n\nMore."]
    tables = {
        "statement": "prose/statements.txt",
        "definition": "prose/definitions/definitions.txt",
        "argument": "reasoning/arguments.txt",
    }
    if name in tables:
        rows = (TESTS / tables[name]).read_text("utf-8").splitlines()
        return [row.rpartition("Proof.")[2] for row in rows if row[:1].strip()]
    pattern = f"*{name}" if name.startswith(".") else f"{name.replace(' ', '-')}.*"
    return [file.read_text("utf-8") for file in Path(__file__).with_name("samples").glob(pattern)]
