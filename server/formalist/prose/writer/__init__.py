"""Saying a typed statement in prose that the reader takes back to the same statement."""

from formalist.prose.writer.sentences import say, say_definition

__all__ = ["say", "say_definition"]
