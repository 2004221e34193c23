"""Tuning a model on the prompts that the product sends."""
