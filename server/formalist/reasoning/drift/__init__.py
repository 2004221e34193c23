"""Drift: where a theorem and the comment that states it have come apart."""
