"""What has been said so far, as one parse is interpreted from left to right."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from formalist.lexicon.concepts import Lexicon
from formalist.prose.formula.definitions import letters
from formalist.prose.meaning.values import Predicate, Rejected
from formalist.statement.source import Span
from formalist.statement.terms import Call, Term, Var, free_names, subterms

Option = TypeVar("Option")
ANONYMOUS = "?"
"""Starts the name of a variable that the prose does not name."""
SELF = Var("self")
"""What is being defined."""


class Fork(Exception):
    """The interpretation is run again, once with each of so many options."""

    def __init__(self, options: int) -> None:
        self.options = options


@dataclass(frozen=True, slots=True)
class Mention:
    terms: tuple[Term, ...]
    at: int
    concepts: tuple[str, ...] = ()


@dataclass(slots=True)
class Discourse:
    lexicon: Lexicon
    first_use: dict[str, int] = field(default_factory=dict)
    declared: set[str] = field(default_factory=set)
    mentions: list[Mention] = field(default_factory=list)
    sequences: frozenset[Term] = frozenset()
    choices: list[int] = field(default_factory=list)
    span: Span = field(default_factory=lambda: Span(0, 0))
    """Of the phrase being interpreted."""
    sentence_start: int = 0
    subject: tuple[Term, ...] = ()
    owner: tuple[Term, ...] = ()
    """Of the last "its"."""
    predicate: Predicate | None = None
    equation: Term | None = None
    inequality: Term | None = None
    """The one that ends the sentence before."""
    function: str | None = None
    """The one that the last subject applies."""
    modulus: Term | None = None
    """The only one that the sentence names. Its other words may leave it out."""
    presumed: frozenset[str] = frozenset()
    """The letters that were first spoken of as if known: "the function f"."""
    spent: frozenset[str] = frozenset()
    """The letters that an earlier phrase has bound."""

    def fork(self, choices: Sequence[int]) -> "Discourse":
        return replace(
            self,
            first_use=dict(self.first_use),
            declared=set(self.declared),
            mentions=list(self.mentions),
            choices=list(choices),
        )

    def choose(self, options: Sequence[Option]) -> Option:
        """Each option becomes a reading of its own."""
        if not options:
            raise Rejected
        if len(options) > 1 and not self.choices:
            raise Fork(len(options))
        return options[self.choices.pop(0)] if len(options) > 1 else options[0]

    def own_version(self, concept: str) -> str | None:
        concepts = self.lexicon.concepts.items()
        return next((name for name, each in concepts if each.constant and each.overloads == concept), None)

    def anonymous(self, index: int = 0) -> Var:
        return Var(f"{ANONYMOUS}{self.span.start}.{index}", span=self.span)

    def take_new(self, term: Term) -> tuple[Var, ...]:
        """The variables that first occur in this phrase. The caller binds them, so they may be new again."""
        new = [name for name in free_names(term) if self.first_use.get(name, -1) >= self.span.start]
        applied = {part.function for part in subterms(term) if isinstance(part, Call)}
        new = [name for name in new if not (name in letters(self.lexicon) and Var(name) in applied)]
        for name in new:
            del self.first_use[name]
        self.spent = self.spent.union(new)
        return tuple(Var(name, span=term.span or self.span) for name in new)
