"""Readings as Lean with Mathlib, which is the shortest exact way to say what they are."""

from formalist.lexicon.files import builtin
from formalist.prose.reader import read
from formalist.provers.lean import printer

TOKENS = frozenset(t for t in printer.TOKENS if t != "!" and (not t.isalpha() or t in "ℕℤℚℝℂ"))


def as_lean(reading, lexicon=None):
    lexicon = lexicon or builtin()
    environment = printer.Environment(frozenset(printer.wanted(lexicon)), frozenset(), TOKENS)
    return " ".join(printer.signature(reading.statement, lexicon, environment).split())


def readings(prose, lexicon=None, variables=()):
    return [as_lean(reading, lexicon) for reading in read(prose, lexicon or builtin(), variables)]
