"""Telling which optional extra is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from formalist.statement.source import FormalistError


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Put it around the imports that the extra provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        install = f'pip install ".[{extra}]"'
        raise FormalistError(f"This needs {error.name}. In a clone of Formalist, run: {install}") from error
