"""Where a comment's statement and its imports go, and how they are laid out there."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from formalist.provers.agda.literate import Format, format_of
from formalist.provers.agda.outline import GROUPS, Declaration, Outline, outline_of
from formalist.provers.agda.tokens import name_parts
from formalist.statement.source import Document, Edit, FormalistError, Span

_HOLDS_DECLARATIONS = GROUPS | {"module", "clause"}
_LINE_END = re.compile(r"[\r\n]")


@dataclass(frozen=True, slots=True)
class Insertion:
    document: Document
    offset: int
    column: int
    owner: Declaration | None
    """The declaration in whose block it stands."""
    fence: Format | None
    """Set in literate prose, where the statement needs a code block of its own."""

    @property
    def leading_imports(self) -> list[Declaration]:
        """Those at the head of the module, which every statement sees."""
        block = _module_body(outline_of(self.document))
        leading = takewhile(lambda item: item.kind in ("import", "open", "pragma"), block)
        return [item for item in leading if item.kind == "import" and item.span.end <= self.offset]

    def is_beside(self, other: "Insertion") -> bool:
        """Only comments stand between the two, in one block of one snapshot."""
        if self.fence or replace(other, offset=self.offset) != self:
            return False
        start, end = sorted((self.offset, other.offset))
        tokens = outline_of(self.document).tokens
        return all(token.kind == "comment" for token in tokens if start <= token.span.start < end)

    def edits(self, imports: Sequence[str], declaration: str, follows: bool = False) -> tuple[Edit, ...]:
        """The declaration's edit is the last. It `follows` another that has already added imports."""
        anchor = _import_anchor(outline_of(self.document), self.leading_imports)
        if anchor is None or not imports:
            return (self._declare([*imports, *declaration.split("\n")]),)
        offset, column, is_first = anchor
        lines = [*([""] if is_first and not follows else []), *imports]
        return self._insert(offset, _indented(lines, column)), self._declare(declaration.split("\n"))

    def _declare(self, lines: Sequence[str]) -> Edit:
        lines = _indented(lines, self.column)
        if self.fence:
            lines = ["", *self.fence.opening.split("\n"), *lines, *filter(None, [self.fence.closing])]
        return self._insert(self.offset, lines)

    def _insert(self, offset: int, lines: Sequence[str]) -> Edit:
        return Edit(Span(offset, offset), "".join(self.document.newline + line for line in lines))


def insertion_after(document: Document, comment: Span) -> Insertion:
    """Raises `FormalistError` where no declaration can stand."""
    outline, text = outline_of(document), document.text
    if outline.region_at(comment.start):
        fence, offset = None, _line_end(outline, comment.end)
        before = text[text.rfind("\n", 0, comment.start) + 1 : comment.start]
        column = len(before) - len(before.lstrip(" "))
    else:
        fence, offset, column = format_of(document.path), _paragraph_end(outline, comment.end), 0
    if outline.header and offset < outline.header.head[-1].span.end:
        raise FormalistError("A statement cannot stand above the module header. Move this text below it.")
    owner, margin = _enclosing(outline, offset, column)
    if fence and fence.closes is None:
        margin = margin or 2
    return Insertion(document, offset, margin, owner, fence)


def _enclosing(outline: Outline, offset: int, column: int) -> tuple[Declaration | None, int]:
    owner, block = None, outline.top
    while count := bisect_left(block, offset, key=lambda item: item.head[0].span.start):
        last = block[count - 1]
        is_inside = offset < last.span.end
        can_hold = last.body is not None and last.kind in _HOLDS_DECLARATIONS
        if can_hold and offset >= last.head[-1].span.end and (is_inside or _continues(outline, last, column)):
            owner, block = last, last.body or []
        elif is_inside or _splits_function(block, count):
            raise FormalistError(
                "A statement cannot stand inside another declaration. Move this text between two of them."
            )
        else:
            break
    return owner, block[0].column if block else column


def _continues(outline: Outline, opener: Declaration, column: int) -> bool:
    """Whether a comment at this column, after the end of a block, still belongs to it."""
    if opener.body:
        return opener is outline.header or column >= opener.body[0].column
    return column > opener.column and (opener is not outline.header or opener is outline.top[-1])


def _splits_function(block: list[Declaration], following: int) -> bool:
    if following == len(block) or block[following].kind != "clause":
        return False
    earlier = (block[index] for index in reversed(range(following)))
    signature = next((item for item in earlier if item.kind != "clause"), None)
    if signature is None or signature.kind != "signature":
        return False
    left = set(takewhile("=".__ne__, block[following].words))
    return any(left & {"...", name, *name_parts(name)} for name in signature.names)


def _module_body(outline: Outline) -> list[Declaration]:
    header = outline.header
    return (header.body or outline.top[outline.top.index(header) + 1 :]) if header else outline.top


def _import_anchor(outline: Outline, imports: Sequence[Declaration]) -> tuple[int, int, bool] | None:
    """The end of the module's leading imports, their column, and whether there are none yet."""
    header, block = outline.header, _module_body(outline)
    if imports:
        return _line_end(outline, imports[-1].span.end), imports[-1].column, False
    if header is None:
        return None
    end = _line_end(outline, header.head[-1].span.end)
    if block:
        return end, block[0].column, True
    # In an empty module, the first statement sets the margin, and it follows its comment.
    first = next((token for token in outline.tokens if token.span.start >= end), header.head[0])
    return end, first.column, True


def _line_end(outline: Outline, offset: int) -> int:
    """Past any comment that starts on the line."""
    while found := _LINE_END.search(outline.text, offset):
        count = bisect_left(outline.comments, found.start(), key=lambda span: span.start)
        last = outline.comments[count - 1] if count else Span(0, 0)
        if not (offset <= last.start and found.start() < last.end and outline.text[last.start] == "{"):
            return found.start()
        offset = last.end
    return len(outline.text)


def _paragraph_end(outline: Outline, offset: int) -> int:
    text = outline.text
    offset = len(text[:offset].rstrip())
    code = next((region.start for region in outline.regions if region.start >= offset), None)
    limit = len(text) if code is None else max(offset, text.rfind("\n", 0, code - 1))
    found = re.compile(r"\r?\n\s*\n|\r?\n?\Z").search(text, offset, limit)
    return found.start() if found else limit


def _indented(lines: Sequence[str], column: int) -> list[str]:
    return [" " * column + line if line else "" for line in lines]
