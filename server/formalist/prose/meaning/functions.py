"""Functions that a formula names, and what holds of all values: "the function x²", "positive everywhere"."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from formalist.prose.formula.relations import INDEXED
from formalist.prose.meaning.atoms import as_function
from formalist.prose.meaning.determiners import introduced, nominal
from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.nouns import arrow_type
from formalist.prose.meaning.phrases import value
from formalist.prose.meaning.predicates import holds, related
from formalist.prose.meaning.scope import arguments_of_functions, close, conjunction
from formalist.prose.meaning.sets import members_of
from formalist.prose.meaning.values import Claim, Force, Phrase, Predicate, Quantifier, Rejected
from formalist.prose.meaning.variables import names
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Cast,
    Term,
    Var,
    app,
    concept_of,
    free_names,
    fresh_name,
    substitute,
    subterms,
)
from formalist.statement.types import NAT, UNKNOWN


def function_given_by(here: Discourse, formula: Term) -> Phrase:
    """As in "The sequence 1/n", "the function x²"."""
    function = as_function(here, formula)
    is_of_functions = isinstance(function, App) and not set("fgh").isdisjoint(free_names(function))
    if not isinstance(function, Bind) and not is_of_functions:
        raise Rejected
    return value(function)


def mapping_as(arrow: Term) -> Phrase:
    """As in "The function x -> 2x"."""
    match arrow:
        case App("tends", (Var(name), result)):
            return value(Bind("lambda", name, UNKNOWN, result, span=arrow.span))
    raise Rejected


def typed_function(arrow: Term, function: Term) -> Phrase:
    """As in "The map ℕ → ℕ, n ↦ 2n"."""
    match arrow_type(arrow), function:
        case App("function", (domain, codomain)), Bind("lambda") as rule:
            return value(replace(rule, domain=domain, body=Cast(rule.body, type=codomain)))
    raise Rejected


def in_n(here: Discourse, formula: Term) -> Term:
    """As in "The sequence xⁿ"."""
    is_running = isinstance(formula, App) and "n" in free_names(formula) and "n" not in here.declared
    is_braced = concept_of(formula) == "insert"
    return Bind("lambda", "n", NAT, formula, span=formula.span) if is_running and not is_braced else formula


def taking(here: Discourse, force: Force, qualities: Sequence[Predicate] | None) -> Predicate:
    """As in "Takes no negative values", or "every real value"."""
    point, value = here.anonymous(0), here.anonymous(1)

    def of(terms: tuple[Term, ...]) -> Claim:
        taken = Call(as_function(here, terms[0]), (point,))
        facts = tuple(close(each.of((value if force == "each" else taken,))) for each in qualities or ())
        if force == "each":
            reached = (Quantifier("each", (value,), facts), Quantifier("some", (point,)))
            return Claim(close(Claim(app("eq", taken, value), reached)))
        return Claim(close(Claim(conjunction(facts), (Quantifier(force, (point,)),))))

    return Predicate(of)


def running(here: Discourse, force: Force, claim: Claim) -> Phrase:
    """The n of "a_n > 1 infinitely often", or the x of "f(x) > 0 everywhere"."""
    calls = [part for part in subterms(claim.term) if isinstance(part, Call)]
    loose = arguments_of_functions(claim.term) - here.declared
    if len(loose) != 1 or (force != "each" and any(call.type != INDEXED for call in calls)):
        raise Rejected
    return introduced(here, force, nominal(None, names(Var(loose.pop()))))


def everywhere(here: Discourse, predicate: Predicate) -> Predicate:
    """It holds of each value of a function."""
    point = here.anonymous()

    def of(terms: tuple[Term, ...]) -> Claim:
        claim = close(predicate.of((Call(as_function(here, terms[0]), (point,)),)))
        match claim:
            case App("eq" | "ne" | "lt" | "le" | "gt" | "ge", (own, Var() | App() | Bind() as other)):
                # The other side may be a function too.
                claim = replace(claim, args=(own, app("at_point", other, point)))
        return Claim(Bind("forall", point.name, UNKNOWN, claim))

    return _of_one(predicate, of)


def throughout(here: Discourse, predicate: Predicate) -> Predicate:
    """It holds of each member."""
    whole = here.anonymous(5)
    members = members_of(here, Phrase((whole,)))
    return _of_one(
        predicate, lambda terms: Claim(substitute(close(holds(predicate, members)), {whole.name: terms[0]}))
    )


def on_part(here: Discourse, adjective: Predicate, part: Phrase) -> Predicate:
    """As in "Increasing on [0, ∞)"."""
    if (concept := f"{''.join(adjective.concepts)}_on") not in here.lexicon.concepts:
        raise Rejected
    return related(here, concept, part)


def _of_one(predicate: Predicate, of: Callable[[tuple[Term, ...]], Claim]) -> Predicate:
    if predicate.collective:
        raise Rejected  # "Distinct entries" says nothing of any one.
    return Predicate(of)


def sign_as_function(sign: App) -> Phrase:
    """As in "Stable under ⊛"."""
    applied = app(sign.concept, Var("x"), Var("y"))
    return Phrase((Bind("lambda", "x", UNKNOWN, Bind("lambda", "y", UNKNOWN, applied)),))


def named_function(here: Discourse, concept: str) -> Phrase:
    """As in "The floor function"."""
    if here.lexicon.concepts[concept].takes not in (("N",), ("real",)):
        raise Rejected
    return value(Bind("lambda", "x", UNKNOWN, app(concept, Var("x")), span=here.span))


def own_function(here: Discourse, concept: str) -> Phrase:
    """As in "A fixed point of hunt", after "Define hunt(n) = …"."""
    known = here.lexicon.concepts[concept]
    name = (known.means or "").removesuffix(" #1")
    if known.en != (f"the {name} of #1",):
        raise Rejected
    return value(Bind("lambda", "x", UNKNOWN, app(concept, Var("x")), span=here.span))


def constant_function(value: Term) -> Phrase:
    return Phrase((Bind("lambda", fresh_name("xyz", free_names(value)), UNKNOWN, value, span=value.span),))
