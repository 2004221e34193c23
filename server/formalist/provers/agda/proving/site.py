"""The text around one hole, and the documents that put proofs or trial clauses there."""

import re
from collections.abc import Iterable, Sequence

from formalist.provers.agda.declarations import Written, written_in
from formalist.provers.agda.outline import GROUPS, Declaration, Outline, outline_of
from formalist.provers.agda.proving.abridging import abridged
from formalist.provers.agda.scope import without
from formalist.provers.agda.surroundings import end_of_clauses
from formalist.provers.agda.tokens import tokenize
from formalist.provers.proving import Hole
from formalist.statement.source import Document, Edit, Span

_TRUSTING = re.compile(r"\{-#\s*(NON_)?TERMINATING\s*#-\}|--no-termination-check")


def holes_in(document: Document) -> list[Hole]:
    outline = outline_of(document)
    written = written_in(outline)
    found = []
    for span in outline.holes:
        owner = _owner(written, outline, span)
        name = owner.name.text if owner else ""
        found.append(Hole(span, owner.span if owner else span, name))
    return found


def words_in(text: str) -> list[str]:
    return [token.text for token in tokenize(text) if token.kind == "word"]


def is_postulate(item: Declaration) -> bool:
    return any(each.kind == "postulate" for each in item.ancestors)


class Site:
    def __init__(self, document: Document, hole: Hole) -> None:
        self.document, self.hole, self.outline = document, hole, outline_of(document)
        self.written = written_in(self.outline)
        self._clause = [each for each in self.outline.declarations if each.span.start <= hole.span.start][-1]
        nest = [self._clause, *self._clause.ancestors]
        self._unit = [each for each in nest if each.kind not in {"module", *GROUPS} - {"mutual"}][-1]
        self.signature = _signature(self.outline, self._clause)
        signatures = filter(None, (_signature(self.outline, each) for each in nest))
        self.names = {hole.name, *(name for each in signatures for name in each.names)}
        """Of the functions that the hole stands in. To call one is to recurse."""
        self.left = self._left_side()
        """Of the clause, if the hole is all its right side and it can be split."""
        self._checked = self._cut()
        above = Span((_signature(self.outline, self._unit) or self._unit).span.start, self._unit.span.end)
        self.abridgements = list(abridged(self.outline, above))

    @property
    def name(self) -> str:
        return self.signature.names[0] if self.signature else self.hole.name

    @property
    def patterns(self) -> str:
        """The left side of the clause, even if the hole is only part of its right side."""
        return " ".join(self._clause.words).partition(" = ")[0] if self.signature else ""

    def trial(self, lefts: Sequence[str], imports: Iterable[str]) -> Document:
        """Each left side gets its own copy of the function, since Agda leaves out cases that others cover."""
        lines = []
        for number, left in enumerate(lefts):
            assert self.signature
            stated = Span(self.signature.head[len(self.signature.names)].span.start, self.signature.span.end)
            patterns = left.removeprefix(self.name)
            lines += [f"formalist{number}\n {self._margin}{stated.of(self.document.text)}"]
            lines += [f"formalist{number}{patterns} = ?"]
        end = end_of_clauses(self.outline, self._clause) if lefts else 0
        copies = Edit(Span(end, end), "".join(f"\n{self._margin}{line}" for line in lines))
        return self.checked([*self.importing(imports), Edit(self.hole.span, "?"), copies])

    def checked(self, edits: Iterable[Edit]) -> Document:
        return self._checked.edited([*self.abridgements, *edits])

    def importing(self, lines: Iterable[str]) -> list[Edit]:
        """They stand just above the declaration, so that all before it stays as it was checked."""
        first = _signature(self.outline, self._unit) or self._unit
        start, newline = (first.comment or first.span).start, self.document.newline
        text = "".join(f"{line}{newline}{newline}{' ' * first.column}" for line in lines)
        return [Edit(Span(start, start), text)] if text else []

    def with_term(self, term: str) -> Edit:
        before, after = self._neighbours()
        is_alone = before in ("=", "→", "(") and after in ("", ")", ";", "}", "where")
        return Edit(self.hole.span, term if is_alone or " " not in term else f"({term})")

    def with_clauses(self, clauses: Sequence[str]) -> Edit:
        return Edit(self._clause.span, f"{self.document.newline}{self._margin}".join(clauses))

    @property
    def _margin(self) -> str:
        return " " * self._clause.column

    def _neighbours(self) -> tuple[str, str]:
        head, span = self._clause.head, self.hole.span
        before = [token.text for token in head if token.span.end <= span.start]
        return "".join(before[-1:]), next((token.text for token in head if token.span.start >= span.end), "")

    def _left_side(self) -> str | None:
        words = self._clause.words
        is_plain = self.signature and words[0] == self.name and not {"|", "with", "rewrite", "λ"} & set(words)
        if not is_plain or self._clause.body is not None or self._neighbours() != ("=", ""):
            return None
        left = Span(self._clause.span.start, self._clause.head[-2].span.start).of(self.document.text)
        return " ".join(left.split()) if "--" not in left and "{-" not in left else None

    def _cut(self) -> Document:
        """Without what follows, unless a recursion may run through it, nor what would let a circle by."""
        end = end_of_clauses(self.outline, self._unit)
        declared = (each for each in self.written if each.declaration.kind == "signature")
        if any(not (e.clauses or is_postulate(e.declaration)) and e.span.start < end for e in declared):
            end = len(self.document.text)
        later = [Span(max(region.start, end), region.end) for region in self.outline.regions]
        trusting = [Span(*found.span()) for found in _TRUSTING.finditer(self.document.text, 0, end)]
        return without(self.document, [span for span in (*trusting, *later) if span.start < span.end])


def _signature(outline: Outline, clause: Declaration) -> Declaration | None:
    block = (clause.parent.body if clause.parent else outline.top) or []
    above = [each for each in block[: block.index(clause)] if each.kind == "signature" and each.names]
    named = [each for each in above if each.names == clause.words[:1]]
    return (named or above)[-1] if above and clause.kind == "clause" else None


def _owner(written: Sequence[Written], outline: Outline, hole: Span) -> Written | None:
    """A clause may stand apart from its signature."""
    around = [each for each in outline.declarations if each.kind == "clause" and each.span.touches(hole)]
    signature = _signature(outline, around[0]) if around else None
    named = (each for each in written if each.declaration is signature)
    return next(named, None) or next((each for each in written if each.span.touches(hole)), None)
