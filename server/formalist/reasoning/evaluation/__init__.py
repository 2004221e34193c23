"""Running typed terms on values, as the prover would. What cannot be settled is unknown, never guessed."""
