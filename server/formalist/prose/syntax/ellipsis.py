"""A noun that two terms share is said once: "an upper and a lower bound"."""

from collections.abc import Iterator, Sequence

from formalist.prose.syntax.chart import Grammar
from formalist.prose.syntax.tokens import Run, Word

_NOUNS = ("<relation word>", "<compound noun>", "<function>", "<functions>", "<operation>")


def with_shared_nouns(items: Sequence[Word | Run], text: str, rules: Grammar) -> Iterator[Word | Run]:
    words = [item.text if isinstance(item, Word) else item.span.of(text) for item in items]
    for index, item in enumerate(items):
        yield item
        match words[index - 1 : index + 5]:
            case ["a" | "an" | "the", first, "and" | "or", "a" | "an" | "the", second, noun] if _are_terms(
                first, second, noun, rules
            ):
                yield Word(noun, item.span)


def _are_terms(first: str, second: str, noun: str, rules: Grammar) -> bool:
    states = (rules.categories[name].words for name in _NOUNS if name in rules.categories)
    return any(
        all(each in words and noun in words[each].words for each in (first, second)) for words in states
    )
