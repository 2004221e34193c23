"""From what a sentence says to a typed definition."""

from dataclasses import replace

from formalist.lexicon.companions import KINDS
from formalist.lexicon.concepts import Lexicon
from formalist.prose.definitions.conventions import kind_of_type
from formalist.prose.definitions.functions import built_function
from formalist.prose.definitions.parameters import Typer
from formalist.prose.definitions.predicates import built_predicate
from formalist.prose.definitions.said import Said
from formalist.statement.definitions import NewDefinition
from formalist.statement.terms import fresh_name


def built(said: Said, text: str, typer: Typer, notations: Lexicon) -> NewDefinition:
    """`notations` is the lexicon under which the sentence was parsed."""
    said = replace(said, conditions=(*said.conditions, *(c for w in said.wordings for c in w.conditions)))
    definition = (built_function if said.rows else built_predicate)(said, text, typer, notations)
    taken = {concept.constant for concept in typer.lexicon.concepts.values() if concept.constant}
    kinds = (kind_of_type(each.type) for each in definition.parameters[:1])
    told_apart = [
        definition.name + kind.capitalize() for kind in kinds if kind in KINDS and definition.wordings
    ]
    name = fresh_name([definition.name, *told_apart, f"{definition.name}'"], taken)
    return replace(definition, name="").renamed(name)
