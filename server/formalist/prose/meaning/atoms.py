"""A concept applied to its arguments, each in the form that the concept takes."""

from collections.abc import Sequence
from functools import reduce

from formalist.lexicon.signs import POINTWISE
from formalist.prose.formula.relations import INDEXED, limit, membership, relate
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.values import Rejected
from formalist.statement.terms import App, Bind, Call, Term, Var, children, concept_of, free_names, substitute
from formalist.statement.types import NAT, UNKNOWN


def atom(here: Discourse, concept: str, *args: Term) -> Term:
    if concept in ("eq", "ne", "lt", "le", "gt", "ge") and concept_of(args[0]) == "gap":
        args = (App("distance", children(args[0])), *args[1:])
    if concept == "member":
        element, container = args
        if isinstance(container, Bind) and container.binder == "set":
            return substitute(container.body, {container.name: element})
        return membership(element, container)
    if concept in ("subset", "eq"):
        return relate("⊆" if concept == "subset" else "=", *args)
    if concept == "congruent":
        return relate("≡", *args)
    if concept == "converges_to":
        return limit(as_function(here, args[0]), App("infinity"), args[1])
    takes = here.lexicon.concepts[concept].takes
    if len(args) != len(takes):
        raise Rejected
    fitted = (
        as_function(here, a) if t.startswith("function") or (t == "set N" and _is_indexed(a)) else a
        for a, t in zip(args, takes, strict=True)
    )
    return App(concept, tuple(fitted))


def _is_indexed(term: Term) -> bool:
    is_arithmetic = concept_of(term) in (*POINTWISE, "pow")
    return term.type == INDEXED or (is_arithmetic and any(map(_is_indexed, children(term))))


def as_function(here: Discourse, term: Term) -> Term:
    """People call the function `f` "f(x)", and the sequence `a` "a_n", "{a_n}" or "1/n"."""
    match term:
        case App("insert", (Call() as element, App("empty_set"))):
            return as_function(here, element)
        case Call(function, (Var(name),)) if name not in here.declared:
            return function
        case App(name) if (own := here.lexicon.concepts.get(name)) and own.gives.startswith("function"):
            return term
        case App() | Call() if (running := set(free_names(term)) & set("xtnk") - here.declared) and len(
            running
        ) == 1:
            (name,) = running
            return Bind("lambda", name, NAT if name in "nk" else UNKNOWN, term, span=term.span)
    return term


def folded(here: Discourse, concept: str, terms: Sequence[Term]) -> Term:
    """A binary operation of two terms, or of more if it is associative."""
    associative = ("add", "mul", "gcd", "lcm", "min", "max", "union", "intersection", "append")
    if len(terms) < 2 or (len(terms) > 2 and concept not in associative):
        raise Rejected
    return reduce(lambda left, right: atom(here, concept, left, right), terms)
