"""A snapshot's messages as the plugin reads them.

Lean's own reporter ends by indexing the whole file, so nothing waits for it. It sleeps after each edit, and
if no other has come, it wakes to show early messages, and that Lean still moves within a command.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

EDITOR_SLEEP, BATCH_SLEEP = 200, 60_000
"""In milliseconds. A sleeping reporter holds a thread and its snapshot."""
_MILLISECONDS = 500


class Report:
    def __init__(self) -> None:
        self.diagnostics: list[dict[str, Any]] = []
        self.is_fatal = False
        self._steps, self.is_whole = 0, False
        self._turn = asyncio.Lock()

    async def read(self, ask: Callable[[Any], Awaitable[Any]], reached: Callable[[int], None]) -> None:
        """To the end of the file, from where an earlier reader has stopped."""
        while not self.is_whole:
            async with self._turn:
                answer = await ask({"steps": self._steps, "milliseconds": _MILLISECONDS})
                self.diagnostics += answer["diagnostics"]
                self.is_fatal |= answer["fatal"]
                self._steps, self.is_whole = answer["steps"], answer["line"] is None
            if not self.is_whole:
                reached(answer["line"])
