"""The English wordings that a definition's name gives it: `IsPerfect`, `liesOn`, `dot-product`."""

import re

from formalist.statement.tree import Definition
from formalist.statement.types import PROP, TYPE

_PREPOSITIONS = frozenset(["of", "to", "by", "on", "in", "with", "from", "at", "than", "over", "for"])
_VERBS = frozenset(["divide", "contain", "intersect", "meet", "precede", "follow", "touch", "cover"])
_ADJECTIVE = re.compile(r".*(?:al|ar|ent|ant|ic|ble|ive|ous|el|oint|inct|prime|ed)")
_NUMBER_TYPES = {"nat": "natural number", "int": "integer", "rat": "rational number", "real": "real number"}
_NUMBER_TYPES |= {"complex": "complex number", "num": "number"}
_NUMBER_TYPES |= dict(zip("ℕℤℚℝℂ", _NUMBER_TYPES.values(), strict=False))


def named_wordings(definition: Definition) -> list[str]:
    short = definition.name.rpartition(".")[2].strip("_")
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", short)]
    if definition.result == TYPE and short.lower() in _NUMBER_TYPES:
        return [_indefinite(_NUMBER_TYPES[short.lower()])] * (short == definition.name)
    if not re.fullmatch(r"[A-Za-z_-]{3,}", short) or min(map(len, words), default=0) < 2:
        return []
    return wordings_of(words, definition)


def wordings_of(words: list[str], definition: Definition) -> list[str]:
    """Put the arguments around bare words, as the definition's type suggests."""
    count = len(definition.parameters)
    if definition.result == PROP:
        return _predicate(words[1:] if words[0] == "is" and words[1:] else words, count)
    noun = " ".join(words[:-1] if words[1:] and words[-1] in _PREPOSITIONS | {"between"} else words)
    if definition.result == TYPE and count < 2 and not noun.endswith(" set"):
        return [_indefinite(_NUMBER_TYPES.get(noun, noun)), *[f"the {noun} of #1"] * count]
    return [f"the {noun}{arguments}" for arguments in ("", " of #1", " of #1 and #2")[count : count + 1]]


def _predicate(words: list[str], count: int) -> list[str]:
    phrase = " ".join(words)
    is_verb = re.fullmatch(r"[a-z]+[^su]s", words[0])
    if count == 1:
        return [f"#1 {phrase}"] if is_verb else [f"#1 is {phrase}", f"#1 is {_indefinite(phrase)}"]
    if count == 3 and words[-1] == "modulo":
        return [f"#1 is {' '.join(words[:-1])} to #2 modulo #3"]
    if count != 2:
        return []
    if is_verb or phrase in _VERBS:
        return [f"#1 {phrase if is_verb else phrase + 's'} #2"]
    if words[-1] == "of":
        return [f"#1 is {_indefinite(phrase)} #2"]
    if words[-1] in _PREPOSITIONS:
        return [f"#1 is {phrase} #2"]
    if words[0] in _PREPOSITIONS:
        return [f"#1 is {words[0]} #2", f"#1 lies {words[0]} #2"]
    if _ADJECTIVE.fullmatch(phrase):
        return [f"#1 is {phrase} {'by' if phrase.endswith('ble') else 'to'} #2", f"#1 and #2 are {phrase}"]
    return [f"#1 is {_indefinite(phrase)} of #2"]


def _indefinite(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeio' else 'a'} {noun}"
