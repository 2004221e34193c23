"""From an informal proof and its goal to an argument, without a model."""

from formalist.reasoning.arguments.outline import read_argument

__all__ = ["read_argument"]
