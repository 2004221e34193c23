"""The names and docstrings of new definitions, and the lexicon once they are written."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.legend import Legend
from formalist.lexicon.vocabulary import concepts_of, with_own
from formalist.statement.definitions import NewDefinition
from formalist.statement.terms import Term
from formalist.statement.types import PROP

_SILENT = frozenset(["a", "an", "the", "th"])
_TRAILING = frozenset(["of", "and", "between", "to", "with", "modulo", "from"])


def legend(definition: NewDefinition) -> str:
    stated = Legend(definition.wordings, definition.notation, definition.first_index, definition.understood)
    return stated.text(definition.name, [parameter.name for parameter in definition.parameters])


def docstring(definition: NewDefinition) -> str:
    """Its paragraphs are parted by an empty line, and not wrapped."""
    return "\n\n".join(filter(None, [" ".join(definition.prose.split()), legend(definition)]))


def with_definitions(lexicon: Lexicon, definitions: Sequence[NewDefinition]) -> Lexicon:
    """It learns from their docstrings, just as from a module that holds them."""
    return with_own(lexicon, concepts_of([each.declared(docstring(each)) for each in definitions]))


def name_for(wording: str, result: Term) -> str:
    """`IsPerfect` for "#1 is perfect", and `digitSum` for "the digit sum of #1"."""
    if result != PROP:
        wording = re.sub(r"(?<!the) #\d.*", "", wording)
    letters = normalize("NFKD", re.sub(r"['’]s\b|#\d( and(?= #))?", "", wording)).encode("ascii", "ignore")
    words = [word for word in re.findall("[a-z]+", letters.decode().lower()) if word not in _SILENT]
    while words[1:] and words[-1] in _TRAILING:
        words.pop()
    name = "".join(map(str.capitalize, words[1:] if words[:1] == ["are"] else words)) or "Notion"
    return name if result == PROP else name[0].lower() + name[1:]
