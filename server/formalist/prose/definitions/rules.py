"""The rules that the grammar files of this package add to those of English."""

from collections.abc import Mapping
from functools import cache
from inspect import getmembers, isfunction
from pathlib import Path

from formalist.prose.definitions import equations, namings, settings, terms
from formalist.prose.meaning.text import actions
from formalist.prose.syntax.rules import State, load


@cache
def own_rules() -> Mapping[str, State]:
    own = {
        name: action
        for module in (terms, namings, settings, equations)
        for name, action in getmembers(module, isfunction)
        if action.__module__ == module.__name__
    }
    files = sorted(Path(__file__).parent.glob("*.grammar"))
    return load("\n".join(file.read_text("utf-8") for file in files), actions() | own)
