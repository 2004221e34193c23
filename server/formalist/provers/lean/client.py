"""leanclient's async client, with the few changes that need its private parts. They are all here."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from leanclient.aio import AsyncLeanLSPClient
from leanclient.aio.document import DocState

from formalist.provers.watchdog import Watchdog, kill_tree

FOREVER = 10.0**7


class Client(AsyncLeanLSPClient):
    """Deadlines, the cap on workers and positions are left to its users."""

    def __init__(self, folder: Path, command: list[str]) -> None:
        super().__init__(
            str(folder),
            max_workers=sys.maxsize,
            request_timeout=FOREVER,
            check_version=False,
            server_command=command,
        )
        self.on_progress: dict[str, Callable[[], None]] = {}
        """By the URI of a document."""
        self._watchdog: Watchdog | None = None

    async def start(self) -> None:
        await super().start()
        assert self._transport._proc
        self._watchdog = Watchdog(self._transport._proc)

    async def request(self, method: str, params: dict[str, Any]) -> Any:
        return await self._transport.request(method, params)

    async def close(self) -> None:
        """Lean keeps nothing that needs saving, and its workers would be slow to leave."""
        process = self._transport._proc
        if self._watchdog:
            await self._watchdog.kill()
        elif process and process.returncode is None:
            kill_tree(process.pid)
        await super().close()
        if process and process.stdin:
            process.stdin.close()
            await process.wait()

    async def _rpc_session(self, doc: DocState, timeout: float) -> str:  # noqa: ASYNC109
        """Lean ends a session after 30 s without a keep-alive, however much it is used."""
        session = await super()._rpc_session(doc, timeout)
        await self._transport.notify("$/lean/rpc/keepAlive", {"uri": doc.uri, "sessionId": session})
        return session

    def _on_notification(self, method: str, params: dict[str, Any]) -> None:
        super()._on_notification(method, params)
        if method == "$/lean/fileProgress" and (
            listener := self.on_progress.get(params["textDocument"]["uri"])
        ):
            listener()

    def _start_file_watcher(self) -> None:
        """Watching every folder of Mathlib, or of a lone file's home, costs far more than a few `stat`s."""
        self._watch_ready.set()
