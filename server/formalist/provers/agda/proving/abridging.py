"""Earlier proofs as postulates. Every case split and replay takes a load, which they would make slow."""

import re
from collections.abc import Iterator, Sequence

from formalist.provers.agda.declarations import Written, written_in
from formalist.provers.agda.outline import Declaration, Outline
from formalist.provers.agda.surroundings import theorems_among
from formalist.provers.agda.tokens import name_parts
from formalist.statement.source import Edit, Span

_SHORT_FILE = 4_000
"""Characters above the hole, up to which a load is quick anyway."""


def abridged(outline: Outline, target: Span) -> Iterator[Edit]:
    """Those that are only a hole, which Agda would print at every step, and in a long file the idle ones."""
    earlier = [each for each in written_in(outline) if each.clauses and each.span.end <= target.start]
    idle = _idle(outline, earlier, target) if target.start >= _SHORT_FILE else set()
    for each in earlier:
        item, span = each.declaration, Span(each.declaration.span.start, each.span.end)
        is_open = [(e.words[-2:-1], e.head[-1].kind) for e in each.clauses] == [(["="], "hole")]
        is_plain = (
            all(outer.kind in ("module", "private") for outer in item.ancestors) and len(item.names) == 1
        )
        is_whole = any(region.start <= span.start and span.end <= region.end for region in outline.regions)
        if (is_open or item in idle) and is_plain and is_whole:
            yield Edit(span, "postulate " + re.sub(r"\n", "\n" + " " * 10, item.span.of(outline.text)))
    for token in outline.tokens:
        if token.kind == "pragma" and (at := token.text.find("--safe")) >= 0:
            yield Edit(Span(at, at + len("--safe")).shifted(token.span.start), "")


def _idle(outline: Outline, earlier: Sequence[Written], target: Span) -> set[Declaration]:
    """The proofs that no type needs to compute: none that a signature names, or that the target leads to."""
    bodies = {each.name: [word for clause in each.clauses for word in _words(clause)] for each in earlier}
    reached = {token.text for token in outline.tokens if token.span.touches(target)}
    for each in reversed(earlier):
        if not reached.isdisjoint([each.name.text, *name_parts(each.name.text)]):
            reached.update(bodies[each.name])
    stated = (item for item in outline.declarations if item.kind != "clause" and item.span.end < target.start)
    kept = reached | {
        word
        for item in stated
        if item.kind in ("signature", "pragma") and not item.is_inside("clause")
        for word in item.words[1:]
    }
    return theorems_among(
        [
            each.declaration
            for each in earlier
            if kept.isdisjoint([each.name.text, *name_parts(each.name.text)])
            and "record" not in bodies[each.name][:3]
        ]
    )


def _words(item: Declaration) -> list[str]:
    return [*item.words, *(word for each in item.body or () for word in _words(each))]
