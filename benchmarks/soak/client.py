"""The tests' editor, with a memory of every version, and a record of each fault that it sees."""

import asyncio
import os
import uuid
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from benchmarks.soak.placement import Misplaced, Wish, offset_of, require_placed
from tests.lsp.session import PATIENCE, File, Session, editing

PAUSE = 0.1
CRASH, HANG, MISPLACED = "crashes and internal errors", "hangs", "misplaced edits and ranges"
STALE, LEFT, GROWTH = "stale diagnostics", "processes left", "growth of memory"
CHECKS = (CRASH, HANG, MISPLACED, STALE, LEFT, GROWTH)
_CANCELLED = -32800
_OPENINGS = count(0, 100_000)
"""No two openings share a version, so that a version names one text."""


def patiently() -> asyncio.Timeout:
    """What takes longer is a hang. A busy machine gets as much longer as it is slower."""
    return asyncio.timeout(PATIENCE * max(1, os.getloadavg()[0] / (os.cpu_count() or 1)))


@dataclass
class Record:
    counts: Counter[str] = field(default_factory=Counter)
    commands: Counter[str] = field(default_factory=Counter)
    faults: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


class RememberedFile(File):
    def __init__(self, session: Session, path: Path, text: str) -> None:
        super().__init__(session, path, text)
        self.path, self.version = path, next(_OPENINGS)
        self.texts = {self.version: text}
        self.wishes: dict[object, dict[int, Wish]] = {}
        """Of each unanswered request, by version."""

    def change(self, range: types.Range, text: str) -> None:
        start, end = (offset_of(self.text, each) for each in (range.start, range.end))
        super().change(range, text)
        self.texts[self.version] = self.text
        for versions in self.wishes.values():
            wish = versions[self.version - 1]
            if wish.offset is not None and start <= wish.offset:
                wish = replace(wish, offset=max(wish.offset, end) - (end - start) + len(text))
            versions[self.version] = wish

    def inherit(self, closed: "RememberedFile") -> None:
        """A command that is still on its way meets the file as it is now."""
        self.wishes = closed.wishes
        for versions in self.wishes.values():
            versions[self.version] = replace(versions[closed.version], offset=None)

    @contextmanager
    def wishing(self, wish: Wish) -> Iterator[dict[int, Wish]]:
        key = object()
        self.wishes[key] = {self.version: wish}
        try:
            yield self.wishes[key]
        finally:
            del self.wishes[key]


class Client:
    def __init__(self, session: Session, record: Record) -> None:
        self.session, self.lsp, self.record = session, session.client, record
        self.files: dict[str, RememberedFile] = {}
        self.unanswered: list[str] = []
        self._working: set[str] = set()
        self._news = 0
        self.lsp.protocol.fm.features.update(
            {
                types.WORKSPACE_APPLY_EDIT: lambda p: types.ApplyWorkspaceEditResult(self.apply(p.edit)),
                types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: self._on_diagnostics,
                types.WINDOW_SHOW_MESSAGE_REQUEST: lambda question: question.actions[0],
                "formalist/status": self._on_status,
            }
        )

    def open(self, path: Path, text: str) -> RememberedFile:
        file = self.files[path.as_uri()] = RememberedFile(self.session, path, text)
        item = types.TextDocumentItem(file.uri, "plaintext", file.version, text)
        self.lsp.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return file

    def close(self, file: RememberedFile) -> None:
        del self.files[file.uri]
        self.lsp.text_document_did_close(types.DidCloseTextDocumentParams(file.identifier))

    def save(self, file: RememberedFile) -> None:
        file.path.write_bytes(file.text.encode())
        self.lsp.text_document_did_save(types.DidSaveTextDocumentParams(file.identifier))
        if file.path.suffix == ".agda":  # The server asks to be told of these.
            event = types.FileEvent(file.uri, types.FileChangeType.Changed)
            self.lsp.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))

    async def request(self, method: str, params: object) -> Any:
        """Its result, or nothing if it was cancelled or is a fault."""
        number = uuid.uuid4().hex
        self.unanswered.append(number)
        self.record.counts["requests"] += 1
        try:
            async with patiently():
                return await asyncio.wrap_future(self.lsp.protocol.send_request(method, params, None, number))
        except TimeoutError:
            self.record.faults[HANG].append(f"no answer to {params}")
        except JsonRpcException as error:
            if error.code != _CANCELLED:
                self.record.faults[CRASH].append(f"{error} for {params}")
        finally:
            self.unanswered.remove(number)
        return None

    def apply(self, edit: types.WorkspaceEdit) -> bool:
        """As VS Code does, it refuses an edit to an older version. That edit is judged all the same."""
        [change] = edit.document_changes or [None]
        if change is None or change.text_document.version is None:
            self.record.faults[MISPLACED].append(f"no version in {edit}")
            return False
        file, version = self.files.get(change.text_document.uri), change.text_document.version
        if file is None or version < min(file.texts):
            return False
        if not self.is_placed(file, version, change.edits) or version != file.version:
            return False
        for each in sorted(change.edits, key=lambda each: each.range.start)[::-1]:
            file.change(each.range, each.new_text)
        self.record.counts["edits of the server applied"] += 1
        return True

    def is_placed(self, file: RememberedFile, version: int, edits: Sequence[types.TextEdit]) -> bool:
        self.record.counts["edits of the server judged"] += 1
        wishes = [each[version] for each in file.wishes.values() if version in each]
        with self._judging(file, version):
            require_placed(file.texts[version], edits, wishes)
            return True
        return False

    async def settle(self) -> None:
        """A server that answers after its pause has begun all that waited for the pause, and said so."""
        async with patiently():
            while True:
                heard = self._news
                for _ in range(2):
                    await asyncio.sleep(2 * PAUSE)
                    nowhere = types.HoverParams(types.TextDocumentIdentifier("none:"), types.Position(0, 0))
                    await self.lsp.text_document_hover_async(nowhere)
                if heard == self._news and not self._working:
                    return

    def _on_status(self, status: Any) -> None:
        self._news += 1
        (self._working.add if status.state == "working" else self._working.discard)(status.subject)

    def _on_diagnostics(self, params: types.PublishDiagnosticsParams) -> None:
        self._news += 1
        self.lsp.diagnostics[params.uri] = params.diagnostics
        file = self.files.get(params.uri)
        if file and params.diagnostics and (params.version is None or params.version >= min(file.texts)):
            with self._judging(file, params.version):
                for each in params.diagnostics:
                    offset_of(file.texts[params.version], each.range.start)
                    offset_of(file.texts[params.version], each.range.end)

    @contextmanager
    def _judging(self, file: RememberedFile, version: int | None) -> Iterator[None]:
        try:
            yield
        except (Misplaced, KeyError) as fault:
            self.record.faults[MISPLACED].append(f"{file.path.name}, version {version}: {fault!r}")


@asynccontextmanager
async def serving(environment: dict[str, str], url: str, record: Record) -> AsyncIterator[Client]:
    model = {"baseUrl": url, "name": "scripted", "timeout": 2, "whileTyping": True}
    options = {"pause": PAUSE, "proofSeconds": 1.5, "model": model}
    features = {"formalistStatus": True}
    async with editing(environment, inline=True, options=options, experimental=features) as session:
        client = Client(session, record)
        session.client._stderr_forwarder.cancel()
        complaints = asyncio.create_task(session.process.stderr.read())
        try:
            yield client
        finally:
            if session.process.returncode is None:
                session.process.kill()
                await session.process.wait()
            if said := (await complaints).decode(errors="replace").strip():
                record.faults[CRASH].append(f"on standard error: {said}")
