"""The lexicon at a place: built in, then learned from the project's definitions, then its own file."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from formalist.lexicon.concepts import Concept, Lexicon
from formalist.lexicon.files import builtin
from formalist.lexicon.latex import blueprint_macros
from formalist.lexicon.vocabulary import concept_name, learned, with_overloads
from formalist.project import project_of, read_toml
from formalist.statement.source import FormalistError
from formalist.statement.tree import Definition

_NO_FILE = Lexicon()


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
    own = {definition.name: learned(definition) for definition in definitions}
    others: dict[str, Concept] = {}
    for name, entry in written.concepts.items():
        known = own.get(name) or base.concepts.get(name)
        merged = known.under(entry) if known else entry
        # An entry for a definition that is not visible here says nothing here.
        if (
            known
            or entry.means
            or entry.constant
            or entry.spellings(["mathlib", "lean", "agda_stdlib", "agda"])
        ):
            _check_slots(name, merged, entry, file)
            if name in own or entry.constant:
                own[name] = merged
            else:
                others[name] = entry
    base = base.under(Lexicon.model_construct(concepts=others, macros=dict(macros) | written.macros))
    layer = with_overloads(base, [(concept_name(name), concept) for name, concept in own.items()])
    return base.under(Lexicon.model_construct(concepts=layer, macros={}))


def _check_slots(name: str, concept: Concept, entry: Concept, file: Path) -> None:
    for wording in (*entry.en, *entry.fr, *entry.sv):
        count = 0 if concept.gives == "type" and "#" not in wording else len(concept.takes)
        if sorted(re.findall(r"#(\d)", wording)) != [str(index + 1) for index in range(count)]:
            line = file.read_text("utf-8").partition(wording)[0].count("\n") + 1
            slots = ", ".join(f"#{index + 1}" for index in range(count)) or "no slot"
            raise FormalistError(
                f"{file}:{line}: “{wording}” must have {slots}, since {name} takes {count} arguments."
            )
