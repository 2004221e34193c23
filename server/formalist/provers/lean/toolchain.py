"""Finding Lean. A project may pick among the toolchains that the user installed, and nothing else."""

import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from formalist.provers.lean.processes import run
from formalist.statement.source import FormalistError

OLDEST = (4, 24)
CHANNEL = re.compile(r"(leanprover/lean4:)?(stable|beta|nightly)")
PROGRAM_SUFFIX = ".exe" if sys.platform == "win32" else ""


@dataclass(frozen=True, slots=True)
class Toolchain:
    folder: Path
    """Holds `lean`, `lake` and `leanc`."""
    description: str
    """The output of `lean --version`, which includes the platform and the commit."""
    version: str

    def program(self, name: str) -> Path:
        return _program(self.folder, name)


def search_path() -> str:
    """Absolute folders only: a relative one would be read from the project."""
    ours = user_data_path("formalist") / "tools" / "lean" / "bin"
    folders = [*map(Path, os.get_exec_path()), _elan_home() / "bin", ours]
    return os.pathsep.join(str(folder) for folder in folders if folder.is_absolute())


def pinned(folder: Path) -> str | None:
    """The nearest `lean-toolchain` at or above a folder."""
    files = (parent / "lean-toolchain" for parent in (folder, *folder.parents))
    file = next(filter(Path.is_file, files), None)
    return file.read_text("utf-8-sig", errors="replace").strip() if file else None


async def find_toolchain(root: Path) -> Toolchain:
    """The pinned toolchain if it is installed, or else the one that `lake build` would use here."""
    pin = pinned(root)
    folders = [folder for folder in map(Path, search_path().split(os.pathsep)) if _has(folder, "lean")]
    if pin and (installed := _installed_by_elan(pin)):
        return await _describe(installed)
    if not folders:
        raise FormalistError(
            "Lean was not found on PATH or in ~/.elan/bin. Install it: https://lean-lang.org/install"
        )
    if pin:
        for folder in (folder for folder in folders if not _has(folder, "elan")):
            toolchain = await _describe(folder)
            if satisfies(toolchain, pin):
                return toolchain
    if not _has(folders[0], "elan"):
        return await _describe(folders[0])
    # Given any other pin, elan would download a toolchain, or run one from a path in the repository.
    if pin is not None and not CHANNEL.fullmatch(pin):
        raise FormalistError(
            f"This project's lean-toolchain asks for {pin!r}, which is not installed. "
            f"If you trust it, run `lake build` in {root}."
        )
    prefix = await run(_program(folders[0], "lean"), "--print-prefix", folder=root)
    if prefix.status:
        raise FormalistError(f"elan has no Lean to run. Try `elan default stable`.\n{prefix.output}")
    return await _describe(Path(prefix.output.splitlines()[-1], "bin"))


def satisfies(toolchain: Toolchain, pin: str) -> bool:
    return pin.rpartition(":")[2].removeprefix("v") == toolchain.version


def _elan_home() -> Path:
    return Path(os.environ.get("ELAN_HOME") or Path.home() / ".elan")


def _program(folder: Path, name: str) -> Path:
    """Given a folder, `which` adds no suffix before Python 3.12, and `resolve` never does."""
    return folder / f"{name}{PROGRAM_SUFFIX}"


def _has(folder: Path, name: str) -> bool:
    return shutil.which(str(_program(folder, name))) is not None


def _installed_by_elan(pin: str) -> Path | None:
    if not re.fullmatch(r"\w[\w./:-]*", pin):
        return None
    release = re.sub(r"^(?=\d)", "v", pin.removeprefix("leanprover/lean4:"))
    for name in (pin, f"leanprover/lean4:{release}", f"leanprover/lean4-nightly:{release}"):
        folder = _elan_home() / "toolchains" / name.replace("/", "--").replace(":", "---") / "bin"
        if _has(folder, "lean"):
            return folder
    return None


async def _describe(folder: Path) -> Toolchain:
    lean = _program(folder, "lean")
    outcome = await run(lean, "--version", folder=folder)
    found = re.search(r"version ((\d+)\.(\d+)[^,\s]*)", outcome.output)
    if outcome.status or not found:
        raise FormalistError(f"{lean} does not run. Install Lean again.\n{outcome.output}".strip())
    if (int(found[2]), int(found[3])) < OLDEST:
        raise FormalistError(
            f"Formalist needs Lean {OLDEST[0]}.{OLDEST[1]} or later, but {lean} is {found[1]}. "
            "Update the project's lean-toolchain."
        )
    # A package manager may have linked `lean` alone onto PATH.
    home = folder if _has(folder, "lake") else lean.resolve().parent
    return Toolchain(home, outcome.output, found[1])
