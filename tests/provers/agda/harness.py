"""Driving the Agda prover from text in which `‸` marks the comment, or `«…»` a selection."""

from formalist.lexicon.files import builtin
from formalist.provers.agda.scanner import AgdaScanner
from formalist.statement.source import Document, Span
from tests.provers.agda.trees import statement

REFLEXIVITY = "(forall n nat (le n n))"


def marked(path, text):
    document = Document(path, text.translate(dict.fromkeys(map(ord, "‸«»"))))
    if "«" in text:
        return document, AgdaScanner().selected(document, Span(text.index("«"), text.index("»") - 1))
    [comment] = [c for c in AgdaScanner().comments(document) if c.span.start <= text.index("‸") <= c.span.end]
    return document, comment


async def drafted(place, tree, earlier=(), **variables):
    """A draft that Agda accepts."""
    draft = await place.draft(statement(tree, **variables), builtin(), earlier)
    [verdict] = await place.check([draft], earlier)
    assert verdict.status == "elaborates", f"{draft.text}\n{verdict.message}"
    return draft


def type_of(draft):
    return " ".join(draft.text.rpartition("\n")[0].partition(" : ")[2].split())


async def formalized(prover, path, text, tree=REFLEXIVITY, **variables):
    """The whole text afterwards. It has the errors that it had, and no others."""
    document, comment = marked(path, text)
    draft = await drafted(await prover.place(document, comment), tree, **variables)
    after = document.edited(draft.edits)
    assert await found(prover, after, "error") == await found(prover, document, "error")
    return after.text


async def found(prover, document, severity):
    """The text under each diagnostic of this severity."""
    diagnostics = await prover.diagnostics(document, lambda _: None)
    return [each.span.of(document.text) for each in diagnostics if each.severity == severity]
