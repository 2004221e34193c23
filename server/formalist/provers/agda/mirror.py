"""A copy, in the user's cache, of the sources that a buffer imports.

Agda reads files from disk and writes interfaces beside them. It is shown only this copy, so it sees
unsaved text and never writes in the user's folders. Libraries are shared by every project.
"""

import os
import re
import shutil
import threading
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path
from tempfile import mkstemp

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from formalist.provers.agda.libraries import Library, Project
from formalist.provers.agda.literate import SUFFIXES, suffix_of
from formalist.statement.source import Document

_LAYOUT_VERSION = "v1"
# It also matches in comments and prose, which costs at most a needless copy.
_IMPORT = re.compile(r"\bimport(?=\s+(?:(?:--.*|\{-.*?-\})\s+)*([^\s(){};\"@/\\]+))")

Stamp = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    copy: Path
    stamp: Stamp
    imports: tuple[str, ...]
    is_own: bool


class Mirror:
    def __init__(self, project: Project, version: str) -> None:
        self._project, self._version = project, version
        cache = (user_cache_path("formalist") / "agda" / _LAYOUT_VERSION / version).resolve()
        self._shared = cache / "libraries"
        self._own, self._claim = _claim(cache / "projects", project.root)
        self._sources: dict[str, Source] = {}
        self._busy = threading.Lock()
        self.root = _under(self._own, project.root)
        self.registry = self._own / "libraries"
        self._describe_libraries()

    def close(self) -> None:
        self._claim.release()

    def show(self, document: Document) -> tuple[Path, frozenset[Stamp]]:
        """Write the buffer and refresh all that it imports. The stamps change when an import does."""
        with self._busy:
            stamps = frozenset(source.stamp for source in self._reach(_IMPORT.findall(document.text)))
            copy = _under(self._own, document.path.parent.resolve() / document.path.name)
            self._sources = {name: known for name, known in self._sources.items() if known.copy != copy}
            _remove_namesakes(copy)
            _write(copy, document.text.removeprefix("\ufeff"))
            return copy, stamps

    def source(self, module: str) -> Source | None:
        with self._busy:
            return self._refresh(module)

    def leads_to(self, module: str, copy: Path) -> bool:
        with self._busy:
            return any(source.copy == copy for source in self._reach([module]))

    def with_real_paths(self, message: str) -> str:
        anchor = self._project.root.anchor
        return message.replace(f"{self._own}{os.sep}", anchor).replace(f"{self._shared}{os.sep}", anchor)

    def _reach(self, modules: list[str]) -> list[Source]:
        seen, reached = set(modules), []
        waiting = list(seen)
        while waiting:
            if source := self._refresh(waiting.pop()):
                reached.append(source)
                waiting += set(source.imports) - seen
                seen.update(source.imports)
        return reached

    def _refresh(self, module: str) -> Source | None:
        if module.startswith(("Agda.Builtin.", "Agda.Primitive")):
            return None
        known = self._sources.get(module)
        if known and _stamp(known.path) == known.stamp:
            return known
        self._sources.pop(module, None)
        places = [(self._own, self._project.root, include) for include in self._project.includes]
        for library in self._project.libraries:
            places += [(self._shared, library.file.parent, include) for include in library.includes]
        for tree, root, include in places:
            stem = os.path.join(include, *module.split("."))  # noqa: PTH118
            for suffix in SUFFIXES:
                if stamp := _stamp(stem + suffix):
                    self._sources[module] = self._copy(Path(stem + suffix), stamp, tree, root)
                    return self._sources[module]
            _remove_namesakes(_under(tree, Path(f"{stem}.agda")))
        return None

    def _copy(self, path: Path, stamp: Stamp, tree: Path, root: Path) -> Source:
        copy = _under(tree, path)
        if _stamp(copy) != stamp:
            # What the user has compiled already need not be compiled again.
            interfaces = [path.with_name(path.name.removesuffix(suffix_of(path)) + ".agdai")]
            if path.is_relative_to(root):
                interfaces.append(root / "_build" / self._version / "agda" / interfaces[0].relative_to(root))
            for interface in filter(Path.is_file, interfaces):
                _duplicate(interface, _under(tree, interface))
            _remove_namesakes(copy, spare=copy)
            _duplicate(path, copy)
        imports = _IMPORT.findall(path.read_text("utf-8", errors="replace"))
        return Source(path, copy, stamp, tuple(imports), is_own=tree == self._own)

    def _describe_libraries(self) -> None:
        self.root.mkdir(parents=True, exist_ok=True)
        for stale in self.root.glob("*.agda-lib"):
            stale.unlink()
        if self._project.own:
            _describe(self._project.own, self._own)
        files = [_describe(library, self._shared) for library in self._project.libraries]
        _write(self.registry, "".join(f"{file}\n" for file in files))


def _describe(library: Library, tree: Path) -> Path:
    includes = [_under(tree, include) for include in library.includes]
    for include in includes:
        include.mkdir(parents=True, exist_ok=True)
    fields = {
        "name": library.name,
        "include": " ".join(include.as_posix().replace(" ", "\\ ") for include in includes),
        "depend": " ".join(library.depends),
        "flags": library.flags,
    }
    copy = _under(tree, library.file)
    _write(copy, "".join(f"{key}: {value}\n" for key, value in fields.items() if value))
    return copy


def _claim(projects: Path, root: Path) -> tuple[Path, FileLock]:
    """A folder for this process alone: an editor and a command may be at work on one project at once."""
    projects.mkdir(parents=True, exist_ok=True)
    for origin in projects.glob("*/origin"):
        if not Path(os.fsdecode(origin.read_bytes())).exists() and (lock := _try_lock(origin.parent)):
            shutil.rmtree(origin.parent, ignore_errors=True)
            lock.release()
    folders = (projects / f"{sha256(bytes(root)).hexdigest()[:12]}-{number}" for number in count())
    folder, lock = next((folder, lock) for folder in folders if (lock := _try_lock(folder)))
    (folder / "origin").write_bytes(bytes(root))
    return folder, lock


def _try_lock(folder: Path) -> FileLock | None:
    lock = FileLock(folder / "lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return None
    return lock


def _under(tree: Path, path: Path) -> Path:
    return tree.joinpath(*path.parts[1:])


def _stamp(path: Path | str) -> Stamp | None:
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


def _remove_namesakes(copy: Path, spare: Path | None = None) -> None:
    """The same module in another format, or one since deleted, would mislead Agda."""
    stem = str(copy).removesuffix(suffix_of(copy))
    for namesake in (stem + suffix for suffix in SUFFIXES):
        if namesake != str(spare) and _stamp(namesake):
            Path(namesake).unlink(missing_ok=True)


def _temporary(beside: Path) -> Path:
    """Files are replaced whole, since another process may be reading them."""
    beside.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = mkstemp(dir=beside.parent)
    os.close(descriptor)
    return Path(name)


def _write(path: Path, text: str) -> None:
    temporary = _temporary(path)
    temporary.write_text(text, "utf-8", errors="replace", newline="")
    temporary.replace(path)


def _duplicate(path: Path, copy: Path) -> None:
    temporary, status = _temporary(copy), path.stat()
    shutil.copyfile(path, temporary)
    os.utime(temporary, ns=(status.st_atime_ns, status.st_mtime_ns))
    temporary.replace(copy)
