"""A modulus that is said once: "every unit modulo m is its own inverse"."""

from collections.abc import Sequence
from itertools import pairwise

from formalist.prose.meaning.discourse import Discourse
from formalist.prose.meaning.values import Phrase, Rejected
from formalist.prose.syntax.terminals import Token
from formalist.statement.terms import Term, children, concept_of, subterms


def sole_modulus(tokens: Sequence[Token]) -> Term | None:
    worded = (after.term for word, after in pairwise(tokens) if word.keys & {"mod", "modulo"})
    parts = (part for token in tokens if token.term for part in subterms(token.term))
    moduli = {*worded, *(children(part)[2] for part in parts if concept_of(part) == "congruent")}
    return moduli.pop() if len(moduli) == 1 else None


def understood_modulus(here: Discourse) -> Phrase:
    if here.modulus is None:
        raise Rejected
    return Phrase((here.modulus,))
