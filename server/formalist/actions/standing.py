"""The assumptions that a file's comments make for all that follows them."""

from collections.abc import Callable
from functools import lru_cache

from formalist.lexicon.concepts import Lexicon
from formalist.prose.standing import Standing, may_stand, standing_in
from formalist.provers.protocols import Comment, Scanner
from formalist.statement.source import Document


def standing_above(scanner: Scanner, document: Document, offset: int, lexicon: Lexicon) -> list[Standing]:
    return [each for text in standing_texts(scanner, document, offset) for each in standing_in(text, lexicon)]


def standing_texts(scanner: Scanner, document: Document, offset: int) -> tuple[str, ...]:
    return tuple(each.prose for each in _standing(scanner.comments, document) if each.span.end <= offset)


@lru_cache(maxsize=4)
def _standing(scan: Callable[[Document], list[Comment]], document: Document) -> list[Comment]:
    return [comment for comment in scan(document) if may_stand(comment.prose)]
