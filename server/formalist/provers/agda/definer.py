"""Writing definitions in Agda, each under a comment that teaches its words."""

import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.defined import docstring, legend
from formalist.provers.agda.bounding import bounded
from formalist.provers.agda.deciding import decider_of, undecided
from formalist.provers.agda.definitions import decider_lines, lines_of
from formalist.provers.agda.guard import is_plain_name, objection
from formalist.provers.agda.imports import imports_for
from formalist.provers.agda.insertion import Insertion, insertion_after
from formalist.provers.agda.literate import format_of
from formalist.provers.agda.outline import outline_of
from formalist.provers.agda.place import AgdaPlace
from formalist.provers.agda.printer import Printer
from formalist.provers.agda.proposition import names_in
from formalist.provers.agda.scope import Scope
from formalist.provers.agda.session import Session
from formalist.provers.defining import is_untrusted, verbatim_in
from formalist.provers.markup import wrapped
from formalist.provers.protocols import Comment, Draft, Inexpressible, Refused, Verdict
from formalist.statement.definitions import NewDefinition
from formalist.statement.source import Document, Edit, FormalistError, Span
from formalist.statement.terms import App, Term
from formalist.statement.types import PROP

_WIDTH = 80


class AgdaDefiner:
    def __init__(self, session_of: Callable[[Document], Awaitable[Session]]) -> None:
        self._session_of = session_of
        self._unchecked: dict[tuple[Document, Comment | None], AgdaPlace] = {}
        """The place of the last draft, since entering it again takes a load."""

    async def new_module(self, path: Path, documentation: str) -> Document:
        if format_of(path):
            raise FormalistError(
                f"A new library cannot be literate. Create {path.name} first, or use `.agda`."
            )
        includes = (await self._session_of(Document(path, ""))).project.includes
        root = next((folder for folder in includes if path.is_relative_to(folder)), None)
        if root is None:
            raise FormalistError(f"{path} is in none of the folders that its library includes.")
        name = ".".join(path.relative_to(root).with_suffix("").parts)
        comment = [*_commented(documentation), ""] if documentation else []
        return Document(path, "\n".join([*comment, f"module {name} where", ""]))

    def importing(self, document: Document, module: Path) -> list[Edit]:
        header = outline_of(Document(module, module.read_text("utf-8"))).header if module.is_file() else None
        name = header.names[0] if header else module.name.partition(".")[0]
        if any(
            item.kind == "import" and name in item.names[:1] for item in outline_of(document).declarations
        ):
            return []
        *edits, _ = _end(document).edits([f"open import {name}"], "")
        if not edits:
            raise FormalistError(f"{document.path.name} has no module header to put an import under.")
        return edits

    async def end_of(self, document: Document) -> AgdaPlace:
        return await self._place(document, None)

    async def namesakes(self, document: Document, word: str) -> list[str]:
        """None: the lexicon has those of the standard library's that a definition could be."""
        return []

    async def draft(
        self,
        document: Document,
        definition: NewDefinition,
        lexicon: Lexicon,
        under: Comment | None = None,
        earlier: Sequence[Draft] = (),
    ) -> Draft:
        names = [definition.name, *(each.name for each in definition.parameters)]
        if is_untrusted(definition):
            objections = [f"“{name}” is no name" for name in names if not is_plain_name(name)]
            _refuse(*objections, *(objection(text, "term") for text in verbatim_in(definition)))
        place = await self._place(document, under)
        self._unchecked = {(document, under): place}
        if definition.result == PROP and isinstance(definition.body, Term):
            with suppress(Inexpressible):
                decidable = replace(definition, body=bounded(definition.body))
                decided = await _draft(place, decidable, lexicon, under, earlier, is_decided=True)
                if (await place.check([decided], earlier))[0].status == "elaborates":
                    return decided
        return await _draft(place, definition, lexicon, under, earlier, is_decided=False)

    async def check(
        self, document: Document, draft: Draft, under: Comment | None = None, earlier: Sequence[Draft] = ()
    ) -> Verdict:
        place = self._unchecked.pop((document, under), None) or await self._place(document, under)
        return (await place.check([draft], earlier))[0]

    async def _place(self, document: Document, under: Comment | None) -> AgdaPlace:
        insertion = insertion_after(document, under.span) if under else _end(document)
        return await AgdaPlace.of(await self._session_of(document), insertion, under.prose if under else "")


async def _draft(
    place: AgdaPlace,
    given: NewDefinition,
    lexicon: Lexicon,
    under: Comment | None,
    earlier: Sequence[Draft],
    is_decided: bool,
) -> Draft:
    scope, edits = place.scope, [edit for draft in earlier for edit in draft.edits]
    insertion = scope.insertion
    edited = outline_of(insertion.document.edited(edits))

    def write(printer: Printer) -> list[str]:
        return [
            *lines_of(definition, printer),
            *(["", *decider_lines(definition, printer)] if is_decided else []),
        ]

    async with scope.session.turn():
        await scope.probe(edits)
        definition = given.renamed(await place.unused(given.name, edited, ()))
        lines = await place.printed(lexicon, write)
        await scope.probe(edits)
        await _require_deciders(definition, lines, scope)
        bound = {definition.name, *names_in(App("all", tuple(definition.terms)))}
        imports = await imports_for(
            lines, bound | {each.name for each in definition.parameters}, scope, edited
        )
    lines = list(map(imports.resolve, lines))
    if is_untrusted(definition):
        _refuse(objection("\n".join(lines), "definition"))
    is_first = under and all(draft.edits[-1].span.end != insertion.offset for draft in earlier)
    comment = _commented(legend(definition)) if is_first else _commented(docstring(definition), "| ")
    text = "\n".join([*comment, *lines])
    follows = any(len(draft.edits) > 1 for draft in earlier)
    placed = insertion.edits(imports.lines, text if is_first else f"\n{text}", follows)
    return Draft(definition.name, text, (*imports.extensions, *placed))


async def _require_deciders(definition: NewDefinition, lines: Sequence[str], scope: Scope) -> None:
    words = set(re.split(r"[\s()]+", " ".join(lines)))
    used = [each for each in definition.constants if each != definition.name and decider_of(each) in words]
    origins = await scope.origins(map(decider_of, used)) if used else {}
    if lacking := next((each for each in used if not origins[decider_of(each)]), None):
        raise undecided(lacking)


def _refuse(*objections: str | None) -> None:
    if reason := next(filter(None, objections), None):
        raise Refused(f"The guard refuses the definition: {reason}")


def _end(document: Document) -> Insertion:
    """At the module's own margin, however deep its last line stands."""
    end, header = len(document.text.rstrip()), outline_of(document).header
    insertion = insertion_after(document, Span(end, end))
    if insertion.fence or not header:
        return insertion
    return replace(insertion, column=header.body[0].column if header.body else header.column, owner=header)


def _commented(paragraphs: str, mark: str = "") -> list[str]:
    """Nothing in a line comment can end it, but it could end a literate file's code."""
    safe = paragraphs.replace("```", "`").replace("\\end{code}", "").replace("#+end_src", "")
    lines = (line for paragraph in (mark + safe).split("\n\n") for line in wrapped(paragraph, _WIDTH - 3))
    return [f"-- {line}" for line in lines] if paragraphs else []
