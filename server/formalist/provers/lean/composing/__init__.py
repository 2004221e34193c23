"""Arguments as Lean tactic proofs, and their steps as lemmas."""
