"""The lexicon at a place: built in, then learned from the project's definitions, then its own file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from string import Formatter
from typing import get_args

from formalist.lexicon.concepts import Concept, Lexicon, Library
from formalist.lexicon.files import builtin
from formalist.lexicon.latex import blueprint_macros
from formalist.lexicon.signatures import parse_type
from formalist.lexicon.vocabulary import concepts_of, with_own
from formalist.project import project_of, read_toml
from formalist.statement.source import FormalistError
from formalist.statement.terms import App, subterms
from formalist.statement.tree import Definition

_NO_FILE = Lexicon()
_DEEPEST_TYPE = 50


def lexicon_at(path: Path, definitions: Sequence[Definition]) -> Lexicon:
    project = project_of(path)
    file = project.inside(project.settings.lexicon)
    written = read_toml(file, Lexicon)
    if written is None and "lexicon" in project.settings.model_fields_set:
        raise FormalistError(f"The lexicon file {file} does not exist.")
    return _layered(
        tuple(definitions), written or _NO_FILE, file if written else Path(), blueprint_macros(project)
    )


@lru_cache(maxsize=16)
def _layered(
    definitions: tuple[Definition, ...], written: Lexicon, file: Path, macros: tuple[tuple[str, str], ...]
) -> Lexicon:
    base = builtin()
    own = concepts_of(definitions)
    others: dict[str, Concept] = {}
    for name, body in written.macros.items():
        if "#0" in body:
            raise _at_line(file, body, f"the macro {name} has #0, but arguments are counted from #1")
    for name, entry in written.concepts.items():
        known = own.get(name) or base.concepts.get(name)
        merged = known.under(entry) if known else entry
        # An entry for a definition that is not visible here says nothing here.
        if known or entry.means or entry.constant or entry.spellings(get_args(Library)):
            for text, fault in _faults(name, merged, entry):
                raise _at_line(file, text, fault)
            if name in own or entry.constant:
                own[name] = merged
            else:
                others[name] = entry
    base = base.under(Lexicon.model_construct(concepts=others, macros=dict(macros) | written.macros))
    every = base.concepts | own
    for name in written.concepts.keys() & every.keys():
        if not _overloading_ends(name, every):
            raise _at_line(file, "overloads", f"{name} overloads itself, or a concept that does not exist")
    return with_own(base, own)


def _overloading_ends(name: str, concepts: Mapping[str, Concept]) -> bool:
    seen = set()
    while name in concepts and name not in seen:
        seen.add(name)
        if not (name := concepts[name].overloads or ""):
            return True
    return False


def _at_line(file: Path, text: str, fault: str) -> FormalistError:
    line = file.read_text("utf-8").split(text or '""')[0].count("\n") + 1
    return FormalistError(f"{file}:{line}: {fault}.")


def _faults(name: str, concept: Concept, entry: Concept) -> Iterator[tuple[str, str]]:
    """What is wrong with an entry, each with the text to find it by."""
    known = builtin().concepts
    for text in (*entry.takes, entry.gives):
        if text.count("(") > _DEEPEST_TYPE:
            yield text, "this type is nested too deeply"
        for type in (part.concept for part in subterms(parse_type(text)) if isinstance(part, App)):
            if type not in known or known[type].gives != "type":
                yield text, f"“{type}” is not a type; write a project's own in backticks"
    for wording in (*entry.en, *entry.fr, *entry.sv):
        count = 0 if concept.gives == "type" and "#" not in wording else len(concept.takes)
        slots = [f"#{index + 1}" for index in range(count)]
        if sorted(re.findall(r"#\d", wording)) != slots:
            yield wording, f"“{wording}” must have {', '.join(slots) or 'no slot'}, as {name} takes {count}"
    for text in (spelling.text for spelling in entry.spellings(get_args(Library))):
        if not _slots_fit(text, len(concept.takes)):
            yield text, f"“{text}” has a brace that marks no argument of {name}; double a real one"


def _slots_fit(spelling: str, count: int) -> bool:
    try:
        slots = [slot for _, slot, _, _ in Formatter().parse(spelling) if slot and slot.isdigit()]
        return all(1 <= int(slot) <= count for slot in slots)
    except ValueError:
        return False
