"""How tightly a piece of Lean text binds, as far as the text alone tells it."""

import re

from formalist.lexicon.concepts import ATOM
from formalist.provers.lean.identifiers import IDENTIFIER, KEYWORDS

_RELATION = 50
_TIGHT_SIGNS = {*"=≠<≤>≥∈∉⊆⊂∣+-*/%^∪∩\\∘•", "++", "::"}
"""None binds more loosely than a relation."""
_BRACKETED = re.compile(r"\([^()\[\]]*\)|\[[^()\[\]]*\][!?]?")


def precedence_of(text: str) -> int:
    """A lower bound. Any sign or keyword that is not known to be tight gives 0, and so parentheses."""
    if _is_atom(text):
        return ATOM
    if re.search(r"""["«]|(?<![\w\]'])'|--|/-""", text):
        return 0
    while (flatter := _BRACKETED.sub("x", text)) != text:
        text = flatter
    is_tight = all(word in _TIGHT_SIGNS or (_is_atom(word) and word not in KEYWORDS) for word in text.split())
    return _RELATION if is_tight else 0


def _is_atom(text: str) -> bool:
    return all(IDENTIFIER.fullmatch(part) for part in text.split(".")) or text.isdecimal()
