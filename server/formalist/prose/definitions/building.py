"""From what a sentence says to a typed definition."""

from contextlib import suppress
from dataclasses import replace

from formalist.lexicon.companions import KINDS
from formalist.lexicon.concepts import Lexicon
from formalist.prose.definitions.conventions import kind_of_type
from formalist.prose.definitions.functions import built_function
from formalist.prose.definitions.parameters import Typer
from formalist.prose.definitions.predicates import built_predicate
from formalist.prose.definitions.said import Row, Said
from formalist.prose.definitions.wordings import variables_of
from formalist.prose.readings import Unreadable
from formalist.statement.definitions import NewDefinition
from formalist.statement.terms import App, Var, app, free_names, fresh_name, substitute, subterms


def built(said: Said, text: str, typer: Typer, notations: Lexicon) -> NewDefinition:
    """`notations` is the lexicon under which the sentence was parsed."""
    said = replace(said, conditions=(*said.conditions, *(c for w in said.wordings for c in w.conditions)))
    definition = _with_what_is_fixed(_written_out(said), text, typer, notations)
    taken = {concept.constant for concept in typer.lexicon.concepts.values() if concept.constant}
    kinds = (kind_of_type(each.type) for each in definition.parameters[:1])
    told_apart = [
        definition.name + kind.capitalize() for kind in kinds if kind in KINDS and definition.wordings
    ]
    name = fresh_name([definition.name, *told_apart, f"{definition.name}'"], taken)
    return replace(definition, name="").renamed(name)


def _written_out(said: Said) -> Said:
    """Without the k of "…, where k is the number of primes dividing n"."""
    shown = filter(None, [said.notation, *(row.left for row in said.rows)])
    arguments = {name for term in shown for name in free_names(term)}.union(*map(variables_of, said.wordings))
    match said.rows:
        case (*cases, Row(Var() as letter, value, ())) if any(
            letter in subterms(each.value) for each in cases
        ):
            # The grammar has taken it for a further case.
            conditions = (*said.conditions, app("eq", letter, value))
            if letter.name not in {name for each in cases for name in free_names(each.left or letter)}:
                return _written_out(replace(said, rows=tuple(cases), conditions=conditions))
    for condition in said.conditions:
        match condition:
            case App("eq", (Var(name), value)) if said.rows and name not in {*arguments, *free_names(value)}:
                rows = (replace(row, value=substitute(row.value, {name: value})) for row in said.rows)
                others = (substitute(each, {name: value}) for each in said.conditions if each != condition)
                return _written_out(replace(said, rows=tuple(rows), conditions=tuple(others)))
    return said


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
