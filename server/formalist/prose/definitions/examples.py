"""The facts about particular values that a text gives, such as "6 and 28 are perfect, but 10 is not"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from formalist.lexicon.concepts import Lexicon
from formalist.prose.reader import read
from formalist.prose.readings import Unreadable
from formalist.statement.source import Span
from formalist.statement.terms import Bind, Const, subterms
from formalist.statement.tree import Statement

_STOP = re.compile(r"\$\$.*?\$\$|\$[^$]*\$|(?<!\bi\.e)(?<!\be\.g)(?P<cut>[.;](?=\s|$))", re.DOTALL)
_JOINT = re.compile(
    r"\$[^$]*\$|(?P<cut>,? (?:so|since|because|hence|thus|therefore|as|which|whence)\b|[:(])", re.DOTALL
)
_COMMA = re.compile(r"\$[^$]*\$|(?P<cut>,(?! (?:but|and|while|whereas)\b))", re.DOTALL)
_LEAD = re.compile(
    r"\W*?(?:examples?\W*?\d*[.:][*_]*|for (?:example|instance),?|e\.g\.,?"
    r"|also,?|thus|so|since|note that|indeed,?"
    r"|we (?:have|find|get|see|compute|check)(?: that)?)\s",
    re.IGNORECASE,
)
_SUPPOSING = re.compile(
    r"\b(?:if|suppose|assume|whether|false|not true|would|wrong|were|conjectur\w+)\b|\?", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Example:
    statement: Statement
    """One closed claim about the project's definitions."""
    span: Span


def read_examples(passage: str, lexicon: Lexicon) -> list[Example]:
    """Whatever else the passage says is passed over."""
    sentences = _pieces(passage, Span(0, len(passage)), _STOP)
    asserted = (span for span in sentences if not _SUPPOSING.search(span.of(passage)))
    return [each for span in asserted for each in _examples(passage, span, lexicon, [_JOINT, _COMMA])]


def _examples(text: str, span: Span, lexicon: Lexicon, cuts: list[re.Pattern[str]]) -> Iterator[Example]:
    """A sentence that cannot be read whole may have clauses that can."""
    while lead := _LEAD.match(text, span.start, span.end):
        span = Span(lead.end(), span.end)
    if not re.search(r"\d", span.of(text)):
        return
    with suppress(Unreadable):
        reading, *others = read(span.of(text), lexicon, language="en")
        if not others and reading.is_whole and not reading.statement.context:
            for claim in reading.statement.conclusions:
                parts = list(subterms(claim.term))
                if any(isinstance(p, Const) for p in parts) and not any(isinstance(p, Bind) for p in parts):
                    yield Example(Statement((), (claim,)), span)
        return
    for piece in _pieces(text, span, cuts[0]) if cuts else ():
        yield from _examples(text, piece, lexicon, cuts[1:])


def _pieces(text: str, span: Span, separator: re.Pattern[str]) -> Iterator[Span]:
    start = span.start
    for found in separator.finditer(text, span.start, span.end):
        if found["cut"]:
            yield Span(start, found.start())
            start = found.end()
    yield Span(start, span.end)
