"""Formulas in LaTeX, Unicode, ASCII or backticks, read into untyped terms."""
