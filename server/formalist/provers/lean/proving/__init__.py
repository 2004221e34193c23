"""Lean as a `Tactician`: holes, goal states, the portfolio, and the text of a proof."""
