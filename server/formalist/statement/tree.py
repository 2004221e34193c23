"""A statement: an ordered telescope of variables, instances, premises and definitions, then its claims."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from formalist.statement.source import Span
from formalist.statement.terms import (
    App,
    Bind,
    Term,
    Var,
    app,
    free_names,
    fresh_name,
    joined,
    operands,
    substitute,
)

Origin = Literal["grammar", "model", "user", "prover"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Clause:
    """`span` locates its words in the prose; `origin` says who translated them."""

    span: Span | None = field(default=None, compare=False, repr=False)
    origin: Origin = field(default="grammar", compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Variable(Clause):
    name: str
    type: Term
    in_scope: bool = False
    """The file already declares it, as Lean's `variable` does, so it is not bound again."""


@dataclass(frozen=True, slots=True)
class Instance(Clause):
    term: Term


@dataclass(frozen=True, slots=True)
class Premise(Clause):
    term: Term


@dataclass(frozen=True, slots=True)
class LocalDefinition(Clause):
    name: str
    term: Term


@dataclass(frozen=True, slots=True)
class Conclusion(Clause):
    term: Term


Assumption = Variable | Instance | Premise | LocalDefinition


def content(clause: Assumption | Conclusion) -> Term:
    return clause.type if isinstance(clause, Variable) else clause.term


@dataclass(frozen=True, slots=True)
class Statement:
    context: tuple[Assumption, ...]
    conclusions: tuple[Conclusion, ...]

    @property
    def clauses(self) -> tuple[Assumption | Conclusion, ...]:
        return (*self.context, *self.conclusions)

    @property
    def variables(self) -> list[Variable]:
        return [clause for clause in self.context if isinstance(clause, Variable)]

    @property
    def premises(self) -> list[Premise]:
        return [clause for clause in self.context if isinstance(clause, Premise)]

    @property
    def claim(self) -> Term:
        return joined("and", (conclusion.term for conclusion in self.conclusions))

    def as_term(self) -> Term:
        """The statement as one proposition. Instances become premises, and definitions are inlined."""
        term = self.claim
        for clause in reversed(self.context):
            if isinstance(clause, Variable):
                term = Bind("forall", clause.name, clause.type, term, span=clause.span)
            elif isinstance(clause, LocalDefinition):
                term = substitute(term, {clause.name: clause.term})
            else:
                term = app("implies", clause.term, term)
        return term


def rewritten(statement: Statement, change: Callable[[Term], Term]) -> Statement:
    """With the term or type of every clause changed."""
    context = (
        replace(clause, type=change(clause.type))
        if isinstance(clause, Variable)
        else replace(clause, term=change(clause.term))
        for clause in statement.context
    )
    return Statement(tuple(context), tuple(replace(c, term=change(c.term)) for c in statement.conclusions))


def decompose(term: Term, origin: Origin = "grammar") -> Statement:
    """Open the leading quantifiers and implications of a proposition. Apply it to a clause to go deeper."""
    context: list[Assumption] = []
    bound: set[str] = set()
    while True:
        match term:
            case Bind("forall", name, domain, body):
                fresh = fresh_name([name], bound | set(free_names(term))) if name in bound else name
                bound.add(fresh)
                context.append(Variable(fresh, domain, span=term.span, origin=origin))
                term = body if fresh == name else substitute(body, {name: Var(fresh, type=domain)})
            case App("implies", (premise, rest)):
                context += [Premise(p, span=p.span, origin=origin) for p in operands("and", premise)]
                term = rest
            case _:
                claims = (Conclusion(c, span=c.span, origin=origin) for c in operands("and", term))
                return Statement(tuple(context), tuple(claims))


@dataclass(frozen=True, slots=True)
class Definition:
    """A type, predicate, function or constant of the user's project, as its prover describes it."""

    name: str
    parameters: tuple[Variable, ...]
    """The explicit ones. One with no name has the empty name; a type parameter shows as a `Var` in types."""
    result: Term
    """`PROP` for a predicate and `TYPE` for a type."""
    documentation: str = ""
