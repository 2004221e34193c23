"""Lifting a goal or a `have` into a lemma."""
