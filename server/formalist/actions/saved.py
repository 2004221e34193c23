"""A file as it is on disk."""

from pathlib import Path

from formalist.actions.limits import require_file_size
from formalist.statement.source import FormalistError


def read_saved(path: Path) -> tuple[bytes, str]:
    """Its bytes and its text."""
    try:
        require_file_size(path.stat().st_size)
        content = path.read_bytes()
        return content, content.decode("utf-8-sig")
    except OSError as error:
        raise FormalistError(f"Cannot read the file: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FormalistError(f"Line {line} is not UTF-8. Save the file with the UTF-8 encoding.") from error
