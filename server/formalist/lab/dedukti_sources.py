"""The declarations of Dedukti files, typed for the other languages.

Numbers in Informath's encoding are a mathematician's, with exact subtraction and division, so the passes that
type prose also place the casts here.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from formalist.lab.corpus import Item
from formalist.lexicon.concepts import Concept, Language, Lexicon
from formalist.lexicon.files import builtin
from formalist.lexicon.project import lexicon_at
from formalist.lexicon.signatures import type_text
from formalist.lexicon.vocabulary import concept_name
from formalist.prose.elaboration.statements import elaborate
from formalist.prose.readings import Unreadable
from formalist.prose.writer.variants import Variants
from formalist.provers.dedukti.encoding import BARE, FUNCTIONS, PROOF_OF, SAME_AT, SAME_SET
from formalist.provers.dedukti.printer import DeduktiExporter
from formalist.provers.dedukti.reader import Reader
from formalist.provers.dedukti.syntax import entries
from formalist.provers.exporting import Declaration
from formalist.provers.protocols import Inexpressible
from formalist.statement.source import FormalistError
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Const,
    Num,
    Term,
    Var,
    app,
    children,
    free_names,
    map_children,
    subterms,
)
from formalist.statement.tree import Conclusion, Definition, Statement, Variable
from formalist.statement.types import PROP, TYPE, UNKNOWN, function, set_of

_HOLDER = "the value"
"""A predicate that is applied to a definition's body, so that the body is typed as a claim is."""


class DeduktiSource:
    def __init__(self) -> None:
        self._reader, self._printer = Reader(), DeduktiExporter()
        self._definitions: dict[str, Definition] = {}
        self.untyped: list[str] = []
        """The names of the definitions without a stated type in the last file, which are passed over."""

    def items(self, path: Path) -> Iterator[Item]:
        self.untyped = []
        lexicon_with = lru_cache(maxsize=64)(partial(lexicon_at, path.resolve()))
        for entry in entries(_lines(path)):
            try:
                read = self._reader.read(entry)
            except Inexpressible:
                self.untyped.append(entry.name)
                continue
            item = Item(read, path.as_posix(), entry.line, "dedukti", self._printer.write(read), None)
            try:
                typed, used = self._typed(read)
            except Inexpressible as error:
                yield replace(item, obstacle=str(error))
                continue
            variants = Variants(lexicon_with(used), used)
            yield replace(item, declaration=typed, wordings=partial(_wordings, variants, typed))

    def _typed(self, read: Declaration) -> tuple[Declaration, tuple[Definition, ...]]:
        """With the definitions that it uses."""
        self._definitions.pop(read.name, None)
        if self._reader.is_built_in(read.name):
            raise Inexpressible("it declares what the libraries already have")
        plain = _with_sets(read.rewritten(_plain))
        if not plain.constants <= self._definitions.keys():
            raise Inexpressible("it uses a constant of unknown type")
        used = tuple(self._definitions[name] for name in sorted(plain.constants))
        try:
            typed = _elaborated(plain, _lexicon(used))
        except Unreadable as error:
            raise Inexpressible("it has no type once numbers and sets are told apart") from error
        if typed.kind == "definition":
            parameters = tuple(each for each in typed.statement.variables if each.name not in typed.implicit)
            is_alike = len(parameters) == len(plain.statement.context)
            if is_alike and set(free_names(typed.statement.claim)) <= set(typed.implicit):
                self._definitions[read.name] = Definition(read.name, parameters, typed.statement.claim)
        return typed, used


def _lines(path: Path) -> Iterator[str]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield from file
    except OSError as error:
        raise FormalistError(f"Cannot read the file: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise FormalistError("The file is not UTF-8. Save it with the UTF-8 encoding.") from error


def _plain(term: Term) -> Term:
    """Without the differences that only Dedukti makes."""
    match term := map_children(term, _plain):
        case App(concept, (_,)) if concept == PROOF_OF:
            raise Inexpressible("it takes a proof as a value")
        case App(concept, (inner,)) if concept == BARE:
            return TYPE if inner == Const("Type") else inner
        case App(concept, args) if concept in (SAME_SET, SAME_AT):
            return App("eq", args[-2:])
        case App(concept, args) if concept == FUNCTIONS:
            return function(*args)
        case Bind(domain=domain):
            return replace(term, domain=_as_type(domain))
        case Const("nd", (Num() as digit,)):
            return digit
        case Const("nn", (Num(digit), Num(rest))):
            return Num(digit + rest)
    return term


def _as_type(term: Term) -> Term:
    term = map_children(term, _as_type)
    return set_of(*term.args) if isinstance(term, App) and term.concept == "powerset" else term


def _with_sets(declaration: Declaration) -> Declaration:
    """A `Set` is a type if something is of that type, and otherwise a set of things of some type."""
    statement = declaration.statement
    domains = [each.type for each in statement.variables]
    domains += [part.domain for part in declaration.parts if isinstance(part, Bind)]
    if declaration.kind == "definition":
        domains.append(statement.claim)
    is_signature = declaration.kind == "definition" and declaration.body is None
    types = set(free_names(app("and", *domains)))

    def type_of(variable: Variable) -> Term:
        is_set = variable.type == TYPE and variable.name not in types and not is_signature
        return set_of(UNKNOWN) if is_set else _as_type(variable.type)

    context = (replace(c, type=type_of(c)) if isinstance(c, Variable) else c for c in statement.context)
    return replace(declaration, statement=replace(statement, context=tuple(context)))


def _elaborated(plain: Declaration, lexicon: Lexicon) -> Declaration:
    statement, body = plain.statement, plain.body
    if plain.kind == "theorem":
        return replace(plain, statement=_typed_statement(statement, lexicon))
    result = _as_type(statement.claim)
    if not isinstance(body, Term) or result == TYPE:
        if body and (statement.context or any(isinstance(part, Bind) for part in plain.parts)):
            raise Inexpressible("it computes a set or a type")
        return replace(plain, statement=Statement(statement.context, (Conclusion(result),)))
    holder = Variable(_HOLDER, function(result, PROP))
    claim = app("not", body) if result == PROP else Call(Var(_HOLDER), (body,))
    typed = _typed_statement(Statement((*statement.context, holder), (Conclusion(claim),)), lexicon)
    context = tuple(each for each in typed.context if each != holder)
    if any(each not in context and UNKNOWN not in subterms(each.type) for each in statement.variables):
        raise Inexpressible("its parameters have other types once numbers are told apart")
    return Declaration(
        plain.name, plain.kind, Statement(context, (Conclusion(result),)), children(typed.claim)[-1]
    )


def _typed_statement(statement: Statement, lexicon: Lexicon) -> Statement:
    reading = elaborate(_as_concepts(statement.as_term()), lexicon, ())
    if not reading.is_whole:
        raise Inexpressible("it needs a bound that it does not state")
    return reading.statement


def _as_concepts(term: Term) -> Term:
    """Inference knows a constant by its entry in the lexicon."""
    if isinstance(term, Bind):
        return replace(term, body=_as_concepts(term.body))
    term = map_children(term, _as_concepts)
    return App(concept_name(term.name), term.args) if isinstance(term, Const) else term


@lru_cache(maxsize=256)
def _lexicon(definitions: tuple[Definition, ...]) -> Lexicon:
    """Types alone: here a constant takes over no words and no signs."""
    concepts = {}
    for each in definitions:
        variables: dict[Term, str] = {}
        takes = tuple(type_text(parameter.type, variables) for parameter in each.parameters)
        gives = type_text(each.result, variables)
        concepts[concept_name(each.name)] = Concept(takes=takes, gives=gives, constant=each.name)
    return builtin().under(Lexicon.model_construct(concepts=concepts, macros={}))


def _wordings(variants: Variants, declaration: Declaration, language: Language, most: int) -> list[str]:
    if declaration.kind == "theorem":
        return variants.of_statement(declaration.statement, language, most)
    value = declaration.body if isinstance(declaration.body, Term) else None
    return variants.of_definition(declaration.name, declaration.statement, value, language, most)
