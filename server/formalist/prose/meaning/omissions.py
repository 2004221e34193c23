"""A modulus, function or relation that is said once: "every unit modulo m is its own inverse"."""

from collections.abc import Sequence
from itertools import pairwise

from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.values import Phrase, Rejected
from formalist.prose.syntax.terminals import Token
from formalist.statement.terms import Term, Var, children, concept_of, subterms

_FUNCTION_LETTERS = frozenset("fghRS")


def sole_modulus(tokens: Sequence[Token]) -> Term | None:
    worded = (after.term for word, after in pairwise(tokens) if word.keys & {"mod", "modulo"})
    parts = (part for token in tokens if token.term for part in subterms(token.term))
    moduli = {*worded, *(children(part)[2] for part in parts if concept_of(part) == "congruent")}
    return moduli.pop() if len(moduli) == 1 else None


def understood_modulus(here: Discourse) -> Phrase:
    if here.modulus is None:
        raise Rejected
    return Phrase((here.modulus,))


def understood_function(here: Discourse) -> Phrase:
    """As in "x escapes under f if its orbit is unbounded", where no other has been spoken of."""
    sets = {mention.terms[0] for mention in here.mentions if "set" in mention.concepts}
    lettered = {Var(name) for name in here.first_use if name in _FUNCTION_LETTERS} - sets
    nouns = {m.terms[0] for m in here.mentions if any(_is_of_functions(here, each) for each in m.concepts)}
    if len(found := lettered | nouns) != 1:
        raise Rejected
    return Phrase((found.pop(),))


def _is_of_functions(here: Discourse, noun: str) -> bool:
    known = here.lexicon.concepts.get(noun)
    return noun == "function" or bool(known and known.takes and known.takes[0].startswith("function"))
