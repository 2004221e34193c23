"""Why a sentence was not read as a definition, with the words that nothing defines."""

import re
from collections.abc import Sequence
from dataclasses import replace

from formalist.lexicon.concepts import Lexicon
from formalist.prose.definitions.glosses import extents
from formalist.prose.definitions.layout import flattened
from formalist.prose.definitions.parameters import UnknownWords
from formalist.prose.definitions.rules import own_rules
from formalist.prose.definitions.spotting import emphasized
from formalist.prose.languages.language import grammar
from formalist.prose.reader import diagnosis
from formalist.prose.readings import Unreadable
from formalist.prose.syntax.chart import Grammar
from formalist.prose.syntax.terminals import Token
from formalist.statement.source import Span


def unread(
    passage: str, tokens: Sequence[Token], reached: int, span: Span, rules: Grammar, lexicon: Lexicon
) -> Unreadable:
    """The words that the sentence itself brings in are not what is missing."""
    text = flattened(passage)
    marks = [Span(*found.span("term")) for found in emphasized(passage)]
    known = grammar("en", lexicon).words | Grammar(own_rules()).words
    meaning = next((i for i, token in enumerate(tokens) if token.keys & {"if", "when", "iff"}), 0)
    start = max((start for start, _ in extents(tokens, text)), default=0)
    rest = [t for t in tokens[max(start, 0 if marks else meaning) :] if not any(map(t.span.touches, marks))]
    missing = [
        token
        for token in rest
        if token.term is None and (token.keys - {"·name", "·sign", "·word", "·idle"}).isdisjoint(known)
    ]
    if not missing:
        plain = [replace(token, keys=token.keys | {"if"}) for token in tokens]
        return diagnosis(plain, reached, rules, text) if tokens else Unreadable("this is empty", span)
    problem = diagnosis([replace(t, keys=frozenset()) for t in missing], 0, rules, text)
    unknown = UnknownWords(str(problem), *problem.spans)
    unknown.words = tuple(dict.fromkeys(each.of(text) for each in problem.spans))
    return unknown


def with_words(problem: Unreadable, span: Span) -> Unreadable:
    if missing := re.fullmatch(r"nothing here says what (\S+) is", str(problem)):
        problem = UnknownWords(str(problem), *problem.spans)
        problem.words = (missing[1],)
    problem.spans = problem.spans or (span,)
    return problem
