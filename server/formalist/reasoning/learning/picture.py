"""The dependency graph as one self-contained SVG. Arrows lead from a notion to those that use it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from statistics import mean
from textwrap import shorten

from formalist.reasoning.learning.notions import Entry, Status

COLOURS: dict[Status, str] = {
    "new": "#a6e3a1",
    "kept": "#a8d1f5",
    "known": "#e3e3e3",
    "merged": "#d5c4f2",
    "held back": "#fbe39a",
    "failed": "#f5a9a9",
    "impossible": "#c9a58f",
}
_WIDTH, _HEIGHT, _COLUMN, _ROW, _MARGIN, _LEGEND = 200, 42, 270, 58, 20, 104
_ARROW = '<marker id="tip" refX="8" refY="4" markerWidth="8" markerHeight="8" orient="auto">'
_ARROW += '<path d="M0 0 8 4 0 8z" fill="#555"/></marker>'
Point = tuple[int, int]


def picture(entries: Sequence[Entry]) -> str:
    """The entries are in dependency order."""
    first = {entry.word: index for index, entry in reversed(list(enumerate(entries)))}
    needs = [[first[word] for word in entry.needs if word in first] for entry in entries]
    corners = _laid_out(needs)
    width = max([_LEGEND * len(COLOURS), *(x + _WIDTH for x, _ in corners)]) + _MARGIN * 2
    height = max([_ROW, *(y + _HEIGHT for _, y in corners)]) + _MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" text-anchor="middle">',
        f'<rect width="100%" height="100%" fill="white"/>{_ARROW}',
        *_legend(),
        *(_arrow(corners[need], corners[index]) for index, each in enumerate(needs) for need in each),
        *map(_box, entries, corners),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _laid_out(needs: Sequence[Sequence[int]]) -> list[Point]:
    """A column for each depth, with each box near those that it needs."""
    depths: list[int] = []
    columns: dict[int, list[int]] = defaultdict(list)
    for index, each in enumerate(needs):
        depths.append(max((depths[need] + 1 for need in each if need < index), default=0))
        columns[depths[-1]].append(index)
    rows: dict[int, int] = {}
    for _, column in sorted(columns.items()):
        wanted = {
            index: mean([rows[need] for need in needs[index] if need in rows] or [0]) for index in column
        }
        row = -1
        for index in sorted(column, key=wanted.__getitem__):
            rows[index] = row = max(row + 1, int(wanted[index]))
    return [(_MARGIN + depth * _COLUMN, _ROW + rows[index] * _ROW) for index, depth in enumerate(depths)]


def _legend() -> Iterator[str]:
    for index, (status, colour) in enumerate(COLOURS.items()):
        x = _MARGIN + index * _LEGEND
        yield f'<rect x="{x}" y="12" width="96" height="24" rx="12" fill="{colour}"/>'
        yield f'<text x="{x + 48}" y="28">{status}</text>'


def _arrow(start: Point, end: Point) -> str:
    (x, y), (to_x, to_y) = (start[0] + _WIDTH, start[1] + _HEIGHT // 2), (end[0], end[1] + _HEIGHT // 2)
    curve = f"M{x} {y}C{x + 45} {y} {to_x - 45} {to_y} {to_x} {to_y}"
    return f'<path d="{curve}" fill="none" stroke="#555" marker-end="url(#tip)"/>'


def _box(entry: Entry, corner: Point) -> str:
    (x, y), middle = corner, corner[0] + _WIDTH // 2
    details = "\n".join(filter(None, [entry.word, entry.read_back, entry.reason, *entry.flags]))
    outline = 'stroke="#c00" stroke-width="3"' if entry.flags else 'stroke="#555"'
    return (
        f"<g><title>{_text(details)}</title>"
        f'<rect x="{x}" y="{y}" width="{_WIDTH}" height="{_HEIGHT}" rx="6" fill="{COLOURS[entry.status]}" '
        f'{outline}/><text x="{middle}" y="{y + 18}">{_text(shorten(entry.word, 30, placeholder="…"))}</text>'
        f'<text x="{middle}" y="{y + 34}" font-size="11">{entry.status}, used by {entry.uses}</text></g>'
    )


def _text(text: str) -> str:
    """XML has no way to write a control character."""
    return escape("".join(letter for letter in text if letter.isprintable() or letter == "\n"))
