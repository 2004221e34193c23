"""A definition that is yet to be written, in no prover's syntax."""

from dataclasses import dataclass, field, replace

from formalist.statement.source import Span
from formalist.statement.terms import Const, Term, map_children, subterms
from formalist.statement.tree import Definition, Origin, Variable


@dataclass(frozen=True, slots=True)
class Equation:
    patterns: tuple[Term, ...]
    """One for each parameter: a variable, a numeral, `n + 2`, the empty list or `cons`."""
    value: Term


@dataclass(frozen=True, slots=True)
class NewDefinition:
    """Its terms are typed. They name earlier definitions, and this one, as `Const`s."""

    name: str
    """One that suits every prover: `IsPerfect`, `triangularNumber`."""
    parameters: tuple[Variable, ...]
    """The explicit ones. A type parameter shows as a `Var` in their types."""
    result: Term
    """`PROP` for a predicate."""
    body: Term | tuple[Equation, ...]
    """Equations are tried in order, and recur structurally. A model's text is a `Verbatim` term."""
    wordings: tuple[str, ...] = ()
    """In English, as in the lexicon: `#1 is perfect`, `the mean of #1 and #2`."""
    notation: tuple[str, ...] = ()
    """As formulas write it: `σ(#1)`, `T_#1`, `#1 ∼ #2`, or the bare name of a constant."""
    first_index: int = 0
    """Where a sequence starts. Its values before that mean nothing."""
    prose: str = ""
    """What it was read from, or any other description. The docstring begins with it."""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """What the prose left open, and how it was taken."""
    span: Span | None = field(default=None, compare=False, repr=False)
    origin: Origin = field(default="grammar", compare=False)
    instances: tuple[Term, ...] = ()
    """What it assumes of its type parameters. Only Lean writes these."""
    understood: str = ""
    """Its last parameter, if the text fixes that once and its words leave it out."""

    @property
    def values(self) -> list[Term]:
        return [equation.value for equation in self.body] if isinstance(self.body, tuple) else [self.body]

    @property
    def terms(self) -> list[Term]:
        patterns = (
            [p for equation in self.body for p in equation.patterns] if isinstance(self.body, tuple) else []
        )
        return [*(parameter.type for parameter in self.parameters), self.result, *patterns, *self.values]

    @property
    def constants(self) -> list[str]:
        """Those that it mentions, outside `Verbatim` text. Its own name is among them if it recurs."""
        parts = (part for term in self.terms for part in subterms(term))
        return list(dict.fromkeys(part.name for part in parts if isinstance(part, Const)))

    def declared(self, documentation: str) -> Definition:
        """As its prover will describe it."""
        return Definition(self.name, self.parameters, self.result, documentation)

    def renamed(self, name: str) -> "NewDefinition":
        def change(term: Term) -> Term:
            term = map_children(term, change)
            return replace(term, name=name) if isinstance(term, Const) and term.name == self.name else term

        if isinstance(self.body, Term):
            return replace(self, name=name, body=change(self.body))
        return replace(self, name=name, body=tuple(replace(e, value=change(e.value)) for e in self.body))
