"""LaTeX: theorem environments under any name, leanblueprint's marks, and the running text between them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from formalist.lexicon.latex import Macro, active, argument, expanded, input_file, macros_of
from formalist.prose.corpus.passages import (
    FORMULA,
    Block,
    Kind,
    Malformed,
    Passage,
    kind_of,
    passages_of,
    plain,
)
from formalist.statement.source import Document, FormalistError

_DECLARED = re.compile(
    r"""\\(?:newtheorem|spnewtheorem|newmdtheoremenv)\*?\s*\{([^{}]+)\}\s*(?:\[[^\[\]]*\])?\s*\{([^{}]+)\}
    | \\declaretheorem\s*(?:\[(?:[^\[\]]*?(?:name|title)\s*=\s*\{?(\w+))?+[^\[\]]*\])?\s*\{([^{}]+)\}""",
    re.VERBOSE,
)
_SETUP = re.compile(
    r"""\\(?:(?P<three>(?:re)?newenvironment|DeclarePairedDelimiter)
    | (?P<two>(?:new|renew|provide)command|DeclareMathOperator|newtheorem|def))(?![A-Za-z])\*?""",
    re.VERBOSE,
)
_OPTIONS = re.compile(r"(?:\s*\[(?:[^\[\]{}]|\{[^{}]*\}|\[[^\[\]]*\])*+\]|#\d)*")
_STRUCTURE = re.compile(
    r"""\\(?P<side>begin|end)\s*\{(?P<environment>[^{}]+)\}
    | \\(?P<heading>part|chapter|(?:sub)*section|paragraph)\b\*? | \\(?P<item>item)\b
    | (?P<gap>\\par\b) | \\. | (?P<brace>[{}])""",
    re.VERBOSE | re.DOTALL,
)
_IN_FORMULAS = re.compile(
    r"equation|align|eqnarray|gather|multline|displaymath|math|split|array|\w*(cases|matrix)"
)
_PICTURES = ("figure", "table", "tabular", "tikzpicture", "tikzcd", "thebibliography", "code")
_SILENT = re.compile(
    r"""\\(?:(?P<marked>label|lean|uses|proves|discussion|index|footnote|tag|[vh]space|input|include|subfile
            |usepackage|documentclass|title|author|date|theoremstyle)\*?
        | leanok|mathlibok|notready|noindent|maketitle|(?:small|med|big)skip|newpage|centering|nonumber|notag
        | xspace|qedhere|qed|newline|tableofcontents)(?![A-Za-z])""",
    re.VERBOSE,
)
_TEXT = re.compile(
    rf"""(?P<formula>{FORMULA.replace("| `[^`]+`", "")})
    | \\(?P<style>emph|textbf|textit|textsl|underline|text|textrm|textup|mbox|ensuremath)(?![A-Za-z])
    | (?P<switch>\{{\\(?:em|it|bf|itshape|bfseries)\b) | (?P<space>~|\\\\|\\[\s,;@/]) | (?P<quote>``|'')""",
    re.VERBOSE | re.DOTALL,
)
_MARKS = {"ensuremath": "$", "text": "", "textrm": "", "textup": "", "mbox": ""}
"""What Markdown has for each style that is no emphasis."""
_SILENCED = "\0"
_DEEPEST = 50
"""Of environments, and of styles."""


@dataclass(frozen=True, slots=True)
class _Open:
    name: str
    line: int
    kind: Kind | None = None
    title: str = ""


def latex_passages(documents: Sequence[Document], preambles: Sequence[Document] = ()) -> list[Passage]:
    """The macros and environments of any of the files hold in all of them."""
    every = [*preambles, *documents]
    kinds: dict[str, Kind] = {}
    for found in (found for document in every for found in _DECLARED.finditer(active(document.text))):
        name, shown = found[1] or found[4], found[2] or found[3] or found[4]
        kinds[name] = next(filter(None, map(kind_of, shown.split())), "prose")
    macros = macros_of(every)
    return [passage for document in documents for passage in _File(document, macros, kinds).passages()]


class _File:
    def __init__(self, document: Document, macros: Mapping[str, Macro], kinds: Mapping[str, Kind]) -> None:
        self._path, self._macros, self._kinds = document.path, macros, kinds
        self._text = _body(document.text)
        self._open: list[_Open] = []
        self._blocks: list[Block] = []
        self._names: list[str] = []
        self._done, self._line, self._is_item = 0, 1, False

    def passages(self) -> Iterator[Passage]:
        text, braces = self._text, list[int]()
        for found in _STRUCTURE.finditer(text):
            if found["brace"] == "{":
                braces.append(found.start())
            elif found["brace"] and not braces:
                raise Malformed(self._path, self._line_at(found.start()), "This } closes nothing.")
            elif found["brace"]:
                braces.pop()
            elif found.start() < self._done:
                continue
            elif found["side"]:
                yield from self._environment(found)
            elif found["item"] or found["gap"]:
                self._take(found.start(), _after_options(text, found.end()) if found["item"] else found.end())
                self._is_item = bool(found["item"])
            elif found["heading"]:
                title, end = argument(text, _after_options(text, found.end()))
                self._take(found.start(), end)
                self._blocks.append(Block(self._prose(title, self._line), self._line, "heading"))
        if braces:
            raise Malformed(self._path, text.count("\n", 0, braces[0]) + 1, "This { is never closed.")
        if self._open:
            raise self._unclosed()
        self._take(len(text), len(text))
        yield from self._flushed()

    def _environment(self, found: re.Match[str]) -> Iterator[Passage]:
        name, line = found["environment"].strip(), self._line_at(found.start())
        bare = name.rstrip("*")
        kind = self._kinds.get(name) or self._kinds.get(bare) or kind_of(bare)
        if found["side"] == "end" and (not self._open or self._open[-1].name != name):
            if any(each.name == name for each in self._open):
                raise self._unclosed()
            raise Malformed(self._path, line, f"This \\end{{{name}}} has no \\begin{{{name}}}.")
        end = _after_options(self._text, found.end()) if found["side"] == "begin" else found.end()
        title = self._text[found.end() : end].strip()[1:-1]
        if not _IN_FORMULAS.match(bare):
            self._take(found.start(), end)
            self._is_item = False
            yield from self._flushed() if kind else ()
        if found["side"] == "end":
            self._open.pop()
        elif len(self._open) == _DEEPEST:
            raise self._unclosed()
        else:
            self._open.append(_Open(name, line, kind, self._prose(title, line) if kind else ""))

    def _take(self, end: int, following: int) -> None:
        """The text up to `end` becomes blocks, and reading goes on at `following`."""
        if not any(each.name.rstrip("*") in _PICTURES for each in self._open):
            line = self._line
            for piece in re.split(r"(\n[ \t]*\n\s*)", self._text[self._done : end]):
                start = line + piece[: len(piece) - len(piece.lstrip(f" \t\n{_SILENCED}"))].count("\n")
                if prose := self._prose(piece, start):
                    self._blocks.append(Block(prose, start, "item" if self._is_item else "paragraph"))
                    self._is_item = False
                line += piece.count("\n")
        self._line, self._done = self._line_at(following), following

    def _flushed(self) -> Iterator[Passage]:
        around = next((each for each in reversed(self._open) if each.kind), _Open("", 0))
        for passage in passages_of(self._blocks, self._path, around.kind or "prose"):
            declares = tuple(self._names) if around.kind else ()
            yield replace(passage, title=passage.title or around.title, declares=declares)
        self._blocks, self._names = [], []

    def _prose(self, source: str, line: int) -> str:
        text, pieces, done = source.replace(_SILENCED, ""), [], 0
        while found := _SILENT.search(text, done):
            pieces.append(text[done : found.start()])
            given, done = (
                argument(text, _after_options(text, found.end())) if found["marked"] else ("", found.end())
            )
            if found["marked"] == "lean":
                self._names += [name.strip().replace(r"\_", "_") for name in given.split(",")]
        try:
            text = expanded("".join(pieces) + text[done:], self._macros).replace(r"\xspace", " ")
            if re.findall(r"\\.|\$", text).count("$") % 2:
                raise FormalistError("A formula in this paragraph lacks its closing $.")
            return plain(_as_markdown(text))
        except FormalistError as error:
            raise Malformed(self._path, line, str(error)) from None

    def _line_at(self, offset: int) -> int:
        return self._line + self._text.count("\n", self._done, offset)

    def _unclosed(self) -> Malformed:
        last = self._open[-1]
        return Malformed(self._path, last.line, f"This {last.name} has no \\end{{{last.name}}}.")


def _body(source: str) -> str:
    """The preamble, comments and definitions of macros are silenced. Lines keep their numbers."""
    text = "".join(
        a if a == b else b if b == "\n" else _SILENCED for a, b in zip(active(source), source, strict=True)
    )
    pieces, done = [], 0
    if begin := re.search(r"\\begin\s*\{document\}", text):
        text = re.split(r"\\end\s*\{document\}", text)[0]
        pieces, done = [_silenced(text[: begin.end()])], begin.end()
    while found := _SETUP.search(text, done):
        end = found.end()
        for _ in range(3 if found["three"] else 2):
            end = argument(text, _after_options(text, end))[1]
        end = _after_options(text, end) if found["two"] == "newtheorem" else end
        pieces += [text[done : found.start()], _silenced(text[found.start() : end])]
        done = end
    return "".join(pieces) + text[done:]


def _silenced(text: str) -> str:
    """Unlike spaces, this makes no blank line, which would end a paragraph."""
    return re.sub(r"[^\n]", _SILENCED, text)


def _after_options(text: str, start: int) -> int:
    found = _OPTIONS.match(text, start)
    return found.end() if found else start


def _as_markdown(text: str, depth: int = 0) -> str:
    if depth > _DEEPEST:
        raise FormalistError("The styles in this paragraph are nested too deeply.")
    pieces, done = [], 0
    while found := _TEXT.search(text, done):
        pieces.append(text[done : found.start()])
        done = found.end()
        if found["formula"]:
            pieces.append(re.sub(r"\\ensuremath(?![A-Za-z])", "", found[0]))
        elif found["style"] or found["switch"]:
            inner, done = argument(text, done if found["style"] else found.start())
            inner = inner if found["style"] else inner[len(found[0]) - 1 :]
            mark = _MARKS.get(found["style"], "*")
            pieces.append(mark + (inner if mark == "$" else _as_markdown(inner, depth + 1)).strip() + mark)
        else:
            pieces.append(" " if found["space"] else '"')
    return "".join(pieces) + text[done:]


def missing_inputs(document: Document, folders: Sequence[Path]) -> Iterator[Malformed]:
    """One in the preamble may be TeX's own. One in the text would take its definitions with it."""
    text, line, done = _body(document.text), 1, 0
    for found in re.finditer(r"\\(?:input|include|subfile)\s*\{([^{}#\\]+)\}", text):
        if not input_file(found[1], folders):
            line, done = line + text.count("\n", done, found.start()), found.start()
            yield Malformed(document.path, line, f"The file of {found[0]} does not exist.")
