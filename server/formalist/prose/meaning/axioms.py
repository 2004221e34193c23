"""The laws that a project's own sign may obey: "⊕ is associative", "∼ is an equivalence relation"."""

from functools import reduce

from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.predicates import holds
from formalist.prose.meaning.scope import conjunction
from formalist.prose.meaning.sets import closed_under
from formalist.prose.meaning.values import Claim, Phrase, Predicate, Rejected
from formalist.statement.terms import App, Bind, Call, Term, app, free_names
from formalist.statement.types import PROP, UNKNOWN


def obeying(here: Discourse, sign: App, names: str) -> Claim:
    """`names` are those of laws, with spaces between."""
    a, b, c = map(here.anonymous, range(3))

    def of(left: Term, right: Term) -> Term:
        return app(sign.concept, left, right)

    of_relations = {
        "reflexive": of(a, a),
        "irreflexive": app("not", of(a, a)),
        "symmetric": app("implies", of(a, b), of(b, a)),
        "antisymmetric": app("implies", app("and", of(a, b), of(b, a)), app("eq", a, b)),
        "transitive": app("implies", app("and", of(a, b), of(b, c)), of(a, c)),
    }
    of_operations = {
        "commutative": app("eq", of(a, b), of(b, a)),
        "associative": app("eq", of(of(a, b), c), of(a, of(b, c))),
        "idempotent": app("eq", of(a, a), a),
    }
    laws = of_relations if here.lexicon.concepts[sign.concept].gives == "prop" else of_operations
    if not laws.keys() >= set(names.split()):
        raise Rejected
    return Claim(conjunction(_universal(laws[name]) for name in names.split()))


def closed_by(here: Discourse, sign: App) -> Predicate:
    return closed_under(here, sign.concept)


def relating_them(first: Phrase, second: Phrase) -> Predicate:
    if first.quantifiers or second.quantifiers:
        raise Rejected
    return Predicate(lambda terms: Claim(Call(terms[0], (*first.terms, *second.terms), type=PROP)))


def further_laws(first: str, rest: str) -> str:
    return f"{first} {rest}"


def _universal(law: Term) -> Term:
    return reduce(lambda body, name: Bind("forall", name, UNKNOWN, body), reversed(free_names(law)), law)


def related_by(relation: Phrase, other: Phrase) -> Predicate:
    """As in "Related to y by R"."""
    return Predicate(lambda terms: holds(relating_them(Phrase(terms), other), relation))
