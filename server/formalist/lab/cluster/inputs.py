"""The files on which the result for a source file depends."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from formalist.project import FILE_NAME, Project, project_of
from formalist.provers.registry import language_of
from formalist.statement.source import FormalistError

_IMPORT = re.compile(r'\bimport(?=\s+(?:(?:all|--.*|\{-.*?-\}|/-.*?-/)\s+)*((?:«[^»]*»|[^\s(){};"])+))')
_BUILD_FILES = ("lakefile.toml", "lakefile.lean", "lake-manifest.json", "lean-toolchain")


class Inputs:
    """It reads the text alone, and errs towards too many, which costs only parallelism."""

    def __init__(self) -> None:
        self._modules: dict[Path, dict[str, list[Path]]] = {}
        self._imports: dict[Path, list[Path]] = {}

    def of(self, file: Path) -> set[Path]:
        """The file, what it imports from its project at any depth, and the project's settings."""
        try:
            project = project_of(file)
        except FormalistError:
            return {file.resolve()}  # The action reports it.
        found, waiting = set[Path](), [file.resolve()]
        while waiting:
            if (path := waiting.pop()) not in found:
                found.add(path)
                waiting += self._imported_by(path, project.root)
        return found | _settings(project)

    def _imported_by(self, file: Path, root: Path) -> list[Path]:
        if root not in self._modules:
            self._modules[root] = _sources_by_name(root)
        if file not in self._imports:
            self._imports[file] = [
                path for module in _named_in(file) for path in _files_of(module, self._modules[root])
            ]
        return self._imports[file]


def digest(file: Path) -> str:
    """Empty if the file cannot be read."""
    # Opening it makes a network file system look again.
    with suppress(OSError), file.open("rb") as opened:
        status = os.fstat(opened.fileno())
        return _digest(file, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return ""


@lru_cache(maxsize=100_000)
def _digest(file: Path, stamp: tuple[int, ...]) -> str:
    """A library's first files are inputs of all the others."""
    return sha256(file.read_bytes()).hexdigest()


def _named_in(file: Path) -> list[str]:
    with suppress(OSError):
        return _IMPORT.findall(file.read_text("utf-8", errors="replace"))
    return []


def _files_of(module: str, by_name: dict[str, list[Path]]) -> list[Path]:
    *folders, name = re.sub("[«»]", "", module).split(".")
    return [
        path.resolve()
        for path in by_name.get(name, ())
        if not folders or list(path.parent.parts[-len(folders) :]) == folders
    ]


def _sources_by_name(root: Path) -> dict[str, list[Path]]:
    found = defaultdict(list)
    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in names:
            if language_of(path := Path(parent, name)):
                found[name.partition(".")[0]].append(path)
    return found


def _settings(project: Project) -> set[Path]:
    root, settings = project.root, project.settings
    names = filter(None, (FILE_NAME, settings.lexicon, settings.guide, *_BUILD_FILES))
    prompts = (root / settings.prompts).glob("*.jinja") if settings.prompts else ()
    return {*(root / name for name in names), *root.glob("*.agda-lib"), *prompts}
