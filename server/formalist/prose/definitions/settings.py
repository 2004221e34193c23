"""What a definition assumes of its arguments: "For n ≥ 1, …"."""

from dataclasses import replace

from formalist.prose.definitions.said import Said
from formalist.prose.definitions.terms import conditions_on
from formalist.prose.meaning.scope import TRUE, conjunction
from formalist.prose.meaning.values import Claim, Phrase
from formalist.statement.terms import operands


def ranged(things: Phrase) -> Claim:
    return Claim(conjunction(conditions_on(things)))


def set_in(setting: Claim, definitions: tuple[Said, ...]) -> tuple[Said, ...]:
    conditions = tuple(part for part in operands("and", setting.term) if part != TRUE)
    return tuple(replace(each, conditions=conditions + each.conditions) for each in definitions)
