"""Taking running text apart, so that each definition in it stands or falls alone."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from formalist.lexicon.concepts import Lexicon
from formalist.prose.corpus.passages import Passage
from formalist.prose.definitions.spotting import AMENDING, NEXT_CASE, STOP, emphasized, has_cue, is_definition
from formalist.prose.definitions.tacit import defines_tacitly
from formalist.prose.languages.language import grammar

_REMEMBERED = 200
_SETTING = re.compile(r"(?:Let|Suppose|Assume|Fix|Consider)\b(?! us\b| me\b|['’]s)")
_CLAIMING = re.compile(
    r"(?:Then(?!,? (?:we )?(?:put|set|let|define|call|say)\b)|Prove|Show|Find|Determine|Compute)\b"
)
_MATHEMATICS = re.compile(r"[$=(\\]|\b[b-zB-HJ-Z]\b")
_ANNOUNCING = re.compile(r"\b(?:the following|as follows|recursively\.|cases\.)")
_REFERRING = re.compile(r"(?:Its?|They|Their)\b")
_EQUATED = re.compile(r"(\\?[^\W\d_]+)\}?(?:[(_₀-₉ₙₖ][^=]{0,20})?\s*:?=")
_LETTER = re.compile(r"(?<![\w\\'’])[^\W\d_](?![^\W\d_]|['’]\w)")


def with_tacit_definitions(passages: Sequence[Passage], lexicon: Lexicon) -> Iterator[Passage]:
    """Running text that defines something, if only by a new word or symbol, becomes a definition."""
    known, before = set(grammar("en", lexicon).words), list[str]()

    def is_tacit(sentence: str) -> bool:
        return defines_tacitly(sentence, known, " ".join(before[-_REMEMBERED:]))

    for passage in _with_amendments(passages):
        is_running = passage.kind == "prose" and not passage.declares
        for text, defines in _parts(passage.text, is_tacit) if is_running else [(passage.text, False)]:
            part = replace(passage, text=text, kind="definition" if defines else passage.kind)
            if part.kind == "definition":
                stems = (word.removesuffix("s") for word in re.findall("[a-z]+", text.lower()))
                known.update(stem + ending for stem in stems for ending in ("", "s"))
                before.append(text)
            yield part


def _with_amendments(passages: Sequence[Passage]) -> list[Passage]:
    """A paragraph that begins "By convention" belongs to the definition above it."""
    joined: list[Passage] = []
    for passage in passages:
        follows = joined and joined[-1].kind == "definition" and joined[-1].path == passage.path
        if follows and passage.kind == "prose" and _amends(passage.text, joined[-1].text):
            joined[-1] = replace(joined[-1], text=f"{joined[-1].text} {passage.text}")
        else:
            joined.append(passage)
    return joined


def _amends(paragraph: str, definition: str) -> bool:
    terms = [found["term"] for found in emphasized(definition)] + _EQUATED.findall(definition)[:1]
    return paragraph.startswith("By convention") and any(term in STOP.split(paragraph)[0] for term in terms)


def _parts(paragraph: str, is_tacit: Callable[[str], bool]) -> Iterator[tuple[str, bool]]:
    """Each with whether it defines something. Such a part begins with the assumptions that bear on it."""
    settings, part, defines = list[str](), "", False
    sentences = STOP.split(paragraph)
    for sentence, following in zip(sentences, [*sentences[1:], ""], strict=True):
        if defines and _goes_on(part, sentence):
            part += f" {sentence}"
            continue
        is_premise = (
            _CLAIMING.match(following) and _MATHEMATICS.search(following) and not emphasized(sentence)
        )
        is_new = not (is_premise or _CLAIMING.match(sentence)) and (
            is_definition(sentence) or is_tacit(sentence)
        )
        if part and (defines or is_new):
            yield part, defines
            part = ""
        bearing = (each for each in settings if is_new and _bears_on(each, sentence))
        part, defines = " ".join(filter(None, [part, *bearing, sentence])), is_new
        settings += [sentence] * (not is_new and bool(_SETTING.match(sentence)))
    yield part, defines


def _goes_on(part: str, sentence: str) -> bool:
    if emphasized(sentence) or re.search(r": (?:we )?(?:call|say)\b", sentence):
        return False
    equated = _EQUATED.findall(sentence)[:1]
    if equated and has_cue(sentence):
        return equated[0] in _EQUATED.findall(part)
    return bool(AMENDING.match(sentence) or NEXT_CASE.match(sentence) or _ANNOUNCING.search(part))


def _bears_on(setting: str, sentence: str) -> bool:
    letters = set(_LETTER.findall(setting))
    return (
        not letters or bool(_REFERRING.match(sentence)) or not letters.isdisjoint(_LETTER.findall(sentence))
    )
