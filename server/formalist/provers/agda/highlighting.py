"""What each name in a loaded file stands for. Agda's highlighting says where it is defined."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from formalist.provers.agda.outline import outline_of
from formalist.provers.agda.session import Load
from formalist.provers.agda.sites import Site, Sources, outline_at
from formalist.provers.agda.tokens import Token

_VARIABLES = frozenset({"bound", "generalizable"})


@dataclass(frozen=True, slots=True)
class Meaning:
    site: Site
    is_operator: bool = False
    """The word is a part of a mixfix name, with operands around it."""
    is_variable: bool = False


class Highlighting:
    def __init__(self, load: Load, sources: Sources) -> None:
        self._copy, self._sources = load.copy, sources
        self.outline = outline_of(load.document)
        self._marks = {
            mark["range"][1] - 1: mark for mark in load.highlighting or () if mark["definitionSite"]
        }
        self._skipped = _skipped(load.document.text)
        self._sites: dict[tuple[str, int], Site | None] = {}

    def meaning(self, token: Token) -> Meaning | None:
        mark = self._marks.get(token.span.end - bisect_right(self._skipped, token.span.end - 1))
        site = (
            self._site(mark["definitionSite"]["filepath"], mark["definitionSite"]["position"])
            if mark
            else None
        )
        if not mark or not site:
            return None
        is_part = "operator" in mark["atoms"] and "_" not in token.text.rpartition(".")[2]
        return Meaning(site, is_part or token.text in site.syntax, not _VARIABLES.isdisjoint(mark["atoms"]))

    def _site(self, file: str, position: int) -> Site | None:
        if (file, position) not in self._sites:
            path, offset = Path(file), position - 1
            outline = self.outline if path == self._copy else outline_at(path)
            for skipped in _skipped(outline.text):
                offset += skipped <= offset
            self._sites[file, position] = self._sources.at(outline, offset, path)
        return self._sites[file, position]


@lru_cache(maxsize=256)
def _skipped(text: str) -> Sequence[int]:
    """The characters that Agda does not count."""
    return [found.start() for found in re.finditer("\r(?=\n)|\\A\ufeff", text)]
