"""Where a name is defined, read from the sources: through re-exports and renamings, with its fixity."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from formalist.provers.agda.mirror import Mirror, Stamp
from formalist.provers.agda.notation import Fixity
from formalist.provers.agda.outline import Declaration, Outline, outline_of
from formalist.statement.source import Document

_FIXITY = re.compile(r"(?<!\S)(infix[lr]?) (-?\d+(?:\.\d+)?) ([^;)]+)")


@dataclass(frozen=True, slots=True, eq=False)
class Site:
    module: str
    name: str
    alias: str
    """What it has been renamed to, or else its name."""
    fixity: Fixity | None
    """None if it was renamed and its origin was not found."""
    is_own: bool = False
    outline: Outline | None = None
    declaration: Declaration | None = None
    syntax: Sequence[str] = ()
    """The words of its `syntax` declaration."""


class Sources:
    def __init__(self, mirror: Mirror, builtins: Path) -> None:
        self._mirror, self._builtins = mirror, builtins
        self._exported: dict[tuple[str, str], Site | None] = {}

    def at(self, outline: Outline, offset: int, file: Path) -> Site | None:
        """Of the name that is defined or renamed at this place."""
        index = bisect_right(outline.declarations, offset, key=lambda each: each.head[0].span.start) - 1
        tokens = outline.declarations[index].head if index >= 0 else ()
        name = next((token.text for token in tokens if token.span.start <= offset < token.span.end), None)
        is_own = file.is_relative_to(self._mirror.root)
        return self._site(outline, outline.declarations[index], name, is_own) if name else None

    def exported(self, module: str, name: str) -> Site | None:
        if (module, name) not in self._exported:
            self._exported[module, name] = None  # Modules under construction may import each other.
            self._exported[module, name] = self._search(module, name)
        return self._exported[module, name]

    def denotes(self, qualified: str, site: Site) -> bool:
        module, _, name = qualified.rpartition(".")
        found = self.exported(module, name)
        return found is not None and (found.module, found.name) == (site.module, site.name)

    def _search(self, module: str, name: str) -> Site | None:
        source, builtin = self._mirror.source(module), self._builtins / f"{module.replace('.', '/')}.agda"
        if source is None and not builtin.is_file():
            return None
        outline, is_own = outline_at(source.path if source else builtin), bool(source and source.is_own)
        if found := next((item for item in outline.declarations if _exports(item, name)), None):
            return self._site(outline, found, name, is_own)
        passing = (item for item in outline.declarations if item.kind == "import" and _passes_on(item, name))
        return next(filter(None, (self.exported(item.names[0], name) for item in passing)), None)

    def _site(self, outline: Outline, declaration: Declaration, name: str, is_own: bool) -> Site:
        module = next(iter(outline.header.names), "") if outline.header else ""
        if renaming := _renaming(declaration, name):
            return self._renamed(outline, declaration, renaming, Site(module, name, name, None, is_own))
        blocks = [*(outer.body or () for outer in declaration.ancestors), outline.top]
        near = [
            item for block in blocks for item in block if item.head[0].text.startswith(("infix", "syntax"))
        ]
        syntax = next((item.words[2:] for item in near if item.words[:2] == ["syntax", name]), [])
        fixity = declared_fixity(name, [declaration, *near]) or Fixity()
        return Site(
            module,
            name,
            name,
            fixity,
            is_own,
            outline,
            declaration if name in declaration.names else None,
            syntax,
        )

    def _renamed(self, outline: Outline, opening: Declaration, renaming: re.Match[str], here: Site) -> Site:
        """The module of a plain `open` is not known, so its names only borrow the fixity of namesakes."""
        old, stated = renaming[1], renaming[2] and Fixity(renaming[2], float(renaming[3]))
        if opening.kind == "import" and (origin := self.exported(opening.names[0], old)):
            return replace(origin, alias=here.name, fixity=stated or origin.fixity)
        imported = (
            self.exported(item.names[0], old) for item in outline.declarations if item.kind == "import"
        )
        fixities = {site.fixity for site in imported if site} | {declared_fixity(old, outline.declarations)}
        fixities -= {None}
        return replace(here, fixity=stated or (fixities.pop() if len(fixities) == 1 else None))


def outline_at(path: Path) -> Outline:
    status = path.stat()
    return _outline_at(path, (status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=256)
def _outline_at(path: Path, _stamp: Stamp) -> Outline:
    return outline_of(Document(path, path.read_text("utf-8", errors="replace")))


def _renaming(item: Declaration, name: str) -> re.Match[str] | None:
    if item.kind not in ("import", "open", "module"):
        return None
    pattern = rf"(?<!module) (\S+) to (?:(infix[lr]?) (-?\d+(?:\.\d+)?) )?{re.escape(name)} "
    return re.search(pattern, " ".join(item.words))


def _exports(item: Declaration, name: str) -> bool:
    if item.kind in ("import", "open", "module"):
        return "public" in item.words and _renaming(item, name) is not None
    declares = name in item.names or item.words == ["constructor", name]
    return declares and not item.is_inside("clause")


def _passes_on(item: Declaration, name: str) -> bool:
    text = " ".join(item.words)
    listed = {keyword: names.split() for keyword, names in re.findall(r" (using|hiding) \( ([^)]*)\)", text)}
    is_listed = name in listed.get("using", [name]) and name not in listed.get("hiding", ())
    return "public" in item.words and is_listed and f" {name} to " not in text


def declared_fixity(name: str, nearest_first: Iterable[Declaration]) -> Fixity | None:
    """A telescope may declare one too, as in `(let infix 4 _≈_; _≈_ = …)`."""
    for item in nearest_first:
        for keyword, level, names in _FIXITY.findall(" ".join(item.words)):
            if name in names.split():
                return Fixity(keyword, float(level))
    return None
