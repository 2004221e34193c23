"""What is said once for several things: "an upper and a lower bound", "0 < a, b < 1"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from formalist.prose.syntax.chart import Grammar
from formalist.prose.syntax.terminals import Token
from formalist.prose.syntax.tokens import Run, Word
from formalist.statement.terms import App, Term, Var, app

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
    adjectives = rules.first("<worded adjective>") | {"rational", "real"}
    if {first, second} <= adjectives and noun in ("integer", "number", "function"):
        return True
    states = (rules.categories[name].words for name in _NOUNS if name in rules.categories)
    return any(
        all(each in words and noun in words[each].words for each in (first, second)) for words in states
    )


def with_shared_bounds(tokens: Sequence[Token]) -> list[Token]:
    """Each letter of "0 < a, b, c < 1" gets both bounds."""
    found = list(tokens)
    for start, token in enumerate(tokens):
        end = start + 2
        while end < len(tokens) and "," in tokens[end - 1].keys and isinstance(tokens[end].term, Var):
            end += 2
        if end >= len(tokens) or "," not in tokens[end - 1].keys:
            continue
        match token.term, tokens[end].term:
            case App(first, (low, Var() as a)), App(second, (Var() as b, high)) if _is_interval(
                {first, second}, low, a, b, high
            ):
                letters = (a, *(each.term for each in tokens[start + 2 : end : 2] if each.term), b)
                for index, letter in zip(range(start, end + 1, 2), letters, strict=True):
                    both = app("and", app(first, low, letter), app(second, letter, high))
                    found[index] = _bounded(tokens[index], both)
    return found


def _is_interval(signs: set[str], low: Term, first: Var, last: Var, high: Term) -> bool:
    """Not the two conditions of "0 ≤ c, a ≤ b" or "a ≤ b, c ≤ d"."""
    is_one_way = signs <= {"lt", "le"} or signs <= {"gt", "ge"}
    is_paired = isinstance(low, Var) and ord(first.name[0]) - ord(low.name[0]) == 1
    return is_one_way and first.name < last.name and not is_paired and high not in (low, first)


def _bounded(token: Token, condition: Term) -> Token:
    return Token(frozenset(["<formula>", "<bounded>"]), token.span, replace(condition, span=token.span))
