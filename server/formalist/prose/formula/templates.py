"""A project's own notation, such as `A ⊕ B`, `A^*`, `f^{[n]}(x)` or `‖x‖`."""

from dataclasses import dataclass
from functools import lru_cache

from formalist.prose.formula.symbols import symbols

SLOT = "slot"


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

    @property
    def infix(self) -> str | None:
        match self.parts:
            case (int(), str(sign), int()):
                return sign
        return None


@lru_cache(maxsize=1024)
def parts_of(template: str) -> tuple[Part, ...]:
    found = symbols(template, 0, "latex", {})
    texts = iter(SLOT if symbol.span.of(template) == "#" else symbol.text for symbol in found)

    def plain(text: str) -> str | int:
        return int(next(texts)) if text == SLOT else text

    def script(mark: str) -> Script:
        first = next(texts, "")
        inside = iter(lambda: next(texts, "}"), "}") if first == "{" else [first]
        return Script(mark, tuple(map(plain, inside)))

    return tuple(script(text) if text in ("^", "_") else plain(text) for text in texts)
