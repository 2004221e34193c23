"""The actions of the grammar files that collect the words of a new term, with its arguments."""

from dataclasses import replace

from formalist.prose.definitions.said import Words
from formalist.prose.meaning.discourse import Discourse, Mention
from formalist.prose.meaning.predicates import OWNER
from formalist.prose.meaning.values import Nominal, Phrase, Rejected
from formalist.prose.syntax.terminals import named
from formalist.statement.source import Span
from formalist.statement.terms import Call, Term, Var, children, concept_of, operands

_DECLARING = ("a", "any", "each", "every", "generic")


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


def conditions_on(phrase: Phrase) -> tuple[Term, ...]:
    if phrase.connective != "and" or any(q.force not in _DECLARING for q in phrase.quantifiers):
        raise Rejected
    conditions = [whole for quantifier in phrase.quantifiers for whole in quantifier.conditions]
    if any(concept_of(each) in ("member", "subset") and OWNER in children(each) for each in conditions):
        raise Rejected  # "A point a" is not of any set.
    return tuple(part for whole in conditions for part in operands("and", whole))


def bearing(here: Discourse, phrase: Phrase) -> Words:
    """The things of which something is defined, joined by "and"."""
    variables = [variable for term in phrase.terms for variable in variables_in(term)]
    is_pair = (concept_of(phrase.terms[0]) == "tuple" or _is_own_pair(here, phrase)) and not variables[2:]
    if len(set(variables)) != len(variables) or len(variables) > (2 if is_pair else 3):
        raise Rejected
    here.declared.update(variable.name for variable in variables)
    if is_pair:
        return Words(("(", variables[0], ",", variables[1], ")"), conditions_on(phrase))
    joints = (",", "and")[3 - len(variables) :]
    parts = (variables[0], *(part for pair in zip(joints, variables[1:], strict=True) for part in pair))
    return Words(parts, conditions_on(phrase))


def _is_own_pair(here: Discourse, phrase: Phrase) -> bool:
    """As "a fraction (a, b)" is."""
    kinds = (name for mention in here.mentions if mention.terms == phrase.terms for name in mention.concepts)
    return phrase.is_tuple and any(name.startswith("`") for name in kinds)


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


def variables_in(term: Term) -> list[Var]:
    if not (variables := named(term)):
        raise Rejected
    return variables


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


def spoken(here: Discourse, noun: tuple[str, bool]) -> tuple[str, Words]:
    if noun[0] == "member":
        raise Rejected  # "A point x of A is isolated in A" names the set again.
    return noun[0], words(here)


def of_those(here: Discourse, name: Words) -> Words:
    """As in "Their sumset"."""
    last = next((mention.terms for mention in reversed(here.mentions)), None)
    return joined_words(name, fixed("of"), bearing(here, Phrase(last))) if last else name


def of_the_first(here: Discourse, name: Words) -> Words:
    """As in "For a prime p, the least k such that… is its rank"."""
    if not here.mentions:
        raise Rejected
    return joined_words(name, fixed("of"), bearing(here, Phrase(here.mentions[0].terms)))


def repeating(term: Words, symbol: Term) -> Words:
    """As in "a, b, c form a Pythagorean triple (a, b, c)"."""
    if concept_of(symbol) != "tuple" or any(isinstance(part, Var) for part in term.parts):
        raise Rejected
    return term
