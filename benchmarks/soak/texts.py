"""What the soak's user writes. A file is paragraphs with blank lines between, and each has its own number."""

from pathlib import Path
from random import Random

TYPOS = [
    "𝕜",
    "😀",
    "é",
    "x",
    " ",
    "(",
    ")",
    '"',
    "$",
    "/-",
    "-/",
    "{-",
    "{!",
    "--",
    "\f",
    "\u2028",
    "\t",
    "?",
]
BASE = "Base.agda"
"""The other Agda files import it, so saving it changes their diagnostics."""

_LEAN = (
    "/-- For every natural number k, k < k + §. -/",
    "/-- For all natural numbers m and n, if m < n then m < n + §. -/",
    "/-- Doubling never shrinks a natural number n, says rule §. -/",
    "/-- For every natural number n, n < n + §. -/\ntheorem drift§ (n : Nat) : n ≤ n + § := by omega",
    "/-- Doubling never shrinks a natural number n, by rule §. -/\n"
    "theorem loose§ (n : Nat) : n ≤ § * n := by omega",
    "theorem easy§ (𝕒 𝕓 : Nat) (h : 𝕒 + § < 𝕓) : 𝕒 ≤ 𝕓 := by /- 😀 -/ sorry",
    "theorem both§ (𝕒 : Nat) : 𝕒 ≤ 𝕒 + § ∧ 0 < § := by\n  sorry",
    "theorem trap§ (𝕒 𝕓 : Nat) : 𝕒 - 𝕓 + 𝕓 + § = 𝕒 + § := by\n  sorry",
    "theorem hard§ : ∃ a b : Nat, a * b = 1009 * 1013 + § - § ∧ 1 < a ∧ 1 < b := by\n  sorry",
    "/-- Proof. We have $a < a + §$. -/\ntheorem told§ (a : Nat) : a ≤ a + § := by\n  sorry",
    "def Big§ (n : Nat) : Prop := § < n\ntheorem spelled§ (𝕒 : Nat) (h : § < 𝕒) : 0 < 𝕒 := by omega",
    "def wrong§ : Nat := /- 𝕜😀 -/ missing§",
    "/-- Every huge natural number n satisfies n > §. -/",
)
_AGDA = (
    "-- | For every natural number k, k < k + §.",
    "-- | Doubling never shrinks a natural number n, says rule §.",
    "-- | For every natural number n, n < n + §.\ndrift§ : ∀ (n : ℕ) → n ≤ n + §\ndrift§ = {!!}",
    "easy§ : ∀ (𝕒 : ℕ) → 𝕒 + § ≡ 𝕒 + §\neasy§ 𝕒 = {- 😀 -} {!!}",
    "least§ : ∀ (𝕒 : ℕ) → 0 ≤ 𝕒 + §\nleast§ 𝕒 = {!!}",
    "kept§ : ∀ a b → a < b → b < § → a < b\nkept§ a b p q = p",
    "value§ : ℕ\nvalue§ = base + §",
)
_DEFINITION = "own§ : ℕ\nown§ = §"

NOTES = "# Notes\n\n**Definition.** A natural number n is *huge* if n > 1000.\n"
LAKEFILE = 'name = "soak"\n[[lean_lib]]\nname = "Soak"\n'

BUSY = {
    "Busy.lean": '#eval IO.Process.run { cmd := "sleep", args := #["3600"] }\n',
    "Busy.agda": "module Busy where\nopen import Agda.Builtin.Nat\nopen import Agda.Builtin.Equality\n"
    "{-# TERMINATING #-}\nf : Nat → Nat\nf n = f n\np : f 0 ≡ 0\np = refl\n",
}
"""Checks that never end. Lean's starts a process of its own."""


def header(path: Path) -> str:
    if path.suffix == ".lean":
        return "set_option autoImplicit false"
    start = f"module {path.stem} where\nopen import Data.Nat\n"
    if path.name == BASE:
        return f"{start}base : ℕ\nbase = 1"
    return f"{start}open import Relation.Binary.PropositionalEquality\nopen import Base"


def paragraph(path: Path, random: Random) -> str:
    forms = _LEAN if path.suffix == ".lean" else [_DEFINITION] if path.name == BASE else _AGDA
    return random.choice(forms).replace("§", str(random.randrange(100, 1000)))


def whole(path: Path, random: Random, newline: str) -> str:
    paragraphs = [header(path), *(paragraph(path, random) for _ in range(5))]
    return "".join(f"{each}\n\n" for each in paragraphs).replace("\n", newline)
