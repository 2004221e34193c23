"""What a defining sentence says, before anything is typed. These are the actions of the grammar file."""

from dataclasses import dataclass, replace

from formalist.prose.definitions.parameters import relevant
from formalist.prose.formula.relations import negation
from formalist.prose.meaning.discourse import ANONYMOUS, Discourse, Mention
from formalist.prose.meaning.phrases import introduced, nominal, restricted
from formalist.prose.meaning.scope import TRUE, close, conjunction
from formalist.prose.meaning.text import is_sound
from formalist.prose.meaning.values import Claim, Nominal, Phrase, Predicate, Rejected, Sentence
from formalist.prose.syntax.terminals import named
from formalist.statement.source import Span
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Term,
    Var,
    app,
    children,
    concept_of,
    free_names,
    operands,
)
from formalist.statement.types import NAT

Part = Span | str | Var
"""Words of the text, words that are supplied, or an argument."""
_DECLARING = ("a", "any", "each", "every", "generic")


@dataclass(frozen=True, slots=True)
class Words:
    parts: tuple[Part, ...]
    conditions: tuple[Term, ...] = ()
    form: str = ""
    """`copula` if it follows "is", `stem` for a verb that is yet to be inflected, and `fact` for a clause."""


@dataclass(frozen=True, slots=True)
class Row:
    left: Term | None
    value: Term
    guard: tuple[Term, ...] = ()
    is_last: bool = False
    """It holds "otherwise"."""


@dataclass(frozen=True, slots=True)
class Said:
    wordings: tuple[Words, ...] = ()
    notation: Term | None = None
    conditions: tuple[Term, ...] = ()
    """What is assumed of the arguments."""
    claim: Term | None = None
    rows: tuple[Row, ...] = ()


def words(here: Discourse) -> Words:
    return Words((here.span,))


def fixed(word: str) -> Words:
    return Words((word,))


def joined_words(*pieces: Words | None) -> Words:
    given = [piece for piece in pieces if piece]
    return Words(tuple(p for w in given for p in w.parts), tuple(c for w in given for c in w.conditions))


def with_article(here: Discourse, particles: Words, name: Words, rest: Words | None) -> Words:
    """The words up to the name's end are taken from the text, with any "the" among them."""
    last = name.parts[-1]
    assert isinstance(last, Span)
    return joined_words(Words((Span(here.span.start, last.end),)), rest)


def prefix(here: Discourse, symbol: Term) -> Words:
    """The k of "k-smooth". A bare "a" is an article."""
    if not isinstance(symbol, Var) or symbol.name in "aA":
        raise Rejected
    return Words((symbol,))


def letter(here: Discourse, symbol: Term) -> Words:
    return arguments(here, Phrase((symbol,)))


def as_fact(phrase: Words) -> Words:
    """As in "a desert of length k follows n"."""
    if not any(isinstance(part, Var) for part in phrase.parts) or isinstance(phrase.parts[0], Var):
        raise Rejected
    return replace(phrase, form="fact")


def ordinal_n(here: Discourse) -> Words:
    return Words((Var("n"), "th"))


def _conditions(phrase: Phrase) -> tuple[Term, ...]:
    if phrase.connective != "and" or any(q.force not in _DECLARING for q in phrase.quantifiers):
        raise Rejected
    return tuple(
        part for q in phrase.quantifiers for whole in q.conditions for part in operands("and", whole)
    )


def bearing(here: Discourse, phrase: Phrase) -> Words:
    """The things of which something is defined, joined by "and"."""
    variables = [variable for term in phrase.terms for variable in named(term) or _reject()]
    is_pair = concept_of(phrase.terms[0]) == "tuple" and not variables[2:]
    if len(set(variables)) != len(variables) or len(variables) > (2 if is_pair else 3):
        raise Rejected
    here.declared.update(variable.name for variable in variables)
    if is_pair:
        return Words(("(", variables[0], ",", variables[1], ")"), _conditions(phrase))
    joints = (",", "and")[3 - len(variables) :]
    parts = (variables[0], *(part for pair in zip(joints, variables[1:], strict=True) for part in pair))
    return Words(parts, _conditions(phrase))


def arguments(here: Discourse, phrase: Phrase) -> Words:
    if isinstance(phrase.terms[0], Call) and len(phrase.terms) == 1 and not phrase.terms[0].type:
        raise Rejected  # In "the radical rad(n)" it is the notation.
    if not any(mention.terms == phrase.terms for mention in here.mentions):
        # "It" is the subject if there is one.
        here.mentions += [Mention(phrase.terms, here.span.start)] * (not here.subject)
    return bearing(here, phrase)


def paired(here: Discourse, first: Words, second: Words) -> Words:
    """A later "both" may refer to them."""
    both = joined_words(first, fixed("and"), second)
    if not any(mention.terms[1:] for mention in here.mentions):
        here.mentions.append(
            Mention(tuple(part for part in both.parts if isinstance(part, Var)), here.span.start)
        )
    return both


def plural(nominal: Nominal) -> Nominal:
    """In "with constant K" the noun belongs to the new term."""
    if not (nominal.kind and nominal.kind.plural and nominal.names and nominal.names.variables[1:]):
        raise Rejected
    return nominal


def _reject() -> list[Var]:
    raise Rejected


def after_copula(article: str | None, rest: Words) -> Words:
    return replace(joined_words(fixed(article) if article else None, rest), form="copula")


def verb(rest: Words) -> Words:
    if not isinstance(rest.parts[0], Span):
        raise Rejected
    return rest


def possessing(here: Discourse, rest: Words) -> Words:
    first = rest.parts[0]
    if not isinstance(first, Span):
        raise Rejected
    return replace(rest, parts=(Span(here.span.start, first.end), *rest.parts[1:]))


def stem(verb: Words) -> Words:
    return replace(verb, form="stem")


def inflected(namings: tuple[Said, ...]) -> tuple[Said, ...]:
    return tuple(replace(n, wordings=tuple(map(stem, n.wordings))) for n in namings)


def written(notation: Term) -> Said:
    return Said(notation=notation)


def approached(arrow: Term) -> Term:
    """As in "written a_n → L"."""
    sequence, limit = children(arrow)
    return app("converges_to", *(named(sequence) or _reject())[:1], limit)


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
        if is_open or (quantifier.trails == "a clause without it" and quantifier.force == "every"):
            raise Rejected
    if not is_sound(Sentence(None, claim)):
        raise Rejected
    return close(claim)


def naming(term: Words, also: Said | None, claim: Claim) -> tuple[Said, ...]:
    body = definiens(claim)
    unnamed = (part.name for part in term.parts if isinstance(part, Var) and part.name.startswith(ANONYMOUS))
    if any(name not in free_names(body) for name in unnamed):
        raise Rejected
    return (besides(Said((term,), claim=body), also),)


def failing(namings: tuple[Said, ...], term: Words) -> tuple[Said, ...]:
    (first,) = namings
    assert first.claim
    return (first, Said((term,), claim=negation(first.claim)))


def followed(first: tuple[object, ...], rest: tuple[object, ...]) -> tuple[object, ...]:
    return first + rest


def _said_of(bearer: Words, term: Words) -> Words:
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
    own = {part.name for part in (*bearer.parts, *term.parts) if isinstance(part, Var)}
    if any(free_names(each) for each in set(bearer.conditions).difference(relevant(bearer.conditions, own))):
        raise Rejected  # This parse has taken a condition away from the variable that it is about.
    return predicates(bearer, naming(term, also, Claim(TRUE)))


def kind_of(term: Words, also: Said | None, instance: Phrase) -> tuple[Said, ...]:
    """As in "A twin prime is a prime p such that…"."""
    *outer, own = instance.quantifiers
    if outer or len(own.variables) not in (1, 2):
        raise Rejected
    first, *second = own.variables
    parts: tuple[Part, ...] = ("(", first, ",", *second, ")") if second else (first,)
    return described(Words(parts, _conditions(instance)), term, also)


def spoken(here: Discourse, noun: tuple[str, bool]) -> tuple[str, Words]:
    if noun[0] == "member":
        raise Rejected  # "A point x of A is isolated in A" names the set again.
    return noun[0], words(here)


def sort_of(noun: tuple[str, Words], own: Term, owner: Words, name: Words, claim: Claim) -> tuple[Said, ...]:
    """As in "A divisor d of n is unitary if…", which defines "a unitary divisor of n"."""
    if not isinstance(own, Var) or not isinstance(whole := owner.parts[0], Var) or owner.parts[1:]:
        raise Rejected
    term = after_copula("a", joined_words(name, noun[1], fixed("of"), owner))
    return predicates(Words((own,), (app(noun[0], own, whole),)), naming(term, None, claim))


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


def sequence_of(index: Term, value: Term) -> Term:
    if not isinstance(index, Var):
        raise Rejected
    return Bind("lambda", index.name, NAT, value)


def equivalence(formula: Term) -> tuple[Said, ...]:
    match formula:
        case App("iff", (notation, claim)):
            return notated(notation, Claim(claim))
    raise Rejected


def ranged(things: Phrase) -> Claim:
    return Claim(conjunction(_conditions(things)))


def assumed(claim: Claim) -> Claim:
    """Its variables are left free, to be the arguments of a definition."""
    count = next((i for i, q in enumerate(claim.pending) if q.force != "generic"), len(claim.pending))
    conditions = (part for quantifier in claim.pending[:count] for part in quantifier.conditions)
    return Claim(conjunction([*conditions, close(Claim(claim.term, claim.pending[count:]))]))


def set_in(setting: Claim, definitions: tuple[Said, ...]) -> tuple[Said, ...]:
    conditions = tuple(part for part in operands("and", setting.term) if part != TRUE)
    return tuple(replace(each, conditions=conditions + each.conditions) for each in definitions)


def of_those(here: Discourse, name: Words) -> Words:
    """As in "Their sumset"."""
    last = next((mention.terms for mention in reversed(here.mentions)), None)
    return joined_words(name, fixed("of"), bearing(here, Phrase(last))) if last else name


def universally(things: Phrase) -> Phrase:
    """The "given ε > 0" of a definiens."""
    return replace(
        things,
        quantifiers=tuple(replace(q, force="every") if q.force == "a" else q for q in things.quantifiers),
    )


def repeating(term: Words, symbol: Term) -> Words:
    """As in "a, b, c form a Pythagorean triple (a, b, c)"."""
    if concept_of(symbol) != "tuple" or any(isinstance(part, Var) for part in term.parts):
        raise Rejected
    return term
