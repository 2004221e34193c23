"""What every feature shares: the open files, the settings, the provers, and ways to reach the user."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any, TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from formalist.actions.limits import require_file_size
from formalist.lsp.buffers import Buffer
from formalist.lsp.models import Models
from formalist.provers.protocols import Prover
from formalist.provers.registry import Provers
from formalist.settings import Settings
from formalist.statement.source import Document, Edit, FormalistError

Result = TypeVar("Result")
ATTEMPTS = 3
CHANGED = "The file changed meanwhile, so nothing was inserted. Try again."


class Editor:
    def __init__(self, server: LanguageServer, provers: Provers) -> None:
        self.server = server
        self.settings = Settings()
        self.buffers: dict[str, Buffer] = {}
        self.blueprints: dict[str, Buffer] = {}
        """The open LaTeX files of Lean projects. No prover checks them, so they stand apart."""
        self.models = Models()
        self.encoding = types.PositionEncodingKind(server.server_capabilities.position_encoding).value
        self.on_change: list[Callable[[Buffer], None]] = []
        """Called when a buffer is opened, edited or saved, or the settings change."""
        self.commands: dict[str, Callable[..., Awaitable[object]]] = {}
        self.code_actions: list[Callable[[Buffer, types.CodeActionParams], list[types.CodeAction]]] = []
        """Each lists actions without asking a prover."""
        self.provers = provers
        self._tasks: dict[tuple[str, Hashable], asyncio.Task[None]] = {}

    @property
    def documents(self) -> list[Document]:
        """Of all open files, blueprints too."""
        return [buffer.document for buffer in (*self.buffers.values(), *self.blueprints.values())]

    def buffer(self, uri: str) -> Buffer:
        if uri not in self.buffers:
            raise FormalistError("Open a Lean or Agda file that is saved in a folder, and try again.")
        return self.buffers[uri]

    def prover(self, buffer: Buffer) -> Prover:
        require_file_size(len(buffer.document.text))
        return self.provers.of(buffer.language)

    def is_quiet(self, buffer: Buffer) -> bool:
        return buffer.language.name in (self.settings.quiet_for or ())

    def supports(self, capability: str) -> Any:
        everything: Any = self.server.client_capabilities
        return reduce(lambda group, name: getattr(group, name, None), capability.split("."), everything)

    def declares(self, feature: str) -> bool:
        """One of our own additions to the protocol."""
        experimental = self.supports("experimental")
        return isinstance(experimental, dict) and bool(experimental.get(feature))

    def changed(self, *buffers: Buffer) -> None:
        for buffer in buffers:
            for listener in self.on_change:
                listener(buffer)

    def start(self, buffer: Buffer, purpose: Hashable, work: Coroutine[Any, Any, None]) -> None:
        """Run work in the background, in place of earlier work for the same buffer and purpose."""
        key = (buffer.uri, purpose)
        if key in self._tasks:
            self._tasks[key].cancel()
        task = self._tasks[key] = asyncio.create_task(work)

        def finish(_: object) -> None:
            if self._tasks.get(key) is task:
                del self._tasks[key]
            if not task.cancelled() and task.exception():
                logging.getLogger(__name__).error("Background work failed", exc_info=task.exception())

        task.add_done_callback(finish)

    def stop(self, buffer: Buffer) -> None:
        buffer.outdate()
        for (uri, _), task in self._tasks.items():
            if uri == buffer.uri:
                task.cancel()

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.server.window_show_message(types.ShowMessageParams(kind, _without_links(message)))

    def log(self, message: str) -> None:
        self.server.window_log_message(types.LogMessageParams(types.MessageType.Info, message))

    async def ask(self, question: str, answers: list[str]) -> int | None:
        items = [types.MessageActionItem(answer) for answer in answers]
        request = types.ShowMessageRequestParams(types.MessageType.Info, _without_links(question), items)
        answer = await self.server.window_show_message_request_async(request)
        return answers.index(answer.title) if answer else None

    @contextmanager
    def telling_errors(self) -> Iterator[None]:
        try:
            yield
        except FormalistError as error:
            self.tell(str(error), types.MessageType.Error)

    async def on_latest(self, buffer: Buffer, work: Callable[[Document], Awaitable[Result]]) -> Result:
        """Work on a snapshot, and again if the user typed meanwhile: the result fits the current text."""
        for _ in range(ATTEMPTS):
            document = buffer.document
            result = await work(document)
            if self.is_current(buffer, document):
                return result
        raise FormalistError(CHANGED)

    def is_current(self, buffer: Buffer, document: Document) -> bool:
        return self.buffers.get(buffer.uri) is buffer and buffer.document is document

    def require_current(self, buffer: Buffer, document: Document) -> None:
        if not self.is_current(buffer, document):
            raise FormalistError(CHANGED)

    def workspace_edit(self, buffer: Buffer, edits: Iterable[Edit]) -> types.WorkspaceEdit:
        """For edits to the current text."""
        ordered = sorted(edits, key=lambda edit: edit.span)
        changes = [types.TextEdit(buffer.positions.range(edit.span), edit.text) for edit in ordered]
        if not self.supports("workspace.workspace_edit.document_changes"):
            return types.WorkspaceEdit(changes={buffer.uri: changes})
        version = buffer.document.version if buffer.uri in self.buffers else None
        target = types.OptionalVersionedTextDocumentIdentifier(buffer.uri, version)
        return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(target, changes)])

    async def apply(self, label: str, edit: types.WorkspaceEdit) -> None:
        answer = await self.server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, label))
        if not answer.applied:
            raise FormalistError(f"The editor refused the edit. {answer.failure_reason or CHANGED}")


def _without_links(message: str) -> str:
    """Messages quote the user's files, and VS Code would make `[text](command:…)` a link that runs."""
    return message.replace("](", "] (")
