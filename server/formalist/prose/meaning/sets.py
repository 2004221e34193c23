"""Sets and their members: "the set of all reals x such that…", "any two of its members"."""

from dataclasses import replace

from formalist.prose.formula.series import fill_dots, index_ends
from formalist.prose.formula.set_builders import of_member, values
from formalist.prose.meaning.atoms import atom
from formalist.prose.meaning.determiners import introduced, nominal, restricted
from formalist.prose.meaning.discourse import ANONYMOUS, Discourse
from formalist.prose.meaning.phrases import value
from formalist.prose.meaning.predicates import holds, mutual, related, undergone
from formalist.prose.meaning.scope import close, conjunction
from formalist.prose.meaning.values import Claim, Force, Phrase, Predicate, Quantifier, Rejected
from formalist.statement.terms import (
    App,
    Bind,
    Num,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    fresh_name,
    operands,
    substitute,
)
from formalist.statement.types import NAT, NUMBERS, UNKNOWN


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
    body = of_member(variable.name, [conjunction(own.conditions)])
    return Phrase((Bind("set", variable.name, UNKNOWN, body, span=variable.span),), tuple(outer))


def counted_set(here: Discourse, members: Phrase) -> Phrase:
    """Its members are whole numbers if a word of the project is said only of those."""
    whole = set_of_those(members)
    if not isinstance(condition := whole.terms[0], Bind):
        return whole
    member, parts = Var(condition.name), operands("and", condition.body)
    if own_word := here.own_version("proper_divisor"):
        # The usual meaning shows the bound, and the project's may leave out more.
        parts += [App(own_word, children(p)) for p in parts if concept_of(p) == "proper_divisor"]
    known = ((p, here.lexicon.concepts.get(p.concept)) for p in parts if isinstance(p, App))
    takes = {
        t
        for p, own in known
        if own and own.constant
        for a, t in zip(p.args, own.takes, strict=False)
        if a == member
    }
    if takes not in ({"nat"}, {"int"}):
        return whole
    return replace(
        whole, terms=(replace(condition, body=conjunction([app("is_a", member, App(takes.pop())), *parts])),)
    )


def containing(here: Discourse, things: Phrase) -> Predicate:
    """A set contains its members, and also sets of a kind that the project has defined."""
    conditions = (
        part for q in things.quantifiers for whole in q.conditions for part in operands("and", whole)
    )
    kinds = (p.concept for p in conditions if isinstance(p, App) and p.args[:1] == things.terms[:1])
    is_set = any(k.startswith("`") and here.lexicon.concepts[k].takes[0].startswith("set") for k in kinds)
    own = here.lexicon.concepts.get(concept_of(things.terms[0]) or "")
    is_set |= bool(own and own.constant and own.gives.startswith("set"))
    return undergone(here, "subset" if is_set else "member", things)


def closed_under(here: Discourse, concept: str) -> Predicate:
    a, b = here.anonymous(0), here.anonymous(1)

    def of(terms: tuple[Term, ...]) -> Claim:
        *given, result = (atom(here, "member", element, terms[0]) for element in (a, b, app(concept, a, b)))
        return Claim(close(Claim(result, (Quantifier("every", (a, b), tuple(given)),))))

    return Predicate(of)


def set_of_values(here: Discourse, value: Term, condition: Claim) -> Phrase:
    """As in "All a + b with a ∈ A and b ∈ B"."""
    found = values(here.anonymous().name, value, operands("and", close(condition)))
    if isinstance(value, Var) or not found:
        raise Rejected
    return Phrase((replace(found, span=here.span),))


def members_of(here: Discourse, container: Phrase) -> Phrase:
    member = here.anonymous()
    return Phrase(
        (member,), (Quantifier("each", (member,), (atom(here, "member", member, *container.terms),)),)
    )


def several_members(here: Discourse, determiner: Force, count: Term, whole: Phrase) -> Phrase:
    """As in "Any two of its members"."""
    return restricted(
        introduced(here, determiner, nominal(None, None), count), related(here, "member", whole)
    )


def image_of(here: Discourse, concept: str, members: Phrase, other: Term | None = None) -> Phrase:
    """As in "The set of squares of the primes below n". An operation has an `other` operand."""
    args = (*members.terms, *filter(None, [other]))
    if len(members.quantifiers) != 1 or len(args) != len(here.lexicon.concepts[concept].takes):
        raise Rejected
    if members.terms != members.quantifiers[0].variables or members.terms[1:]:
        raise Rejected
    return _values(here, atom(here, concept, *args), members.quantifiers[0])


def values_shown(here: Discourse, first: Term, second: Term | None, last: Term) -> Phrase:
    """The set of "h(0), …, h(n)"."""
    shown = [first, *filter(None, [second])]
    if isinstance(first, Num) and first.digits.isdigit() and isinstance(last, Var) and not second:
        shown.append(Num(str(int(first.digits) + 1)))
    match fill_dots("sum", shown, last):
        case App(_, (indices, Bind(_, name, _, value))) if ends := index_ends(indices):
            index = Var(name)
            bounds = (app("is_a", index, NAT), app("le", ends[0], index), app("le", index, ends[1]))
            if value == index:
                return Phrase((Bind("set", name, UNKNOWN, conjunction(bounds)),))
            return _values(here, value, Quantifier("some", (index,), bounds))
    raise Rejected


def _values(here: Discourse, value: Term, ranging: Quantifier) -> Phrase:
    element = here.anonymous(1)
    attained = Claim(app("eq", element, value), (replace(ranging, force="some"),))
    return Phrase((Bind("set", element.name, UNKNOWN, close(attained), span=here.span),))


def among_members(
    here: Discourse, determiner: Force, count: Term, predicate: Predicate, distinct: bool = False
) -> Predicate:
    """As in "Any two of whose elements are coprime"."""
    whole = here.anonymous(5)
    members = several_members(here, determiner, count, Phrase((whole,)))
    members = restricted(members, mutual(here, "ne")) if distinct else told_apart(members, predicate)
    claim = close(holds(predicate, members))
    return Predicate(lambda terms: Claim(substitute(claim, {whole.name: terms[0]})))


def told_apart(subject: Phrase, predicate: Predicate) -> Phrase:
    """In "any two of its elements are coprime", they are different elements."""
    if not (predicate.collective and len(predicate.concepts) <= 1 and len(subject.terms) == 2):
        return subject
    if predicate.concepts in (("eq",), ("ne",)) or not subject.quantifiers:
        return subject
    *outer, own = subject.quantifiers
    parts = [part for whole in own.conditions for part in operands("and", whole)]
    containers = [
        children(p)[1] for p in parts if concept_of(p) == "member" and children(p)[0] in subject.terms
    ]
    is_unnamed = own.variables == subject.terms and all(name.startswith(ANONYMOUS) for name in own.names)
    apart = app("ne", *subject.terms)
    if not is_unnamed or len(containers) != 2 or containers[0] != containers[1] or apart in parts:
        return subject
    return replace(subject, quantifiers=(*outer, replace(own, conditions=(*own.conditions, apart))))
