"""Referring back: pronouns, "the integer", "the latter"."""

from dataclasses import replace

from formalist.prose.meaning.discourse import ANONYMOUS, Discourse, Mention
from formalist.prose.meaning.predicates import related
from formalist.prose.meaning.values import (
    Claim,
    Phrase,
    Predicate,
    Quantifier,
    Rejected,
)
from formalist.statement.terms import (
    App,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    substitute,
    subterms,
)

_ANOTHER = Var(f"{ANONYMOUS}another")
_NUMBERS = frozenset(["number", "nat", "int", "rat", "real"])


def referred(here: Discourse, kind: Predicate | None) -> Phrase:
    """Here "The integer" is the one that was brought in without a name."""
    if kind is None or len(kind.concepts) != 1:
        raise Rejected
    if kind.concepts == ("sequence",) and here.sequences:
        return Phrase((here.choose(sorted(here.sequences, key=str)),))
    fitting = [
        mention.terms
        for mention in here.mentions
        if bool(mention.terms[1:]) == kind.plural
        and (kind.concepts[0] in mention.concepts or (kind.concepts == ("number",) and mention.concepts))
    ]
    return Phrase(here.choose(fitting))


def subject(here: Discourse, phrase: Phrase) -> Phrase:
    here.subject = phrase.terms
    here.function = concept_of(phrase.terms[0]) if len(children(phrase.terms[0])) == 1 else None
    # After "its weight is 0", "it" is still what has the weight.
    owners = children(phrase.terms[0]) if (here.function or "").startswith("`") else ()
    if not any(mention.terms == owners for mention in here.mentions):
        here.mentions.append(Mention(phrase.terms, here.span.start))
    return phrase


def mentioned(here: Discourse, phrase: Phrase) -> Phrase:
    """Here "Their sum" may be of the u and v of "orthogonal to u and v", if no plural has come before."""
    if phrase.terms[1:] and not any(mention.terms[1:] for mention in here.mentions):
        here.mentions.append(Mention(phrase.terms, here.span.start))
    return phrase


def pronoun(here: Discourse, plural: bool = False, reflexive: bool = False) -> Phrase:
    if reflexive and here.subject and bool(here.subject[1:]) == plural:
        return Phrase(here.subject)
    fitting = [m for m in here.mentions if bool(m.terms[1:]) == plural and m.at < here.span.start]
    recent = [mention for mention in fitting if mention.at >= here.sentence_start] or fitting
    # A thing with a name is called by it, where there is one without.
    unnamed = [m for m in recent if any(ANONYMOUS in name for term in m.terms for name in free_names(term))]
    return Phrase(here.choose(list(dict.fromkeys(m.terms for m in unnamed or recent))), pronoun=not reflexive)


def possessor(here: Discourse) -> Phrase:
    """Of "its": the subject, or the one thing inside it, as in "the square of a number is its double"."""
    # In "its weight equals its volume", both are of one thing.
    if not (here.subject and here.owner and here.owner[0] in subterms(here.subject[0])):
        here.owner = _new_possessor(here).terms
    return Phrase(here.owner)


def _new_possessor(here: Discourse) -> Phrase:
    if here.subject and not free_names(here.subject[0]) and (others := _besides_the_subject(here)):
        return Phrase(here.choose(others))
    inside = [
        m.terms
        for m in here.mentions
        if here.subject
        and m.concepts
        and not m.terms[1:]
        and m.terms != here.subject
        and m.terms[0] in subterms(here.subject[0])
    ]
    match here.subject:
        case (App(concept, (Var() as letter,)),) if concept.startswith("`") and not inside:
            inside = [(letter,), here.subject]  # As in "the weight of n equals its volume".
    return Phrase(here.choose(inside)) if inside else pronoun(here, reflexive=True)


def other_possessor(here: Discourse) -> Phrase:
    """In "p is its only prime factor", the factor is not p's own."""
    others = _besides_the_subject(here)
    return Phrase(here.choose(others)) if others else possessor(here)


def _besides_the_subject(here: Discourse) -> list[tuple[Term, ...]]:
    singles = (m.terms for m in here.mentions if not m.terms[1:] and free_names(m.terms[0]))
    return [terms for terms in dict.fromkeys(singles) if terms != here.subject]


def one_of_two(here: Discourse, second: bool) -> Phrase:
    """As in "The former", "the latter"."""
    pair = pronoun(here, plural=True).terms
    if len(pair) != 2:
        raise Rejected
    return Phrase((pair[second],))


def comparative(here: Discourse, concept: str) -> Predicate:
    """As in "A smaller one", than what was just spoken of."""
    return related(here, concept, pronoun(here))


def both_mentioned(here: Discourse) -> Phrase:
    """As in "The two"."""
    singles = tuple(dict.fromkeys(m.terms[0] for m in here.mentions if m.concepts and not m.terms[1:]))
    return Phrase(singles) if len(singles) == 2 else pronoun(here, plural=True)


def another() -> Phrase:
    return Phrase((_ANOTHER,))


def with_another(claim: Claim, subject: Phrase) -> Claim:
    """In "no member divides another", that is some other thing of the subject's kind."""
    if _ANOTHER.name not in free_names(claim.term):
        return claim
    own = subject.quantifiers[-1] if subject.quantifiers else None
    if (
        not own
        or own.variables != subject.terms
        or own.variables[1:]
        or "not" in map(concept_of, subterms(claim.term))
    ):
        raise Rejected
    kind = (substitute(each, {own.variables[0].name: _ANOTHER}) for each in own.conditions)
    other = Quantifier("some", (_ANOTHER,), (*kind, app("ne", _ANOTHER, own.variables[0])))
    return replace(claim, pending=(*claim.pending, other))


def owner_for(here: Discourse, function: str) -> Phrase:
    """In "every natural number is in its range", a number has no range."""
    is_number = any(m.terms == here.subject and _NUMBERS.intersection(m.concepts) for m in here.mentions)
    needs_more = here.lexicon.concepts[function].takes[0].startswith(("function", "set", "list"))
    return other_possessor(here) if is_number and needs_more else possessor(here)


def besides_it(here: Discourse, things: Phrase) -> Phrase:
    """In "d is in S and every other element of S…", they are other than d."""
    *outer, own = things.quantifiers
    said = {*own.names, *free_names(App("all", own.conditions))}
    singles = (mention.terms[0] for mention in here.mentions if not mention.terms[1:])
    other = here.choose(
        [each for each in dict.fromkeys(singles) if isinstance(each, Var) and each.name not in said]
    )
    apart = app("ne", things.terms[0], other)
    return replace(things, quantifiers=(*outer, replace(own, conditions=(*own.conditions, apart))))
