"""The declarations of a file, nested by Agda's layout rule. Broken text gives a partial outline."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise, takewhile

from formalist.provers.agda.literate import blanked, format_of
from formalist.provers.agda.tokens import KEYWORDS, Token, tokenize
from formalist.statement.source import Document, Span

GROUPS = frozenset({"private", "abstract", "mutual", "interleaved", "opaque", "instance"})
"""Blocks whose declarations belong to the enclosing module."""
_LAYOUT = GROUPS - {"interleaved"} | {"where", "postulate", "variable", "field", "primitive", "macro"}
_DEEPEST = 50
"""Blocks below this depth are not told apart, so that no walk of the outline runs out of stack."""


@dataclass(slots=True, eq=False)
class Declaration:
    head: list[Token]
    """Its own tokens, without those of the block that it opens."""
    parent: "Declaration | None"
    comment: Span | None
    """The comment that ends on the line above."""
    body: "list[Declaration] | None" = None

    @property
    def span(self) -> Span:
        end = self.head[-1].span.end
        return Span(self.head[0].span.start, max(end, self.body[-1].span.end) if self.body else end)

    @property
    def column(self) -> int:
        return self.head[0].column

    @property
    def words(self) -> list[str]:
        return [token.text for token in self.head]

    @property
    def kind(self) -> str:
        """Its keyword, such as `data` or `import`, or else `pragma`, `signature` or `clause`."""
        words = self.words
        if "import" in words[:2]:
            return "import"
        if self.head[0].kind == "pragma":
            return "pragma"
        if words[0] in KEYWORDS and words[0][0].isascii() and words[0][0].isalpha():
            return words[0]
        after_names = next((word for word in words if word in (":", "=", "(", "{", "with", "|")), None)
        return "signature" if after_names == ":" else "clause"

    @property
    def names(self) -> list[str]:
        """What it declares, or the module that it imports."""
        words = self.words
        match self.kind:
            case "signature":
                return words[: words.index(":")]
            case "data" | "record" | "module":
                return words[1:2]
            case "import":
                return words[words.index("import") + 1 :][:1]
        return []

    @property
    def alias(self) -> str | None:
        """The name that an import gives its module."""
        return next((name for word, name in pairwise(self.words) if word == "as"), None)

    @property
    def ancestors(self) -> "list[Declaration]":
        return [self.parent, *self.parent.ancestors] if self.parent else []

    def is_inside(self, kind: str) -> bool:
        return any(outer.kind == kind for outer in self.ancestors)


@dataclass(frozen=True, eq=False)
class Outline:
    text: str
    regions: list[Span]
    """Where the code is."""
    tokens: list[Token]
    comments: list[Span]
    """A run of line comments is one comment."""
    top: list[Declaration] = field(default_factory=list)

    @cached_property
    def declarations(self) -> list[Declaration]:
        """At every depth, in order."""
        return list(_walk(self.top))

    @cached_property
    def header(self) -> Declaration | None:
        """`module Name where`, which a file may lack."""
        first = next((item for item in self.top if item.kind not in ("pragma", "import", "open")), None)
        return first if first and first.kind == "module" and first.body is not None else None

    @cached_property
    def holes(self) -> list[Span]:
        return [token.span for token in self.tokens if token.kind == "hole"]

    def region_at(self, offset: int) -> Span | None:
        index = bisect_right(self.regions, offset, key=lambda region: region.start) - 1
        return self.regions[index] if index >= 0 and offset < self.regions[index].end else None

    def code_from(self, offset: int) -> list[Span]:
        return [Span(max(each.start, offset), each.end) for each in self.regions if each.end > offset]

    def module_path(self, declaration: Declaration) -> list[str]:
        """The names of the modules around it, below the file's own."""
        modules = (each for each in reversed(declaration.ancestors) if each.kind == "module")
        return [name for each in modules if each is not self.header for name in each.names if name != "_"]

    def prose(self, comment: Span) -> str:
        """A comment's text, with its markers blanked."""
        text = comment.of(self.text)
        markers = r"\A\{-+ ?\|?|(?<!-)-+\}\Z" if text.startswith("{-") else r"\A--+ ?\||(?<![^\n\r])[ \t]*--+"
        return re.sub(markers, lambda marker: blanked(marker[0]), text)

    def documentation(self, declaration: Declaration) -> str:
        return " ".join(self.prose(declaration.comment).split()) if declaration.comment else ""


@lru_cache(maxsize=8)
def outline_of(document: Document) -> Outline:
    text = document.text
    literate = format_of(document.path)
    regions = literate.code(text) if literate else [Span(0, len(text))]
    pieces, done = [], 0
    for region in regions:
        pieces += [blanked(text[done : region.start]), region.of(text)]
        done = region.end
    tokens = tokenize("".join(pieces))
    outline = Outline(text, regions, tokens, _comments(tokens))
    _lay_out(outline)
    return outline


def opens_documentation(comment: str) -> bool:
    return re.match(r"(--|\{-) ?\|(?![-=>|])", comment) is not None


def _comments(tokens: list[Token]) -> list[Span]:
    spans: list[Span] = []
    run_line, first_line = None, ""
    for index, token in enumerate(tokens):
        if token.kind != "comment" or not token.closed:
            continue
        is_line = token.text.startswith("--") and (index == 0 or tokens[index - 1].line < token.line)
        if is_line and run_line == token.line - 1 and not _starts_anew(token.text, first_line):
            spans[-1] = Span(spans[-1].start, token.span.end)
        else:
            spans.append(token.span)
            first_line = token.text
        run_line = token.line if is_line else None
    return spans


def _starts_anew(line: str, first_line: str) -> bool:
    """Inside a documentation comment, `-- |x| ≥ 0` goes on with an absolute value."""
    return opens_documentation(line) and (line.startswith("-- | ") or not opens_documentation(first_line))


def _lay_out(outline: Outline) -> None:
    comments = {span.end: span for span in outline.comments}
    open_blocks = [outline.top]
    opener: Declaration | None = None
    previous: Token | None = None
    for index, token in enumerate(outline.tokens):
        if token.kind == "comment":
            continue
        starts_line = previous is None or token.line > previous.line + previous.text.count("\n")
        parent, is_new = None, previous is None
        if opener and (not starts_line or token.column > _margin(opener)):
            open_blocks.append(opener.body if opener.body is not None else [])
            parent, is_new = opener, True
        elif starts_line and previous:
            while len(open_blocks) > 1 and token.column < open_blocks[-1][0].column:
                open_blocks.pop()
            parent, is_new = open_blocks[-1][0].parent, token.column <= open_blocks[-1][0].column
        if is_new:
            above = outline.tokens[index - 1] if index else None
            is_attached = above and _stands_above(outline.text, above, token, previous)
            comment = comments.get(above.span.end) if above and is_attached else None
            if parent and not starts_line and len(parent.head) == 1:
                comment = parent.comment
            open_blocks[-1].append(Declaration([], parent, comment))
        current = open_blocks[-1][-1]
        current.head.append(token)
        opens = token.kind == "word" and token.text in _LAYOUT and len(open_blocks) < _DEEPEST
        opener = current if opens else None
        if opener and opener.body is None:
            opener.body = []
        previous = token


def _stands_above(text: str, comment: Token, token: Token, code: Token | None) -> bool:
    trails_code = code is not None and code.line == comment.line
    return not trails_code and text.count("\n", comment.span.end, token.span.start) <= 1


def _margin(opener: Declaration) -> int:
    """A block is indented beyond this. Stacked keywords, as in `private variable`, share a margin."""
    line = opener.head[0].line
    stacked = takewhile(lambda outer: outer.head[-1].line == line, opener.ancestors)
    return min(item.column for item in (opener, *stacked))


def _walk(block: Iterable[Declaration]) -> Iterator[Declaration]:
    for declaration in block:
        yield declaration
        yield from _walk(declaration.body or ())
