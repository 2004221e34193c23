"""The least general propositions of which several rows of propositions are all instances."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from formalist.statement.terms import (
    App,
    Bind,
    Const,
    Num,
    Term,
    Var,
    Verbatim,
    children,
    free_names,
    fresh_name,
    map_children,
    subterms,
)
from formalist.statement.tree import Variable


@dataclass(frozen=True, slots=True)
class Row:
    terms: tuple[Term, ...]
    types: Mapping[str, Term]
    """Of the free variables."""


@dataclass(frozen=True, slots=True)
class Generalization:
    parameters: tuple[Variable, ...]
    """Each comes after those that its type mentions."""
    terms: tuple[Term, ...]
    arguments: tuple[tuple[Term, ...], ...]
    """For each row, the values of the parameters that give it back."""


def head(term: Term) -> Hashable:
    """Terms with one head differ only in their children, their types and the names of variables."""
    match term:
        case App(name, args) | Const(name, args):
            return type(term).__name__, name, len(args)
        case Num(text) | Verbatim(text):
            return type(term).__name__, text
        case Bind(binder):
            return binder
    return type(term).__name__, len(children(term))


def generalized(rows: Sequence[Row]) -> Generalization | None:
    """A parameter is a value of one type in all rows, and never a whole proposition that differs."""
    search = _Search(rows)
    terms = []
    for column in zip(*(row.terms for row in rows), strict=True):
        if (term := search.common(column, [() for _ in rows])) is None:
            return None
        terms.append(term)
    found = search.parameters.values()
    arguments = tuple(tuple(values[index] for _, values in found) for index in range(len(rows)))
    return Generalization(tuple(parameter for parameter, _ in found), tuple(terms), arguments)


Binders = Sequence[tuple[str, ...]]
"""For each row, the names bound on the way to a term, the innermost first."""


@dataclass
class _Search:
    rows: Sequence[Row]
    parameters: dict[Hashable, tuple[Variable, Sequence[Term]]] = field(default_factory=dict)

    def common(self, terms: Sequence[Term], binders: Binders) -> Term | None:
        known = len(self.parameters)
        if shared := self._alike(terms, binders):
            return shared
        while len(self.parameters) > known:
            self.parameters.popitem()
        is_closed = all(set(bound).isdisjoint(free_names(t)) for t, bound in zip(terms, binders, strict=True))
        return self._parameter(terms) if is_closed else None

    def _alike(self, terms: Sequence[Term], binders: Binders) -> Term | None:
        first = terms[0]
        if any(head(term) != head(first) for term in terms):
            return None
        if isinstance(first, Var):
            depths = {_depth(term, bound) for term, bound in zip(terms, binders, strict=True)}
            return self._typed(first, terms, binders) if len(depths) == 1 and None not in depths else None
        parts = []
        for index, column in enumerate(zip(*map(children, terms), strict=True)):
            inner = [
                (term.name, *bound) if isinstance(term, Bind) and index else bound
                for term, bound in zip(terms, binders, strict=True)
            ]
            if (part := self.common(column, inner)) is None:
                return None
            parts.append(part)
        return self._typed(map_children(first, lambda _: parts.pop(0)), terms, binders)

    def _typed(self, shared: Term, terms: Sequence[Term], binders: Binders) -> Term | None:
        types = [term.type for term in terms if term.type]
        if len(types) < len(terms):
            return replace(shared, type=None, span=None)
        type_ = self.common(types, binders)
        return type_ and replace(shared, type=type_, span=None)

    def _parameter(self, values: Sequence[Term]) -> Term | None:
        key = tuple(value.name if isinstance(value, Var) else value for value in values)
        if key not in self.parameters:
            types = [_type_of(value, row) for value, row in zip(values, self.rows, strict=True)]
            known = [type_ for type_ in types if type_]
            type_ = self.common(known, [() for _ in known]) if len(known) == len(types) else None
            if type_ is None:
                return None
            self.parameters[key] = Variable(self._name(values), type_), values
        parameter = self.parameters[key][0]
        return Var(parameter.name, type=values[0].type and parameter.type)

    def _name(self, values: Sequence[Term]) -> str:
        parts = (part for term in self.rows[0].terms for part in subterms(term))
        taken = {part.name for part in parts if isinstance(part, Bind)}
        taken |= {parameter.name for parameter, _ in self.parameters.values()}
        return fresh_name([*(value.name for value in values if isinstance(value, Var)), *"kmnxyz"], taken)


def _depth(term: Term, bound: tuple[str, ...]) -> int | None:
    return bound.index(term.name) if isinstance(term, Var) and term.name in bound else None


def _type_of(value: Term, row: Row) -> Term | None:
    return row.types.get(value.name, value.type) if isinstance(value, Var) else value.type
