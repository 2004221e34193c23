"""How many things there are: "has at most n divisors", "there are four primes below 10"."""

from formalist.prose.meaning.clauses import solvable
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.predicates import OWNER
from formalist.prose.meaning.scope import close
from formalist.prose.meaning.sets import set_of_those
from formalist.prose.meaning.values import Claim, Phrase, Predicate, Rejected
from formalist.statement.terms import Bind, Term, app, children, concept_of, free_names, substitute
from formalist.statement.types import NAT, UNKNOWN


def exactly_or_at_least(here: Discourse) -> str:
    """A bare "two" may mean either."""
    return here.choose(["eq", "ge"])


def numbering(here: Discourse, relation: str, count: Term, kind: Predicate) -> Predicate:
    """As in "Has at most n divisors", which counts the positive ones."""
    each = here.anonymous()

    def of(terms: tuple[Term, ...]) -> Claim:
        if OWNER.name not in free_names(owned := close(kind.of((each,)))):
            raise Rejected
        condition = substitute(owned, {OWNER.name: terms[0]})
        is_member = condition == app("member", each, terms[0])
        domain = NAT if concept_of(condition) == "divides" else UNKNOWN
        return _counted(terms[0] if is_member else Bind("set", each.name, domain, condition), relation, count)

    return Predicate(of)


def so_many(members: Phrase, relation: str, count: Term) -> Claim:
    whole = set_of_those(members)
    if not isinstance(whole.terms[0], Bind):
        raise Rejected
    return Claim(_counted(whole.terms[0], relation, count).term, whole.quantifiers)


def so_many_solutions(equation: Term, solutions: Phrase, relation: str, count: Term) -> Claim:
    solvable(equation, solutions)
    if concept_of(children(equation)[0]) == "congruent":
        raise Rejected  # Residues are meant.
    return so_many(solutions, relation, count)


def _counted(whole: Term, relation: str, count: Term) -> Claim:
    compared = app(relation, app("cardinality", whole), count)
    if relation in ("ge", "gt"):
        return Claim(app("or", app("infinite", whole), compared))
    return Claim(app("and", app("finite", whole), compared))
