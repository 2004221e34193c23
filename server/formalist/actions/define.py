"""Give an unknown word or name its meaning: by an import if it is learned already, or else from the prose."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from formalist.actions.breakage import described, new_errors
from formalist.actions.corpus import Corpus
from formalist.actions.learn import defined_among, learn, learned_elsewhere
from formalist.actions.limits import PROSE_LENGTH
from formalist.lexicon.project import lexicon_at
from formalist.model.client import Model
from formalist.prose.reader import read
from formalist.prose.readings import Unreadable
from formalist.provers.protocols import Comment, Progress, Prover
from formalist.statement.source import Document, Edit, FormalistError, Span

_WORD = re.compile(r"[^\W\d][\w'′]*(?:-[^\W\d]+)*")
_PHRASE = re.compile(rf"{_WORD.pattern}(?:\s+{_WORD.pattern}){{0,3}}")
_NEAR = 80
_UNBOUND = re.compile(r"(?i)unknown|not in scope")


@dataclass(frozen=True, slots=True)
class Defined:
    edits: tuple[Edit, ...]
    message: str
    """What they do, or why there are none."""


def unknown_word(prover: Prover, document: Document, selection: Span, errors: Iterable[str]) -> Span | None:
    """One that the grammar cannot read, or that the errors there call unknown. No prover is asked.

    In a comment that cannot be read, it may be a selected phrase.
    """
    text = document.text
    line = _WORD.finditer(text, text.rfind("\n", 0, selection.start) + 1, selection.end + 100)
    words = [span for each in line if (span := Span(*each.span())).touches(selection)]
    for comment in prover.scanner.comments(document) if words else ():
        if comment.state != "other" and comment.span.touches(words[0]):
            unread, phrase = _unread(document, comment), Span(words[0].start, words[-1].end)
            if unread and words[1:] and _PHRASE.fullmatch(phrase.of(text)):
                return phrase
            return next((word for word in words if word in unread), None)
    named = {word for error in errors if _UNBOUND.search(error) for word in _WORD.findall(error)}
    return next((word for word in words if word.of(text) in named), None)


async def define(
    prover: Prover,
    document: Document,
    at: Span,
    corpus: Corpus,
    progress: Progress,
    model: Model | None = None,
) -> Defined:
    """New definitions, with those that they need, go above the comment or declaration that has the word."""
    phrases = _phrases_around(document.text, at)
    word = next(defined_among(corpus, phrases), phrases[-1])
    if module := learned_elsewhere(corpus, document, word):
        if not (edits := tuple(prover.definer.importing(document, module))):
            return Defined((), f"{module.name} defines “{word}”, and this file imports it already.")
        edited = document.edited(edits)
        for error in await new_errors(prover, document, edited):
            raise FormalistError(
                f"{module.name} defines “{word}”, but importing it fails at {described(error, edited)}"
            )
        return Defined(edits, f"Imported {module.name}, which defines “{word}”.")
    learning = await learn(prover, document, corpus, progress, model, only=word, before=at.start)
    if not learning.entries:
        advice = "" if model else " A model could propose one."
        return Defined(
            (), " ".join([f"The workspace has no definition of “{word}”.{advice}", *learning.problems])
        )
    return Defined(learning.edits, " ".join([*map(str, learning.entries), *learning.problems]))


def _phrases_around(text: str, at: Span) -> list[str]:
    """The longest first, since the unknown "twin" may be a part of "twin prime"."""
    near = list(_WORD.finditer(text, max(at.start - _NEAR, 0), at.end + _NEAR))
    starts = [each.start() for each in near if each.start() < at.start]
    ends = [each.end() for each in near if each.end() > at.end]
    pieces = (text[start:end] for start in (*starts, at.start) for end in (at.end, *ends))
    phrases = [each for each in pieces if _PHRASE.fullmatch(each) or each == at.of(text)]
    return sorted((" ".join(each.split()) for each in phrases), key=len, reverse=True)


def _unread(document: Document, comment: Comment) -> list[Span]:
    try:
        if len(comment.prose) <= PROSE_LENGTH:
            read(comment.prose, lexicon_at(document.path, ()))
    except Unreadable as error:
        return [span.shifted(comment.span.start) for span in error.spans]
    except FormalistError:
        pass  # Formalizing the comment reports a broken lexicon.
    return []
