"""From what a sentence says to a typed definition."""

from contextlib import suppress
from dataclasses import replace

from formalist.lexicon.companions import KINDS
from formalist.lexicon.concepts import Lexicon
from formalist.prose.definitions.conventions import kind_of_type
from formalist.prose.definitions.functions import built_function
from formalist.prose.definitions.parameters import Typer
from formalist.prose.definitions.predicates import built_predicate
from formalist.prose.definitions.said import Said
from formalist.prose.readings import Unreadable
from formalist.statement.definitions import NewDefinition
from formalist.statement.terms import free_names, fresh_name


def built(said: Said, text: str, typer: Typer, notations: Lexicon) -> NewDefinition:
    """`notations` is the lexicon under which the sentence was parsed."""
    said = replace(said, conditions=(*said.conditions, *(c for w in said.wordings for c in w.conditions)))
    definition = _with_what_is_fixed(said, text, typer, notations)
    taken = {concept.constant for concept in typer.lexicon.concepts.values() if concept.constant}
    kinds = (kind_of_type(each.type) for each in definition.parameters[:1])
    told_apart = [
        definition.name + kind.capitalize() for kind in kinds if kind in KINDS and definition.wordings
    ]
    name = fresh_name([definition.name, *told_apart, f"{definition.name}'"], taken)
    return replace(definition, name="").renamed(name)


def _with_what_is_fixed(said: Said, text: str, typer: Typer, notations: Lexicon) -> NewDefinition:
    """After "Fix a modulus m", a definition that needs m has it for its last argument."""
    build = built_function if said.rows else built_predicate
    try:
        return build(said, text, typer, notations)
    except Unreadable:
        for letter in typer.conventions.fixed:
            with suppress(Unreadable):
                found = build(replace(said, understood=(letter,)), text, typer, notations)
                *others, last = (each.name for each in found.parameters)
                is_own = {letter, *typer.conventions.carriers}.isdisjoint(others)
                if last == letter and is_own and letter in _used(found):
                    return replace(found, understood=letter)
        raise


def _used(definition: NewDefinition) -> set[str]:
    return {name for value in definition.values for name in free_names(value)}
