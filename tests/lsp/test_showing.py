from types import SimpleNamespace

import pytest
from lsprotocol import types

from formalist.lsp.showing import show_picture, show_text
from formalist.statement.source import FormalistError


@pytest.fixture
def editor(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    told, shown = [], []

    async def show(request):
        shown.append(request)
        return types.ShowDocumentResult(success=True)

    server = SimpleNamespace(window_show_document_async=show)
    return SimpleNamespace(server=server, supports=lambda _: True, tell=told.append, told=told, shown=shown)


async def test_text_opens_in_the_editor_and_a_picture_outside(editor, tmp_path):
    await show_text(editor, "a.txt", "ℕ\r\nℤ")
    await show_picture(editor, "b.svg", "<svg/>", "It")
    text, picture = tmp_path / "formalist/shown/a.txt", tmp_path / "formalist/shown/b.svg"
    assert [(each.uri, each.external) for each in editor.shown] == [
        (text.as_uri(), None),
        (picture.as_uri(), True),
    ]
    assert text.read_bytes() == "ℕ\r\nℤ\n".encode()
    assert editor.told == []


async def test_if_no_file_can_be_written_text_is_told_and_a_picture_names_the_cause(editor, tmp_path):
    for name in ("a.txt", "b.svg"):
        (tmp_path / "formalist/shown" / name).mkdir(parents=True)
    await show_text(editor, "a.txt", "words")
    assert editor.told == ["words"]
    with pytest.raises(FormalistError, match=r"Cannot write .*b\.svg"):
        await show_picture(editor, "b.svg", "<svg/>", "It")
