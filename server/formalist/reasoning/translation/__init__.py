"""Translation by clause: the model outlines a statement, the grammar and the model fill it, code composes."""
