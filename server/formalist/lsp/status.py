"""The state of each prover and of the model, for an editor that shows them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal
from urllib.parse import urlsplit

from formalist.lsp.buffers import Buffer
from formalist.lsp.editor import Editor
from formalist.model.configuration import model_settings
from formalist.statement.source import FormalistError

STATUS = "formalist/status"
State = Literal["ready", "working", "failed", "off"]


class Statuses:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._working: list[Buffer] = []
        self._sent: dict[str, tuple[State, str]] = {}

    @contextmanager
    def checking(self, buffer: Buffer) -> Iterator[None]:
        name = buffer.language.name
        self._send("model", *model_state(self._editor), [])
        self._send(name, "working", f"Checking {buffer.document.path.name}", buffer.language.ids)
        self._working.append(buffer)
        state: tuple[State, str] = ("ready", "Ready")
        try:
            yield
        except FormalistError as error:
            state = ("failed", str(error))
            raise
        finally:
            self._working.remove(buffer)
            if state[0] == "failed" or all(other.language.name != name for other in self._working):
                self._send(name, *state, buffer.language.ids)

    def _send(self, subject: str, state: State, detail: str, languages: list[str]) -> None:
        if self._editor.declares("formalistStatus") and self._sent.get(subject) != (state, detail):
            self._sent[subject] = (state, detail)
            news = {"subject": subject, "state": state, "detail": detail, "languages": languages}
            self._editor.server.protocol.notify(STATUS, news)


def model_state(editor: Editor) -> tuple[State, str]:
    try:
        settings = model_settings(editor.models.chosen)
    except FormalistError as error:
        return "failed", str(error)
    if settings is None:
        return "off", "None is set, so nothing leaves this machine"
    key = "with a key" if settings.api_key else "with no key"
    return "ready", f"{settings.name} at {urlsplit(settings.base_url).netloc}, {key}"
