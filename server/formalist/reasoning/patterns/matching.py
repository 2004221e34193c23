"""Where the body of a definition occurs among the clauses of a statement."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from formalist.reasoning.patterns.antiunification import head
from formalist.statement.relations import ascending
from formalist.statement.terms import Bind, Term, Var, children, free_names, operands, untyped
from formalist.statement.types import NUMBERS

_MOST_TRIES = 2000
"""Many premises of one shape can be paired in more ways than there is time for."""

Values = Mapping[str, Term]


@dataclass(frozen=True, slots=True)
class Match:
    clauses: tuple[int, ...]
    """For each conjunct of the body, the index of its clause."""
    values: Values


def occurrence(parameters: Collection[str], body: Term, clauses: Mapping[int, Term]) -> Match | None:
    """The first way to find each conjunct in a clause of its own. Only number types are compared."""
    conjuncts = operands("and", body)

    def tries(so_far: Match) -> Iterator[Match]:
        yield so_far
        if len(so_far.clauses) < len(conjuncts):
            for index in sorted(clauses.keys() - set(so_far.clauses)):
                values = dict(so_far.values)
                if _Matcher(parameters, values).fits(conjuncts[len(so_far.clauses)], clauses[index], ()):
                    yield from tries(Match((*so_far.clauses, index), values))

    partial = islice(tries(Match((), {})), _MOST_TRIES)
    return next((each for each in partial if len(each.clauses) == len(conjuncts)), None)


@dataclass(frozen=True, slots=True)
class _Matcher:
    parameters: Collection[str]
    values: dict[str, Term]

    def fits(self, pattern: Term, term: Term, bound: Sequence[tuple[str, str]]) -> bool:
        """`bound` pairs the binders on the way here, the innermost first."""
        pattern, term = ascending(pattern), ascending(term)
        if pattern.type in NUMBERS and term.type != pattern.type:
            return False
        ours, theirs = [name for name, _ in bound], [name for _, name in bound]
        if isinstance(pattern, Var):
            if pattern.name in ours:
                depth = ours.index(pattern.name)
                return isinstance(term, Var) and term.name in theirs and theirs.index(term.name) == depth
            wanted = (
                self.values.setdefault(pattern.name, term) if pattern.name in self.parameters else pattern
            )
            return set(theirs).isdisjoint(free_names(term)) and untyped(wanted) == untyped(term)
        if head(pattern) != head(term):
            return False
        if isinstance(pattern, Bind) and isinstance(term, Bind):
            inner = [(pattern.name, term.name), *bound]
            return self.fits(pattern.domain, term.domain, bound) and self.fits(pattern.body, term.body, inner)
        return all(self.fits(a, b, bound) for a, b in zip(children(pattern), children(term), strict=True))
