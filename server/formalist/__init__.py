"""Informal mathematics to checked Lean 4 and Agda."""
