"""What each natural language adds: a grammar file, and how its lexicon wordings become rules."""
