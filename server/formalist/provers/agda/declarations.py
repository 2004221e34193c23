"""`Elaborated` declarations from a loaded Agda file: each signature as written, with Agda's own names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import takewhile

from formalist.provers.agda.highlighting import Highlighting, Meaning
from formalist.provers.agda.mixfix import (
    ANONYMOUS,
    INSTANCE,
    Binding,
    Items,
    Parser,
    Word,
    nested,
    notation,
    unresolved,
)
from formalist.provers.agda.outline import GROUPS, Declaration, Outline
from formalist.provers.agda.patterns import Matcher
from formalist.provers.agda.proposition import names_in
from formalist.provers.agda.session import Load
from formalist.provers.agda.signatures import Signatures
from formalist.provers.agda.sites import Sources
from formalist.provers.agda.terms import LEVEL, Locals, Typer
from formalist.provers.agda.tokens import Token, short_name, tokenize
from formalist.provers.inspection import Elaborated
from formalist.provers.protocols import Comment
from formalist.statement.source import Span
from formalist.statement.terms import Const, Term, Var, Verbatim, free_names, map_children, operands, subterms
from formalist.statement.tree import (
    Assumption,
    Conclusion,
    Definition,
    Instance,
    Premise,
    Statement,
    Variable,
)
from formalist.statement.types import PROP, TYPE, UNKNOWN

_HOLDERS = GROUPS | {"module", "postulate"}
_PASSES = 3
_NUMBERED = re.compile(r"(?<=[\s(])([A-Z]\w*?)₁(?=[\s)])")


@dataclass(frozen=True, slots=True)
class Written:
    """One name of a signature, or a `data` or `record`."""

    name: Token
    declaration: Declaration
    clauses: Sequence[Declaration]

    @property
    def span(self) -> Span:
        first = self.declaration.comment or self.declaration.span
        return Span(first.start, (self.clauses or [self.declaration])[-1].span.end)

    @property
    def modules(self) -> list[Declaration]:
        """Those around it, the outermost first."""
        return [outer for outer in reversed(self.declaration.ancestors) if outer.kind == "module"]


@lru_cache(maxsize=8)
def written_in(outline: Outline) -> Sequence[Written]:
    found = []
    for block in (outline.top, *(each.body for each in outline.declarations if each.body and _holds(each))):
        clauses: list[Declaration] = []
        for item in block:
            if (kind := item.kind) == "clause":
                clauses.append(item)
            elif kind != "pragma":
                clauses = []
                if kind in ("signature", "data", "record") and ":" in item.words:
                    names = item.head[: len(item.names)] if kind == "signature" else item.head[1:2]
                    found += [Written(name, item, clauses) for name in names]
    return sorted(found, key=lambda each: each.name.span)


def _holds(declaration: Declaration) -> bool:
    return all(each.kind in _HOLDERS for each in (declaration, *declaration.ancestors))


class Reader:
    def __init__(self, load: Load, sources: Sources) -> None:
        self.load, self._sources = load, sources
        self._names = Highlighting(load, sources)
        self._outline = self._names.outline
        self._definitions: dict[tuple[str, Meaning], Definition] = {}

    def elaborated(self, written: Written, printed: str = "") -> Elaborated:
        """`printed` is the type as Agda prints it, for the variables that have no annotation."""
        parser = Parser(self._outline.text)
        typer = Typer(Matcher(parser, self._sources), lambda const: self._described(const, parser))
        head = list(takewhile(lambda token: token.text != "where", written.declaration.head))
        after_name = head[len(written.declaration.names) + (written.declaration.kind != "signature") :]
        items = self._items(after_name)
        colon = next((index for index, item in enumerate(items) if item.text == ":"), len(items))
        inner, rest = parser.telescope(items[colon + 1 :])
        own, result = [*parser.bindings(items[:colon]), *inner], parser.expression(rest)
        own, body = self._with_clause(written, own, parser)
        outer = [each for module in self._modules(written) for each in self._parameters(module, parser)]
        outer = [*self._generalized([*(each.domain for each in (*outer, *own)), result], parser), *outer]
        for _ in range(_PASSES):
            learned = len(typer.inferred)
            statement, value = _typed(typer, outer, own, result, body)
            if len(typer.inferred) == learned:
                break
        if printed:
            typer.stated = self._stated(printed, {each.name for each in (*outer, *own)})
            statement, value = _typed(typer, outer, own, result, body)
        is_theorem = written.declaration.kind == "signature" and typer.is_proposition(statement.claim)
        comment, span = written.declaration.comment, written.span
        terms = [statement.as_term(), *([value] if value and not is_theorem else [])]
        used = {part.name for term in terms for part in subterms(term) if isinstance(part, Const)}
        has_hole = any(span.start <= hole.start < span.end for hole in self._outline.holes)
        return Elaborated(
            ".".join([*self._outline.module_path(written.declaration), written.name.text]),
            "theorem" if is_theorem else "definition",
            span,
            written.name.span,
            Span(head[-len(after_name) - 1].span.end, head[-1].span.end),
            Comment(comment, self._outline.prose(comment), "other") if comment else None,
            statement,
            None if is_theorem else value,
            proved=not has_hole and not written.declaration.is_inside("postulate"),
            scope=tuple(variable for variable in statement.variables if variable.in_scope),
            constants=tuple(each for name, each in typer.constants.items() if name in used),
            own=frozenset(
                name for name in used & parser.meanings.keys() if parser.meanings[name].site.is_own
            ),
            notations={
                name: text for name in (*parser.meanings, written.name.text) if (text := notation(name))
            },
        )

    @cached_property
    def _vocabulary(self) -> dict[str, Meaning | None]:
        """What each word means in this file, or nothing if that varies."""
        found: dict[str, Meaning | None] = {}
        for token in self._outline.tokens:
            if (meaning := self._names.meaning(token)) and not meaning.is_variable:
                found[token.text] = meaning if found.get(token.text, meaning) == meaning else None
        return found

    def _printed(self, word: str) -> Meaning | None:
        """Agda also prints names that the file never writes."""
        if word not in self._vocabulary:
            sites = self._names.imported(word) if word[0].isalpha() else []
            self._vocabulary[word] = Meaning(sites[0]) if len(sites) == 1 else None
        return self._vocabulary[word]

    def _items(self, tokens: Iterable[Token]) -> Items:
        return nested(Word(token.text, token.span, self._names.meaning(token)) for token in tokens)

    def _modules(self, written: Written) -> list[Declaration]:
        """The top module's declarations need not be indented under it."""
        header, modules = self._outline.header, written.modules
        return modules if header is None or header in modules else [header, *modules]

    def _parameters(self, module: Declaration, parser: Parser) -> list[Binding]:
        return list(parser.bindings(self._items(module.head[2:-1])))

    def _generalized(self, terms: Sequence[Term], parser: Parser) -> list[Binding]:
        """The `variable`s that the terms mention, each after those that its type does."""
        found: dict[str, Binding] = {}
        for name in (name for term in terms for name in free_names(term)):
            site = parser.meanings[name].site if name in parser.meanings else None
            declaration = site and site.declaration
            if not site or not declaration or not declaration.is_inside("variable"):
                continue
            tokens = declaration.head[len(declaration.names) + 1 :]
            domain = parser.expression(self._items(tokens)) if site.outline is self._outline else UNKNOWN
            found |= {
                each.name: each for each in self._generalized([domain], parser) if each.name not in found
            }
            found.setdefault(name, Binding(name, domain, Span(-len(found) - 1, 0), is_explicit=False))
        return list(found.values())

    def _with_clause(
        self, written: Written, own: list[Binding], parser: Parser
    ) -> tuple[list[Binding], Term | None]:
        """A lone clause over variables names the parameters, and gives the value unless it recurses."""
        clause = written.clauses[0] if len(written.clauses) == 1 else None
        if clause is None or clause.body is not None or "=" not in clause.words:
            return own, None
        equals, name = clause.words.index("="), written.name.text
        left, right = (
            parser.expression(self._items(side)) for side in (clause.head[:equals], clause.head[equals + 1 :])
        )
        explicit = [index for index, each in enumerate(own) if each.is_explicit]
        if not isinstance(left, Const) or left.name != name or len(left.args) != len(explicit):
            return own, None
        if any(isinstance(part, Const) and part.name == name for part in subterms(right)):
            return own, None
        named = list(own)
        for index, arg in zip(explicit, left.args, strict=True):
            if not isinstance(arg, Var) or own[index].name not in (ANONYMOUS, arg.name):
                return own, None
            if any(each.name == arg.name for each in own if each is not own[index]):
                # The pattern hides a variable of the signature, which the claim still means.
                return own, None
            named[index] = replace(own[index], name=arg.name, span=arg.span or clause.span)
        return named, right

    def _stated(self, printed: str, variables: set[str]) -> dict[str, Term]:
        """Agda may have numbered a module's parameter, to tell it from a copy of itself."""
        printed = _NUMBERED.sub(
            lambda word: word[1] if word[1] in variables and word[0] not in variables else word[0], printed
        )
        own = Parser(printed)
        typer = Typer(Matcher(own, self._sources), lambda const: self._described(const, own))
        words = (
            Word(token.text, token.span, None if token.text in variables else self._printed(token.text))
            for token in tokenize(printed)
        )
        stated: dict[str, Term] = {}
        scope: Locals = {}
        for each in own.telescope(nested(words))[0]:
            _, domain, scope = typer.bind(each.name, each.domain, each.span, scope)
            if each.domain.span and not all(name in scope for name in free_names(each.domain)):
                domain = _unparsed_type(each.domain.span.of(printed))
                scope = {**scope, each.name: (each.name, domain, None)}
            stated.setdefault(each.name, _without_spans(domain))
        return stated

    def _described(self, const: Const, parser: Parser) -> Definition:
        meaning = parser.by_place[const.span]
        if (const.name, meaning) not in self._definitions:
            self._definitions[const.name, meaning] = _definition(const.name, meaning)
        return self._definitions[const.name, meaning]


def _definition(name: str, meaning: Meaning) -> Definition:
    site, unknown = meaning.site, Definition(name, (), UNKNOWN)
    if site.outline is None or site.declaration is None:
        return unknown
    outline, declaration = site.outline, site.declaration
    if declaration.kind == "signature" or declaration.words[2:3] == [":"]:
        types = (
            [each for each in outline.declarations if each.kind in ("data", "record")] if site.is_own else []
        )
        reader = Signatures(name for each in types for name in each.names)
        words = takewhile("where".__ne__, declaration.words[declaration.words.index(":") + 1 :])
        found = reader.definition(name, " ".join(words)) or unknown
    else:
        found = replace(unknown, parameters=tuple(_levels(declaration)))
    return replace(found, documentation=outline.documentation(declaration))


def _levels(header: Declaration) -> Iterator[Variable]:
    """The explicit parameters of a `data` or `record`. Those that its sort mentions are universe levels."""
    items = unresolved(header.head[2:])
    words = " ".join(header.words).rpartition(" Set ")[2].split()
    for each in Parser("").bindings(list(takewhile(lambda item: item.text != ":", items))):
        if each.is_explicit:
            yield Variable(each.name, LEVEL if each.name in words and each.domain == UNKNOWN else UNKNOWN)


def _unparsed_type(printed: str) -> Term:
    text = " ".join(printed.split())
    if short_name(text) == "Level":
        return LEVEL
    return TYPE if text.split()[0] == "Set" and "→" not in text else Verbatim(text)


def _without_spans(term: Term) -> Term:
    return replace(map_children(term, _without_spans), span=None)


def _is_mentioned(name: str, terms: Iterable[Term]) -> bool:
    return name not in (ANONYMOUS, INSTANCE) and any(name in names_in(term) for term in terms)


def _typed(
    typer: Typer, outer: Sequence[Binding], own: Sequence[Binding], result: Term, body: Term | None
) -> tuple[Statement, Term | None]:
    bindings = [*outer, *own]
    scope: Locals = {}
    context: list[Assumption] = []
    for index, each in enumerate(bindings):
        name, domain, inner = typer.bind(each.name, each.domain, each.span, scope)
        later = [result, *(other.domain for other in bindings[index + 1 :])]
        if domain == LEVEL:
            scope = inner
        elif typer.is_proposition(domain) and not _is_mentioned(each.name, later):
            context += [Premise(part, span=part.span, origin="prover") for part in operands("and", domain)]
        elif each.name == INSTANCE:
            context.append(Instance(domain, span=domain.span, origin="prover"))
        else:
            in_scope, scope = index < len(outer), inner
            span = None if in_scope or each.name == ANONYMOUS else each.span
            context.append(Variable(name, domain, in_scope, span=span, origin="prover"))
    claim = typer.term(result, scope)
    parameters = (each for each in context if isinstance(each, Variable) and not each.in_scope)
    if claim == TYPE and any(each.type != TYPE for each in parameters):
        claim = PROP
    conclusions = tuple(Conclusion(part, span=part.span, origin="prover") for part in operands("and", claim))
    return Statement(tuple(context), conclusions), body and typer.term(body, scope)
