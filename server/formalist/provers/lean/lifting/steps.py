"""The `have` at a cursor and the extent of its proof, read from the text alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from formalist.provers.lean.lexer import Token
from formalist.provers.lean.outline import Outline, outline
from formalist.statement.source import Document, Span

_CLOSERS = frozenset(")]}⟩⦄")


@dataclass(frozen=True, slots=True)
class Have:
    header: Span
    """From the keyword to the `:=`."""
    proof: Span


def have_at(document: Document, offset: int) -> Have | None:
    """Only one that states its type can be a lemma."""
    cut = outline(document.text)
    if (index := cut.last_starting_by(offset)) < 0:
        return None
    tokens = cut.commands[index].tokens
    starts = [at for at, token in enumerate(tokens) if token.text == "have" and token.start <= offset]
    have = _have(cut, tokens, starts[-1]) if starts else None
    return have if have and offset <= have.header.end else None


def _have(cut: Outline, tokens: Sequence[Token], start: int) -> Have | None:
    own = list(_own(cut, tokens, start))
    words = [tokens[index].text for index in own]
    if ":=" not in words[:-1] or ":" not in words[: (assignment := words.index(":="))]:
        return None
    proof = own[assignment + 1 :]
    # A `;` ends a term, while a `by` takes all that follows.
    if end := next((at for at, i in enumerate(proof) if tokens[i].text in (";", "by")), None):
        proof = proof[:end] if tokens[proof[end]].text == ";" else proof
    last = tokens[cut.after_group(tokens, proof[-1]) - 1]
    return Have(
        Span(tokens[start].start, tokens[own[assignment]].end), Span(tokens[proof[0]].start, last.end)
    )


def _own(cut: Outline, tokens: Sequence[Token], start: int) -> Iterator[int]:
    """The tokens that are indented under the one at `start`, without what brackets enclose."""
    index = start + 1
    while index < len(tokens) and tokens[index].text not in _CLOSERS:
        if tokens[index].breaks and tokens[index].column <= tokens[start].column:
            return
        yield index
        index = cut.after_group(tokens, index)
