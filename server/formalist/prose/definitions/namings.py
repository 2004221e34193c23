"""The actions of the grammar files that join a new term or notation to the claim that it stands for."""

from dataclasses import replace

from formalist.prose.definitions.said import Part, Said, Words
from formalist.prose.definitions.settings import set_in
from formalist.prose.definitions.terms import (
    after_copula,
    conditions_on,
    fixed,
    joined_words,
    stem,
    variables_in,
)
from formalist.prose.formula.relations import VAGUE
from formalist.prose.meaning.determiners import introduced, nominal, restricted
from formalist.prose.meaning.discourse import ANONYMOUS, Discourse
from formalist.prose.meaning.predicates import OWNER
from formalist.prose.meaning.scope import ASIDES, TRUE, assumed, close, conjunction, relevant
from formalist.prose.meaning.text import is_sound
from formalist.prose.meaning.values import Claim, Phrase, Predicate, Rejected, Sentence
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
    operands,
    subterms,
)
from formalist.statement.types import UNKNOWN


def inflected(namings: tuple[Said, ...]) -> tuple[Said, ...]:
    return tuple(replace(n, wordings=tuple(map(stem, n.wordings))) for n in namings)


def written(notation: Term) -> Said:
    return Said(notation=notation)


def supposed(claim: Claim) -> Said:
    return Said(conditions=tuple(operands("and", assumed(claim).term)))


def approached(arrow: Term) -> Term:
    """As in "written a_n → L"."""
    sequence, limit = children(arrow)
    return app("converges_to", variables_in(sequence)[0], limit)


def synonym(term: Words) -> Said:
    return Said(wordings=(term,))


def besides(first: Said, second: Said | None) -> Said:
    if second is None:
        return first
    if first.notation and second.notation and first.notation != second.notation:
        raise Rejected
    return replace(
        first,
        wordings=first.wordings + second.wordings,
        notation=first.notation or second.notation,
        conditions=first.conditions + second.conditions,
    )


def definiens(claim: Claim) -> Term:
    """An indefinite in "whenever a prime divides n, …" is arbitrary. Elsewhere its reach is unclear."""
    is_law = concept_of(claim.term) == "implies"
    for quantifier in claim.pending:
        is_loose = quantifier.force == "generic" and quantifier.conditions not in ((), (TRUE,))
        is_open = quantifier.force == "generic" and (quantifier.variables or is_loose) and not is_law
        # "If it is divisible by any prime" may mean by some.
        is_open |= quantifier.force == "any" and not quantifier.variables[1:]
        if is_open or (quantifier.trails == "a clause without it" and quantifier.force == "every"):
            raise Rejected
    if any(quantifier.force in ASIDES for quantifier in claim.pending[:1]) and _is_universal(close(claim)):
        raise Rejected  # In "ab ≡ 1, where b is an integer", some b may be meant.
    if not is_sound(Sentence(None, claim)):
        raise Rejected
    return close(claim)


def _is_universal(term: Term) -> bool:
    return isinstance(term, Bind) and term.binder == "forall"


def naming(term: Words, also: Said | None, claim: Claim) -> tuple[Said, ...]:
    body = definiens(claim)
    unnamed = (part.name for part in term.parts if isinstance(part, Var) and part.name.startswith(ANONYMOUS))
    if any(name not in free_names(body) for name in unnamed):
        raise Rejected
    return (besides(Said((term,), claim=body), also),)


def failing(namings: tuple[Said, ...], term: Words) -> tuple[Said, ...]:
    (first,) = namings
    assert first.claim
    return (first, Said((term,), claim=first.claim, is_denied=True))


def followed(first: tuple[object, ...], rest: tuple[object, ...]) -> tuple[object, ...]:
    return first + rest


def and_next(first: tuple[Said, ...], rest: tuple[Said, ...]) -> tuple[Said, ...]:
    """A remark such as "; the first interesting case is 36" names no constant."""
    rows = (row for each in rest if not each.notation for row in each.rows[:1])
    if any(row.left is None and isinstance(row.value, Num) and not row.guard for row in rows):
        raise Rejected
    return first + rest


def _said_of(bearer: Words, term: Words) -> Words:
    match bearer.parts:
        case (member, "and", whole) if whole in term.parts:  # As in "g ∈ A is a bound of A".
            bearer = Words((member,))
    copula = fixed("are" if "and" in bearer.parts else "is") if term.form == "copula" else None
    return replace(joined_words(Words(bearer.parts), copula, term), form=term.form)


def predicates(bearer: Words, namings: tuple[Said, ...]) -> tuple[Said, ...]:
    return tuple(
        replace(
            each,
            wordings=tuple(_said_of(bearer, term) for term in each.wordings),
            conditions=bearer.conditions + each.conditions,
        )
        for each in namings
    )


def described(bearer: Words, term: Words, also: Said | None) -> tuple[Said, ...]:
    """As in "A number that equals its aliquot sum is called perfect"."""
    if all(concept_of(each) == "is_a" for each in bearer.conditions) or term.parts[0] == "the":
        raise Rejected
    if any(OWNER.name in free_names(each) for each in bearer.conditions):
        raise Rejected
    own = {part.name for part in (*bearer.parts, *term.parts) if isinstance(part, Var)}
    if any(free_names(each) for each in set(bearer.conditions).difference(relevant(bearer.conditions, own))):
        raise Rejected  # This parse has taken a condition away from the variable that it is about.
    return predicates(bearer, naming(term, also, Claim(TRUE)))


def kind_of(term: Words, also: Said | None, instance: Phrase) -> tuple[Said, ...]:
    """As in "A twin prime is a prime p such that…"."""
    *outer, own = instance.quantifiers
    if outer or len(own.variables) not in (1, 2, 3):
        raise Rejected
    first, *rest = own.variables
    parts: tuple[Part, ...] = ("(", first, ",", *rest, ")") if rest else (first,)
    if rest[1:]:
        parts, term = (first, ",", rest[0], "and", rest[1]), joined_words(fixed("form"), term)
    return described(Words(parts, conditions_on(instance)), term, also)


def sort_of(noun: tuple[str, Words], own: Term, owner: Words, name: Words, claim: Claim) -> tuple[Said, ...]:
    """As in "A divisor d of n is unitary if…", which defines "a unitary divisor of n"."""
    if not isinstance(own, Var) or not isinstance(whole := owner.parts[0], Var) or owner.parts[1:]:
        raise Rejected
    term = after_copula("a", joined_words(name, noun[1], fixed("of"), owner))
    return predicates(Words((own,), (app(noun[0], own, whole),)), naming(term, None, claim))


def renamed(noun: tuple[str, Words]) -> tuple[str, Words]:
    """In "a gap g of S is a near miss if…", the new term is a noun of its own."""
    return noun[0], Words(())


def those_that(here: Discourse, name: Words, kind: Predicate, modifier: Predicate) -> tuple[Said, ...]:
    """As in "A big integer is one whose square exceeds 100"."""
    return kind_of(
        after_copula(None, name), None, restricted(introduced(here, "a", nominal(kind, None)), modifier)
    )


def notated(formula: Term, claim: Claim) -> tuple[Said, ...]:
    if concept_of(formula) in ("eq", "ne", "lt", "le", "gt", "ge", "is_a"):
        raise Rejected
    return (Said(notation=formula, claim=definiens(claim)),)


def notated_on(carrier: Term | None, formula: Term, claim: Claim) -> tuple[Said, ...]:
    return on_carrier(carrier, notated(formula, claim))


def on_carrier(carrier: Term | None, relations: tuple[Said, ...]) -> tuple[Said, ...]:
    sides = children(relations[0].notation or TRUE)[:2] if carrier else ()
    return set_in(Claim(conjunction(app("is_a", side, carrier) for side in sides if carrier)), relations)


def equivalence(formula: Term) -> tuple[Said, ...]:
    match formula:
        case App("iff", (notation, claim)):
            return notated(notation, Claim(claim))
    raise Rejected


def universally(things: Phrase) -> Phrase:
    """The "given ε > 0" of a definiens."""
    return replace(
        things,
        quantifiers=tuple(replace(q, force="every") if q.force == "a" else q for q in things.quantifiers),
    )


def type_named(here: Discourse, term: Words, kind: Predicate) -> tuple[Said, ...]:
    """As in "A message is a list of natural numbers", which holds of everything of that type."""
    thing = here.anonymous()
    typing = close(kind.of((thing,)))
    if concept_of(typing) != "is_a" or any(isinstance(part, Var) for part in term.parts):
        raise Rejected
    if not {UNKNOWN, *VAGUE}.isdisjoint(subterms(typing)):
        raise Rejected
    return tuple(
        replace(each, claim=TRUE) for each in predicates(Words((thing,), (typing,)), (Said((term,)),))
    )


def finished(here: Discourse, claim: Claim) -> Claim:
    """A later "it" is not one of the things that this condition has brought in."""
    here.mentions = [mention for mention in here.mentions if mention.at < here.span.start]
    return claim
