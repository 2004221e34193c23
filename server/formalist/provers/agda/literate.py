"""Where the code is in each of Agda's literate formats, by the rules of Agda's own preprocessor."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from formalist.statement.source import Document, Edit, Span

# Agda ends a line at each of these, and counts its positions accordingly.
LINE_ENDS = "\n\r\f\x85\u2028\u2029"
_LINE = re.compile(f"[^{LINE_ENDS}]*(?:\r\n|[{LINE_ENDS}])|[^{LINE_ENDS}]+")


def lines(text: str) -> Iterator[re.Match[str]]:
    return _LINE.finditer(text)


def blanked(text: str) -> str:
    """Spaces in place of all but the line ends, so that every position stays what it was."""
    return re.sub(f"[^{LINE_ENDS}]", " ", text)


def without(document: Document, spans: Sequence[Span]) -> Document:
    return document.edited(Edit(span, blanked(span.of(document.text))) for span in spans)


@dataclass(frozen=True, slots=True)
class Format:
    opening: str
    closing: str
    opens: str
    """The pattern of a whole line after which code starts."""
    closes: str | None
    """The pattern of a line that ends it. With none, code is an indented block."""
    foreign: str | None = None
    """The pattern of a line that opens a block in another language."""

    def code(self, text: str) -> list[Span]:
        spans = []
        rows = list(lines(text))
        index = 0
        while index < len(rows):
            line = rows[index][0].rstrip()
            is_code = re.fullmatch(self.opens, line)
            index += 1
            if is_code or (self.foreign and re.fullmatch(self.foreign, line)):
                start, index = rows[index - 1].end(), self._end(rows, index)
                if is_code:
                    spans.append(Span(start, rows[index - 1].end()))
                index += self.closes is not None
        return spans

    def _end(self, rows: list[re.Match[str]], start: int) -> int:
        filled = ((index, rows[index][0]) for index in range(start, len(rows)) if rows[index][0].strip())
        indentation = None
        for index, line in filled:
            if self.closes is not None:
                if re.fullmatch(self.closes, line.rstrip()):
                    return index
                continue
            indentation = indentation or line.removesuffix(line.lstrip())
            if not indentation or not line.startswith(indentation):
                return index
        return len(rows)


_TEX = Format(r"\begin{code}", r"\end{code}", r"(?:[^\\%]|\\.)*\\begin\{code\}.*", r"\s*\\end\{code\}.*")
_MARKDOWN = Format("```agda", "```", r".*```(agda)?", r"\s*```", r"\s*```[\w-]+")
FORMATS = {
    ".lagda": _TEX,
    ".lagda.tex": _TEX,
    ".lagda.md": _MARKDOWN,
    ".lagda.typ": _MARKDOWN,
    ".lagda.rst": Format("::\n", "", r"(?!\s*\.\.(\s|$)).*::", None),
    ".lagda.org": Format(
        "#+begin_src agda2", "#+end_src", r"(?i).*#\+begin_src agda2(\s.*)?", r"(?i)\s*#\+end_src.*"
    ),
    ".lagda.tree": Format(r"\agda{", "}", r"(?:[^\\%]|\\.)*\\agda\{.*", r"\}"),
}
SUFFIXES = (".agda", *FORMATS)


def suffix_of(path: Path) -> str:
    return next((suffix for suffix in SUFFIXES if path.name.endswith(suffix)), path.suffix)


def format_of(path: Path) -> Format | None:
    return FORMATS.get(suffix_of(path))
