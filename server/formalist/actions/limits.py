"""Input that is refused at once. Each limit is far above real use."""

from formalist.statement.source import FormalistError

FILE_SIZE = 5_000_000
PROSE_LENGTH = 20_000


def require_file_size(size: int) -> None:
    if size > FILE_SIZE:
        raise FormalistError(f"The file is larger than the limit of {FILE_SIZE // 10**6} MB. Split it.")
