"""Where Formalist keeps what it can make again. A full or read-only cache folder costs only speed."""

import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryFile, gettempdir

from platformdirs import user_cache_path

ROOM = 64 * 2**20
"""Free bytes below which a folder counts as full."""


def cache_folder(name: str) -> Path:
    """For one kind of file: in the user's cache, or among temporary files if only those can be written."""
    usual = user_cache_path("formalist") / name
    if not _has_room(usual) and (spare := _spare()) and _has_room(spare / name):
        return spare / name
    return usual


def _has_room(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"\0")  # A quota does not show in the free space.
        return shutil.disk_usage(folder).free >= ROOM
    except OSError:
        return False


def _spare() -> Path | None:
    """Code is loaded from the cache, so a folder that another user could write is of no use."""
    try:
        if sys.platform == "win32":
            return Path(gettempdir(), "formalist-cache")
        folder = Path(gettempdir(), f"formalist-cache-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
    except OSError:
        return None
    return folder if status.st_uid == os.getuid() and not status.st_mode & 0o077 else None
