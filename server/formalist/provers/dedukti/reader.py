"""Dedukti entries as declarations. Their terms are untyped, as its numbers have no casts."""

from collections.abc import Container
from dataclasses import replace
from itertools import chain, count

from formalist.lexicon.files import builtin
from formalist.lexicon.signatures import parse_type
from formalist.provers.dedukti.encoding import BARE, BINDERS, FRAME, PROOF_OF, constants
from formalist.provers.dedukti.syntax import Entry
from formalist.provers.exporting import Declaration
from formalist.provers.protocols import Inexpressible
from formalist.statement.terms import (
    App,
    Bind,
    Binder,
    Call,
    Const,
    Num,
    Term,
    Var,
    app,
    concept_of,
    free_names,
    substitute,
)
from formalist.statement.tree import Assumption, Conclusion, Premise, Statement, Variable
from formalist.statement.types import NUMBERS, PROP, TYPE, UNKNOWN, function

Bound = frozenset[str]
_BINDERS: dict[str, Binder] = {name: binder for binder, name in BINDERS.items()}
_NUMBERS = (*NUMBERS, Const("Num"), Var("N"), Var("M"), Var("Z"))


class Reader:
    """A base constant is its concept, until the source defines it or gives it another kind of type."""

    def __init__(self) -> None:
        self._concepts = {name: (concept, arity) for concept, (name, arity) in constants().items()}

    def is_built_in(self, name: str) -> bool:
        return name in self._concepts or name in FRAME or name.isdecimal()

    def read(self, entry: Entry) -> Declaration:
        """A theorem's proof is dropped."""
        if entry.type is None:
            self._concepts.pop(entry.name, None)
            raise Inexpressible("its type is not stated")
        is_theorem = _proposition(_codomain(entry.type)) is not None
        declaration = self._opened(entry.name, entry.type, None if is_theorem else entry.body, is_theorem)
        if entry.name in self._concepts and (
            entry.body or not _agrees(declaration, self._concepts[entry.name][0])
        ):
            del self._concepts[entry.name]
        return declaration

    def _opened(self, name: str, type: Term, body: Term | None, is_theorem: bool) -> Declaration:
        context: list[Assumption] = []
        bound: Bound = frozenset()
        while isinstance(type, Bind) and type.binder == "forall" and (body is None or _is_lambda(body)):
            domain = self._type(type.domain, bound)
            is_used = bool(body) or (type.name and type.name in free_names(type.body))
            if not is_used and (premise := _proposition(type.domain)):
                context.append(Premise(self._term(premise, bound)))
                type = type.body
                continue
            wanted = body.name if isinstance(body, Bind) else type.name
            variable = wanted
            if wanted in ("", "_", *bound) or (wanted != type.name and wanted in free_names(type)):
                variable = _fresh({*bound, *free_names(type), *free_names(body or type), *_bound_in(type)})
            context.append(Variable(variable, domain))
            bound |= {variable}
            type = _opened_as(type, variable)
            body = _opened_as(body, variable) if isinstance(body, Bind) else None
        if claim := _proposition(type) if is_theorem else None:
            return Declaration(
                name, "theorem", Statement(tuple(context), (Conclusion(self._term(claim, bound)),))
            )
        statement = Statement(tuple(context), (Conclusion(self._type(type, bound)),))
        read = self._type if type == Var("Type") else self._term
        return Declaration(name, "definition", statement, body and read(body, bound))

    def _type(self, term: Term, bound: Bound) -> Term:
        match term:
            case Var("Set" | "Prop" as name) if name not in bound:
                return TYPE if name == "Set" else PROP
            case Call(Var("Elem" | "Proof" as name), (inner,)) if name not in bound:
                return self._term(inner, bound) if name == "Elem" else app(PROOF_OF, self._term(inner, bound))
            case Bind("forall", name, domain, body):
                types = self._type(domain, bound), self._type(body, bound | {name})
                return Bind("forall", name, *types) if name in free_names(body) else function(*types)
        return app(BARE, self._term(term, bound))

    def _term(self, term: Term, bound: Bound) -> Term:
        match term:
            case Bind("forall"):
                return app(BARE, self._type(term, bound))
            case Bind(_, name, domain, body):
                domain = domain if domain == UNKNOWN else self._type(domain, bound)
                return replace(term, domain=domain, body=self._term(body, bound | {name}))
            case Call(Var(head), (domain, Bind("lambda", name, _, body))) if head in _BINDERS.keys() - bound:
                return Bind(_BINDERS[head], name, self._term(domain, bound), self._term(body, bound | {name}))
            case Call(head, args):
                return self._applied(head, tuple(self._term(arg, bound) for arg in args), bound)
        return self._applied(term, (), bound)

    def _applied(self, head: Term, args: tuple[Term, ...], bound: Bound) -> Term:
        if not isinstance(head, Var):
            return Call(self._term(head, bound), args)
        if head.name in bound:
            return Call(head, args) if args else head
        if head.name.isdecimal() and not args:
            return Num(head.name)
        concept, arity = self._concepts.get(head.name, ("", 0))
        if not concept or len(args) < arity:
            return Const(head.name, args)
        return Call(App(concept, args[:arity]), args[arity:]) if args[arity:] else App(concept, args)


def _is_lambda(term: Term) -> bool:
    return isinstance(term, Bind) and term.binder == "lambda"


def _codomain(type: Term) -> Term:
    while isinstance(type, Bind):
        type = type.body
    return type


def _bound_in(type: Term) -> list[str]:
    return [type.name, *_bound_in(type.body)] if isinstance(type, Bind) else []


def _proposition(type: Term) -> Term | None:
    match type:
        case Call(Var("Proof"), (proposition,)):
            return proposition
    return None


def _opened_as(binding: Bind, name: str) -> Term:
    is_same = binding.name in (name, "")
    return binding.body if is_same else substitute(binding.body, {binding.name: Var(name)})


def _fresh(taken: Container[str]) -> str:
    names = chain("xyzuvw", (f"x{number}" for number in count(1)))
    return next(name for name in names if name not in taken)


def _agrees(declaration: Declaration, concept: str) -> bool:
    """It takes and gives numbers, sets and propositions just where the concept does."""
    if (entry := builtin().concepts.get(concept)) is None:
        return True
    ours = [*(variable.type for variable in declaration.statement.variables), declaration.statement.claim]
    theirs = [parse_type(text) for text in (*entry.takes, entry.gives)]
    return len(ours) == len(theirs) and all(
        wanted == Var("A") or _kind(type) == _kind(wanted) for type, wanted in zip(ours, theirs, strict=True)
    )


def _kind(type: Term) -> str | None:
    """The encoding has one `Set` for both types and sets."""
    if type in _NUMBERS:
        return "number"
    return "set" if type == TYPE else concept_of(type)
