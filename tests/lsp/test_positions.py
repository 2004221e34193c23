from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lsprotocol import types

from formalist.lsp.buffers import REMEMBERED_CHANGES, Buffer, difference
from formalist.lsp.positions import Positions
from formalist.provers.registry import LANGUAGES
from formalist.statement.source import Document, Edit, Span

texts = st.lists(st.sampled_from(["a", "b", "é", "ℕ", "𝓝", "\n", "\r\n", "\f", "\x85", "\u2028"])).map(
    "".join
)
encodings = st.sampled_from(["utf-8", "utf-16", "utf-32"])
seeded = settings(derandomize=True, deadline=None)


def boundaries(text):
    return [
        offset
        for offset in range(len(text) + 1)
        if text[max(offset - 1, 0) : offset + 1] != "\r\n" or not offset
    ]


@pytest.mark.parametrize(("encoding", "character"), [("utf-8", 10), ("utf-16", 5), ("utf-32", 4)])
def test_columns_count_code_units_and_only_line_ends_end_lines(encoding, character):
    text = "a\f\u2028\r\nb\r𝓝é\fℕx"
    assert Positions(text, encoding).position(text.index("x")) == types.Position(2, character)


def test_positions_past_an_end_mean_that_end():
    positions = Positions("ab\r\ncd", "utf-16")
    assert positions.offset(types.Position(0, 99)) == 2
    assert positions.offset(types.Position(9, 0)) == 6


@seeded
@given(texts, encodings)
def test_offsets_survive_the_round_trip(text, encoding):
    positions = Positions(text, encoding)
    assert [positions.offset(positions.position(each)) for each in boundaries(text)] == boundaries(text)


@seeded
@given(texts, encodings, st.data())
def test_a_buffer_follows_its_editor_and_a_tracked_span_keeps_its_text(text, encoding, data):
    def draw_span():
        return Span(*sorted(data.draw(st.sampled_from(boundaries(text))) for _ in range(2)))

    buffer = Buffer("file:///A.lean", LANGUAGES[0], Document(Path("A.lean"), text), encoding)
    watched = draw_span()
    words = watched.of(text)
    for version in range(1, 5):
        span, typed = draw_span(), data.draw(texts)
        partial = types.TextDocumentContentChangePartial(Positions(text, encoding).range(span), typed)
        text = text[: span.start] + typed + text[span.end :]
        whole = types.TextDocumentContentChangeWholeDocument(text)
        buffer.change(version, [data.draw(st.sampled_from([partial, whole]))])
        assert buffer.document.text == text
        tracked = buffer.track(watched, 0)
        assert tracked is None or tracked.of(text) == words


@pytest.mark.parametrize("count", [REMEMBERED_CHANGES, REMEMBERED_CHANGES + 1])
def test_a_span_is_not_misplaced_by_more_changes_at_once_than_are_remembered(count):
    buffer = Buffer("file:///A.lean", LANGUAGES[0], Document(Path("A.lean"), "word"), "utf-16")
    start = buffer.positions.range(Span(0, 0))
    buffer.change(1, [types.TextDocumentContentChangePartial(start, " ")] * count)
    assert buffer.track(Span(0, 4), 0) == (Span(count, count + 4) if count <= REMEMBERED_CHANGES else None)


@seeded
@given(texts, texts)
@example("a\r\nb", "c\nb")
@example("a\r\n", "a\rb")
def test_a_difference_gives_the_new_text_after_its_trip_to_the_editor(old, new):
    edit, positions = difference(old, new), Positions(old, "utf-16")
    arrived = Edit(positions.span(positions.range(edit.span)), edit.text)
    assert Document(Path("A.lean"), old).edited([arrived]).text == new
