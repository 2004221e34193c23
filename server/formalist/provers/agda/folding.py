"""Agda's `Folder`."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from formalist.provers.agda.declarations import Written, written_in
from formalist.provers.agda.insertion import insertion_after
from formalist.provers.agda.mixfix import INSTANCE, Group, Parser, Word, unresolved
from formalist.provers.agda.outline import Declaration, outline_of
from formalist.provers.agda.session import Session
from formalist.provers.agda.tokens import ARROWS, short_name
from formalist.provers.folding import Predicate, conjunction, removal, with_parentheses
from formalist.provers.inspection import Elaborated, Inspector
from formalist.statement.source import Document, Edit, Span
from formalist.statement.types import PROP, TYPE

_PAIRS = "open import Data.Product using (_,_)"


class AgdaFolder:
    def __init__(self, session_of: Callable[[Document], Awaitable[Session]], inspector: Inspector) -> None:
        self._session_of, self._inspector = session_of, inspector
        self._imported: dict[Path, tuple[Document, list[Predicate]]] = {}

    def signature_at(self, document: Document, offset: int) -> Span | None:
        signatures = (each.declaration.span for each in written_in(outline_of(document)) if each.clauses)
        return next((span for span in signatures if span.start <= offset <= span.end), None)

    async def predicates(self, document: Document, declaration: Elaborated) -> list[Predicate]:
        mirror, found = (await self._session_of(document)).mirror, []
        imports = (each for each in outline_of(document).declarations if each.kind == "import")
        for source in (mirror.source(name) for each in imports for name in each.names):
            if source and source.is_own:
                module = Document(source.path, source.path.read_bytes().decode(errors="replace"))
                if source.path not in self._imported or self._imported[source.path][0] != module:
                    self._imported[source.path] = (
                        module,
                        _predicates(await self._inspector.elaborated(module)),
                    )
                found += self._imported[source.path][1]
        earlier = await self._inspector.elaborated(document, [Span(0, declaration.span.start)])
        return found + _predicates(earlier)

    def foldings(
        self, document: Document, declaration: Elaborated, clauses: Sequence[Span], phrase: str
    ) -> Iterator[Sequence[Edit]]:
        text = document.text
        if whole := conjunction(text, clauses, "×"):
            yield [Edit(whole, phrase)]
            return
        [written] = [
            each for each in written_in(outline_of(document)) if each.name.span == declaration.name_span
        ]
        arguments = _arguments(written, text)
        widened = [with_parentheses(text, clause) for clause in clauses]
        places = [at for span in widened for at, (type_, _) in enumerate(arguments) if type_ == span]
        if len(places) < len(clauses):
            return
        *earlier, last = sorted(places)
        edits = [removal(text, arguments[place][1]) for place in earlier]
        edits.append(Edit(arguments[last][1], f"{phrase} →"))
        pairings = [edit for clause in written.clauses for edit in _paired(text, clause, places)]
        yield [*edits, *pairings]
        imports = insertion_after(document, Span(declaration.name_span.start, declaration.span.end))
        if pairings:
            yield [*imports.edits([_PAIRS], "")[:-1], *edits, *pairings]


def _predicates(declarations: Iterable[Elaborated]) -> list[Predicate]:
    return [
        Predicate(
            short_name(each.name),
            tuple(v.name for v in each.statement.variables if not v.in_scope and v.type != TYPE),
            each.value,
        )
        for each in declarations
        if each.value and each.statement.claim == PROP
    ]


def _arguments(written: Written, text: str) -> list[tuple[Span | None, Span]]:
    """For each explicit one: its type, if it stands alone before an arrow, and its text up to that arrow."""
    items = unresolved(written.declaration.head[len(written.declaration.names) + 1 :])
    found: list[tuple[Span | None, Span]] = []
    while arrow := next((at for at, item in enumerate(items) if item.text in ARROWS), 0):
        step, items = items[: arrow + 1], items[arrow + 1 :]
        whole = Span(step[0].span.start, step[-1].span.end)
        bindings = [each for each in Parser(text).telescope(step)[0] if each.is_explicit]
        match step:
            case [Group("(", _, [_, Word(":"), first, *_] as inside), _]:
                type_ = Span(first.span.start, inside[-1].span.end)
            case _:
                type_ = Span(whole.start, step[-2].span.end)
        found += [(with_parentheses(text, type_) if len(bindings) == 1 else None, whole)] * len(bindings)
    return found


def _paired(text: str, clause: Declaration, places: Sequence[int]) -> list[Edit]:
    """The patterns for the premises become one tuple."""
    left = unresolved(
        takewhile(lambda token: token.text not in ("=", "with", "rewrite", "|"), clause.head[1:])
    )
    patterns = [item.span for item in left if item.text not in ("{", INSTANCE)]
    *earlier, last = sorted(places)
    if last >= len(patterns):
        return []
    pair = " , ".join(patterns[place].of(text) for place in places)
    return [*(removal(text, patterns[place]) for place in earlier), Edit(patterns[last], f"({pair})")]
