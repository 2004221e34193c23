"""The lexicon's wordings for the words of a defining sentence."""

import re
from collections.abc import Sequence

from formalist.lexicon.legend import slots
from formalist.prose.definitions.said import Words
from formalist.prose.readings import Unreadable
from formalist.statement.source import Span
from formalist.statement.terms import Var

_WHOLE = re.compile(r".*\b(?:function|map|mapping|sequence|operator|operation)|.*[^su]s")
_PLURAL = re.compile(r"(?<=[^aeiou])ies$|(?<=[^su])s$")


def variables_of(words: Words) -> list[str]:
    return [part.name for part in words.parts if isinstance(part, Var)]


def _slotted(words: Words, names: Sequence[str], text: str) -> str:
    """Words that share a span are those of one hyphenated word."""
    pieces = (
        part.of(text)
        if isinstance(part, Span)
        else f"#{names.index(part.name) + 1}"
        if isinstance(part, Var)
        else part
        for index, part in enumerate(words.parts)
        if not (isinstance(part, Span) and index and _overlaps(words.parts[index - 1], part))
    )
    wording = re.sub(r"(#\d) (?:th|st)\b", r"\1-th", " ".join(" ".join(pieces).replace("$", " ").split()))
    wording = re.sub(r"(?<=\w)['’]s\b", "", wording)
    return _with_an(wording).replace("’", "'").replace(" ,", ",").replace("( ", "(").replace(" )", ")")


def _with_an(wording: str) -> str:
    return re.sub(r"\ba (?=(?i:[aeio]|u(?!ni|s)))", "an ", wording)


def _singular(noun: str) -> str:
    return _PLURAL.sub(lambda ending: "y" if ending[0] == "ies" else "", noun)


def _overlaps(before: object, span: Span) -> bool:
    return isinstance(before, Span) and before.start <= span.start and before.end >= span.end


def predicate_wording(words: Words, names: Sequence[str], text: str) -> str:
    wording = _slotted(words, names, text)
    if (plural := re.fullmatch(r"#1 is ([A-Z][a-z]+s)", wording)) and re.search(rf"{plural[1]} are\b", text):
        wording = wording.lower()  # It begins its sentence.
    if words.form == "fact":
        return re.sub("^(?:An?|The) ", lambda article: article[0].lower(), wording)
    subject, verb, rest = re.findall(r"^(\(?#\d(?:, #\d\)?)?(?: and #\d)?) (\S+)(.*)", wording)[0]
    if verb == "is" and re.fullmatch(r"(?! an? | the )[^#]* [a-z]+", rest) and _PLURAL.search(rest):
        return _with_an(f"{subject} is a{_singular(rest)}")
    if words.form == "stem" and "and" not in subject:
        verb = "has" if verb == "have" else re.sub(r"(?<=[^aeiou])y$", "ie", verb)
        verb += "" if verb == "has" else "es" if verb.endswith(("s", "x", "ch", "sh")) else "s"
    is_adverb = re.fullmatch(r"almost|\w+ly", verb) and re.match(r" \w+s\b", rest)
    if "and" not in subject and not verb.endswith("s") and not is_adverb:
        raise Unreadable(
            f"“{verb}” is not understood as a verb", *(p for p in words.parts if isinstance(p, Span))
        )
    return f"{subject} {verb}{rest}"


def value_wording(words: Words, names: Sequence[str], text: str, is_indexed: bool, is_operator: bool) -> str:
    """One that leaves arguments out names a function of those."""
    wording = _slotted(words, names, text)
    if slots(wording) or not names:
        return re.sub(r"#1, #2 and #3$", "(#1, #2, #3)", wording)
    if is_operator and len(names) == 2:
        return f"{wording} of #1"
    if (is_indexed or wording.endswith(" numbers")) and len(names) == 1 and "sequence" not in wording:
        return _singular(wording).replace("the ", "the #1-th ", 1)
    if _WHOLE.fullmatch(wording) or is_indexed or len(names) > 3:
        return wording
    if len(names) == 3:
        return f"{wording} of (#1, #2, #3)"
    return f"{wording} of {' and '.join(f'#{number + 1}' for number in range(len(names)))}"
