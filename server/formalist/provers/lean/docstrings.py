"""Writing prose as a declaration's docstring."""

import re

from formalist.provers.lean.outline import Command
from formalist.provers.lean.sites import indent_at
from formalist.provers.markup import escaped, wrapped
from formalist.statement.source import Document, Edit, Span

WIDTH = 100
_VERSO = "\\*_[]{}"


def commented(paragraphs: str, opening: str) -> str:
    """A docstring or a module's, for the start of a line."""
    parts = (wrapped(inert(paragraph), WIDTH - len("/--  -/")) for paragraph in paragraphs.split("\n\n"))
    return f"{opening} " + "\n\n".join("\n".join(lines) for lines in parts) + " -/"


def inert(prose: str) -> str:
    """Comments nest, so an opening mark would swallow the file as surely as a closing one ends the text."""
    return re.sub(r"(?<=/)(?=-)|(?<=-)(?=/)", " ", prose)


def docstring_edit(document: Document, command: Command, prose: str, verso: bool) -> Edit:
    prose = inert(escaped(prose, _VERSO, "{lit}") if verso else prose)
    after_prefixes = command.preamble[-1].end if command.preamble else -1
    own = [token for token in command.tokens if token.start >= after_prefixes][bool(command.preamble) :]
    indent = indent_at(document.text, own[0].start)
    line_break = document.newline + indent
    text = f"/-- {line_break.join(wrapped(prose, WIDTH - len(indent) - len('/--  -/')))} -/"
    if command.docstring:
        return Edit(Span(command.docstring.start, command.docstring.end), text)
    return Edit(Span(own[0].start, own[0].start), text + line_break)
