"""The text around one hole, and the documents that put proofs or trial clauses there."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from formalist.provers.agda.declarations import Written, written_in
from formalist.provers.agda.literate import without
from formalist.provers.agda.outline import GROUPS, Declaration, Outline, outline_of
from formalist.provers.agda.proving.abridging import abridged
from formalist.provers.agda.proving.trees import items_of, words_of_items
from formalist.provers.agda.surroundings import end_of_clauses
from formalist.provers.agda.tokens import tokenize
from formalist.provers.proving import Hole
from formalist.statement.source import Document, Edit, Span

COPY, COPY_HOLE, OWN_HOLE = "formalist", "{!formalist copy!}", "{!formalist!}"
TRUSTING = re.compile(r"\{-#\s*(NON_)?TERMINATING\s*#-\}|--no-termination-check")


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


class HoleSite:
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
        before = (token for each in nest for token in each.head[2 * (each.kind == "module") :])
        self.has_wildcards = any(token.text == "_" and token.span.end <= hole.span.start for token in before)
        self._checked = self._cut()
        self.additions: list[Edit] = []
        """The imports that the terms of a proof have needed."""
        above = Span((_signature(self.outline, self._unit) or self._unit).span.start, self._unit.span.end)
        self.abridgements = list(abridged(self.outline, above))

    @property
    def name(self) -> str:
        return self.signature.names[0] if self.signature else self.hole.name

    @property
    def heading(self) -> str:
        """The declaration up to the hole."""
        return self.document.text[self.hole.declaration.start : self.hole.span.start]

    @property
    def parameters(self) -> set[str]:
        """Those of the modules around the declaration."""
        modules = [e for e in (self.outline.header, *self._unit.ancestors) if e and e.kind == "module"]
        groups = (item for each in modules for item in items_of(" ".join(each.words[2:-1])))
        return {name for each in groups for name in takewhile(":".__ne__, words_of_items([each]))}

    @property
    def patterns(self) -> str:
        """The left side of the clause, even if the hole is only part of its right side."""
        return " ".join(self._clause.words).partition(" = ")[0] if self.signature else ""

    def trial(self, lefts: Sequence[str], imports: Iterable[str], blank: bool) -> Document:
        """Each left side gets its own copy of the function, since Agda leaves out cases that others cover.

        The `blank` copy has no patterns, and one more argument in front, which keeps Agda from
        introducing the hidden ones.
        """
        lines = []
        for number, left in enumerate([*([self.name] if blank else []), *lefts]):
            assert self.signature
            stated = Span(self.signature.head[len(self.signature.names)].span.end, self.signature.span.end)
            extra = " Agda.Primitive.Level →" * (blank and not number)
            lines += [f"{COPY}{number}\n {self._margin}:{extra}{stated.of(self.document.text)}"]
            lines += f"{COPY}{number}{left.removeprefix(self.name)} = {COPY_HOLE}".split("\n")
        end = end_of_clauses(self.outline, self._clause) if lines else 0
        copies = Edit(Span(end, end), "".join(f"\n{self._margin}{line}" for line in lines))
        added = self.importing(["import Agda.Primitive", *imports])
        return self.checked([*added, Edit(self.hole.span, OWN_HOLE), copies])

    def checked(self, edits: Sequence[Edit]) -> Document:
        return self._checked.edited(
            [*self.abridgements, *(e for e in self.additions if e not in edits), *edits]
        )

    def importing(self, lines: Iterable[str]) -> list[Edit]:
        """They stand just above the declaration, so that all before it stays as it was checked."""
        first = _signature(self.outline, self._unit) or self._unit
        start, newline = (first.comment or first.span).start, self.document.newline
        text = "".join(f"{line}\n" for line in lines)
        text = (text + "\n" * bool(text)).replace("\n", newline + " " * first.column)
        text = re.sub(r" +(?=\r?\n)", "", text)
        return [Edit(Span(start, start), text)] if text else []

    def with_term(self, term: str) -> Edit:
        before, after = self._neighbours()
        is_alone = before in ("=", "→", "(") and after in ("", ")", ";", "}", "where")
        line = self.document.text[: self.hole.span.start].rpartition("\n")[2]
        term = term if is_alone or " " not in term else f"({term})"
        return Edit(
            self.hole.span, term.replace("\n", self.document.newline + " " * (len(line) + (not is_alone)))
        )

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
        if any(
            not (e.clauses or e.declaration.is_inside("postulate")) and e.span.start < end for e in declared
        ):
            end = len(self.document.text)
        trusting = [Span(*found.span()) for found in TRUSTING.finditer(self.document.text, 0, end)]
        return without(self.document, [*trusting, *self.outline.code_from(end)])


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
