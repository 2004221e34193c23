"""A wording for a constant that the lexicon lacks, from the first sentence of its English docstring."""

import re

from formalist.statement.tree import Definition
from formalist.statement.types import PROP

_LEAD_IN = re.compile(
    r"`[^`]+`,? (?:means|says|states|asserts|expresses|holds|is true|is the (?:proposition|statement))"
    r" (?:that|if and only if|iff|if|when) |`[^`]+` (?:is|returns|denotes) (?=the )|Returns (?=the )"
)
_KINDS = re.compile(r"\b(?:an?|the) (?:(?!of |is |to |in |by |and )[a-z]+ ){1,2}(?=#\d)", re.IGNORECASE)
_EXPLANATION = re.compile(r",? (?:if and only if|iff|if|when|whenever) .*|[:;].*|, (?:i\.e|that is).*")
_SUBORDINATE = re.compile(r"\b(?:or|not|no|every|all|some|that|which|where|otherwise|unless)\b")
_LONGEST = 70


def wording(definition: Definition) -> str | None:
    """Only a simple phrase that names every parameter is used, so that no argument is dropped."""
    text = re.split(r"\.(?:\s|$)|\n\n", definition.documentation.strip(), maxsplit=1)[0]
    text = " ".join(text.split())
    if found := _LEAD_IN.match(text):
        text = text[found.end() :]
    slots = [f"#{index}" for index in range(1, len(definition.parameters) + 1)]
    for slot, parameter in zip(slots, definition.parameters, strict=True):
        text = re.sub(rf"([`$]){re.escape(parameter.name)}\1", slot, text)
    if definition.result == PROP:
        text = _KINDS.sub("", _EXPLANATION.sub("", text))
    shape = r"#\d (?:and #\d are|is|[a-z]+s) [\w #-]+" if definition.result == PROP else r"[Tt]he [\w #-]+"
    fits = re.fullmatch(shape, text) and len(text) <= _LONGEST and not _SUBORDINATE.search(text)
    return (
        text[0].lower() + text[1:] if fits and slots and sorted(re.findall(r"#\d", text)) == slots else None
    )
