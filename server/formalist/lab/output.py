"""Writing a long result so that a run that fails leaves the earlier one as it was."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from formalist.statement.source import FormalistError


@contextmanager
def staged(path: Path) -> Iterator[TextIO]:
    """The file is replaced at the end, if anything was written. A pipe or a device is written directly."""
    try:
        if path.exists() and not path.is_file():
            with path.open("w", encoding="utf-8", newline="\n") as file:
                yield file
            return
        target = path.resolve()
        with tempfile.TemporaryDirectory(prefix=".formalist-", dir=target.parent) as scratch:
            with (draft := Path(scratch, "staged")).open("w", encoding="utf-8", newline="\n") as file:
                yield file
            if draft.stat().st_size:
                draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FormalistError(f"{path}: cannot write the file: {error.strerror}.") from error
