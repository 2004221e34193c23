"""What the phrases of a sentence mean while it is being put together."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from formalist.statement.terms import Term, Var

Force = Literal[
    "every",  # "for all x", before or after a clause
    "each",  # "every prime", as a subject or an object
    "any",  # existential under a negation, and otherwise universal
    "some",
    "a",  # an indefinite, until its place in the clause decides
    "however many",  # "a product of primes": two stand for any number, but only in a subject
    "generic",  # "an odd square is…": universal over the whole sentence
    "aside",  # "… for integers a and b": a declaration, or a quantifier of either kind
    "where",  # "…, where k is an integer": an aside that in a premise is always a declaration
    "no",
    "unique",
    "at most one",
    "not every",
    "infinitely many",
    "finitely many",
    "eventually",
]


class Rejected(Exception):
    """This parse has no meaning; another one may."""


@dataclass(frozen=True, slots=True)
class Quantifier:
    force: Force
    variables: tuple[Var, ...]
    conditions: tuple[Term, ...] = ()
    trails: Literal["its clause", "several clauses", "a clause without it"] | None = None
    """What it stands after. The further it has to reach back, the less sure is its scope."""
    is_counted: bool = False
    """Its variables are the unnamed things of "two primes"."""

    @property
    def names(self) -> set[str]:
        return {variable.name for variable in self.variables}


@dataclass(frozen=True, slots=True)
class Claim:
    term: Term
    pending: tuple[Quantifier, ...] = ()
    """Outermost first. They stay open because the words around the clause may fall in their scope."""


@dataclass(frozen=True, slots=True)
class Phrase:
    """A noun phrase."""

    terms: tuple[Term, ...]
    quantifiers: tuple[Quantifier, ...] = ()
    connective: Literal["and", "or", "nor", "exactly one", "not all"] = "and"
    pronoun: bool = False
    ascending: bool = False
    """Its terms are consecutive, so their difference is the later less the earlier."""
    is_tuple: bool = False
    """Its terms are those of "a pair" or "a triple", which "it" may stand for."""
    is_listed: bool = False
    """Its quantifiers stand side by side, as in "for all x and some T"."""
    is_worded: bool = False
    """It is a wording of the lexicon, as "the remainder of 7 modulo 3" is and "7 mod 3" is not."""


@dataclass(frozen=True, slots=True)
class Predicate:
    of: Callable[[tuple[Term, ...]], Claim]
    collective: bool = False
    """It holds of a group, as "coprime" does, and not of each member."""
    concepts: tuple[str, ...] = ()
    """Those that it is made of, where they change each other's meaning: "consecutive odd"."""
    plural: bool = False
    unknowns: tuple[Var, ...] = ()
    """The variables that it names itself, as "a solution of x + y = 1" does."""
    denies: "Predicate | None" = None
    awaits_names: bool = False
    """It ends in something with no name, so the `n` of "a divisor of an integer n" is not its own."""


@dataclass(frozen=True, slots=True)
class Names:
    """Variables as they are introduced: `x, y`, or `ε > 0` with its condition."""

    variables: tuple[Var, ...]
    conditions: tuple[Term, ...] = ()
    others: tuple[Var, ...] = ()
    """Those that a plural noun covers too: the `b` of "reals 0 < a < b"."""
    points: frozenset[str] = frozenset()
    """The `x` of a name such as `f(x)`."""


@dataclass(frozen=True, slots=True)
class Nominal:
    kind: Predicate | None
    names: Names | None


@dataclass(frozen=True, slots=True)
class Sentence:
    assumption: Claim | None = None
    conclusion: Claim | None = None
    announced: bool = False
    """Its conclusion is marked as one, by "then" or "show that"."""
    continues: bool = False
    """By "moreover" or "hence", it adds to the conclusion before it."""
