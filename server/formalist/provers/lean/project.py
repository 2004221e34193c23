"""The Lake project of a file, and how to start Lean in it without building, fetching or writing anything."""

import json
import os
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from formalist.provers.lean.processes import run
from formalist.provers.lean.toolchain import Toolchain
from formalist.statement.source import FormalistError

LAKEFILES = ("lakefile.lean", "lakefile.toml")
MANIFEST = "lake-manifest.json"

Stamp = tuple[tuple[int, int] | None, ...]


def project_root(folder: Path) -> Path:
    """The nearest folder with a lakefile, passing over dependencies. A lone file's is its own folder."""
    folders = [candidate for candidate in (folder, *folder.parents) if candidate.is_dir()]
    projects = (candidate for candidate in folders if lakefile(candidate) and ".lake" not in candidate.parts)
    return next(projects, folders[0])


def lakefile(root: Path) -> Path | None:
    return next((root / name for name in LAKEFILES if (root / name).is_file()), None)


def stamp(*files: Path) -> Stamp:
    """Changes when any of the files does."""

    def one(file: Path) -> tuple[int, int] | None:
        try:
            status = file.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    return tuple(map(one, files))


def configuration_stamp(root: Path) -> Stamp:
    return stamp(*(root / name for name in (*LAKEFILES, MANIFEST, "lean-toolchain")))


@dataclass(frozen=True, slots=True)
class Workspace:
    root: Path
    folder: Path
    """Where Lean runs: the root, or a copy of its configuration if Lake has never run there."""
    command: tuple[str, ...]
    libraries: tuple[Path, ...] = ()
    """The folders of compiled modules."""
    packages: Path | None = None

    def served_path(self, file: Path) -> Path:
        if self.folder == self.root:
            return file
        # Lake finds a file's library, and so its options, only if the file exists.
        copy = self.folder / file.relative_to(self.root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.touch()
        return copy

    def imports_stamp(self, modules: list[str]) -> Stamp:
        """Lake rewrites a module's trace when anything that the module depends on is rebuilt."""
        stems = [Path(*re.sub("[«»]", "", module).split(".")) for module in modules]
        kinds = (".olean", ".trace")
        return stamp(
            *(folder / f"{stem}{kind}" for folder in self.libraries for stem in stems for kind in kinds)
        )

    def own_modules(self, file: Path) -> list[str]:
        """The first components of the project's module names. Mathlib is a library to all but itself."""
        own = (
            folder
            for folder in self.libraries
            if folder.is_relative_to(self.root)
            and not (self.packages and folder.is_relative_to(self.packages))
        )
        # A hidden file, such as the Finder's `.DS_Store`, is no module.
        roots = {entry.name.partition(".")[0] for folder in own for entry in folder.glob("[!.]*")}
        if not file.is_relative_to(self.root / "Mathlib"):
            roots.discard("Mathlib")
        return sorted(roots)


async def open_workspace(root: Path, toolchain: Toolchain, scratch: Callable[[], Path]) -> Workspace:
    configuration = lakefile(root)
    if configuration is None:
        return Workspace(root, root, (str(toolchain.program("lean")), "--server"))
    if (root / MANIFEST).is_file():
        folder, packages = root, _fetched_packages(root)
    elif re.search(rb"^\s*(\[\[\s*)?require\b", configuration.read_bytes(), re.MULTILINE):
        raise _not_fetched(root)
    else:
        # Lake would write a manifest beside the lakefile.
        folder, packages = scratch(), None
        shutil.copyfile(configuration, folder / configuration.name)
    lake = toolchain.program("lake")
    outcome = await run(lake, "env", folder=folder)
    if outcome.status:
        raise FormalistError(
            f"Lake cannot load {configuration}. Mend it, so that `lake build` works there.\n"
            + outcome.output.replace(str(folder), str(root))
        )
    paths = os.pathsep.join(re.findall(r"^LEAN_PATH=([^\r\n]*)", outcome.output, re.MULTILINE))
    libraries = tuple((folder / path).resolve() for path in paths.split(os.pathsep) if path)
    return Workspace(root, folder, (str(lake), "serve", "--"), libraries, packages)


def _fetched_packages(root: Path) -> Path:
    """The folder of dependencies. Any that is absent or at another revision, Lake would download."""
    try:
        manifest = json.loads((root / MANIFEST).read_bytes())
        folder: Path = (root / (manifest.get("packagesDir") or ".lake/packages")).resolve()
        wanted = {p["name"].strip("«»"): p["rev"] for p in manifest["packages"] if p.get("type") == "git"}
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise FormalistError(f"{root / MANIFEST} is damaged. Restore it, or run `lake update`.") from error
    for name, revision in wanted.items():
        head = folder / name / ".git" / "HEAD"
        current = head.read_text("utf-8").strip() if head.is_file() else revision
        if not (folder / name).is_dir() or not (current == revision or current.startswith("ref:")):
            raise _not_fetched(root)
    return folder


def _not_fetched(root: Path) -> FormalistError:
    return FormalistError(f"The project's dependencies are not downloaded. Run `lake build` in {root}.")
