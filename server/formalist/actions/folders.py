"""The files in a folder that are the user's own."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from formalist.statement.source import FormalistError


def visible_files(folder: Path, skipped: Collection[str]) -> Iterator[Path]:
    """At any depth and in a fixed order, but not in folders with the `skipped` names."""
    for parent, folders, names in os.walk(folder, onerror=_refuse):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in skipped)
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def _refuse(error: OSError) -> None:
    raise FormalistError(f"{error.filename}: cannot list the folder: {error.strerror}.") from error
