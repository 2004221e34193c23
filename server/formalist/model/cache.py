"""Replies, kept in the user's cache folder: diskcache unpickles, so it must never lie in a workspace."""

import asyncio
import logging
import shutil
import sqlite3
import zlib
from collections.abc import Callable

from diskcache import Cache  # type: ignore[import-untyped]

from formalist.cache import cache_folder
from formalist.model.request import Request

_LAYOUT_VERSION = "1"
_SIZE_LIMIT = 256 * 2**20
_log = logging.getLogger(__name__)


class ReplyCache:
    """Whatever goes wrong here counts as a miss."""

    def __init__(self) -> None:
        self.folder = cache_folder("replies") / _LAYOUT_VERSION
        self._store: Cache | None = None
        self._turn = asyncio.Lock()

    async def get(self, request: Request) -> str | None:
        match await self._attempt(lambda store: store.get(request.digest, tag=True)):
            # SQLite does not notice damage within a text. Earlier releases stored no checksum.
            case (str(text), checksum) if checksum in (None, _checksum(text)):
                return text
        return None

    async def put(self, request: Request, text: str) -> None:
        await self._attempt(lambda store: store.set(request.digest, text, tag=_checksum(text)))

    def close(self) -> None:
        if self._store is not None:
            self._store.close()
        self._store = None

    async def _attempt(self, work: Callable[[Cache], object]) -> object:
        async with self._turn:
            return await asyncio.to_thread(self._run, work)

    def _run(self, work: Callable[[Cache], object]) -> object:
        try:
            if self._store is None:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                # Waiting for the disk would cost more than all else in a round; a damaged cache is dropped.
                self._store = Cache(self.folder, timeout=1, size_limit=_SIZE_LIMIT, sqlite_synchronous=0)
            with self._store as store:
                return work(store)
        except Exception as error:
            _log.warning("The cache of replies in %s was skipped: %r", self.folder, error)
            self._store = None
            # A full disk or a lock is an `OperationalError`, and passes. Corruption does not.
            if type(error) in (sqlite3.DatabaseError, UnicodeDecodeError):
                shutil.rmtree(self.folder, ignore_errors=True)
            return None


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
