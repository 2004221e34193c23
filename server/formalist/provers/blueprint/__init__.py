"""leanblueprint: the lemmas of a LaTeX blueprint, and where in the Lean project each belongs."""
