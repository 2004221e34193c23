"""Lean 4."""
