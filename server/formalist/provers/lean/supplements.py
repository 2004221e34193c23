"""The few notions of Mathlib that elementary notes cannot do without, for a project that lacks it.

They have Mathlib's names and meanings, so statements are written with them as they are with Mathlib.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile

from formalist.provers.lean.outline import outline
from formalist.provers.lean.vocabulary import Environment
from formalist.provers.protocols import Inexpressible
from formalist.statement.source import Document, Edit, Span

_MARK = "As in Mathlib."

_SETS = """\
def Set (α : Type _) := α → Prop

def setOf {α : Type _} (p : α → Prop) : Set α := p

macro "{" x:ident " : " t:term " | " p:term "}" : term => `(setOf fun $x : $t => $p)

instance {α : Type _} : Membership α (Set α) := ⟨fun s a => s a⟩
instance {α : Type _} : HasSubset (Set α) := ⟨fun s t => ∀ ⦃a⦄, a ∈ s → a ∈ t⟩
instance {α : Type _} : EmptyCollection (Set α) := ⟨{_a : α | False}⟩
instance {α : Type _} : Singleton α (Set α) := ⟨fun b => {a : α | a = b}⟩
instance {α : Type _} : Insert α (Set α) := ⟨fun b s => {a : α | a = b ∨ a ∈ s}⟩
instance {α : Type _} : Union (Set α) := ⟨fun s t => {a : α | a ∈ s ∨ a ∈ t}⟩
instance {α : Type _} : Inter (Set α) := ⟨fun s t => {a : α | a ∈ s ∧ a ∈ t}⟩
instance {α : Type _} : SDiff (Set α) := ⟨fun s t => {a : α | a ∈ s ∧ a ∉ t}⟩

def Set.univ {α : Type _} : Set α := {_a : α | True}

def Set.Nonempty {α : Type _} (s : Set α) : Prop := ∃ a, a ∈ s

def Set.Finite {α : Type _} (s : Set α) : Prop := ∃ l : List α, ∀ a ∈ s, a ∈ l

def Set.Infinite {α : Type _} (s : Set α) : Prop := ¬s.Finite"""

_SIZES = """\
noncomputable def Set.ncard {α : Type _} (s : Set α) : Nat :=
  Classical.epsilon fun n =>
    (∃ l : List α, l.Nodup ∧ l.length = n ∧ ∀ a, a ∈ s ↔ a ∈ l) ∨ (∀ l : List α, ∃ a ∈ s, a ∉ l) ∧ n = 0"""

_DIGITS = """\
def Nat.digits (b n : Nat) : List Nat :=
  ((List.range (n.log2 + 1)).takeWhile (b ^ · ≤ n)).map (n / b ^ · % b)"""

_BINOMIALS = """\
def Nat.choose : Nat → Nat → Nat
  | _, 0 => 1
  | 0, _ + 1 => 0
  | n + 1, k + 1 => choose n k + choose n (k + 1)"""

_ALL = (_SETS, _SIZES, _DIGITS, _BINOMIALS)
_DEFINITION = re.compile(r"(?m)^(?:noncomputable )?def (\S+)")


def is_supplied(documentation: str) -> bool:
    """Such a definition is no word of the project's own."""
    return documentation.strip() == _MARK


def lacking(environment: Environment, write: Callable[[Environment], object]) -> list[str]:
    """The supplements without which `write` raises `Inexpressible`. It raises if they do not help."""
    needed = [each for each in _ALL if environment.constants.isdisjoint(_names(each))]
    write(supplied(environment, needed))
    for each in list(needed):
        try:
            write(supplied(environment, [other for other in needed if other != each]))
        except Inexpressible:
            continue
        needed.remove(each)
    return needed


def supplied(environment: Environment, supplements: Sequence[str]) -> Environment:
    return replace(environment, constants=environment.constants.union(*map(_names, supplements)))


def insertion(document: Document, supplements: Sequence[str]) -> Edit:
    """Below the imports and the module's documentation, where no namespace is open."""
    cut = outline(document.text)
    opening = takewhile(
        lambda each: each.span.end <= cut.header_end or document.text.startswith("/-!", each.span.start),
        cut.commands,
    )
    end = max((each.span.end for each in opening), default=0)
    text = _DEFINITION.sub(rf"/-- {_MARK} -/\n\g<0>", "\n\n".join(supplements))
    text = f"\n\n{text}" if end else text + "\n\n" * bool(document.text.strip())
    return Edit(Span(end, end), text.replace("\n", document.newline))


def _names(supplement: str) -> list[str]:
    return _DEFINITION.findall(supplement)
