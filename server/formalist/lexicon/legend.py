"""The sentence of a docstring that states a definition's words and notation outright.

`mean a b` reads “the mean of `a` and `b`” and is written `a ⋄ b`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_LEGEND = re.compile(
    r"`[^`\s]+(?P<names>[^`]*)` (?=reads “|is written `)"
    r"(?:reads (?P<wordings>(?:“[^”]+”(?: or )?)+))?(?: and )?"
    r"(?:is written (?P<notation>(?:`[^`]+`(?: or )?)+))?\.(?: Indices start at (?P<first>\d+)\.)?"
    r"(?: `(?P<understood>[^`\s]+)` is understood\.)?"
)


@dataclass(frozen=True, slots=True)
class Legend:
    wordings: tuple[str, ...]
    notation: tuple[str, ...]
    first_index: int = 0
    understood: str = ""
    """The letter of the last argument, if the wordings and notation leave that out."""

    def text(self, name: str, parameters: Sequence[str]) -> str:
        def filled(template: str, quote: str) -> str:
            return re.sub(r"#(\d)", lambda slot: quote + parameters[int(slot[1]) - 1] + quote, template)

        said = " or ".join(f"“{filled(wording, '`')}”" for wording in self.wordings)
        written = " or ".join(f"`{filled(template, '')}`" for template in self.notation)
        ways = " and ".join(filter(None, [said and f"reads {said}", written and f"is written {written}"]))
        start = f" Indices start at {self.first_index}." if self.first_index else ""
        tacit = f" `{self.understood}` is understood." if self.understood else ""
        return ways and f"`{' '.join([name, *parameters])}` {ways}.{start}{tacit}"


def legend_in(documentation: str, arity: int) -> Legend | None:
    found = _LEGEND.search(" ".join(documentation.split()))
    if not found or len(names := found["names"].split()) != arity:
        return None
    understood = found["understood"] if [found["understood"]] == names[-1:] else ""
    names = names[: arity - bool(understood)]

    def slotted(text: str, before: str, after: str) -> str:
        any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        return re.sub(f"{before}({any_name}){after}", lambda name: f"#{names.index(name[1]) + 1}", text)

    wordings = (slotted(text, "`", "`") for text in re.findall("“([^”]+)”", found["wordings"] or ""))
    notation = (
        slotted(text, r"(?<![A-Za-z\\])", "(?![A-Za-z])")
        for text in re.findall("`([^`]+)`", found["notation"] or "")
    )
    return Legend(
        tuple(text for text in wordings if len(set(slots(text))) == len(slots(text)) and "`" not in text),
        tuple(text for text in notation if sorted(slots(text)) == list(range(1, len(names) + 1))),
        int(found["first"] or 0),
        understood,
    )


def slots(template: str) -> list[int]:
    return [int(digit) for digit in re.findall(r"#(\d)", template)]
