"""Finding the notions of a corpus and defining them, in the six steps of *Divide and Abstract*."""
