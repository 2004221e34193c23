"""The prose that a project already has, read from its files."""

import os
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from formalist.actions.folders import visible_files
from formalist.actions.saved import read_saved
from formalist.lexicon.latex import main_files, with_inputs
from formalist.project import project_of
from formalist.prose.corpus.latex import latex_passages, missing_inputs
from formalist.prose.corpus.markdown import markdown_passages
from formalist.prose.corpus.passages import Malformed, Passage
from formalist.prose.corpus.records import record_passages
from formalist.provers.protocols import Prover
from formalist.provers.registry import language_of
from formalist.statement.source import Document, FormalistError

CORPUS_SIZE = 50_000_000
_TEXTS, _RECORDS = (".md", ".markdown", ".qmd", ".txt", ".text"), (".jsonl", ".ndjson")
_SUFFIXES = (*_TEXTS, ".tex", *_RECORDS)
_NOT_THE_PROJECT = ("_build", "node_modules", "lake-packages", "__pycache__", "venv")


@dataclass(frozen=True, slots=True)
class Corpus:
    passages: Sequence[Passage]
    sources: Sequence[Document] = ()
    """The Lean and Agda files."""
    problems: Sequence[str] = ()
    """Why some of its text was not read."""
    open_files: Collection[Path] = ()
    """Resolved."""


def read_corpus(paths: Sequence[Path], open_documents: Sequence[Document] = ()) -> Corpus:
    """A malformed file that is named raises. One that is found in a folder costs only itself."""
    opened = {document.path.resolve(): document for document in open_documents}
    reader = _Reader(dict(opened))
    files = {file: file == path for path in paths for file in _files(path)}
    if sum(file.stat().st_size for file in files if file.exists()) > CORPUS_SIZE:
        raise FormalistError(
            f"The corpus is larger than the limit of {CORPUS_SIZE // 10**6} MB. Name a part."
        )
    # A main file comes before those that it inputs, which need its macros.
    for file in sorted(files, key=lambda file: not reader.is_main(file)):
        try:
            reader.take(file)
        except FormalistError as error:
            if files[file]:
                raise
            reader.problems.append(str(error))
    return Corpus(reader.passages, reader.sources, list(dict.fromkeys(reader.problems)), set(opened))


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        if not path.exists():
            raise FormalistError(f"{path}: no such file or folder.")
        if path.suffix and not _is_readable(path):
            raise FormalistError(f"{path}: a corpus holds Lean, Agda or {', '.join(_SUFFIXES)} files.")
        yield path
        return
    root = path.resolve()
    for file in visible_files(path, _NOT_THE_PROJECT):
        is_prose = _is_readable(file) and file.name != "lakefile.lean" and file.is_file()
        # A link could lead out of the project, and its text on to a model.
        if is_prose and file.resolve().is_relative_to(root):
            yield file


def _is_readable(file: Path) -> bool:
    return file.suffix.lower() in _SUFFIXES or language_of(file) is not None


class _Reader:
    def __init__(self, open_documents: dict[Path, Document]) -> None:
        self.passages: list[Passage] = []
        self.sources: list[Document] = []
        self.problems: list[str] = []
        self._saved, self._taken = open_documents, set[Path]()

    def is_main(self, file: Path) -> bool:
        try:
            return file.suffix.lower() == ".tex" and "\\documentclass" in self._document(file).text
        except FormalistError:
            return False

    def take(self, file: Path) -> None:
        if file.resolve() in self._taken:
            return
        if language_of(file):
            self.passages += self._comments(file)
        elif file.suffix.lower() == ".tex":
            self.passages += self._latex(file)
        elif file.suffix.lower() in _RECORDS:
            self.passages += list(record_passages(self._text(file).text, file))
        else:
            self.passages += markdown_passages(self._text(file).text, file)
        self._taken.add(file.resolve())

    def _latex(self, file: Path) -> list[Passage]:
        project, whole = project_of(file), file.resolve()
        mains = [] if self.is_main(file) else main_files(whole, project)
        base = mains[0].parent if mains else whole.parent
        packages = [
            each for each in sorted(base.glob("*.sty")) if each.resolve().is_relative_to(project.root)
        ]
        try:
            preambles = with_inputs([*packages, *mains], base, project, self._text)
            documents = with_inputs([whole], base, project, self._text)
        except FormalistError as error:
            raise error if isinstance(error, Malformed) else FormalistError(f"{file}: {error}") from None
        fresh = [each for each in documents if each.path not in self._taken]
        shown = [replace(each, path=file.parent / os.path.relpath(each.path, whole.parent)) for each in fresh]
        self._taken.update(each.path for each in fresh)
        self.problems += [
            str(fault) for each in shown for fault in missing_inputs(each, [base, each.path.parent])
        ]
        return latex_passages(shown, [*preambles, *documents])

    def _comments(self, file: Path) -> list[Passage]:
        language = language_of(file)
        assert language
        document, prover = self._document(file), language.load()
        for problem in prover.scanner.problems(document):
            raise Malformed(file, document.line_of(problem.span.start), problem.message)
        self.sources.append(document)
        if file.name.endswith((".lagda", ".lagda.tex")):
            self.passages += self._latex(file)
        passages, line, done = list[Passage](), 1, 0
        for start, prose, names in _prose_of(document, prover):
            line, done = line + document.text.count("\n", done, start), start
            try:
                found = markdown_passages(_with_newlines(prose), file, line)
                passages += [replace(each, declares=names) for each in found]
            except Malformed as error:
                self.problems.append(str(error))
        return passages

    def _document(self, file: Path) -> Document:
        whole = file.resolve()
        if whole not in self._saved:
            try:
                self._saved[whole] = Document(whole, read_saved(file)[1])
            except FormalistError as error:
                raise FormalistError(f"{file}: {error}") from None
        return self._saved[whole]

    def _text(self, file: Path) -> Document:
        document = self._document(file)
        if (offset := document.text.find("\0")) >= 0:
            raise Malformed(file, document.line_of(offset), "This is not text in UTF-8.")
        return Document(file, _with_newlines(document.text))


def _prose_of(document: Document, prover: Prover) -> Iterator[tuple[int, str, tuple[str, ...]]]:
    """Literate prose and each comment, with its offset and the name of what it documents."""
    if document.path.name.endswith(".lagda.md"):
        yield 0, document.text, ()
    comments = prover.scanner.comments(document)
    ends = [comment.span.end for comment in comments]
    documented = (each.name_span for each in prover.inspector.headings(document) if each.documented)
    names = {bisect_right(ends, span.start) - 1: (span.of(document.text),) for span in documented}
    for index, comment in enumerate(comments):
        yield comment.span.start, comment.prose, names.get(index, ())


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
