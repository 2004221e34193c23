"""Noun phrases: names, determiners, and "the square of…"."""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from typing import Literal

from formalist.prose.formula.definitions import letters
from formalist.prose.formula.relations import INDEXED
from formalist.prose.meaning.anaphora import referred
from formalist.prose.meaning.discourse import Discourse, Mention
from formalist.prose.meaning.laws import generalized
from formalist.prose.meaning.predicates import as_function, atom, folded, holds, step_between
from formalist.prose.meaning.scope import close, conjunction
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
from formalist.prose.syntax.terminals import constrained, named
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Num,
    Term,
    Var,
    app,
    concept_of,
    free_names,
    fresh_name,
    operands,
    substitute,
    subterms,
)
from formalist.statement.types import NAT, NUMBERS, UNKNOWN

_POWERS = {"is_square": "2", "is_cube": "3"}
TUPLES = {"two of them": 2, "three of them": 3}
_MOST_ANONYMOUS = 7


def value(term: Term) -> Phrase:
    return Phrase((term,))


def numeral(here: Discourse, digits: str) -> Term:
    return Num(digits, span=here.span)


def constant(concept: str) -> Term:
    return App(concept)


def names(symbol: Term, rest: Names | None = None) -> Names:
    """A condition on the last name covers the ones before it: "a, b > 0"."""
    variables = tuple(named(symbol))
    if rest is None:
        return Names(variables)
    last, used = rest.variables[0], {name for part in rest.conditions for name in free_names(part)}
    if any(variable in rest.variables or variable.name in used for variable in variables):
        raise Rejected
    own = [part for part in rest.conditions if last.name in free_names(part)]
    spread = [substitute(part, {last.name: variable}) for variable in variables for part in own]
    if any(
        isinstance(part, App) and part.concept == "eq" and not isinstance(part.args[0], Var) for part in own
    ):
        raise Rejected
    return Names(variables + rest.variables, (*spread, *rest.conditions))


def counter(symbol: Term) -> Names:
    """Of natural numbers, all but finitely many are those from some point on."""
    return Names(tuple(named(symbol)), (app("is_a", symbol, NAT),))


def bounded(here: Discourse, formula: Term, rest: Names | None = None) -> Names:
    candidates = constrained(formula)
    new = [v for v in candidates if here.first_use.get(v.name, -1) >= here.span.start]
    declares = [p for p in operands("and", formula) if isinstance(p, App) and p.concept == "is_a"]
    variables = tuple(v for p in declares for v in named(p.args[0])) or tuple((new or candidates)[:1])
    others = tuple(variable for variable in new if variable not in variables)
    if rest is None:
        return Names(variables, (formula,), others)
    if not set(variables).isdisjoint(rest.variables):
        raise Rejected
    return Names(variables + rest.variables, (formula, *rest.conditions))


def nominal(kind: Predicate | None, names: Names | None) -> Nominal:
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
    if kind and not variables and terms[1:]:
        terms, claim = _in_their_form(kind, terms, claim)
    variables = tuple(
        replace(v, span=v.span or here.span)
        for v in dict.fromkeys(p for t in terms for p in subterms(t))
        if isinstance(v, Var)
    )
    spanned = (replace(part, span=part.span or here.span) for part in operands("and", claim.term))
    here.declared.update(variable.name for variable in variables)
    stated = (generalized(here, part, defining=True) for part in (names.conditions if names else ()))
    own = Quantifier(force, variables, (*spanned, *stated))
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
    if nominal.kind.collective and not (count or nominal.names) and _is_own(here, nominal.kind):
        return introduced(here, "a", nominal, Num("2"))
    return introduced(here, "however many" if count else "a", nominal, count)


def _is_own(here: Discourse, kind: Predicate) -> bool:
    known = (here.lexicon.concepts.get(name) for name in kind.concepts)
    return any(concept and concept.constant for concept in known)


def with_names(here: Discourse, force: Force, nominal: Nominal) -> Phrase:
    if not nominal.names:
        raise Rejected
    return introduced(here, force, nominal)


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
    return replace(phrase, quantifiers=(*outer, replace(own, conditions=(*own.conditions, close(claim)))))


def coordinated(connective: Literal["and", "or", "nor"], first: Phrase, rest: Phrase) -> Phrase:
    if first.connective != "and" or (rest.terms[1:] and rest.connective != connective):
        raise Rejected
    if connective != "and" and any(q.force != "a" for q in first.quantifiers + rest.quantifiers):
        raise Rejected
    return Phrase(first.terms + rest.terms, first.quantifiers + rest.quantifiers, connective)


def among(connective: Literal["and", "or", "nor", "exactly one", "not all"], group: Phrase) -> Phrase:
    """As in "One of a and b", "neither of them"."""
    if not group.terms[1:]:
        raise Rejected
    return replace(group, connective=connective)


def applied(here: Discourse, concept: str, argument: Phrase) -> Phrase:
    """A function of one argument maps over a plural; an operation of two takes all of it."""
    if argument.connective != "and":
        raise Rejected
    if len(here.lexicon.concepts[concept].takes) == 3:
        parts = [part for term in argument.terms for part in operands("tuple", term)]
        if len(parts) != 3:
            raise Rejected
        return Phrase((atom(here, concept, *parts),), argument.quantifiers)
    if len(here.lexicon.concepts[concept].takes) == 1:
        return replace(
            argument, terms=tuple(atom(here, concept, term) for term in argument.terms), pronoun=False
        )
    if here.lexicon.concepts[concept].constant and concept_of(argument.terms[0]) == "tuple":
        argument = replace(
            argument, terms=tuple(p for term in argument.terms for p in operands("tuple", term))
        )
    if concept == "mean" and argument.terms[2:]:
        return Phrase(
            (app("div", folded(here, "add", argument.terms), Num(str(len(argument.terms)))),),
            argument.quantifiers,
        )
    terms = argument.terms[::-1] if concept == "sub" and argument.ascending else argument.terms
    return Phrase((folded(here, concept, terms),), argument.quantifiers)


def likewise(here: Discourse, argument: Phrase) -> Phrase:
    """As in "The length of l is twice that of s"."""
    if here.function not in here.lexicon.concepts:
        raise Rejected
    return applied(here, here.function, argument)


def composed(here: Discourse, concept: str, slots: Mapping[int, Phrase]) -> Phrase:
    """A wording with slots that names a value."""
    args = (slots[index].terms[0] for index in sorted(slots))
    return Phrase(
        (atom(here, concept, *args),), tuple(q for slot in slots.values() for q in slot.quantifiers)
    )


def operation(here: Discourse, concept: str, left: Phrase, right: Phrase) -> Phrase:
    return composed(here, concept, {1: left, 2: right})


Addends = tuple[tuple[str, Phrase], ...]


def addends(concept: str, first: Phrase, rest: Addends | None) -> Addends:
    return ((concept, first), *(rest or ()))


def summed(here: Discourse, first: Phrase, rest: Addends) -> Phrase:
    """From the left: "a minus b minus c"."""
    return reduce(lambda left, step: operation(here, step[0], left, step[1]), rest, first)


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


def in_n(here: Discourse, formula: Term) -> Term:
    """As in "The sequence xⁿ"."""
    is_running = isinstance(formula, App) and "n" in free_names(formula) and "n" not in here.declared
    is_braced = concept_of(formula) == "insert"
    return Bind("lambda", "n", NAT, formula, span=formula.span) if is_running and not is_braced else formula


def set_of_those(members: Phrase) -> Phrase:
    """As in "The set of all reals x such that…"."""
    *outer, own = members.quantifiers
    if len(own.variables) == 2 and members.is_tuple:
        pair = Var(fresh_name("pqt", free_names(App("all", own.conditions))))
        claim = Claim(app("eq", pair, App("tuple", own.variables)), (replace(own, force="some"),))
        return Phrase((Bind("set", pair.name, UNKNOWN, close(claim)),), tuple(outer))
    if len(own.variables) != 1:
        raise Rejected
    variable = own.variables[0]
    match own.conditions:
        case (App("is_a", (_, type)),) if type in NUMBERS:
            return value(type)
    return Phrase(
        (Bind("set", variable.name, UNKNOWN, conjunction(own.conditions), span=variable.span),), tuple(outer)
    )


def counted_set(here: Discourse, members: Phrase) -> Phrase:
    """Its members are natural numbers if a word of the project is said only of those."""
    whole = set_of_those(members)
    if not isinstance(condition := whole.terms[0], Bind):
        return whole
    member, parts = Var(condition.name), operands("and", condition.body)
    known = ((p, here.lexicon.concepts.get(p.concept)) for p in parts if isinstance(p, App))
    takes = {
        t
        for p, own in known
        if own and own.constant
        for a, t in zip(p.args, own.takes, strict=False)
        if a == member
    }
    if takes != {"nat"}:
        return whole
    return replace(whole, terms=(replace(condition, body=conjunction([app("is_a", member, NAT), *parts])),))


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
    return Phrase(first.terms + rest.terms, (*first.quantifiers, *inherited))


def alternatives(phrase: Phrase) -> Phrase:
    """As in "Other than 1 and p" excludes each."""
    return replace(phrase, connective="or") if phrase.terms[1:] else phrase


def assigned(formula: Term) -> Phrase:
    """The 2 of "the only solution is x = 2"."""
    match formula:
        case App("eq", (Var(), given)):
            return value(given)
    raise Rejected


def interval(term: Term) -> Phrase:
    return value(
        App("open_interval", term.args) if isinstance(term, App) and term.concept == "tuple" else term
    )


def compound(term: Term) -> Phrase:
    if isinstance(term, Var):
        raise Rejected
    return value(term)


def definite(phrase: Phrase) -> Phrase:
    if phrase.quantifiers:
        raise Rejected
    return replace(phrase, connective="and") if phrase.connective == "or" else phrase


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


def terms_of(here: Discourse, force: Force, sequence: Phrase) -> Phrase:
    index = here.anonymous()
    term = Call(as_function(here, sequence.terms[0]), (index,), type=INDEXED)
    return Phrase((term,), (*sequence.quantifiers, Quantifier(force, (index,))))


def typing(names: Names) -> Names:
    """As in "x ∈ ℝ", which is never a claim of its own after a comma."""
    if not all(isinstance(part, App) and part.concept == "is_a" for part in names.conditions):
        raise Rejected
    return names


def listed_names(names: Names) -> Phrase:
    if names.conditions:
        raise Rejected
    return Phrase(names.variables)


def names_and(here: Discourse, symbol: Term, rest: Names) -> Names:
    """In "integers a and n > 0", the bound may or may not cover a."""
    spread = names(symbol, rest)
    is_typing = all(isinstance(part, App) and part.concept in ("is_a", "member") for part in rest.conditions)
    return spread if is_typing else here.choose([replace(spread, conditions=rest.conditions), spread])


def each_term(here: Discourse, term: Term) -> Phrase:
    """As in "Every a_n", of a sequence that has been brought in."""
    match term:
        case Call(Var(sequence), (Var() as index,)) if term.type == INDEXED and sequence in here.declared:
            return Phrase((term,), (Quantifier("each", (index,)),))
    raise Rejected


def constants(phrase: Phrase) -> Phrase:
    """As in "The numbers 35 and 48", where there is nothing to declare."""
    if free_names(App("all", phrase.terms)):
        raise Rejected
    return phrase
