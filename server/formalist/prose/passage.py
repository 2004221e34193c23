"""A passage as the tokens of its sentences."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from formalist.lexicon.concepts import Language, Lexicon
from formalist.prose.formula.definitions import families, higher, letters, notation, predicates, templates
from formalist.prose.formula.names import survey
from formalist.prose.languages.language import letter_words, spelling
from formalist.prose.syntax.chart import Grammar
from formalist.prose.syntax.ellipsis import with_shared_bounds, with_shared_nouns
from formalist.prose.syntax.terminals import Token, classify
from formalist.prose.syntax.tokens import Run, Tokenizer, Word
from formalist.statement.source import Span
from formalist.statement.tree import Variable


def sentences_of(
    text: str,
    rules: Grammar,
    lexicon: Lexicon,
    variables: Sequence[Variable] = (),
    language: Language = "en",
    functions: frozenset[str] = frozenset(),
    cuts: Container[str] = (),
) -> list[Sequence[Token]]:
    """`functions` are letters that are known to be applied. `cuts` are signs to take for words."""
    words = Tokenizer(
        rules.words, notation(lexicon), lexicon.macros, spelling(language), letter_words(language)
    )
    items = [piece for item in words.split(text) for piece in _cut(item, cuts)]
    items = list(with_shared_nouns(items, text, rules))
    articles = {
        id(item)
        for item, following in pairwise(items)
        if isinstance(following, Word)
        and following.text in rules.first("<nominal>")
        and item.span.of(text) in ("a", "A")
    }
    runs = (item.symbols for item in items if isinstance(item, Run) and id(item) not in articles)
    names = survey(
        runs,
        notation(lexicon),
        variables,
        letters(lexicon),
    )
    names = replace(
        names,
        functions=names.functions | functions,
        templates=templates(lexicon),
        families=families(lexicon),
        higher=higher(lexicon),
    )
    tokens = [classify(item, text, names, predicates(lexicon)) for item in items]
    return list(_sentences(with_shared_bounds(tokens)))


def _cut(item: Word | Run, signs: Container[str]) -> Iterator[Word | Run]:
    if isinstance(item, Word) or any(symbol.text in ("∀", "∃") for symbol in item.symbols):
        yield item
        return
    for is_cut, symbols in groupby(item.symbols, lambda symbol: symbol.text in signs):
        run = replace(item, symbols=tuple(symbols))
        yield Word(run.symbols[0].text, run.span) if is_cut else run


def _sentences(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """A full stop ends a sentence, unless it is one of an abbreviation such as "i.e."."""
    sentence: list[Token] = []
    for index, token in enumerate(tokens):
        if "." not in token.keys:
            sentence.append(token)
        elif sentence and not _abbreviates(tokens, index):
            yield sentence
            sentence = []
    if any(")" not in token.keys for token in sentence):
        yield sentence


def _abbreviates(tokens: Sequence[Token], stop: int) -> bool:
    windows = (tokens[max(start, 0) : start + 4] for start in (stop - 1, stop - 3))
    return any(
        len(window) == 4
        and span_of(window).end - span_of(window).start == 4
        and "." in window[1].keys & window[3].keys
        for window in windows
    )


def span_of(tokens: Sequence[Token]) -> Span:
    return Span(tokens[0].span.start, tokens[-1].span.end)
