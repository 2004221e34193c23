"""Concepts: their types, their wordings in each language and their spellings in each library."""
