"""What a reader of a proof knows at one point of it: the variables, the facts and the goal."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

from formalist.lexicon.concepts import Lexicon
from formalist.prose.arguments.remarks import Remark
from formalist.prose.arguments.steps import SIDE
from formalist.prose.elaboration.in_context import elaborate_in
from formalist.prose.readings import Unreadable
from formalist.reasoning.normal.forms import Scope
from formalist.reasoning.normal.respelling import respelled
from formalist.statement.terms import (
    App,
    Bind,
    Cast,
    Const,
    Num,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    joined,
    map_children,
    operands,
    substitute,
    subterms,
)
from formalist.statement.tree import Variable
from formalist.statement.types import INT, NAT, NUMBERS, RAT, REAL, UNKNOWN, widest

FALSE = App("false")
_COMPARISONS = ("eq", "ne", "le", "lt", "ge", "gt")
_CONSTANTS = ("e", "i")


@dataclass(frozen=True, slots=True)
class Situation:
    lexicon: Lexicon
    types: Mapping[str, Term]
    facts: tuple[Term, ...]
    goal: Term
    aliases: Mapping[str, Term] = field(default_factory=dict)
    """The untyped values of letters that are no variables here, such as a witness that has been given."""
    sure: bool = True
    """Nothing has been assumed that went unread."""

    def knowing(self, *facts: Term, variables: Sequence[Variable] = ()) -> "Situation":
        names = {variable.name for variable in variables}
        kept = (fact for fact in self.facts if names.isdisjoint(free_names(fact)))
        types = {**self.types, **{variable.name: variable.type for variable in variables}}
        return replace(
            self, types=types, facts=(*kept, *(p for fact in facts for p in operands("and", fact)))
        )

    def knows(self, term: Term) -> bool:
        known = set(map(form, self.facts))
        return all(form(part) in known for part in operands("and", term))

    def spoken(self, term: Term) -> Term:
        """In the names of the goal. The prose's may differ by their case, or be just their initials."""
        term = substitute(_shifted(term, self.aliases), self._sides())
        renamed = {letter: Var(name) for letter in self.strangers(term) if (name := self._name_of(letter))}
        return substitute(term, renamed) if renamed else term

    def _name_of(self, letter: str) -> str | None:
        if letter.lower() in self.types:
            return letter.lower()
        words = [name for name in self.types if name[0] == letter and name.isalpha()]
        return words[0] if len(words) == 1 else None

    def _sides(self) -> dict[str, Term]:
        if concept_of(self.goal) not in _COMPARISONS:
            return {}
        left, right = map(_untyped, children(self.goal))
        gap = app("sub", right, left) if concept_of(self.goal) in ("le", "lt") else app("sub", left, right)
        return {f"{SIDE}left": left, f"{SIDE}right": right, f"{SIDE}gap": gap}

    @property
    def numbers(self) -> Term:
        """The widest type that the goal computes in, or else the facts."""
        found = (
            [part.type for part in subterms(term) if part.type in NUMBERS]
            for term in (self.goal, *self.facts)
        )
        return widest(*filter(None, next(filter(None, found), [NAT])))

    def strangers(self, term: Term) -> list[str]:
        return [name for name in free_names(term) if name not in self.types]

    def typed(self, term: Term, around: Term | None = None) -> tuple[Term, bool]:
        """Numerals take the type of the variables `around` them or of the goal, and fractions the goal's."""
        is_fraction = self.numbers == REAL and "div" in map(concept_of, subterms(term))
        if concept_of(term) in _COMPARISONS and (is_fraction or not _operands(term)):
            types = [type for name in _operands(around or term) if (type := self.types.get(name)) in NUMBERS]
            type = widest(*filter(None, types)) if types and not is_fraction else self.numbers
            with suppress(Unreadable):
                return self._elaborated(map_children(term, lambda side: Cast(side, type=type)))
        return self._elaborated(term)

    def _elaborated(self, term: Term) -> tuple[Term, bool]:
        term = _plain(term, self.numbers in (RAT, REAL))
        if unknown := [name for name in self.strangers(term) if name not in _CONSTANTS]:
            raise Unreadable(f"nothing here says what {unknown[0]} is")
        return elaborate_in(term, self.lexicon, self.types, self.facts)

    def existence(self, remark: Remark) -> Term:
        """The typed claim of a remark, with its new variables said to exist."""
        assert remark.term is not None
        term = self.spoken(remark.term)
        new = [name for name in free_names(term) if name not in self.types or name in remark.witnesses]
        kinds = {children(kind)[0]: children(kind)[1] for kind in remark.kinds}
        known = [self.numbers, *(self.types[name] for name in free_names(term) if name not in new)]
        numbers = widest(*(type for type in known if type in NUMBERS))
        defined = {children(part)[0] for part in operands("and", term) if concept_of(part) == "eq"}
        for name in reversed(new):
            kind = kinds.get(Var(name), UNKNOWN)
            # Among natural numbers, the k of "n = 2k for some integer k" is a natural number too.
            if numbers in (NAT, INT) and kind not in (NAT, RAT, REAL) and Var(name) not in defined:
                kind = numbers
            if kind in NUMBERS:
                term = app("and", app("is_a", Var(name), kind), term)
            term = Bind("exists", name, UNKNOWN, term)
        outside = replace(self, types={name: type for name, type in self.types.items() if name not in new})
        return outside.typed(term)[0]

    def attempt(self, remark: Remark) -> Term | None:
        try:
            return self.existence(remark) if remark.term else None
        except Unreadable:
            return None


@lru_cache(maxsize=4096)
def form(term: Term, holds: bool = True) -> Hashable:
    """It is the same for claims that differ only in spelling, arrangement and number types."""
    return Scope(loose=True).claim(respelled(term), holds)


def unpacked(term: Term) -> tuple[tuple[Variable, ...], Term]:
    variables: list[Variable] = []
    while isinstance(term, Bind) and term.binder == "exists":
        variables, term = [*variables, Variable(term.name, term.domain)], term.body
    return tuple(variables), term


def offset(term: Term, name: str) -> int | None:
    """The -1 of `n - 1`."""
    match term:
        case Var() if term.name == name:
            return 0
        case App("add" | "sub" as sign, (Var() as variable, Num(digits))) if variable.name == name:
            return int(digits) * (1 if sign == "add" else -1) if digits.isdecimal() else None
    return None


def _shifted(term: Term, aliases: Mapping[str, Term]) -> Term:
    """Where n stands for n + 1, the n - 1 of the prose is n."""
    shifts = {name: by for name, value in aliases.items() if (by := offset(value, name))}

    def moved(part: Term) -> Term:
        for name, by in shifts.items():
            if (own := offset(part, name)) is not None:
                total = Num(str(abs(own + by)))
                return app("add" if own + by > 0 else "sub", Var(name), total) if own + by else Var(name)
        return part if isinstance(part, Bind) and part.name in shifts else map_children(part, moved)

    return substitute(moved(term), {name: value for name, value in aliases.items() if name not in shifts})


def _plain(term: Term, in_a_field: bool) -> Term:
    """`r ∈ {0, 1, 2}` is one of three equations. What is never negative, or a real square, is nonnegative."""
    match term:
        case App("not", (App("negative", args),)):
            return App("nonnegative", args)
        case App("native", (App("equivalent", (left, right)),)):  # Agda's equality.
            return app("native", app("eq", left, right))
        case App("is_square", args) if in_a_field:
            return App("nonnegative", args)
        case App("member", (element, App("insert") as listed)):
            values: list[Term] = []
            rest: Term = listed
            while concept_of(rest) == "insert":
                values, rest = [*values, children(rest)[0]], children(rest)[1]
            if all(isinstance(value, Num) for value in values):
                return joined("or", (app("eq", element, value) for value in values))
    return map_children(term, lambda part: _plain(part, in_a_field))


def _operands(term: Term) -> list[str]:
    """The variables that are not in an exponent."""
    if concept_of(term) == "pow":
        return _operands(children(term)[0])
    return [term.name] if isinstance(term, Var) else [name for c in children(term) for name in _operands(c)]


def _untyped(term: Term) -> Term:
    if isinstance(term, Cast):
        return _untyped(term.value)
    return term if isinstance(term, Const) else replace(map_children(term, _untyped), type=None)
