"""What a prompt tells the model about the place, cut to a budget."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import TypeVar

from formalist.model.messages import estimate_tokens
from formalist.model.prompts import read_project_text
from formalist.project import Project
from formalist.provers.protocols import Excerpt, Known
from formalist.reasoning.retrieval import matching
from formalist.reasoning.translation.candidates import Workplace
from formalist.reasoning.translation.checking import names_in_text

BUDGET = 4000
"""In tokens, as `estimate_tokens` counts them. The instructions and the statement itself come on top."""
_HEADER, _GUIDE, _DOCUMENTATION, _USES, _DEFINITIONS, _THEOREMS = 300, 900, 300, 500, 900, 400
"""The most that each section takes. The library's declarations get all that is left."""
_DOCSTRING = 120
_MATCHES = 12

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Briefing:
    language: str
    fence: str
    header: Sequence[str]
    guide: str
    documentation: str
    uses: Sequence[Excerpt]
    definitions: Sequence[Excerpt]
    theorems: Sequence[Excerpt]
    attributes: Sequence[str]
    declarations: Sequence[Known]


async def briefing(at: Workplace, project: Project, queries: Sequence[str]) -> Briefing:
    """Each query, such as a clause, gets its best match before any gets its second."""
    place = at.place
    around, file = place.surroundings, project.settings.guide
    guide = _cut(read_project_text(project.inside(file)), _GUIDE) if file else ""
    documentation = _cut(around.documentation, _DOCUMENTATION)
    header = _fitting(around.header[::-1], str, _HEADER)[::-1]
    uses = _fitting(map(_brief, at.comment.uses), _excerpt, _USES)
    theorems = _fitting(map(_brief, around.theorems[:3]), _excerpt, _THEOREMS)

    ranked = zip_longest(*await matching(place.catalog, queries, _MATCHES))
    found = {known.name: known for rank in ranked for known in rank if known}
    wanted = names_in_text(" ".join([*queries, *found]))
    relevant_first = sorted(around.definitions, key=lambda each: each.name.rpartition(".")[2] not in wanted)
    definitions = _fitting(map(_brief, relevant_first), _excerpt, _DEFINITIONS)

    spent = [guide, documentation, *header, *map(_excerpt, [*uses, *theorems, *definitions])]
    shown = {definition.name for definition in definitions}
    others = (replace(k, documentation=_cut(k.documentation, _DOCSTRING)) for k in found.values())
    declarations = _fitting(
        (known for known in others if known.name not in shown),
        lambda known: f"{known.name} : {known.signature} -- {known.documentation}",
        BUDGET - sum(map(estimate_tokens, spent)),
    )
    return Briefing(
        around.language,
        around.fence,
        header,
        guide,
        documentation,
        uses,
        definitions,
        theorems,
        around.attributes,
        sorted(declarations, key=lambda known: known.name),
    )


def _fitting(items: Iterable[Item], text: Callable[[Item], str], budget: int) -> list[Item]:
    kept = []
    for item in items:
        if (cost := estimate_tokens(text(item))) <= budget:
            kept.append(item)
            budget -= cost
    return kept


def _cut(text: str, budget: int) -> str:
    text = text.strip()
    if estimate_tokens(text) <= budget:
        return text
    return text[: len(text) * budget // estimate_tokens(text)].rpartition(" ")[0] + " …"


def _brief(excerpt: Excerpt) -> Excerpt:
    return replace(excerpt, documentation=_cut(excerpt.documentation, _DOCSTRING))


def _excerpt(excerpt: Excerpt) -> str:
    return f"-- {excerpt.documentation}\n{excerpt.source}"
