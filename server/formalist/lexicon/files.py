"""Loading lexicon layers from TOML."""

import tomllib
from functools import cache, reduce
from pathlib import Path

from formalist.lexicon.concepts import Lexicon


@cache
def builtin() -> Lexicon:
    files = sorted(Path(__file__).with_name("data").glob("*.toml"))
    layers = (Lexicon.model_validate(tomllib.loads(file.read_text("utf-8"))) for file in files)
    return reduce(Lexicon.under, layers)
