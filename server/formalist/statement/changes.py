"""What an edit left alone, found from the texts before and after it."""

from bisect import bisect_left
from collections.abc import Callable


def shared_ends(old: str, new: str) -> tuple[int, int]:
    """The lengths of the start and of the end that both have. The two do not overlap."""
    head = _longest(len(old), lambda length: new.startswith(old[:length]))
    return head, _longest(min(len(old), len(new)) - head, lambda length: new.endswith(old[-length:]))


def _longest(most: int, is_shared: Callable[[int], bool]) -> int:
    return bisect_left(range(1, most + 1), True, key=lambda length: not is_shared(length))
