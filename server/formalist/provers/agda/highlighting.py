"""What each name in a file stands for. Agda says where it is defined, and the source there says the rest."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from formalist.provers.agda.notation import Fixity
from formalist.provers.agda.outline import Declaration, Outline, outline_of
from formalist.provers.agda.process import Response
from formalist.provers.agda.session import Load
from formalist.provers.agda.tokens import Token
from formalist.statement.source import Document

_FIXITY = re.compile(r"(?<!\S)(infix[lr]?) (-?\d+(?:\.\d+)?) ([^;)]+)")
_VARIABLES = frozenset({"bound", "generalizable"})


@dataclass(frozen=True, slots=True, eq=False)
class Site:
    """The place where a name is defined."""

    module: str
    name: str
    """As it is there, before any renaming."""
    fixity: Fixity
    is_own: bool = False
    outline: Outline | None = None
    declaration: Declaration | None = None
    syntax: Sequence[str] = ()
    """The words of its `syntax` declaration."""


@dataclass(frozen=True, slots=True)
class Meaning:
    site: Site
    is_operator: bool = False
    """The word is a part of a mixfix name, with operands around it."""
    is_variable: bool = False


class Highlighting:
    def __init__(self, load: Load, own_root: Path) -> None:
        self._load, self._own_root = load, own_root
        self.outline = outline_of(load.document)
        self._marks: dict[int, Response] = {
            mark["range"][1] - 1: mark for mark in load.highlighting or () if mark["definitionSite"]
        }
        self._skipped = _skipped(load.document.text)
        self._sites: dict[tuple[str, int], Site | None] = {}

    def meaning(self, token: Token) -> Meaning | None:
        mark = self._marks.get(token.span.end - bisect_right(self._skipped, token.span.end - 1))
        site = mark and self._site(mark["definitionSite"]["filepath"], mark["definitionSite"]["position"])
        if not mark or not site:
            return None
        is_operator = "operator" in mark["atoms"] and token.text.rpartition(".")[2].count("_") == 0
        return Meaning(
            site, is_operator or token.text in site.syntax, not _VARIABLES.isdisjoint(mark["atoms"])
        )

    def _site(self, file: str, position: int) -> Site | None:
        if (file, position) not in self._sites:
            path = Path(file)
            outline = self.outline if path == self._load.copy else outline_at(path)
            offset = position - 1
            for skipped in _skipped(outline.text):
                offset += skipped <= offset
            self._sites[file, position] = _site_at(outline, offset, path.is_relative_to(self._own_root))
        return self._sites[file, position]


def outline_at(path: Path) -> Outline:
    return _outline_at(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=256)
def _outline_at(path: Path, _stamp: int) -> Outline:
    return outline_of(Document(path, path.read_text("utf-8", errors="replace")))


def module_name(outline: Outline) -> str:
    return next(iter(outline.header.names), "") if outline.header else ""


@lru_cache(maxsize=256)
def _skipped(text: str) -> Sequence[int]:
    """The characters that Agda does not count."""
    return [found.start() for found in re.finditer("\r(?=\n)|\\A\ufeff", text)]


def _site_at(outline: Outline, offset: int, is_own: bool) -> Site | None:
    index = bisect_right(outline.declarations, offset, key=lambda each: each.head[0].span.start) - 1
    declaration = outline.declarations[max(index, 0)] if outline.declarations else None
    tokens = declaration.head if declaration else ()
    name = next((token.text for token in tokens if token.span.start <= offset < token.span.end), None)
    if not declaration or not name:
        return None
    blocks = [*(outer.body or () for outer in declaration.ancestors), outline.top]
    nearby = [item for block in blocks for item in block if item.head[0].text.startswith(("infix", "syntax"))]
    syntax = next((item.words for item in nearby if item.words[:2] == ["syntax", name]), [])
    return Site(
        module_name(outline),
        name,
        _fixity(name, [declaration, *nearby]),
        is_own,
        outline,
        declaration if name in declaration.names else None,
        syntax[2:],
    )


def _fixity(name: str, nearest_first: Iterable[Declaration]) -> Fixity:
    """A telescope may declare one too, as in `(let infix 4 _≈_; _≈_ = …)`."""
    for item in nearest_first:
        for keyword, level, names in _FIXITY.findall(" ".join(item.words)):
            if name in names.split():
                return Fixity(keyword, float(level))
    return Fixity()
