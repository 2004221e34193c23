"""The project that a file belongs to, and the libraries that it depends on, found as Agda finds them."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from formalist.provers.agda.outline import outline_of
from formalist.statement.source import Document, FormalistError


@dataclass(frozen=True, slots=True)
class Library:
    file: Path
    name: str
    includes: tuple[Path, ...]
    depends: tuple[str, ...]
    flags: str

    @classmethod
    def read(cls, file: Path) -> "Library":
        fields: dict[str, str] = {}
        for key, value in re.findall(r"^([\w-]+)\s*:(.*(?:\n+[ \t].*)*)", _uncommented(file), re.MULTILINE):
            fields[key] = f"{fields.get(key, '')} {value}"
        paths = (path.replace("\\ ", " ") for path in re.findall(r"(?:\\ |\S)+", fields.get("include", "")))
        return cls(
            file,
            fields.get("name", "").strip(),
            tuple((file.parent / path).resolve() for path in paths),
            tuple(fields.get("depend", "").replace(",", " ").split()),
            " ".join(fields.get("flags", "").split()),
        )


@dataclass(frozen=True, slots=True)
class Project:
    root: Path
    own: Library | None
    """A lone file has none."""
    libraries: tuple[Library, ...]
    unregistered: tuple[str, ...]

    @property
    def includes(self) -> tuple[Path, ...]:
        return self.own.includes if self.own else (self.root,)

    @property
    def has_standard_library(self) -> bool:
        names = (*(library.name for library in (self.own, *self.libraries) if library), *self.unregistered)
        return any(name.startswith("standard-library") for name in names)


def agda_directory() -> Path:
    if chosen := os.environ.get("AGDA_DIR"):
        return Path(chosen).absolute()
    if os.name == "nt":
        return Path(os.environ["APPDATA"], "agda")
    legacy = Path.home() / ".agda"
    modern = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "agda")
    return modern if modern.is_dir() and not legacy.is_dir() else legacy


def project_of(document: Document, version: str) -> Project:
    header = outline_of(document).header
    folder = document.path.parent.resolve()
    for qualifier in reversed("".join(header.names if header else []).split(".")[:-1]):
        folder = folder.parent if folder.name == qualifier else folder
    return project_at(folder, version)


def project_at(folder: Path, version: str) -> Project:
    own = _enclosing_library(folder)
    registered = [
        Library.read(path.resolve())
        for line in _settings("libraries", version)
        if (path := Path(os.path.expandvars(line)).expanduser()).is_file()
    ]
    wanted = list(own.depends) if own else " ".join(_settings("defaults", version)).replace(",", " ").split()
    found: list[Library] = []
    unregistered = []
    for name in wanted:
        library = _best(name, registered)
        if library is None:
            unregistered.append(name)
        elif library not in found:
            found.append(library)
            wanted += library.depends
    return Project(own.file.parent if own else folder, own, tuple(found), tuple(unregistered))


def _enclosing_library(folder: Path) -> Library | None:
    for parent in (folder, *folder.parents):
        match sorted(file for file in parent.glob("*.agda-lib") if file.is_file()):
            case [file]:
                return Library.read(file)
            case [_, _, *_]:
                raise FormalistError(f"{parent} holds several .agda-lib files. Keep one of them.")
    return None


def _best(name: str, registered: list[Library]) -> Library | None:
    """The library of that very name, or else its highest version."""
    versions = {
        tuple(map(int, found[1].split("."))): library
        for library in registered
        if (found := re.fullmatch(rf"{re.escape(name)}-(\d+(?:\.\d+)*)", library.name))
    }
    exact = next((library for library in registered if library.name == name), None)
    return exact or (versions[max(versions)] if versions else None)


def _settings(name: str, version: str) -> list[str]:
    files = (agda_directory() / f"{name}-{version}", agda_directory() / name)
    file = next((file for file in files if file.is_file()), None)
    return [line.strip() for line in _uncommented(file).split("\n") if line.strip()] if file else []


def _uncommented(file: Path) -> str:
    try:
        return re.sub(r"(?m)(^|\s)--(\s.*)?$|^--.*", "", file.read_text("utf-8-sig").replace("--\n", "\n"))
    except (OSError, UnicodeDecodeError) as error:
        raise FormalistError(f"Cannot read {file}: {error}") from error
