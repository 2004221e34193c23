"""Install the named programs, or all of them, if they are missing. It runs in .venv."""

import asyncio
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from environment import pip_install, program, run
from platformdirs import user_data_path

from formalist.provers.lean.toolchain import search_path

HOME = user_data_path("formalist") / "tools"
STAMP = ".installed"
"""Written last, so that an interrupted installation is taken up again."""


@dataclass(frozen=True)
class Conda:
    """From conda-forge, into a folder of its own."""

    spec: str
    unless_found: str | None = None
    """A program whose presence elsewhere makes this needless."""

    def is_in(self, folder: Path) -> bool:
        if folder.exists():
            return (folder / STAMP).exists()
        return bool(self.unless_found and shutil.which(self.unless_found, path=search_path()))

    def install(self, folder: Path) -> None:
        asyncio.run(self._install(folder))
        (folder / STAMP).touch()

    async def _install(self, folder: Path) -> None:
        from rattler import VirtualPackage, install, solve
        from rattler.exceptions import SolverError

        try:
            records = await solve(["conda-forge"], [self.spec], virtual_packages=VirtualPackage.detect())
        except SolverError:
            sys.exit(
                f"conda-forge has no {self.spec} for this system. Install it yourself, and run this again."
            )
        await install(records, folder, show_progress=sys.stderr.isatty())


@dataclass(frozen=True)
class PyPI:
    """Into a Python environment of its own."""

    requirement: str
    command: str

    def is_in(self, folder: Path) -> bool:
        return program(folder, self.command).exists()

    def install(self, folder: Path) -> None:
        pip_install(folder, self.requirement)


@dataclass(frozen=True)
class Debian:
    packages: tuple[str, ...]

    def is_in(self, folder: Path) -> bool:
        if not shutil.which("dpkg-query"):
            sys.exit(f"The tests need Debian's packages {', '.join(self.packages)}. Run them on Debian 12.")
        query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}\n", *self.packages]
        states = subprocess.run(query, capture_output=True, text=True).stdout.split()
        return states == ["installed"] * len(self.packages)

    def install(self, folder: Path) -> None:
        apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        run(*apt, "update")
        run(*apt, "install", "--no-install-recommends", *self.packages)


@dataclass(frozen=True)
class Built:
    """By a script of ours, whose requirements are thrown away afterwards."""

    script: str
    requirements: tuple[str, ...]

    def is_in(self, folder: Path) -> bool:
        return (folder / STAMP).exists()

    def install(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory() as environment:
            pip_install(Path(environment), *self.requirements)
            run(program(Path(environment), "python"), Path(__file__).with_name(self.script), folder)
        (folder / STAMP).touch()


TOOLS: dict[str, Conda | PyPI | Debian | Built] = {
    "lean": Conda("lean4=4.33", unless_found="lean"),
    "agda-2.6": Debian(("agda-bin", "libghc-agda-dev", "agda-stdlib")),
    "agda-2.7": PyPI("agda==2.7.0", "agda"),
    "rocq": Debian(("coq",)),
    "chromium": Debian(("chromium", "fonts-dejavu-core")),
    # It brings Node and npm, which also build the extension.
    "code-server": Conda("code-server"),
    "neovim": Conda("nvim"),
    "llama": Conda("llama.cpp * cpu*"),
    "small-model": Built("small_model.py", ("gguf", "huggingface-hub", "safetensors")),
}


def ensure(name: str) -> Path:
    tool, folder = TOOLS[name], HOME / name
    if not tool.is_in(folder):
        print(f"Installing {name}…", flush=True)
        tool.install(folder)
    return folder


if __name__ == "__main__":
    for name in sys.argv[1:] or TOOLS:
        ensure(name)
