"""What Lean knows at a place, and which of a concept's spellings that allows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from formalist.lexicon.concepts import Lexicon, Library, Spelling

LIBRARIES: tuple[Library, ...] = ("mathlib", "lean")

_NOTATION = "ℕ ℤ ℚ ℝ ℂ Type* ∃! √ π ‖ ⌊ ⌈ ∑ ∏ ∫ [MOD [ZMOD ᶜ ×ˢ 𝒫 '' ⁻¹' 𝓝 𝓝[≠]"
_LETTERS = "α β γ δ ε ζ η θ ι κ μ ν ξ ρ σ τ υ φ χ ψ ω Γ Δ Θ Λ Φ Ψ Ω 𝕜 e i I"
TOKENS: tuple[str, ...] = (*_NOTATION.split(), *_LETTERS.split())
"""Notation that spellings use, and letters that a library may have taken for notation of its own."""


@dataclass(frozen=True, slots=True)
class Environment:
    constants: frozenset[str] = frozenset()
    """Those of `wanted` that exist at the place."""
    shadowed: frozenset[str] = frozenset()
    """Those among them whose plain name means something else there, or is ambiguous."""
    tokens: frozenset[str] = frozenset()
    """Those of `TOKENS` that the parser knows there."""

    def allowed(self, lexicon: Lexicon, concept: str, on: str) -> Iterator[Spelling]:
        """The spellings that serve here for a first argument of type `on`, the best first."""
        for spelling in candidates(lexicon, concept, on):
            if self.constants.issuperset(spelling.needs) and self.tokens >= _notation_in(spelling.text):
                yield self._rooted(spelling)

    def _rooted(self, spelling: Spelling) -> Spelling:
        text = spelling.text
        for name in self.shadowed.intersection(spelling.needs):
            text = re.sub(rf"(?<![\w.]){re.escape(name)}(?![\w.'])", f"_root_.{name}", text)
        return spelling if text == spelling.text else spelling.model_copy(update={"text": text})


def candidates(lexicon: Lexicon, concept: str, on: str) -> list[Spelling]:
    spellings = lexicon.concepts[concept].spellings(LIBRARIES) if concept in lexicon.concepts else []
    return [spelling for spelling in spellings if not spelling.on or on in spelling.on]


@lru_cache(maxsize=4)
def wanted(lexicon: Lexicon) -> tuple[str, ...]:
    """The constants to ask the place about."""
    spellings = (each for concept in lexicon.concepts.values() for each in concept.spellings(LIBRARIES))
    return tuple(sorted({name for spelling in spellings for name in spelling.needs}))


@cache
def _notation_in(text: str) -> frozenset[str]:
    return frozenset(token for token in _NOTATION.split() if token in text)
