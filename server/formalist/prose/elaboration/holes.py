"""Types that are not known yet, and how the use of a variable settles its type."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from formalist.statement.terms import App, Term, Var, children, fresh_name, map_children, subterms
from formalist.statement.types import COMPLEX, INT, NAT, NUMBERS, RAT, REAL, widest

Use = Literal["index", "whole", "exponent", "complex", "coefficient", "number"]
COUNTING_LETTERS = frozenset("ijkmnN")


@dataclass(frozen=True, slots=True)
class Hole(Term):
    number: int


@dataclass(slots=True)
class Traits:
    uses: set[Use] = field(default_factory=set)
    follows: bool = False
    """It takes the type of the numbers that it meets: a witness does, a lone `x` does not."""
    counts: bool = False
    """It is the type of a variable named as integers are."""


@dataclass(frozen=True, slots=True)
class Meeting:
    """The types of the numbers in one relation or argument, and the least type that its operations need."""

    types: tuple[Term, ...]
    floor: Term
    defined: Term | None
    """The type of the y of `y = …`, which must have room for the other side."""


class Holes:
    def __init__(self) -> None:
        self._solved: dict[Term, Term] = {}
        self._traits: dict[Term, Traits] = {}
        self._meetings: list[Meeting] = []

    def new(self, traits: Traits | None = None) -> Hole:
        hole = Hole(len(self._traits))
        self._traits[hole] = traits or Traits()
        return hole

    def resolved(self, type: Term) -> Term:
        if isinstance(type, Hole):
            return self.resolved(self._solved[type]) if type in self._solved else type
        return map_children(type, self.resolved)

    def is_number(self, type: Term) -> bool:
        type = self.resolved(type)
        return bool(self._traits[type].uses) if isinstance(type, Hole) else type in NUMBERS

    def unify(self, a: Term, b: Term) -> bool:
        a, b = self.resolved(a), self.resolved(b)
        if isinstance(b, Hole) and not isinstance(a, Hole):
            a, b = b, a
        if a == b:
            return True
        if not isinstance(a, Hole):
            same_head = map_children(a, lambda _: NAT) == map_children(b, lambda _: NAT)
            return same_head and all(map(self.unify, children(a), children(b)))
        if a in subterms(b) or (self._traits[a].uses and isinstance(b, App) and b not in NUMBERS):
            return False
        if isinstance(b, Hole):
            mine, theirs = self._traits[a], self._traits[b]
            self._traits[b] = Traits(
                mine.uses | theirs.uses, mine.follows or theirs.follows, mine.counts or theirs.counts
            )
        self._solved[a] = b
        return True

    def meet(self, types: Iterable[Term], floor: Term, use: Use, defined: Term | None = None) -> None:
        self._meetings.append(Meeting(tuple(types), floor, defined))
        for type in map(self.resolved, self._meetings[-1].types):
            if isinstance(type, Hole):
                self._traits[type].uses.add(use)

    def settle(self, of_variables: list[Term], taken: set[str], own: Callable[[Term], Term]) -> list[str]:
        """Divisibility means integers, an index naturals, and otherwise reals.

        `own` gives the project's version of a number type. Returns the new type variables.
        """
        for hole, traits in self._open():
            if "index" in traits.uses or ("exponent" in traits.uses and traits.counts):
                self._solved[hole] = own(NAT)
            elif "complex" in traits.uses:
                self._solved[hole] = own(COMPLEX)
        for use in ("whole", "coefficient", None):
            self._spread()
            for hole, traits in self._open():
                if use in traits.uses:
                    self._solved[hole] = own(INT)
        types = [self.resolved(type) for type in of_variables]
        inside = {part for type in types for child in children(type) for part in subterms(child)}
        variables: list[str] = []
        for hole, traits in self._open():
            literal = hole not in inside and hole not in types and traits.follows
            if traits.uses or (hole in types and hole not in inside):
                self._solved[hole] = widest(NAT, *(m.floor for m in self._of(hole))) if literal else own(REAL)
            else:
                variables.append(fresh_name("αβγδ", taken | set(variables)))
                self._solved[hole] = Var(variables[-1])
        return variables

    def _open(self) -> Iterator[tuple[Term, Traits]]:
        return ((hole, traits) for hole, traits in self._traits.items() if hole not in self._solved)

    def _of(self, hole: Term) -> list[Meeting]:
        return [meeting for meeting in self._meetings if hole in map(self.resolved, meeting.types)]

    def _spread(self) -> None:
        while found := next(
            ((h, t) for h, traits in self._open() if (t := self._from_neighbours(h, traits))), None
        ):
            self._solved[found[0]] = found[1]

    def _from_neighbours(self, hole: Term, traits: Traits) -> Term | None:
        meetings = self._of(hole) if traits.uses else []
        known = [
            t for meeting in meetings for t in map(self.resolved, meeting.types) if not isinstance(t, Hole)
        ]
        if foreign := [type for type in known if type not in NUMBERS]:
            return foreign[0]
        if not known:
            return None
        room = widest(NAT, *(m.floor for m in meetings if m.defined and self.resolved(m.defined) == hole))
        if "whole" in traits.uses:
            return NAT if {*known, room} == {NAT} else INT
        if traits.counts and room != RAT and not {NAT, INT}.isdisjoint(known):
            return INT if INT in known else room
        follows = traits.follows or widest(*known) in (RAT, COMPLEX)
        type = widest(*known, *(meeting.floor for meeting in meetings))
        return (REAL if type == RAT and RAT not in known else type) if follows else None
