"""What a run has finished so far. It is pickled, so it lies in the user's cache, never in a workspace."""

import os
import pickle
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from formalist import __version__
from formalist.actions.jobs import Job
from formalist.lab.cluster.inputs import digest
from formalist.statement.source import FormalistError

_LAYOUT_VERSION = "1"


class Journal:
    """An entry is keyed by its inputs as they were before the run wrote them, so no edit goes unseen."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def key(self, file: Path, inputs: Iterable[Path]) -> str:
        return _hashed(file, [(path, self.before_run(path)) for path in sorted(inputs)])

    def before_run(self, file: Path) -> str:
        """The file's digest, or the one that it had if the run has written it."""
        now = digest(file)
        return self.get(_hashed(file, now)) or now

    def note_written(self, file: Path, before: str) -> None:
        if (now := digest(file)) != before:
            self.put(_hashed(file, now), before)

    def get(self, key: str) -> Any:
        with suppress(Exception):  # An entry that is missing or damaged is work to do.
            return pickle.loads((self._folder / key).read_bytes())
        return None

    def put(self, key: str, value: object) -> None:
        with suppress(OSError):  # A full disk costs only the resumption.
            (self._folder / key).write_bytes(pickle.dumps(value))


@contextmanager
def journal_of(job: Job[Any], files: Iterable[Path]) -> Iterator[Journal]:
    """The same command has the same journal, until it has once run to its end."""
    action = (pickle.dumps(job.action), job.writes, job.settings and job.settings.model_dump_json())
    name = _hashed(__version__, action, list(map(os.path.abspath, files)))
    folder = user_cache_path("formalist") / "runs" / _LAYOUT_VERSION / name
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = FileLock(folder / "lock").acquire(blocking=False)
    except Timeout:
        raise FormalistError("The same command is already running on these files.") from None
    except OSError as error:
        raise FormalistError(f"{folder}: cannot keep the run's journal: {error.strerror}.") from error
    with lock:
        yield Journal(folder)
    shutil.rmtree(folder, ignore_errors=True)


def _hashed(*values: object) -> str:
    return sha256(repr(values).encode()).hexdigest()
