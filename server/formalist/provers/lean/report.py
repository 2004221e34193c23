"""A snapshot's messages as the plugin reads them, while Lean's own reporter sleeps."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

SLEEP_SECONDS = 60
"""Each edit leaves a reporter asleep, holding its snapshot, which is why an editor cannot do without them.

One that wakes in a long check shows that Lean still moves, even within a command.
"""
_MILLISECONDS = 500


class Report:
    def __init__(self) -> None:
        self.diagnostics: list[dict[str, Any]] = []
        self.is_fatal = False
        self._steps, self._is_whole = 0, False
        self._turn = asyncio.Lock()

    async def read(self, ask: Callable[[Any], Awaitable[Any]], reached: Callable[[int], None]) -> None:
        """To the end of the file, from where an earlier reader has stopped."""
        while not self._is_whole:
            async with self._turn:
                answer = await ask({"steps": self._steps, "milliseconds": _MILLISECONDS})
                self.diagnostics += answer["diagnostics"]
                self.is_fatal |= answer["fatal"]
                self._steps, self._is_whole = answer["steps"], answer["line"] is None
            if not self._is_whole:
                reached(answer["line"])
