"""The lexicon at a place in a project."""

from collections.abc import Sequence
from pathlib import Path

from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.files import builtin
from formalist.statement.tree import Definition


def lexicon_at(path: Path, definitions: Sequence[Definition]) -> Lexicon:
    return builtin()
