"""What a definition assumes of its arguments: "For n ≥ 1, …"."""

from dataclasses import replace

from formalist.prose.definitions.said import Said
from formalist.prose.definitions.terms import conditions_on
from formalist.prose.meaning.scope import TRUE, close, conjunction
from formalist.prose.meaning.values import Claim, Phrase
from formalist.statement.terms import operands


def ranged(things: Phrase) -> Claim:
    return Claim(conjunction(conditions_on(things)))


def assumed(claim: Claim) -> Claim:
    """Its variables are left free, to be the arguments of a definition."""
    count = next((i for i, q in enumerate(claim.pending) if q.force != "generic"), len(claim.pending))
    conditions = (part for quantifier in claim.pending[:count] for part in quantifier.conditions)
    return Claim(conjunction([*conditions, close(Claim(claim.term, claim.pending[count:]))]))


def set_in(setting: Claim, definitions: tuple[Said, ...]) -> tuple[Said, ...]:
    conditions = tuple(part for part in operands("and", setting.term) if part != TRUE)
    return tuple(replace(each, conditions=conditions + each.conditions) for each in definitions)
