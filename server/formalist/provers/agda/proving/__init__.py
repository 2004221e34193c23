"""Proof search at Agda holes: terms are derived from printed types, and Agda checks each one."""
