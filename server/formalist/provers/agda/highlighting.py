"""What each name in a loaded file stands for. Agda's highlighting says where it is defined."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from formalist.provers.agda.outline import outline_of
from formalist.provers.agda.process import Response
from formalist.provers.agda.session import Load
from formalist.provers.agda.sites import Site, Sources, outline_at
from formalist.provers.agda.tokens import Token, short_name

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
        self._aliases: dict[tuple[Site, str], Site] = {}
        self._sites: dict[tuple[str, int], Site | None] = {}

    def meaning(self, token: Token) -> Meaning | None:
        mark = self._marks.get(token.span.end - bisect_right(self._skipped, token.span.end - 1))
        site = self._site(mark["definitionSite"]) if mark else None
        if not mark or not site:
            return None
        is_part = "operator" in mark["atoms"] and "_" not in short_name(token.text)
        if is_part and "_" not in site.alias:
            site = self._renamed(site, token.text)
        return Meaning(site, is_part or token.text in site.syntax, not _VARIABLES.isdisjoint(mark["atoms"]))

    def imported(self, name: str) -> list[Site]:
        """What the modules that the file imports offer under a name, which may be qualified."""
        qualifier, _, base = name.rpartition(".")
        imports = [item for item in self.outline.declarations if item.kind == "import" and item.names]
        modules = [item.names[0] for item in imports if qualifier in ("", item.alias)] or [qualifier]
        sites = filter(None, (self._sources.exported(module, base) for module in modules))
        return list({(site.module, site.name): site for site in sites}.values())

    def _renamed(self, site: Site, word: str) -> Site:
        """Agda points past the renaming of a constructor, such as that of `pos` to `+_`."""
        if (site, word) not in self._aliases:
            base = short_name(word)
            found = (each for name in (f"{base}_", f"{base}_]", f"_{base}_") for each in self.imported(name))
            same = (each for each in found if (each.module, each.name) == (site.module, site.name))
            self._aliases[site, word] = next(same, site)
        return self._aliases[site, word]

    def _site(self, definition: Response) -> Site | None:
        file, position = definition["filepath"], definition["position"]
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
