"""The questions that a data set asks: one wording of a theorem, its reference, and where they stand."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from formalist.actions.formalize import workplace
from formalist.actions.saved import read_saved
from formalist.lab.languages import DIALECTS, Checked
from formalist.lab.records import Record, Split
from formalist.lexicon.concepts import Language
from formalist.provers.protocols import Prover
from formalist.provers.registry import language_of
from formalist.reasoning.translation.candidates import Workplace
from formalist.statement.source import Document, FormalistError


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    """The record's, with `#2`, `#3`… for its later wordings."""
    prose: str
    formal: Checked
    reference: str
    source: str | None = None


def cases_in(
    records: Iterable[Record],
    formal: Checked,
    natural: Language = "en",
    split: Split | None = None,
    wordings: int | None = None,
) -> Iterator[Case]:
    """Of the theorems that have both languages. `wordings` keeps only the first few of each."""
    for record in records:
        if record.is_theorem and split in (None, record.split) and (reference := record.formal(formal)):
            for number, prose in enumerate(record.wordings(natural)[:wordings], 1):
                id = record.id if number == 1 else f"{record.id}#{number}"
                yield Case(id, prose, formal, reference, record.source)


def scratch_context(folder: Path, formal: Checked, records: Iterable[Record] = ()) -> Document:
    """A new project in an empty folder, with the header and the definitions of a corpus of ours."""
    texts = [text for each in records if each.kind == "definition" and (text := each.formal(formal))]
    return saved_context(DIALECTS[formal].new_project(folder, texts))


def saved_context(path: Path) -> Document:
    return Document(path.parent.resolve() / path.name, read_saved(path)[1])


def above_source(case: Case) -> Document | None:
    """The file that it came from, up to its own declaration, if that is in its language and still there."""
    name, _, line = (case.source or "").rpartition(":")
    language = language_of(path := Path(name))
    if not (language and language.name == case.formal and line.isdecimal() and path.is_file()):
        return None
    document = saved_context(path)
    kept = document.text.split("\n")[: int(line) - 1]
    return Document(document.path, "".join(f"{each}\n" for each in kept))


async def workplace_of(prover: Prover, case: Case, context: Document) -> Workplace:
    """With its prose as an unformalized comment at the end of the context."""
    comment = DIALECTS[case.formal].comment(" ".join(case.prose.split()))
    document = Document(context.path, f"{context.text}\n\n{comment}\n")
    comments = prover.scanner.comments(document)
    if not comments or comments[-1].span.start < len(context.text):
        raise FormalistError(f"{context.path}: a statement cannot stand at the end of this file.")
    return await workplace(prover, document, comments[-1])
