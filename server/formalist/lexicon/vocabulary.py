"""The layer of the lexicon that a project's own definitions make."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import lru_cache
from typing import get_args

from formalist.lexicon.companions import companions, spelled_out, variants
from formalist.lexicon.concepts import Concept, Language, Lexicon
from formalist.lexicon.documented import documented_wordings
from formalist.lexicon.legend import legend_in, slots
from formalist.lexicon.named import named_wordings
from formalist.lexicon.signatures import type_text
from formalist.lexicon.signs import SIGNS, name_in
from formalist.statement.terms import Term
from formalist.statement.tree import Definition
from formalist.statement.types import PROP, TYPE, function, set_of

_SIGNS = frozenset(["add", "sub", "mul", "div", "neg", "pow", "abs", "eq", "ne", "lt", "le", "gt", "ge"])
_ABBREVIATIONS = {"degree": "deg", "dimension": "dim", "determinant": "det", "trace": "tr", "order": "ord"}
_ABBREVIATIONS |= {"distance": "dist", "kernel": "ker", "signum": "sgn", "diameter": "diam"}
_OTHER_WORDS_FOR_SIGNS = {f"the {kind} product of #1 and #2": "mul" for kind in ("dot", "inner", "scalar")}
_OTHER_WORDS_FOR_SIGNS |= {"the length of #1": "abs"}
_WIDER_ELSEWHERE = ("#1 is monotone",)
"""A project's "monotone" often covers decreasing too, so it must not become what "increasing" means."""
_WRITTEN = {f"{template}/{len(slots(template))}": concept for template, concept in SIGNS.items()}


def concept_name(constant: str) -> str:
    return f"`{constant}`"


@lru_cache(maxsize=8192)
def learned(definition: Definition) -> Concept:
    """Its documentation's wording comes first, and is the one that is written."""
    variables: dict[Term, str] = {}
    legend = legend_in(definition.documentation, len(definition.parameters))
    if legend and legend.understood:
        legend = spelled_out(legend, len(definition.parameters))
    stated = (w for w in legend.wordings if len(slots(w)) == len(definition.parameters)) if legend else ()
    documented = [v for w in stated for v in variants(w)] if legend else documented_wordings(definition)
    templates = legend.notation if legend else ()
    is_relation = legend and (documented or templates) and not "".join(documented).startswith(("a", "the"))
    if definition.result == TYPE and (is_relation or (documented and documented[0].startswith("#"))):
        definition = replace(definition, result=PROP)
    wordings = documented if legend else [*documented, *named_wordings(definition)]
    if definition.result == TYPE and any(parameter.type != TYPE for parameter in definition.parameters):
        wordings = []
    abbreviations = _ABBREVIATIONS.get(definition.name.rpartition(".")[2], "").split()
    names = (definition.name, *abbreviations, *filter(None, map(name_in, templates)), *templates)
    return Concept(
        takes=tuple(type_text(parameter.type, variables) for parameter in definition.parameters),
        gives=type_text(definition.result, variables),
        constant=definition.name,
        notation=tuple(dict.fromkeys(names)),
        en=tuple(dict.fromkeys(wordings)),
    )


def concepts_of(definitions: Sequence[Definition]) -> dict[str, Concept]:
    """By the definitions' names."""
    found = {}
    for definition in map(_as_stated, definitions):
        concept = found[definition.name] = learned(definition)
        found |= {f"{definition.name} {n}": each for n, each in enumerate(_companions(definition, concept))}
    return found


def _as_stated(definition: Definition) -> Definition:
    """If its value is a function, or in Agda a set, it shows with more parameters than its legend has."""
    for count in range(1, min(len(definition.parameters), 2) + 1):
        firsts, (*others, last) = definition.parameters[:-count], definition.parameters[-count:]
        if legend_in(definition.documentation, len(firsts)):
            is_set = definition.result == PROP and not others
            result = set_of(last.type) if is_set else function(last.type, definition.result)
            return replace(
                definition, parameters=firsts, result=function(others[0].type, result) if others else result
            )
    return definition


@lru_cache(maxsize=8192)
def _companions(definition: Definition, concept: Concept) -> tuple[Concept, ...]:
    legend = legend_in(definition.documentation, len(definition.parameters))
    return tuple(companions(concept, legend)) if legend else ()


def with_own(base: Lexicon, own: Mapping[str, Concept]) -> Lexicon:
    layer = with_overloads(base, [(concept_name(name), concept) for name, concept in own.items()])
    return base.under(Lexicon.model_construct(concepts=layer, macros={}))


def with_overloads(base: Lexicon, own: Sequence[tuple[str, Concept]]) -> dict[str, Concept]:
    """A definition with the words or the name of a known concept is what they mean for its types.

    One that takes over several concepts gets an entry for each, with the wordings that it shares with it.
    """
    owners = dict(_owners(base))
    layer: dict[str, Concept] = {}
    for name, concept in own:
        keys = [key for key in _keys(concept) if key not in _WIDER_ELSEWHERE]
        known = [table[key] for table in (owners, _OTHER_WORDS_FOR_SIGNS) for key in keys if key in table]
        # A `difference` of natural numbers does not take over their minus sign.
        is_foreign = any("`" in type or type == "type" for type in concept.takes)
        worded = (target for target in known if is_foreign or target not in _SIGNS)
        written = (_WRITTEN[key] for key in keys if key in _WRITTEN)
        targets = [target for target in dict.fromkeys([*worded, *written]) if target != name]
        unnamed = concept.model_copy(update={"notation": ()})
        layer[name] = _part(
            concept,
            next(iter(targets), None),
            {k for k in _keys(concept) if owners.get(k) not in targets[1:]},
        )
        for target in targets[1:]:
            layer[f"{name} as {target}"] = _part(
                unnamed, target, {k for k in keys if owners.get(k) == target}
            )
        owners |= {key: name for key in keys if key not in owners}
    return layer


@lru_cache(maxsize=4)
def _owners(lexicon: Lexicon) -> Mapping[str, str]:
    return {key: name for name, concept in reversed(lexicon.concepts.items()) for key in _keys(concept)}


def _part(concept: Concept, overloads: str | None, keys: Set[str]) -> Concept:
    wordings = {
        language: tuple(w for w in concept.wordings(language) if _key(w) in keys)
        for language in get_args(Language)
    }
    return concept.model_copy(update={"overloads": concept.overloads or overloads, **wordings})


def _keys(concept: Concept) -> Iterator[str]:
    yield from map(_key, (*concept.en, *concept.fr, *concept.sv))
    yield from (f"{name}/{len(concept.takes)}" for name in concept.notation)


def _key(wording: str) -> str:
    return re.sub(r"\ban\b", "a", wording.lower().replace("non-", "non")).replace(
        " between #1 and", " of #1 and"
    )
