"""The spellings of the languages that are only exported to. The editor has no use for them."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

from formalist.lexicon.concepts import Spelling


@cache
def spellings(library: Literal["rocq", "dedukti"]) -> dict[str, list[Spelling]]:
    """By concept."""
    file = Path(__file__).with_name("data") / "export" / f"{library}.toml"
    concepts = tomllib.loads(file.read_text("utf-8"))["concepts"]
    return {name: [Spelling(**each) for each in entry[library]] for name, entry in concepts.items()}
