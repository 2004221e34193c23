"""A sign that stands for any relation, as in "Let ∼ be a relation on X"."""

import re
from collections.abc import Sequence

from formalist.lexicon.concepts import Lexicon
from formalist.prose.formula.definitions import templates
from formalist.prose.formula.symbols import FREE_SIGNS, symbols

_SIGN = r"\\[A-Za-z]+|[^\w\s$]|\bE\b"
_KIND = r"(?:[\w-]+,? ){0,4}(?:relation|order|ordering|preorder)\b"
_INTRODUCED = re.compile(
    rf"\b(?:[Aa]n?|[Ee]very|[Aa]ny) {_KIND} \$?({_SIGN})\$?(?=[ ,])"
    rf"|({_SIGN})\$? (?:be|is|denotes) an? {_KIND}"
)
_LETTER = "R"


def with_relation_letter(text: str, lexicon: Lexicon, standing: Sequence[str] = ()) -> str:
    """Offsets are kept. A sign that the project defines is no variable."""
    defined = {part for template in templates(lexicon) for part in template.parts}
    introduced = (found[1] or found[2] for each in (*standing, text) for found in _INTRODUCED.finditer(each))
    free = {sign for sign in introduced if sign in text and _spelled(sign) in {*FREE_SIGNS, "E"} - defined}
    if len(free) != 1 or re.search(rf"(?<![\w{{\\])(?<!mathbb ){_LETTER}\b", text):
        return text
    sign = free.pop()
    pattern = r"(?<![A-Za-z])" * sign.isalpha() + re.escape(sign) + "(?![A-Za-z])" * sign[-1].isalpha()
    return re.sub(pattern, _LETTER.center(len(sign)), text)


def _spelled(sign: str) -> str:
    return "∼" if sign == "~" else "".join(symbol.text for symbol in symbols(sign, 0, "latex", {}))
