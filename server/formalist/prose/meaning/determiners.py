"""What a determiner makes of a noun and its names: "every prime p", "two odd integers", "the function f"."""

from dataclasses import replace

from formalist.prose.formula.definitions import letters
from formalist.prose.meaning.anaphora import referred
from formalist.prose.meaning.discourse import Discourse, Mention
from formalist.prose.meaning.laws import generalized
from formalist.prose.meaning.predicates import holds, step_between
from formalist.prose.meaning.scope import close, conjunction, positive_if_divisor
from formalist.prose.meaning.values import (
    Claim,
    Force,
    Names,
    Nominal,
    Phrase,
    Predicate,
    Quantifier,
    Rejected,
)
from formalist.prose.syntax.terminals import constrained
from formalist.statement.terms import (
    App,
    Num,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    operands,
    subterms,
)
from formalist.statement.types import NAT

_POWERS = {"is_square": "2", "is_cube": "3"}
TUPLES = {"two of them": 2, "three of them": 3}
_MOST_ANONYMOUS = 7


def nominal(kind: Predicate | None, names: Names | None) -> Nominal:
    if kind and names and kind.awaits_names:
        raise Rejected
    if kind and names and kind.plural and names.others:
        names = Names(tuple(sorted(names.variables + names.others, key=lambda v: v.name)), names.conditions)
    is_one = kind and not kind.plural and TUPLES.keys().isdisjoint(kind.concepts)
    if is_one and names and names.variables[1:] and names.conditions:
        raise Rejected
    return Nominal(kind, names)


def single(nominal: Nominal) -> Nominal:
    """In "a real x and ε > 0", the bound is not on x."""
    is_tuple = nominal.kind and not TUPLES.keys().isdisjoint(nominal.kind.concepts)
    if nominal.names and nominal.names.variables[1:] and nominal.names.conditions and not is_tuple:
        raise Rejected
    return nominal


def introduced(here: Discourse, force: Force, nominal: Nominal, count: Term | None = None) -> Phrase:
    """The things that a determiner and a nominal bring in: "two odd integers", "every ε > 0"."""
    kind, names = nominal.kind, nominal.names
    number = int(count.digits) if isinstance(count, Num) and count.digits.isdigit() else None
    variables = names.variables if names else kind.unknowns if kind else ()
    if size := next((TUPLES[each] for each in (kind.concepts if kind else ()) if each in TUPLES), None):
        if count or len(variables) not in (0, size):
            raise Rejected
        kind, number = kind and replace(kind, plural=True), size
    if count and (not number or number > _MOST_ANONYMOUS or (variables and len(variables) != number)):
        raise Rejected
    new = {v for v in variables if here.first_use.get(v.name, -1) >= here.span.start}
    if force == "each" and not kind and names and not names.conditions and new & here.sequences:
        raise Rejected  # "Each N_k" ranges over k, not over N.
    if number and kind and kind.plural == (number == 1) and not names:
        raise Rejected
    terms: tuple[Term, ...] = variables or tuple(here.anonymous(index) for index in range(number or 1))
    claim = holds(kind, Phrase(terms)) if kind else Claim(App("true"))
    if (
        kind
        and not variables
        and terms[1:]
        and not any(map(here.own_version, _POWERS.keys() & kind.concepts))
    ):
        terms, claim = _in_their_form(kind, terms, claim)
    variables = tuple(
        replace(v, span=v.span or here.span)
        for v in dict.fromkeys(p for t in terms for p in subterms(t))
        if isinstance(v, Var)
    )
    spanned = (replace(part, span=part.span or here.span) for part in operands("and", claim.term))
    here.declared.update(variable.name for variable in variables)
    stated = (generalized(here, part, defining=True) for part in (names.conditions if names else ()))
    is_counted = bool(count and not names and terms == variables)
    own = Quantifier(force, variables, (*spanned, *stated), is_counted=is_counted)
    if any(concept_of(part) == "divides" and not free_names(children(part)[1]) for part in own.conditions):
        own = positive_if_divisor(own)
    here.mentions.append(Mention(terms, here.span.start, kind.concepts if kind else ()))
    return Phrase(
        terms,
        (*claim.pending, own),
        ascending=bool(kind and "consecutive" in kind.concepts),
        is_tuple=bool(size),
    )


def _in_their_form(kind: Predicate, terms: tuple[Term, ...], claim: Claim) -> tuple[tuple[Term, ...], Claim]:
    """Here "Three consecutive integers" are n, n + 1 and n + 2, and "two squares" are a² and b²."""
    parts = operands("and", claim.term)
    if "consecutive" in kind.concepts:
        step = step_between(kind.concepts)
        later = (app("add", terms[0], Num(str(step * index))) for index in range(1, len(terms)))
        first = conjunction(part for part in parts if free_names(part) == free_names(terms[0]))
        return (terms[0], *later), Claim(first)
    if len(kind.concepts) == 1 and kind.concepts[0] in _POWERS:
        powers = tuple(app("pow", term, Num(_POWERS[kind.concepts[0]])) for term in terms)
        return powers, Claim(conjunction(app("is_a", term, App("whole")) for term in terms))
    return terms, claim


def bare(here: Discourse, nominal: Nominal, count: Term | None = None) -> Phrase:
    """A plural with no determiner."""
    if not (nominal.kind and nominal.kind.plural) or (count and nominal.names):
        raise Rejected
    is_pair = _is_own(here, nominal.kind) and TUPLES.keys().isdisjoint(nominal.kind.concepts)
    if nominal.kind.collective and not (count or nominal.names) and is_pair:
        return introduced(here, "a", nominal, Num("2"))
    return introduced(here, "however many" if count else "a", nominal, count)


def _is_own(here: Discourse, kind: Predicate) -> bool:
    known = (here.lexicon.concepts.get(name) for name in kind.concepts)
    return any(concept and concept.constant for concept in known)


def with_names(here: Discourse, force: Force, nominal: Nominal) -> Phrase:
    if not nominal.names:
        raise Rejected
    return introduced(here, force, nominal)


def with_no_article(here: Discourse, nominal: Nominal) -> Phrase:
    """As in "Function f is called even if…"."""
    if not nominal.kind or nominal.kind.plural:
        raise Rejected
    return introduced(here, "a", single(nominal))


def given(here: Discourse, nominal: Nominal) -> Phrase:
    """As in "The prime p", or "x > 0" as a subject: it declares and does not quantify."""
    if not nominal.names:
        return referred(here, nominal.kind)
    if nominal.kind and _are_defined(here, nominal.kind, nominal.names):
        return Phrase(nominal.names.variables)
    if nominal.kind and _is_their_own_noun(here, nominal.kind, nominal.names):
        raise Rejected
    phrase = introduced(here, "generic", nominal)
    *outer, own = phrase.quantifiers
    return replace(phrase, quantifiers=(*outer, replace(own, variables=())))


def presumed(here: Discourse, nominal: Nominal) -> Phrase:
    """As in "The function f", which speaks as if f were known."""
    named = {variable.name for variable in nominal.names.variables} if nominal.names else set()
    here.presumed = here.presumed | (
        named - here.declared - {n for n, at in here.first_use.items() if at < 0}
    )
    return given(here, nominal)


def _are_defined(here: Discourse, kind: Predicate, names: Names) -> bool:
    """Here "The function σ" is the project's, unless the text has brought in one of its own."""
    defined, is_function = letters(here.lexicon), kind.concepts in (("function",), ("sequence",))
    return (
        len(kind.concepts) == 1
        and not names.conditions
        and all(
            v.name in defined and v.name not in here.declared and bool(defined[v.name][1]) == is_function
            for v in names.variables
        )
    )


def _is_their_own_noun(here: Discourse, kind: Predicate, names: Names) -> bool:
    """In "the repunit R_k", R is no new name for some repunit."""
    defined = letters(here.lexicon)
    constants = (
        here.lexicon.concepts[defined[v.name][0]].constant for v in names.variables if v.name in defined
    )
    nouns = (here.lexicon.concepts.get(name) for name in kind.concepts)
    meanings = [noun.means.split() for noun in nouns if noun and noun.means]
    return any(constant in words for constant in constants for words in meanings)


def restricted(phrase: Phrase, modifier: Predicate | None) -> Phrase:
    if modifier is None:
        return phrase
    if not phrase.quantifiers:
        raise Rejected
    *outer, own = phrase.quantifiers
    claim = holds(modifier, Phrase(phrase.terms))
    parts = operands("and", close(claim))
    is_small = (
        len(parts) == 1 and concept_of(parts[0]) in ("lt", "le") and children(parts[0])[0] == phrase.terms[0]
    )
    if is_small or app("ne", phrase.terms[0], Num("1")) in parts:
        own = positive_if_divisor(own)
    return replace(phrase, quantifiers=(*outer, replace(own, conditions=(*own.conditions, close(claim)))))


def ranging_alone(here: Discourse, form: Phrase, bound: Term) -> Phrase:
    """The k of "of the form 2ᵏ - 1, k ≥ 0"."""
    variable = constrained(bound)[0]
    if variable.name not in free_names(form.terms[0]) or here.first_use[variable.name] < here.span.start:
        raise Rejected
    return Phrase((variable,), (Quantifier("some", (variable,), (bound,)),))


def declared(here: Discourse, names: Names) -> Phrase:
    """As in "x > 0" as a subject."""
    if not names.conditions:
        raise Rejected
    return given(here, nominal(None, replace(names, variables=names.variables + names.others)))


def continued(first: Phrase, rest: Phrase) -> Phrase:
    """In "every prime p and integer a", the determiner covers both."""
    force = first.quantifiers[-1].force
    if conjunction(first.quantifiers[-1].conditions) == App("true") and rest.quantifiers[0].force == "a":
        raise Rejected  # "x, y ∈ ℝ" is one list.
    inherited = (replace(q, force=force) if q.force == "a" else q for q in rest.quantifiers)
    return Phrase(first.terms + rest.terms, (*first.quantifiers, *inherited), is_listed=True)


def counting(
    here: Discourse, start: Term, second: Term | None, third: Term | None, last: Term | None
) -> Phrase:
    """As in "n = 1, 2, 3, …" or "k = 0, …, n"."""
    match start:
        case App("eq", (Var() as index, Num(digits) as first)) if digits.isdigit():
            shown = [term for term in (second, third) if term]
            if all(term == Num(str(int(digits) + step)) for step, term in enumerate(shown, 1)):
                bounds = [app("le", first, index)] * (digits != "0") + (
                    [app("le", index, last)] if last else []
                )
                return introduced(
                    here, "each", Nominal(None, Names((index,), (app("is_a", index, NAT), *bounds)))
                )
    raise Rejected
