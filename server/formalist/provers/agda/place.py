"""The place of one comment, where statements are drafted and checked."""

from collections.abc import Sequence

from formalist.lexicon.concepts import Lexicon, Library
from formalist.provers.agda.checking import HOLE, check_drafts
from formalist.provers.agda.imports import imports_for
from formalist.provers.agda.insertion import insertion_after
from formalist.provers.agda.names import statement_name
from formalist.provers.agda.outline import Outline, outline_of
from formalist.provers.agda.printer import Printer
from formalist.provers.agda.proposition import names_in, proposition
from formalist.provers.agda.scope import Scope, library_names
from formalist.provers.agda.session import Session
from formalist.provers.agda.tokens import KEYWORDS
from formalist.provers.agda.vocabulary import Vocabulary, vocabulary_at
from formalist.provers.protocols import Comment, Draft, Inexpressible, Verdict
from formalist.statement.source import Document, Edit
from formalist.statement.terms import Term, fresh_name
from formalist.statement.tree import Statement

_WIDTH = 80
_DEEPEST_ALIGNMENT = 24


class AgdaPlace:
    def __init__(self, scope: Scope, prose: str, vocabulary: Vocabulary) -> None:
        self._scope, self._prose, self._notation = scope, prose, vocabulary.notation
        self.variables, self.definitions = vocabulary.variables, vocabulary.definitions

    @classmethod
    async def at(cls, session: Session, document: Document, comment: Comment) -> "AgdaPlace":
        scope = Scope(session, insertion_after(document, comment.span))
        async with session.turn():
            await scope.enter()
            return cls(scope, comment.prose, await vocabulary_at(scope))

    async def draft(self, statement: Statement, lexicon: Lexicon, earlier: Sequence[Draft] = ()) -> Draft:
        scope, insertion = self._scope, self._scope.insertion
        term = proposition(statement, self._prose, self._notation.carrier)
        edited = outline_of(insertion.document.edited(_edits(earlier)))
        async with scope.session.turn():
            parts = await self._print(term, lexicon)
            await scope.probe(_edits(earlier))
            imports = await imports_for(parts, names_in(term), scope, edited)
            parts = [imports.resolve(part) for part in parts]
            equality = "≈" if any(" ≈ " in part for part in parts) else "≡"
            name = await self._unused(statement_name(term, lexicon, equality), edited, parts)
        text = f"{_signature(name, parts, _WIDTH - insertion.column)}\n{name} = {HOLE}"
        follows = any(len(draft.edits) > 1 for draft in earlier)
        return Draft(name, text, (*imports.extensions, *insertion.edits(imports.lines, text, follows)))

    async def check(self, drafts: Sequence[Draft], earlier: Sequence[Draft] = ()) -> list[Verdict]:
        async with self._scope.session.turn():
            return await check_drafts(self._scope, drafts, _edits(earlier))

    async def _print(self, term: Term, lexicon: Lexicon) -> list[str]:
        """Names that Agda was not asked about are first assumed to exist, and then looked up together."""
        session = self._scope.session
        library: Library = "agda_stdlib" if session.project.has_standard_library else "agda"
        assumed: list[str] = []

        def exists(name: str) -> bool:
            if name not in session.library_names:
                assumed.append(name)
            return session.library_names.get(name, name) is not None

        while True:
            try:
                parts = Printer(lexicon, library, self._notation, exists).signature(term)
            except Inexpressible:
                if not assumed:
                    raise
            if not assumed:
                return parts
            await library_names(session, assumed)
            assumed.clear()

    async def _unused(self, name: str, edited: Outline, parts: Sequence[str]) -> str:
        taken = {*KEYWORDS, *(token.text for token in edited.tokens), *" ".join(parts).split()}
        while True:
            choice = fresh_name([name, f"{name}′", f"{name}″"], taken)
            if not (await self._scope.origins([choice]))[choice]:
                return choice
            taken.add(choice)


def _edits(drafts: Sequence[Draft]) -> list[Edit]:
    return [edit for draft in drafts for edit in draft.edits]


def _signature(name: str, parts: Sequence[str], width: int) -> str:
    """Lines break after arrows."""
    lines = [f"{name} : {parts[0]}"]
    indentation = len(name) + 3 if len(name) + 3 <= _DEEPEST_ALIGNMENT else 2
    for part in parts[1:]:
        lines[-1] += " →"
        if len(lines[-1]) + len(part) + 1 > width:
            lines.append(" " * indentation + part)
        else:
            lines[-1] += f" {part}"
    return "\n".join(lines)
