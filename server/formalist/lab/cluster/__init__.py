"""Spreading a job over a Ray cluster, a file at a time."""
