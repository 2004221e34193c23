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
from pathlib import Path, PurePath
from tempfile import mkstemp
from typing import TypeVar

from filelock import FileLock, Timeout

from formalist.cache import cache_folder
from formalist.provers.agda.libraries import Library, Project
from formalist.provers.agda.literate import SUFFIXES, suffix_of
from formalist.statement.source import Document

_LAYOUT_VERSION = "v1"
# It also matches in comments and prose, which costs at most a needless copy.
_IMPORT = re.compile(r"\bimport(?=\s+(?:(?:--.*|\{-.*?-\})\s+)*([^\s(){};\"@/\\]+))")

Stamp = tuple[int, int]
AnyPath = TypeVar("AnyPath", bound=PurePath)


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    copy: Path
    stamp: Stamp
    imports: tuple[str, ...]
    is_own: bool
    copy_stamp: Stamp | None


class Mirror:
    def __init__(self, project: Project, version: str) -> None:
        self._project, self._version = project, version
        cache = (cache_folder("agda") / _LAYOUT_VERSION / version).resolve()
        self._shared = cache / "libraries"
        self._own, self._claim = _claim(cache / "projects", project.root)
        self._sources: dict[str, Source] = {}
        self._busy = threading.Lock()
        self.root = _under(self._own, project.root)
        self.registry = self._own / "libraries"
        self._descriptions = {self._own / "origin": bytes(project.root)}
        try:
            self._describe_libraries()
        except OSError:
            self.close()
            raise

    @property
    def is_intact(self) -> bool:
        """The cache may be deleted or damaged at any time. Sources are copied again as they are needed."""
        return self.root.is_dir() and all(_read(file) == held for file, held in self._descriptions.items())

    def close(self) -> None:
        self._claim.release()

    def show(self, document: Document) -> tuple[Path, frozenset[Stamp]]:
        """Write the buffer and refresh all that it imports. The stamps change when an import does."""
        with self._busy:
            stamps = self._stamps(document)
            copy = _under(self._own, document.path.parent.resolve() / document.path.name)
            self._sources = {name: known for name, known in self._sources.items() if known.copy != copy}
            _remove_namesakes(copy)
            _write(copy, document.text.removeprefix("\ufeff").encode(errors="replace"))
            return copy, stamps

    def stamps(self, document: Document) -> frozenset[Stamp]:
        """Those that `show` would give."""
        with self._busy:
            return self._stamps(document)

    def source(self, module: str) -> Source | None:
        with self._busy:
            return self._refresh(module)

    def leads_to(self, module: str, copy: Path) -> bool:
        with self._busy:
            return any(source.copy == copy for source in self._reach([module]))

    def with_real_paths(self, message: str) -> str:
        return _without(self._shared, _without(self._own, message))

    def _stamps(self, document: Document) -> frozenset[Stamp]:
        return frozenset(source.stamp for source in self._reach(_IMPORT.findall(document.text)))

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
        if known and (_stamp(known.path), _stamp(known.copy)) == (known.stamp, known.copy_stamp):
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
        copy, content = _under(tree, path), path.read_bytes()
        if _stamp(copy) != stamp or _read(copy) != content:
            # What the user has compiled already need not be compiled again.
            interfaces = [path.with_name(path.name.removesuffix(suffix_of(path)) + ".agdai")]
            if path.is_relative_to(root):
                interfaces.append(root / "_build" / self._version / "agda" / interfaces[0].relative_to(root))
            for interface in filter(Path.is_file, interfaces):
                _duplicate(interface, _under(tree, interface))
            _remove_namesakes(copy, spare=copy)
            _duplicate(path, copy)
        imports = _IMPORT.findall(content.decode(errors="replace"))
        return Source(path, copy, stamp, tuple(imports), tree == self._own, _stamp(copy))

    def _describe_libraries(self) -> None:
        self.root.mkdir(parents=True, exist_ok=True)
        for stale in self.root.glob("*.agda-lib"):
            stale.unlink()
        libraries = dict(_described(library, self._shared) for library in self._project.libraries)
        registry = "".join(f"{file}\n" for file in libraries).encode()
        self._descriptions |= {**libraries, self.registry: registry}
        if self._project.own:
            self._descriptions.update([_described(self._project.own, self._own)])
        for file, content in self._descriptions.items():
            # Windows cannot replace a file that another editor's Agda is reading.
            if _read(file) != content:
                _write(file, content)


def _described(library: Library, tree: Path) -> tuple[Path, bytes]:
    includes = [_under(tree, include) for include in library.includes]
    for include in includes:
        include.mkdir(parents=True, exist_ok=True)
    fields = {
        "name": library.name,
        "include": " ".join(include.as_posix().replace(" ", "\\ ") for include in includes),
        "depend": " ".join(library.depends),
        "flags": library.flags,
    }
    description = "".join(f"{key}: {value}\n" for key, value in fields.items() if value)
    return _under(tree, library.file), description.encode()


def _claim(projects: Path, root: Path) -> tuple[Path, FileLock]:
    """A folder for this process alone: an editor and a command may be at work on one project at once."""
    projects.mkdir(parents=True, exist_ok=True)
    for origin in projects.glob("*/origin"):
        if not _stamp(_read(origin) or b"") and (lock := _try_lock(origin.parent)):
            shutil.rmtree(origin.parent, ignore_errors=True)
            lock.release()
    folders = (projects / f"{sha256(bytes(root)).hexdigest()[:12]}-{number}" for number in count())
    return next((folder, lock) for folder in folders if (lock := _try_lock(folder)))


def _try_lock(folder: Path) -> FileLock | None:
    lock = FileLock(folder / "lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except (Timeout, FileNotFoundError):  # Another process has it, or is deleting it.
        return None
    return lock


def _under(tree: AnyPath, path: PurePath) -> AnyPath:
    """A Windows drive is the first folder: `C`, or `UNC` and then the server and the share."""
    drive = path.drive.removeprefix("\\\\?\\").removeprefix("UNC")
    head = ["UNC", *drive.split("\\")] if "\\" in drive else [drive.rstrip(":").upper()]
    return tree.joinpath(*head, *path.parts[1:])


def _without(tree: PurePath, message: str) -> str:
    """The message with each path that `_under` made as it was before."""
    if not tree.drive:
        return message.replace(f"{tree}/", "/")
    inside = re.escape(f"{tree}\\") + r"(?:UNC|([A-Z]))(?=\\)"
    return re.sub(inside, lambda found: f"{found[1]}:" if found[1] else "\\", message)


def _read(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except OSError:
        return None


def _stamp(path: Path | str | bytes) -> Stamp | None:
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


def _write(path: Path, content: bytes, modified: int | None = None) -> None:
    """Files are replaced whole, since another process may be reading them."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as temporary:
            temporary.write(content)
        if modified is not None:
            os.utime(name, ns=(modified, modified))
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def _duplicate(path: Path, copy: Path) -> None:
    _write(copy, path.read_bytes(), path.stat().st_mtime_ns)
