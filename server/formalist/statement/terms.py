"""Terms: propositions, values and types, in no prover's syntax.

A *typed* term means what it would mean to a prover. Every value carries its `type`; the operands of
an operator or a relation have the same type, by explicit `Cast`s; `sub` at `nat` truncates, and `div`
at `nat` or `int` rounds down. Propositions and types leave `type` empty.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import count
from typing import Literal

from formalist.statement.source import Span

Binder = Literal["forall", "exists", "exists_unique", "lambda", "set"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Term:
    type: "Term | None" = None
    span: Span | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Var(Term):
    name: str


@dataclass(frozen=True, slots=True)
class Num(Term):
    """An unsigned numeral, such as `12` or `0.5`."""

    digits: str


@dataclass(frozen=True, slots=True)
class App(Term):
    """A library-neutral concept of the lexicon."""

    concept: str
    args: tuple[Term, ...] = ()


@dataclass(frozen=True, slots=True)
class Const(Term):
    """A prover's own constant, by its full name, with its explicit arguments."""

    name: str
    args: tuple[Term, ...] = ()


@dataclass(frozen=True, slots=True)
class Call(Term):
    function: Term
    args: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Bind(Term):
    binder: Binder
    name: str
    domain: Term
    body: Term


@dataclass(frozen=True, slots=True)
class Cast(Term):
    """`value`, carried into the wider number type `type`."""

    value: Term


@dataclass(frozen=True, slots=True)
class Verbatim(Term):
    """Text in the prover's own syntax."""

    text: str


def app(concept: str, *args: Term) -> App:
    return App(concept, args)


def concept_of(term: Term) -> str | None:
    return term.concept if isinstance(term, App) else None


# Every pass goes through these two, where `match` and `dataclasses.replace` would double the cost.
def children(term: Term) -> tuple[Term, ...]:
    if isinstance(term, (App, Const)):
        return term.args
    if isinstance(term, Bind):
        return (term.domain, term.body)
    if isinstance(term, Call):
        return (term.function, *term.args)
    return (term.value,) if isinstance(term, Cast) else ()


def map_children(term: Term, change: Callable[[Term], Term]) -> Term:
    type, span = term.type, term.span
    if isinstance(term, App):
        return App(term.concept, tuple(map(change, term.args)), type=type, span=span) if term.args else term
    if isinstance(term, Const) and term.args:
        return Const(term.name, tuple(map(change, term.args)), type=type, span=span)
    if isinstance(term, Bind):
        return Bind(term.binder, term.name, change(term.domain), change(term.body), type=type, span=span)
    if isinstance(term, Call):
        return Call(change(term.function), tuple(map(change, term.args)), type=type, span=span)
    return Cast(change(term.value), type=type, span=span) if isinstance(term, Cast) else term


def subterms(term: Term) -> Iterator[Term]:
    """The term and all that it contains, in reading order."""
    waiting = [term]
    while waiting:
        term = waiting.pop()
        yield term
        waiting += reversed(children(term))


def size(*terms: Term) -> int:
    """In nodes."""
    return sum(1 for term in terms for _ in subterms(term))


def untyped(term: Term) -> Term:
    return replace(map_children(term, untyped), type=None)


def free_names(term: Term) -> list[str]:
    """In order of first use."""
    found: dict[str, None] = {}

    def visit(term: Term, bound: frozenset[str]) -> None:
        if isinstance(term, Bind):
            visit(term.domain, bound)
            visit(term.body, bound | {term.name})
        elif isinstance(term, Var):
            if term.name not in bound:
                found[term.name] = None
        else:
            for child in children(term):
                visit(child, bound)

    visit(term, frozenset())
    return list(found)


def fresh_name(preferred: Iterable[str], taken: Container[str]) -> str:
    names = list(preferred)
    subscripts = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
    numbered = (names[0] + str(number).translate(subscripts) for number in count(1))
    return next(name for group in (names, numbered) for name in group if name not in taken)


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace free variables, renaming any binder that would capture a value's own."""
    if isinstance(term, Var):
        return values.get(term.name, term)
    if not isinstance(term, Bind):
        return map_children(term, lambda child: substitute(child, values))
    inner = {name: value for name, value in values.items() if name != term.name}
    incoming = {name for value in inner.values() for name in free_names(value)}
    name = term.name
    domain = substitute(term.domain, values)
    if name in incoming:
        name = fresh_name([name], incoming | set(free_names(term.body)))
        uses = (use for use in subterms(term.body) if isinstance(use, Var) and use.name == term.name)
        inner[term.name] = replace(next(uses, Var(name)), name=name)
    return replace(term, name=name, domain=domain, body=substitute(term.body, inner))


def operands(concept: str, term: Term) -> list[Term]:
    """The parts of a nested `and` or `or`, left to right."""
    if isinstance(term, App) and term.concept == concept:
        return [part for arg in term.args for part in operands(concept, arg)]
    return [term]


def joined(concept: str, parts: Iterable[Term]) -> Term:
    """`and` or `or` over at least one part, nested to the right."""
    flat = [piece for part in parts for piece in operands(concept, part)]
    return reduce(lambda right, left: app(concept, left, right), reversed(flat))


def unplaced(term: Term) -> Term:
    return replace(map_children(term, unplaced), span=None)
