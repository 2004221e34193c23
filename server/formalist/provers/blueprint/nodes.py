"""The definitions and lemmas of a blueprint file, from its text alone."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from formalist.lexicon.latex import Macro, active, argument, expanded
from formalist.statement.source import Document, FormalistError, Span

_CLAIMS = "theorem|lemma|proposition|corollary|conjecture|sublemma|claim|thm|lem|prop|cor"
_OPENING = re.compile(
    rf"\\begin\s*\{{(?P<environment>(?:(?P<claim>{_CLAIMS})|definition|defn?)\*?)\}}"
    r"(?:\s*\[(?:[^\[\]{}]|\{[^{}]*\}|\[[^\]]*\])*\])?"
)
_MARK = re.compile(r"\\(?:(label|lean|uses|proves|discussion|index)|(leanok|mathlibok|notready))(?![A-Za-z])")
_DIRECTIVE = re.compile(r"^[ \t]*%+[ \t]*formalist:[ \t]*file[ \t]+(.*\S)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Node:
    document: Document
    span: Span
    is_claim: bool
    body: str
    """Without its title and leanblueprint's marks."""
    label: str
    names: tuple[str, ...]
    uses: tuple[str, ...]
    is_marked: bool
    """As formalized, as part of Mathlib, or as not ready."""
    file: str
    """The Lean file that the last `% formalist: file …` above it names, if any."""

    @property
    def is_open(self) -> bool:
        return self.is_claim and not self.is_marked

    def prose(self, macros: Mapping[str, Macro]) -> str:
        lines = (" ".join(line.split()) for line in expanded(self.body, macros).splitlines())
        return "\n".join(filter(None, lines))


def nodes(document: Document) -> Iterator[Node]:
    text = active(document.text)
    directives = list(_DIRECTIVE.finditer(document.text))
    for opening in _OPENING.finditer(text):
        if re.search(r"\\newenvironment.*\Z", text[max(opening.start() - 80, 0) : opening.start()]):
            continue
        name = opening["environment"]
        closing = re.compile(rf"\\(begin|end)\s*\{{{re.escape(name)}\}}").search(text, opening.end())
        if not closing or closing[1] == "begin":
            line = document.line_of(opening.start())
            raise FormalistError(f"Line {line} of {document.path.name}: this {name} has no \\end{{{name}}}.")
        body, marks = _without_marks(text[opening.end() : closing.start()].partition(r"\begin{proof}")[0])
        yield Node(
            document,
            Span(opening.start(), closing.end()),
            bool(opening["claim"]),
            body,
            label=next(iter(marks.get("label", ())), ""),
            names=tuple(marks.get("lean", ())),
            uses=tuple(marks.get("uses", ())),
            is_marked=not marks.keys().isdisjoint(("leanok", "mathlibok", "notready")),
            file=next((found[1] for found in reversed(directives) if found.end() < closing.end()), ""),
        )


def _without_marks(text: str) -> tuple[str, dict[str, list[str]]]:
    marks: dict[str, list[str]] = {}
    while found := _MARK.search(text):
        given, end = argument(text, found.end()) if found[1] else ("", found.end())
        listed = (item.strip().replace(r"\_", "_") for item in given.split(","))
        marks.setdefault(found[1] or found[2], []).extend(filter(None, listed))
        text = f"{text[: found.start()]} {text[end:]}"
    return text, marks
