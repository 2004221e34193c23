"""Agda projects on the standard library, under each version of Agda that is tested.

Import `agda` and `agda_project` into a test module or a conftest. Both set the environment, so a server or
a command that the test starts finds the same Agda. Interfaces are kept in the user's cache between runs.
"""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from platformdirs import user_cache_path, user_data_path

# Read on import, before any fixture isolates the user's folders.
TOOLS = user_data_path("formalist") / "tools"
KEPT = user_cache_path("formalist") / "agda"
STANDARD_LIBRARY = Path(os.environ.get("FORMALIST_TEST_AGDA_STDLIB", "/usr/share/agda-stdlib"))
VERSIONS = ("2.6", "2.7")
LITERATE = {
    ".lagda": "\\begin{{code}}\n{}\\end{{code}}\n",
    ".lagda.tex": "\\begin{{code}}[hide]\n{}\\end{{code}}\n",
    ".lagda.md": "```agda\n{}```\n",
    ".lagda.rst": "Code::\n\n{}\n",
    ".lagda.org": "#+begin_src agda2\n{}#+end_src\n",
    ".lagda.typ": "```agda\n{}```\n",
    ".lagda.tree": "\\agda{{\n{}}}\n",
}
"""How each format holds lines of code, which reStructuredText needs indented."""


@dataclass(frozen=True)
class Agda:
    version: str
    environment: dict[str, str]
    """What to add to the environment of a process that is to use it."""


def installed_agda(version: str, home: Path) -> Agda:
    """The system's Agda, or 2.7 from the tools folder, with the standard library registered in `home`."""
    program = shutil.which("agda", path=str(TOOLS / "agda-2.7" / "bin") if version == "2.7" else None)
    assert program, f"Agda {version} is not installed"
    assert STANDARD_LIBRARY.is_dir(), f"{STANDARD_LIBRARY} is missing"
    (home / "bin").mkdir(parents=True)
    (home / "bin" / "agda").symlink_to(program)
    library = next(STANDARD_LIBRARY.glob("*.agda-lib"), home / "standard-library.agda-lib")
    if not library.exists():
        library.write_text(f"name: standard-library\ninclude: {STANDARD_LIBRARY}\n")
    (home / "libraries").write_text(f"{library}\n")
    kept = user_cache_path("formalist", ensure_exists=True) / "agda"
    KEPT.mkdir(parents=True, exist_ok=True)
    if not kept.exists():
        kept.symlink_to(KEPT)
    return Agda(version, {"AGDA_DIR": str(home), "PATH": f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}"})


def make_project(folder: Path, depend: str = "standard-library", flags: str = "") -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    fields = {"name": "example", "include": ".", "depend": depend, "flags": flags}
    (folder / "example.agda-lib").write_text("".join(f"{k}: {v}\n" for k, v in fields.items() if v))
    return folder


@pytest.fixture(scope="module", params=VERSIONS)
def agda(request, tmp_path_factory):
    found = installed_agda(request.param, tmp_path_factory.mktemp("agda-home"))
    with pytest.MonkeyPatch.context() as patch:
        for name, value in found.environment.items():
            patch.setenv(name, value)
        yield found


@pytest.fixture(scope="module")
def agda_project(agda, tmp_path_factory):
    """An empty project on the standard library, with a space and an accent in its path."""
    return make_project(tmp_path_factory.mktemp("agda") / "my théorie")
