"""Definitions that are stated in prose."""
