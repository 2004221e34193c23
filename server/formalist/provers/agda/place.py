"""The place of one comment, where statements are drafted and checked."""

from collections.abc import Callable, Sequence
from functools import cached_property

from formalist.lexicon.concepts import Lexicon, Library
from formalist.provers import untrusted
from formalist.provers.agda import verbatim
from formalist.provers.agda.catalog import AgdaCatalog
from formalist.provers.agda.checking import HOLE, check_drafts
from formalist.provers.agda.guard import is_plain_name, objection
from formalist.provers.agda.imports import imports_for
from formalist.provers.agda.insertion import Insertion, insertion_after
from formalist.provers.agda.names import statement_name
from formalist.provers.agda.outline import Outline, outline_of
from formalist.provers.agda.phrases import MARK
from formalist.provers.agda.printer import Printer
from formalist.provers.agda.process import AgdaDied, AgdaTimedOut
from formalist.provers.agda.proposition import AS_TYPE, names_in, proposition
from formalist.provers.agda.repairs import repairs
from formalist.provers.agda.scope import Scope, look_up
from formalist.provers.agda.session import Session
from formalist.provers.agda.surroundings import surroundings
from formalist.provers.agda.tokens import KEYWORDS
from formalist.provers.agda.vocabulary import Vocabulary, vocabulary_at
from formalist.provers.protocols import (
    CheckedClause,
    Comment,
    Draft,
    Fragment,
    Inexpressible,
    Refused,
    Repair,
    Surroundings,
    Verdict,
)
from formalist.provers.untrusted import AnyClause
from formalist.statement.source import Document, Edit, FormalistError
from formalist.statement.terms import Term, Verbatim, app, fresh_name, subterms
from formalist.statement.tree import Assumption, Conclusion, LocalDefinition, Premise, Statement, content

_WIDTH = 80
_DEEPEST_ALIGNMENT = 24


class AgdaPlace:
    def __init__(self, scope: Scope, prose: str, vocabulary: Vocabulary) -> None:
        self.scope, self._prose, self._notation = scope, prose, vocabulary.notation
        self.variables, self.definitions = vocabulary.variables, vocabulary.definitions
        self.catalog, self._vocabulary = AgdaCatalog(scope), vocabulary

    @classmethod
    async def at(
        cls, session: Session, document: Document, comment: Comment, last: "AgdaPlace | None" = None
    ) -> "AgdaPlace":
        return await cls.of(session, insertion_after(document, comment.span), comment.prose, last)

    @classmethod
    async def of(
        cls, session: Session, insertion: Insertion, prose: str, last: "AgdaPlace | None" = None
    ) -> "AgdaPlace":
        """The comments of a run have one vocabulary, so the `last` place may save this one a load."""
        scope = Scope(session, insertion)
        async with session.turn():
            if last and await scope.follow(last.scope):
                return cls(scope, prose, last._vocabulary)
            await scope.enter()
            return cls(scope, prose, await vocabulary_at(scope))

    @cached_property
    def surroundings(self) -> Surroundings:
        return surroundings(self.scope.insertion)

    async def vet(self, fragment: Fragment, texts: Sequence[str]) -> list[str | None]:
        return [objection(text, fragment) for text in texts]

    async def spell(self, terms: Sequence[Term], lexicon: Lexicon) -> list[str]:
        async with self.scope.session.turn():
            return [await self._spell(term, lexicon) for term in terms]

    async def check_clauses(self, statement: Statement, lexicon: Lexicon) -> list[CheckedClause]:
        """Agda stops at its first error, so a statement that fails is built up clause by clause."""
        statement = verbatim.on_one_line(statement)
        clauses = statement.clauses
        async with self.scope.session.turn():
            results = [
                await self._shown(clause, refusal, lexicon)
                for clause, refusal in zip(clauses, _refusals(statement), strict=True)
            ]
            is_vetted = all(result.status == "elaborates" for result in results)
            is_whole = is_vetted and statement.conclusions
            if is_whole and (await self._verdict(statement, lexicon)).status == "elaborates":
                return results
            context: list[Assumption] = []
            for index, clause in enumerate(clauses):
                if results[index].status == "elaborates" and not untrusted.is_declared(clause):
                    verdict = await self._verdict(_ending_in(clause, context), lexicon)
                    results[index] = CheckedClause(results[index].text, verdict.status, verdict.message)
                if results[index].status == "elaborates" and not isinstance(clause, Conclusion):
                    context.append(clause)
        return untrusted.without_echoes(clauses, results, verbatim.words)

    async def repairs(self, failed: CheckedClause) -> list[Repair]:
        return await repairs(failed, self.scope, self.catalog)

    async def draft(
        self,
        statement: Statement,
        lexicon: Lexicon,
        earlier: Sequence[Draft] = (),
        *,
        name: str = "",
        attributes: Sequence[str] = (),
    ) -> Draft:
        if attributes:
            raise Refused("Agda's theorems carry no attributes.")
        statement = verbatim.on_one_line(statement)
        if untrusted.is_untrusted(statement) and (refusal := next(filter(None, _refusals(statement)), None)):
            raise Refused(f"The guard refuses a clause: {refusal}")
        async with self.scope.session.turn():
            return await self._draft(statement, lexicon, earlier, name if is_plain_name(name) else "")

    async def check(self, drafts: Sequence[Draft], earlier: Sequence[Draft] = ()) -> list[Verdict]:
        async with self.scope.session.turn():
            return await check_drafts(self.scope, drafts, _edits(earlier))

    async def _draft(
        self, statement: Statement, lexicon: Lexicon, earlier: Sequence[Draft], name: str
    ) -> Draft:
        scope, insertion = self.scope, self.scope.insertion
        plain = proposition(statement, self._prose, self._notation.carrier)
        tagged = await verbatim.with_library_names(statement, scope)
        term = proposition(tagged, self._prose, self._notation.carrier)
        edited = outline_of(insertion.document.edited(_edits(earlier)))
        parts = await self.printed(lexicon, lambda printer: printer.signature(term))
        await scope.probe(_edits(earlier))
        imports = await imports_for(parts, names_in(plain), scope, edited)
        parts = [imports.resolve(part) for part in parts]
        if untrusted.is_untrusted(statement) and (refusal := objection(" → ".join(parts), "term")):
            raise Refused(f"The guard refuses the statement: {refusal}")
        if not name:
            name = statement_name(plain, lexicon, "≈" if any(" ≈ " in part for part in parts) else "≡")
            name = name if is_plain_name(name) else "statement"
        name = await self.unused(name, edited, parts)
        text = f"{_signature(name, parts, _WIDTH - insertion.column)}\n{name} = {HOLE}"
        follows = any(len(draft.edits) > 1 for draft in earlier)
        return Draft(name, text, (*imports.extensions, *insertion.edits(imports.lines, text, follows)))

    async def _verdict(self, statement: Statement, lexicon: Lexicon) -> Verdict:
        try:
            draft = await self._draft(statement, lexicon, (), "formalist-clause")
        except (AgdaDied, AgdaTimedOut) as error:
            return Verdict("not checked", str(error))
        except (Inexpressible, FormalistError) as error:
            return Verdict("failed", str(error))
        [verdict] = await check_drafts(self.scope, [draft], ())
        return verdict

    async def _shown(self, clause: AnyClause, refusal: str | None, lexicon: Lexicon) -> CheckedClause:
        """It `elaborates` if there is nothing against asking Agda."""
        written = " ".join(untrusted.pieces(clause))
        if refusal:
            return CheckedClause(written, "refused", refusal)
        try:
            return CheckedClause(await self._spell(content(clause), lexicon), "elaborates")
        except Inexpressible:
            # In its statement it may yet be expressible, as the type of a setoid's elements is.
            return CheckedClause(written, "elaborates")

    async def _spell(self, term: Term, lexicon: Lexicon) -> str:
        if any(isinstance(part, Verbatim) and "\x01" in part.text for part in subterms(term)):
            raise Refused("The guard refuses a clause: it has an invisible character.")
        [text] = await self.printed(lexicon, lambda printer: [printer.text(term)])
        if not MARK.search(text):
            return text
        await self.scope.probe()
        outline = outline_of(self.scope.insertion.document)
        return (await imports_for([text], names_in(term), self.scope, outline)).resolve(text)

    async def printed(self, lexicon: Lexicon, write: Callable[[Printer], list[str]]) -> list[str]:
        """Names that Agda was not asked about are first assumed to exist, and then looked up together."""
        session = self.scope.session
        library: Library = "agda_stdlib" if session.project.has_standard_library else "agda"
        assumed: list[str] = []

        def exists(name: str) -> bool:
            if name not in session.library_names:
                assumed.append(name)
            return session.library_names.get(name, name) is not None

        while True:
            try:
                parts = write(Printer(lexicon, library, self._notation, exists))
            except Inexpressible:
                if not assumed:
                    raise
            if not assumed:
                return parts
            await look_up(session, assumed)
            assumed.clear()

    async def unused(self, name: str, edited: Outline, parts: Sequence[str]) -> str:
        taken = {*KEYWORDS, *(token.text for token in edited.tokens), *" ".join(parts).split()}
        while True:
            choice = fresh_name([name, f"{name}′", f"{name}″"], taken)
            if not (await self.scope.origins([choice]))[choice]:
                return choice
            taken.add(choice)


def drafted_type(draft: Draft) -> str:
    """On one line, without the name and the clause."""
    return " ".join(draft.text.rpartition("\n")[0].partition(" : ")[2].split())


def _refusals(statement: Statement) -> list[str | None]:
    clauses = statement.clauses
    words = {word for clause in clauses for text in untrusted.pieces(clause) for word in verbatim.words(text)}
    return [verbatim.objection_to(clause, words) for clause in clauses]


def _ending_in(clause: AnyClause, context: Sequence[Assumption]) -> Statement:
    if isinstance(clause, LocalDefinition):
        return Statement((*context, clause), (Conclusion(app(AS_TYPE, Verbatim("Set"))),))
    term = content(clause)
    is_claim = isinstance(clause, Premise | Conclusion)
    return Statement(
        tuple(context), (Conclusion(term if is_claim else app(AS_TYPE, term), origin=clause.origin),)
    )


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
