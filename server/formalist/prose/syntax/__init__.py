"""From prose to parse trees, for any language."""
