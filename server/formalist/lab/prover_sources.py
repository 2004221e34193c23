"""The declarations of Lean and Agda files, as their provers elaborate them."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from formalist.actions.explain import in_notation, lexicon_for
from formalist.actions.saved import read_saved
from formalist.lab.corpus import Item
from formalist.lab.languages import DIALECTS, Checked
from formalist.lexicon.concepts import Language
from formalist.prose.writer.variants import Variants
from formalist.provers.exporting import Declaration
from formalist.provers.inspection import Elaborated
from formalist.provers.protocols import Inexpressible, Prover
from formalist.statement.source import Document, FormalistError
from formalist.statement.terms import Const, Term, map_children
from formalist.statement.tree import Variable
from formalist.statement.types import REAL

_IMPORT = re.compile(r"^[ \t]*(?:\w+ )*import +([^\s(]+)", re.MULTILINE)


def in_import_order(paths: Sequence[Path]) -> list[Path]:
    """So that a definition comes before its uses."""
    modules: dict[str, Path] = {}
    for path in paths:
        parts = [*path.parent.resolve().parts, path.name.partition(".")[0]]
        modules |= {".".join(parts[start:]): path for start in range(len(parts))}
    graph: dict[Path, list[Path]] = {path: [] for path in paths}
    for path in paths:
        with suppress(FormalistError):  # It is reported when the file's turn comes.
            imported = (modules.get(name, path) for name in _IMPORT.findall(read_saved(path)[1]))
            graph[path] = [other for other in imported if other != path]
    try:
        return list(TopologicalSorter(graph).static_order())
    except CycleError:
        return list(paths)


class ProverSource:
    def __init__(self, language: Checked) -> None:
        self._language = language
        self._definitions: dict[str, dict[str, tuple[int, tuple[int, ...]]]] = {}
        """By last name and full name: how many parameters each has, and which are implicit in the corpus."""

    async def items(
        self, prover: Prover, document: Document, path: Path, found: list[Elaborated]
    ) -> list[Item]:
        """Open questions assert nothing, so they are no items."""
        mathlib = bool(found) and self._language == "lean" and await _has_reals(prover, document, found[0])
        return [self._item(document, path, each, mathlib) for each in found if not each.asks]

    def _item(self, document: Document, path: Path, found: Elaborated, mathlib: bool) -> Item:
        start = min(found.span.start, found.comment.span.start) if found.comment else found.span.start
        line = document.text.count("\n", 0, start) + 1
        context = (
            replace(c, in_scope=False) if isinstance(c, Variable) else c for c in found.statement.context
        )
        statement = replace(found.statement, context=tuple(context))
        declaration = Declaration(found.name or f"example_{line}", found.kind, statement, found.value)
        obstacle = "it uses a constant of a library" if declaration.constants - found.own else ""
        if found.kind == "definition":
            variables = statement.variables
            implicit = tuple(
                index for index, each in enumerate(variables) if each.name in declaration.implicit
            )
            self._definitions.setdefault(_last(found.name), {})[found.name] = len(variables), implicit
        if declaration.constants and not obstacle:
            try:
                declaration = declaration.rewritten(partial(self._resolved, found))
            except Inexpressible as error:
                obstacle = str(error)
        text = self._as_written(document.text, found, declaration.name)
        wordings = _wordings(document.path, found)
        return Item(declaration, path.as_posix(), line, self._language, text, wordings, obstacle, mathlib)

    def _resolved(self, within: Elaborated, term: Term) -> Term:
        """Each constant has its full name, and the arguments that are explicit in the corpus."""
        term = map_children(term, partial(self._resolved, within))
        term = replace(term, type=self._resolved(within, term.type)) if term.type else term
        if not isinstance(term, Const):
            return term
        known = self._definitions.get(_last(term.name), {})
        names = [name for name in known if f".{name}".endswith(f".{term.name}")]
        enclosing = [name for name in names if within.name.startswith(name.removesuffix(term.name))]
        if not enclosing and len(names) != 1:
            raise Inexpressible("it uses a definition that the corpus lacks")
        count, implicit = known[name := max(enclosing or names, key=len)]
        explicit = next((len(each.parameters) for each in within.constants if each.name == term.name), None)
        if explicit == count and (not implicit or len(term.args) > max(implicit)):
            return replace(
                term, name=name, args=tuple(a for i, a in enumerate(term.args) if i not in implicit)
            )
        if explicit is not None and explicit < count - len(implicit):
            raise Inexpressible("it uses a definition with implicit arguments")
        return replace(term, name=name)

    def _as_written(self, text: str, found: Elaborated, name: str) -> str:
        if found.kind == "theorem":
            return DIALECTS[self._language].axiom(name, found.signature_span.of(text).strip())
        start = max(found.span.start, found.comment.span.end) if found.comment else found.span.start
        return text[start : found.span.end].strip()


def _last(name: str) -> str:
    return name.rpartition(".")[2]


async def _has_reals(prover: Prover, document: Document, declaration: Elaborated) -> bool:
    with suppress(Inexpressible):
        return await prover.inspector.phrase(document, declaration, REAL) == "ℝ"
    return False


def _wordings(path: Path, found: Elaborated) -> Callable[[Language, int], list[str]]:
    lexicon = lexicon_for(path, found)
    variants = Variants(lexicon, found.constants)

    def wordings(language: Language, most: int) -> list[str]:
        shown = in_notation(found, lexicon, language)
        if found.kind == "theorem":
            return variants.of_statement(shown.statement, language, most)
        return variants.of_definition(shown.name, shown.statement, shown.value, language, most)

    return wordings
