"""What the lexicon tells the formula parser, and the lexicon's own formulas."""

from collections.abc import Mapping
from functools import lru_cache

from formalist.lexicon.concepts import Lexicon
from formalist.lexicon.legend import slots
from formalist.lexicon.signs import SIGNS, name_in
from formalist.lexicon.vocabulary import concept_name
from formalist.prose.formula.code import Code
from formalist.prose.formula.names import Names
from formalist.prose.formula.symbols import symbols
from formalist.prose.formula.templates import Template, template
from formalist.prose.readings import Unreadable
from formalist.statement.source import FormalistError
from formalist.statement.terms import Term, unplaced


@lru_cache(maxsize=16)
def notation(lexicon: Lexicon) -> Mapping[str, tuple[str, int]]:
    concepts = lexicon.concepts.items()
    named = ((name, key, concept) for key, concept in concepts for name in concept.notation)
    # The first has the name: a project's `log` takes it over by overloading, if its arguments are the same.
    return {
        name: (key, len(concept.takes))
        for name, key, concept in reversed([*named])
        if len(name) > 1 and not slots(name)
    }


@lru_cache(maxsize=16)
def templates(lexicon: Lexicon) -> tuple[Template, ...]:
    """The notation that is neither an applied name nor always known."""
    return tuple(
        template(key, text, concept.gives == "prop")
        for key, concept in lexicon.concepts.items()
        for text in concept.notation
        if slots(text) and text not in SIGNS and not name_in(text)
    )


@lru_cache(maxsize=16)
def families(lexicon: Lexicon) -> Mapping[str, int]:
    """The letters that take a subscript, with their numbers of arguments."""
    written = (text for concept in lexicon.concepts.values() for text in concept.notation)
    return {text[0]: len(slots(text)) for text in written if text[1:2] == "_" and name_in(text)}


@lru_cache(maxsize=16)
def letters(lexicon: Lexicon) -> Mapping[str, tuple[str, int]]:
    """Definitions named by one letter, which a variable of the prose may hide."""
    concepts = lexicon.concepts.items()
    return {
        name: (key, len(concept.takes))
        for key, concept in concepts
        for name in concept.notation
        if len(name) == 1
    }


@lru_cache(maxsize=16)
def predicates(lexicon: Lexicon) -> frozenset[str]:
    return frozenset(name for name, concept in lexicon.concepts.items() if concept.gives == "prop")


@lru_cache(maxsize=16)
def higher(lexicon: Lexicon) -> frozenset[str]:
    own = ((name, concept) for name, concept in lexicon.concepts.items() if concept.constant)
    return frozenset(name for name, concept in own if concept.gives.startswith("function"))


@lru_cache(maxsize=1024)
def expansion(concept: str, lexicon: Lexicon) -> Term | None:
    """The formula that a concept stands for, in the variables `#1`, `#2`…"""
    means = lexicon.concepts[concept].means
    if means is None:
        return None
    by_name = {name: (name, len(entry.takes)) for name, entry in lexicon.concepts.items() if len(name) > 1}
    # A definition's own name may be a single letter.
    by_name |= {head: by_name[own] for head in means.split()[:1] if (own := concept_name(head)) in by_name}
    names = Names({**notation(lexicon), **by_name})
    try:
        return unplaced(Code(symbols(means or "…", 0, "code", {}), names).whole())
    except Unreadable as problem:
        raise FormalistError(
            f"In the project's lexicon, the `means` of {concept} is faulty: {problem}."
        ) from None
