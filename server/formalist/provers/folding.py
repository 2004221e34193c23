"""Putting the name of a definition in place of the clauses of a statement that spell it out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

from formalist.provers.inspection import Elaborated
from formalist.statement.source import Document, Edit, Span
from formalist.statement.terms import Term


@dataclass(frozen=True, slots=True)
class Predicate:
    name: str
    """As it is written at the place."""
    parameters: tuple[str, ...]
    """The explicit ones."""
    body: Term


class Folder(Protocol):
    def signature_at(self, document: Document, offset: int) -> Span | None:
        """From the name to the end of the type, if the offset is there. It reads the text alone."""

    async def predicates(self, document: Document, declaration: Elaborated) -> list[Predicate]:
        """The project's own that precede the declaration or are imported, and do not recurse."""

    def foldings(
        self, document: Document, declaration: Elaborated, clauses: Sequence[Span], phrase: str
    ) -> Iterator[Sequence[Edit]]:
        """Unchecked ways to write the phrase for its conjuncts and to adapt the proof, the plainest first.

        There is none if the clauses are laid out in a way that it cannot take apart.
        """


def conjunction(text: str, clauses: Sequence[Span], conjoins: str) -> Span | None:
    """The text that is these clauses and nothing else, if they are joined by that sign."""
    if len(clauses) == 1:
        return clauses[0]
    spans = sorted(with_parentheses(text, clause) for clause in clauses)
    between = (text[left.end : right.start].strip() for left, right in pairwise(spans))
    return Span(spans[0].start, spans[-1].end) if all(each == conjoins for each in between) else None


def with_parentheses(text: str, span: Span) -> Span:
    while text[span.start - 1 : span.start] + text[span.end : span.end + 1] == "()":
        span = Span(span.start - 1, span.end + 1)
    return span


def removal(text: str, span: Span) -> Edit:
    """With the space before it."""
    return Edit(Span(len(text[: span.start].rstrip()), span.end), "")
