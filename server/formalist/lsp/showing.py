"""Showing the user more than a message can hold, as a file in the cache folder."""

from contextlib import suppress
from pathlib import Path

from lsprotocol import types

from formalist.cache import cache_folder
from formalist.lsp.editor import Editor
from formalist.statement.source import FormalistError

_CAN_SHOW = "window.show_document.support"


async def show_text(editor: Editor, name: str, text: str) -> None:
    """As a file, since a message may lose its line breaks; as a message where no file can be shown."""
    with suppress(FormalistError):
        if editor.supports(_CAN_SHOW) and await _shown(editor, _written(name, f"{text}\n")):
            return
    editor.tell(text)


async def show_picture(editor: Editor, name: str, svg: str, subject: str) -> None:
    """Outside the editor, which would show its source."""
    file = _written(name, svg)
    if not (editor.supports(_CAN_SHOW) and await _shown(editor, file, external=True)):
        editor.tell(f"{subject} is in {file}.")


async def show_place(editor: Editor, uri: str, place: types.Range) -> None:
    if editor.supports(_CAN_SHOW):
        await editor.server.window_show_document_async(types.ShowDocumentParams(uri, selection=place))


def _written(name: str, text: str) -> Path:
    file = cache_folder("shown") / name
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        # The text may quote a file's CRLF, whose CR Windows would double.
        file.write_text(text, "utf-8", newline="")
    except OSError as error:
        raise FormalistError(f"Cannot write {file}: {error.strerror}.") from error
    return file


async def _shown(editor: Editor, file: Path, external: bool | None = None) -> bool:
    request = types.ShowDocumentParams(file.as_uri(), external=external)
    return (await editor.server.window_show_document_async(request)).success
