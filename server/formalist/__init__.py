"""Informal mathematics to checked Lean 4 and Agda."""

__version__ = "0.1.0"
