"""An Agda project on the standard library, and a cold `agda` to compare with."""

import asyncio
import os
import subprocess
from contextlib import closing
from pathlib import Path
from time import perf_counter

from formalist.provers.agda.libraries import project_of
from formalist.provers.agda.mirror import Mirror
from formalist.provers.agda.process import find_agda
from formalist.statement.source import Document


def make_project(home: Path, library: Path) -> Path:
    """It also points this process, and those that it starts, at the library."""
    description = next(library.glob("*.agda-lib"), home / "libraries.d" / "standard-library.agda-lib")
    (project := home / "sample").mkdir(parents=True)
    if not description.exists():
        description.parent.mkdir()
        description.write_text(f"name: standard-library\ninclude: {library}\n")
    (home / "libraries").write_text(f"{description}\n")
    (project / "sample.agda-lib").write_text("include: .\ndepend: standard-library\n")
    os.environ["AGDA_DIR"] = str(home)
    return project


async def cold_seconds(document: Document) -> float:
    """It reads the interfaces that Formalist has had compiled. Holes fail it only once all is checked."""
    program = await find_agda()
    with closing(Mirror(project_of(document, program.version), program.version)) as mirror:
        copy, _ = mirror.show(document)
        command, start = [program.path, f"--library-file={mirror.registry}", str(copy)], perf_counter()
        done = await asyncio.to_thread(subprocess.run, command, cwd=mirror.root, capture_output=True)
        assert not done.returncode or b"Unsolved interaction metas" in done.stdout, done.stdout.decode()
        return perf_counter() - start
