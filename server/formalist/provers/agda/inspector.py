"""Agda's `Inspector`. It reads the load that the diagnostics made, and so checks nothing again."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from formalist.lexicon.files import builtin
from formalist.provers.agda.declarations import Reader, Written, written_in
from formalist.provers.agda.literate import without
from formalist.provers.agda.outline import opens_documentation, outline_of
from formalist.provers.agda.place import AgdaPlace, drafted_type
from formalist.provers.agda.process import quoted
from formalist.provers.agda.reports import diagnose
from formalist.provers.agda.session import Load, Session
from formalist.provers.agda.sites import Sources
from formalist.provers.agda.tokens import module_of
from formalist.provers.inspection import Elaborated, Heading
from formalist.provers.markup import wrapped
from formalist.provers.protocols import Comment, Inexpressible
from formalist.statement.source import Document, Edit, FormalistError, Span
from formalist.statement.terms import App, Const, Term, map_children, substitute, subterms
from formalist.statement.tree import Conclusion, Definition, Statement, rewritten
from formalist.statement.types import UNKNOWN

WIDTH = 80
_MOST_CUTS = 3
_FEW = 3


class AgdaInspector:
    def __init__(self, session_of: Callable[[Document], Awaitable[Session]]) -> None:
        self._session_of = session_of
        self._reader: Reader | None = None
        self._known: dict[Span, Elaborated] = {}
        """What it has read, by the span of the name."""

    def headings(self, document: Document) -> list[Heading]:
        return [Heading(each.name.span, each.declaration.comment is not None) for each in _written(document)]

    async def elaborated(self, document: Document, within: Sequence[Span] | None = None) -> list[Elaborated]:
        wanted = [
            each for each in _written(document) if within is None or any(map(each.span.touches, within))
        ]
        if not wanted:
            return []
        session = await self._session_of(document)
        async with session.turn():
            load, end = await _checked(session, document)
            if self._reader is None or self._reader.load is not load:
                sources = Sources(session.mirror, await session.builtins())
                self._reader, self._known = Reader(load, sources), {}
            reader, known = self._reader, self._known
            places = {each.name.span for each in wanted if each.name.span.end <= end}
            unread = places - known.keys()
            new = [each for each in _written(load.document) if each.name.span in unread]
            found = [reader.elaborated(each) for each in new]
            printed = await _printed(session, [each.name for each in found if _lacks_a_type(each)])
            for written, each in zip(new, found, strict=True):
                known[each.name_span] = (
                    reader.elaborated(written, printed[each.name]) if each.name in printed else each
                )
            return [known[place] for place in sorted(places & known.keys())]

    async def definitions(self, document: Document, declaration: Elaborated) -> Sequence[Definition]:
        """Asking takes a load of its own, which a statement in concepts alone does not need."""
        return (await self._place(document, declaration)).definitions if declaration.constants else ()

    async def expanded(self, document: Document, declaration: Elaborated) -> Elaborated:
        """Definitions in the same file are expanded."""
        while spans := [
            each.name.span
            for each in _written(document)
            if each.name.text in declaration.own and each.span.end <= declaration.span.start
        ]:
            known = [each for each in await self._named(document, spans) if _is_expandable(each, declaration)]
            if (opened := _opened(declaration, known)) is declaration:
                break
            declaration = opened
        return declaration

    async def provable(
        self, document: Document, goals: Sequence[tuple[Elaborated, Statement]]
    ) -> list[bool | None]:
        """Agda has no quick automation, so only what holds by assumption or by `refl` is found."""
        return [all(_is_immediate(each.term, goal) for each in goal.conclusions) or None for _, goal in goals]

    async def signature(self, document: Document, declaration: Elaborated, statement: Statement) -> str:
        draft = await (await self._place(document, declaration)).draft(statement, builtin())
        if len(draft.edits) > 1 or draft.edits[0].text.count("import "):
            raise Inexpressible("It needs an import that the file lacks.")
        return f" : {drafted_type(draft)}"

    async def phrase(self, document: Document, declaration: Elaborated, term: Term) -> str:
        bound = tuple(replace(variable, in_scope=True) for variable in declaration.statement.variables)
        signature = await self.signature(document, declaration, Statement(bound, (Conclusion(term),)))
        return signature.removeprefix(" : ")

    async def documented(self, document: Document, declaration: Elaborated, prose: str) -> Edit:
        """In line comments, which no text can end early."""
        text, old = document.text, declaration.comment and declaration.comment.span
        start = old.start if old else declaration.span.start
        line = text.rfind("\n", 0, start) + 1
        indent = " " * (len(text[line:start]) - len(text[line:start].lstrip(" ")))
        bar = "| " if not old or opens_documentation(old.of(text)) else ""
        lines = wrapped(prose, WIDTH - len(indent) - len("-- | "))
        comment = f"-- {bar}" + f"{document.newline}{indent}-- ".join(lines)
        return Edit(old, comment) if old else Edit(Span(line, line), indent + comment + document.newline)

    async def _named(self, document: Document, spans: Sequence[Span]) -> list[Elaborated]:
        """Even a load that Agda holds costs a look at every import, so it is asked only for what is new."""
        if self._reader and self._reader.load.document == document and self._known.keys() >= set(spans):
            return [self._known[span] for span in spans]
        return await self.elaborated(document, spans)

    async def _place(self, document: Document, declaration: Elaborated) -> AgdaPlace:
        above, comment = comment_above(document, declaration.span.start)
        return await AgdaPlace.at(await self._session_of(document), above, comment)


def comment_above(document: Document, start: int) -> tuple[Document, Comment]:
    """An empty comment where a declaration starts, in the file up to there."""
    line = document.text.rfind("\n", 0, start) + 1
    indent = document.text[line:start]
    if indent.strip():
        raise Inexpressible("The declaration does not start its line.")
    above = Document(document.path, f"{document.text[:line]}{indent}-- |{document.newline}")
    above = above if outline_of(above).regions[-1].end == len(above.text) else document
    return above, Comment(Span(start, start + len("-- |")), "    ", "other")


@lru_cache(maxsize=4)
def _written(document: Document) -> Sequence[Written]:
    return written_in(outline_of(document))


async def _checked(session: Session, document: Document) -> tuple[Load, int]:
    """A load that went through, and where its code ends: Agda stops at an error, so the rest is cut off."""
    end = len(document.text)
    for _ in range(_MOST_CUTS):
        load = await session.load(document, highlighted=True)
        if not load.stopped:
            return load, end
        error, outline = diagnose(load, session.mirror)[0], outline_of(document)
        starts = (each.span.start for each in outline.declarations if each.span.start <= error.span.start)
        end = max((start for start in starts if start < end), default=0)
        holder = next((each for each in _written(document) if each.span.start <= end < each.span.end), None)
        end = holder.declaration.span.start if holder else end
        document = without(document, outline.code_from(end))
    raise FormalistError(f"Agda stops early in {document.path.name}: {error.message}")


async def _printed(session: Session, names: Sequence[str]) -> dict[str, str]:
    """Listing a module costs about as much as asking for a few of its names."""
    printed: dict[str, str] = {}
    for module in {module_of(name) for name in names} if len(names) > _FEW else ():
        [answer] = await session.ask(f"Cmd_show_module_contents_toplevel AsIs {quoted(module)}")
        printed |= {
            f"{module}.{each['name']}".lstrip("."): each["term"] for each in answer.get("contents", ())
        }
    missing = [name for name in names if name not in printed]
    answers = await session.ask(*(f"Cmd_infer_toplevel AsIs {quoted(name)}" for name in missing))
    printed |= {name: each["expr"] for name, each in zip(missing, answers, strict=True) if "expr" in each}
    return {name: printed[name] for name in names if name in printed}


def _lacks_a_type(declaration: Elaborated) -> bool:
    return any(UNKNOWN in subterms(variable.type) for variable in declaration.statement.variables)


def _is_expandable(definition: Elaborated, user: Elaborated) -> bool:
    """Its module's parameters must mean the same to both."""
    return bool(definition.value) and definition.name in user.own and set(definition.scope) <= set(user.scope)


def _opened(declaration: Elaborated, definitions: Sequence[Elaborated]) -> Elaborated:
    known = {each.name: each for each in definitions}

    def opened(term: Term) -> Term:
        term = map_children(term, opened)
        if isinstance(term, Const) and (definition := known.get(term.name)) and definition.value:
            names = [each.name for each in definition.statement.variables if not each.in_scope]
            if len(names) == len(term.args):
                return substitute(definition.value, dict(zip(names, term.args, strict=True)))
        return term

    statement = rewritten(declaration.statement, opened)
    value = declaration.value and opened(declaration.value)
    if (statement, value) == (declaration.statement, declaration.value):
        return declaration
    return replace(
        declaration,
        statement=statement,
        value=value,
        constants=tuple({c.name: c for each in (declaration, *definitions) for c in each.constants}.values()),
        own=declaration.own.union(*(each.own for each in definitions)),
        notations={k: v for each in (declaration, *definitions) for k, v in each.notations.items()},
    )


def _is_immediate(claim: Term, goal: Statement) -> bool:
    is_reflexive = isinstance(claim, App) and claim.concept == "eq" and claim.args[0] == claim.args[1]
    return is_reflexive or any(premise.term == claim for premise in goal.premises)
