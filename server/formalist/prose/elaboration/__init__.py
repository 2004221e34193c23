"""From an untyped proposition to a typed statement that means what a mathematician means."""
