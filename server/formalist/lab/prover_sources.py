"""The declarations of Lean and Agda files, as their provers elaborate them."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from formalist.actions.explain import lexicon_for
from formalist.actions.notation import in_notation
from formalist.actions.saved import read_saved
from formalist.lab.corpus import Item
from formalist.lab.languages import DIALECTS, Checked
from formalist.lexicon.concepts import Language
from formalist.prose.writer.naming import names_in
from formalist.prose.writer.variants import Variants
from formalist.provers.exporting import Declaration
from formalist.provers.inspection import Elaborated
from formalist.provers.protocols import Inexpressible, Prover
from formalist.statement.source import Document, FormalistError
from formalist.statement.terms import App, Bind, Const, Num, Term, app, children, fresh_name, map_children
from formalist.statement.tree import Conclusion, Statement, Variable
from formalist.statement.types import REAL, TYPE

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


@dataclass(frozen=True, slots=True)
class _Defined:
    explicit: tuple[bool, ...]
    """For each argument that a use of it has in the corpus, whether that is a type."""
    is_type: bool


class ProverSource:
    def __init__(self, language: Checked) -> None:
        self._language = language
        self._definitions: dict[str, dict[str, _Defined]] = {}
        """By last name, and then by full name."""

    async def items(
        self, prover: Prover, document: Document, path: Path, found: list[Elaborated]
    ) -> list[Item]:
        """Open questions assert nothing, so they are no items."""
        mathlib = bool(found) and self._language == "lean" and await _has_reals(prover, document, found[0])
        return [self._item(document, path, each, mathlib) for each in found if not each.asks]

    def _item(self, document: Document, path: Path, found: Elaborated, mathlib: bool) -> Item:
        start = min(found.span.start, found.comment.span.start) if found.comment else found.span.start
        line = document.line_of(start)
        declaration = _declaration(found, found.name or f"example_{line}")
        obstacle = "it uses a constant of a library" if declaration.constants - found.own else ""
        if found.kind == "definition":
            self._definitions.setdefault(_last(found.name), {})[found.name] = _defined(declaration)
        if not obstacle:
            try:
                declaration = declaration.rewritten(partial(self._resolved, found))
            except Inexpressible as error:
                obstacle = str(error)
        text = self._as_written(document.text, found, declaration.name)
        wordings = _wordings(document.path, found)
        return Item(declaration, path.as_posix(), line, self._language, text, wordings, obstacle, mathlib)

    def _resolved(self, within: Elaborated, term: Term) -> Term:
        """With each constant under its full name."""
        term = map_children(term, partial(self._resolved, within))
        match term := replace(term, type=self._resolved(within, term.type)) if term.type else term:
            case App("nonzero", (value,)):  # Agda's side condition on a divisor.
                return app("ne", value, Num("0", type=value.type))
            case App("and" | "or" | "not" | "iff") | Bind("exists" | "exists_unique"):
                claims = [term.body] if isinstance(term, Bind) else children(term)
                if any(
                    isinstance(each, Const) and self._known(each.name)[each.name].is_type for each in claims
                ):
                    raise Inexpressible("it uses a type as a proposition")
            case Const(written):
                return replace(term, name=self._full_name(written, within))
        return term

    def _known(self, name: str) -> dict[str, _Defined]:
        return self._definitions.get(_last(name), {})

    def _full_name(self, written: str, within: Elaborated) -> str:
        known = self._known(written)
        names = [name for name in known if f".{name}".endswith(f".{written}")]
        enclosing = [name for name in names if within.name.startswith(name.removesuffix(written))]
        if not enclosing and len(names) != 1:
            raise Inexpressible("it uses a definition that the corpus lacks")
        name = max(enclosing or names, key=len)
        for each in within.constants:
            explicit = tuple(parameter.type == TYPE for parameter in each.parameters)
            if each.name == written and explicit != known[name].explicit:
                raise Inexpressible("it uses a definition whose implicit arguments would be others")
        return name

    def _as_written(self, text: str, found: Elaborated, name: str) -> str:
        if found.kind == "theorem":
            return DIALECTS[self._language].axiom(name, found.signature_span.of(text).strip())
        start = max(found.span.start, found.comment.span.end) if found.comment else found.span.start
        return text[start : found.span.end].strip()


def _declaration(found: Elaborated, name: str) -> Declaration:
    """It binds the section's variables itself. A function that is postulated gets all its parameters."""
    context = [replace(c, in_scope=False) if isinstance(c, Variable) else c for c in found.statement.context]
    conclusions, taken = found.statement.conclusions, names_in(found.statement)
    if found.kind == "definition" and not found.value:
        *domains, result = _arrows(found.statement.claim)
        for domain in domains:
            taken.add(parameter := fresh_name("xyz", taken))
            context.append(Variable(parameter, domain))
        conclusions = (Conclusion(result),)
    return Declaration(name, found.kind, Statement(tuple(context), conclusions), found.value)


def _arrows(type: Term) -> list[Term]:
    """The domains of a function type, and then its result."""
    match type:
        case App("function", (domain, result)):
            return [domain, *_arrows(result)]
    return [type]


def _defined(declaration: Declaration) -> _Defined:
    *domains, result = _arrows(declaration.statement.claim)
    types = [each.type for each in declaration.statement.variables if each.name not in declaration.implicit]
    return _Defined(tuple(type == TYPE for type in (*types, *domains)), result == TYPE)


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
