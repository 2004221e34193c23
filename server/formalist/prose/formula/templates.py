"""A project's own notation, such as `A ⊕ B`, `A^*`, `f^{[n]}(x)` or `‖x‖`."""

import re
from dataclasses import dataclass

from formalist.prose.formula.symbols import symbols

_SLOT = "slot"
_APPLICATION = re.compile(r"(.*#\d.*?) ?\((#\d(?:, #\d)*)\)")


@dataclass(frozen=True, slots=True)
class Script:
    mark: str
    parts: tuple[str | int, ...]


Part = str | int | Script
"""A symbol, the number of a slot, or a superscript or subscript."""


@dataclass(frozen=True, slots=True)
class Template:
    concept: str
    parts: tuple[Part, ...]
    is_claim: bool
    awaited: int
    """The parts stand for a function, and so many of the concept's last arguments are that function's."""

    @property
    def is_infix(self) -> bool:
        return len(self.parts) > 2 and isinstance(self.parts[0], int) and isinstance(self.parts[-1], int)

    @property
    def slots(self) -> list[int]:
        inner = (part.parts if isinstance(part, Script) else [part] for part in self.parts)
        return [each for group in inner for each in group if isinstance(each, int)]


def template(concept: str, text: str, is_claim: bool) -> Template:
    applied = _APPLICATION.fullmatch(text)
    text = applied[1] if applied else text
    texts = iter(_SLOT if each.span.of(text) == "#" else each.text for each in symbols(text, 0, "latex", {}))

    def plain(symbol: str) -> str | int:
        return int(next(texts, "0")) if symbol == _SLOT else symbol

    def script(mark: str) -> Script:
        first = next(texts, "")
        return Script(
            mark, tuple(map(plain, iter(lambda: next(texts, "}"), "}") if first == "{" else [first]))
        )

    parts = tuple(script(symbol) if symbol in ("^", "_") else plain(symbol) for symbol in texts)
    return Template(concept, parts, is_claim, applied[2].count("#") if applied else 0)
