"""Rocq, which Formalist writes but does not run."""
