"""What a project's Lean files declare and import, from their text alone."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from formalist.lexicon.latex import Reader
from formalist.provers.lean import keywords
from formalist.provers.lean.architect import excerpt
from formalist.provers.lean.outline import Command, outline
from formalist.provers.lean.scanner import LeanScanner
from formalist.provers.protocols import Excerpt
from formalist.statement.source import Document

_NOT_THE_LIBRARY = ("blueprint", "docbuild", "lake-packages", "scripts")
_SCOPES = ("namespace", "section", "mutual")


@dataclass(frozen=True, slots=True)
class Module:
    document: Document
    imports: tuple[str, ...]
    declarations: dict[str, Excerpt]
    """By full name."""

    @property
    def only_imports(self) -> bool:
        return bool(self.imports) and all(
            not line.strip() or re.match(r"--|module\b|(public )?import ", line)
            for line in self.document.text.splitlines()
        )


class Library:
    def __init__(self, root: Path, read: Reader) -> None:
        self.root = root
        self.modules = {path: _module(read(path)) for path in _lean_files(root)}
        # A lakefile may put the sources in any folder, so each tail of a path is a possible module name.
        self._by_name = {
            ".".join(path.with_suffix("").parts[start:]): path
            for path in sorted(self.modules, key=lambda path: -len(path.parts))
            for start in range(len(root.parts), len(path.parts))
        }

    def update(self, document: Document) -> None:
        self.modules[document.path] = _module(document)

    def declaring(self, name: str) -> Module | None:
        return next((module for module in self.modules.values() if name in module.declarations), None)

    def documenting(self, prose: str) -> Module | None:
        words = prose.split()
        for module in self.modules.values():
            if any(each.documentation.split() == words for each in module.declarations.values()):
                return module
        return None

    def visible_from(self, module: Module) -> set[Path]:
        seen, waiting = set[Path](), [module.document.path]
        while waiting:
            if (path := waiting.pop()) not in seen:
                seen.add(path)
                waiting += [
                    self._by_name[name] for name in self.modules[path].imports if name in self._by_name
                ]
        return seen


def scopes_after(scopes: tuple[str, ...], command: Command) -> tuple[str, ...]:
    """One entry for each open scope, as Lean counts them: a namespace's name, or else the empty text."""
    if command.keyword not in (*_SCOPES, "end"):
        return scopes
    following = command.tokens[[token.text for token in command.tokens].index(command.keyword) + 1 :]
    parts = following[0].text.split(".") if following and command.keyword != "mutual" else [""]
    if command.keyword == "end":
        return scopes[: -len(parts)]
    return (*scopes, *(part if command.keyword == "namespace" else "" for part in parts))


@lru_cache(maxsize=1024)
def _module(document: Document) -> Module:
    cut = outline(document.text)
    named = {found.span: found for found in LeanScanner().declarations(document) if found.name}
    declarations: dict[str, Excerpt] = {}
    scopes: tuple[str, ...] = ()
    for command in cut.commands:
        scopes = scopes_after(scopes, command)
        if command.keyword in keywords.DECLARATIONS and (found := named.get(command.span)):
            name = ".".join(filter(None, (*scopes, found.name))).rpartition("_root_.")[2]
            declarations[name] = excerpt(document.text, command, found.name_span, name)
    return Module(document, tuple(cut.imports), declarations)


def _lean_files(root: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _NOT_THE_LIBRARY)
        files = (Path(parent, name) for name in sorted(names) if name[0] != "." and name != "lakefile.lean")
        yield from (f for f in files if f.suffix == ".lean" and f.is_file() and not f.is_symlink())
