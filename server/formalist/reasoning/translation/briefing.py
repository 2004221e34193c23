"""What a prompt tells the model about the place, cut to a budget."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import TypeVar

from formalist.model.messages import estimate_tokens
from formalist.model.prompts import guide_of
from formalist.project import Project
from formalist.provers.protocols import Excerpt, Known, Place
from formalist.reasoning.retrieval import matching
from formalist.reasoning.translation.checking import names_in_text
from formalist.statement.tree import Definition

BUDGET = 4000
"""In tokens, as `estimate_tokens` counts them. The instructions and the statement itself come on top."""
_SHARES = {
    "header": 300,
    "guide": 900,
    "documentation": 300,
    "uses": 500,
    "definitions": 900,
    "theorems": 400,
    "vocabulary": 3000,
}
"""The most that each section takes. Search results get what is left."""
_DOCSTRING = 100
_MATCHES, _BEST_MATCHES = 6, 2
_NEAREST_DEFINITIONS = 80

Item = TypeVar("Item")
Documented = TypeVar("Documented", Excerpt, Known)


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


async def briefing_at(
    place: Place, project: Project, queries: Sequence[str], rests_on: Sequence[Excerpt] = ()
) -> Briefing:
    around = place.surroundings
    guide = _cut(guide_of(project), _SHARES["guide"])
    documentation = _cut(around.documentation, _SHARES["documentation"])
    header = _fitting(around.header[::-1], str, _SHARES["header"])[::-1]
    uses = _fitting(map(_brief, rests_on), _excerpt, _SHARES["uses"])
    theorems = _fitting(map(_brief, around.theorems[:3]), _excerpt, _SHARES["theorems"])

    best, vocabulary, others = await _declarations(place, queries)
    wanted = names_in_text(" ".join([*queries, *(known.name for known in (*best, *others))]))
    relevant_first = sorted(around.definitions, key=lambda each: each.name.rpartition(".")[2] not in wanted)
    definitions = _fitting(map(_brief, relevant_first), _excerpt, _SHARES["definitions"])

    spent = [guide, documentation, *header, *map(_excerpt, [*uses, *theorems, *definitions])]
    shown = {definition.name for definition in definitions}
    found = {known.name: known for known in (*best, *vocabulary, *others) if known.name not in shown}
    found |= {known.name: known for known in vocabulary if known.name in found}
    declarations = _fitting(found.values(), _declaration, BUDGET - sum(map(estimate_tokens, spent)))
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


async def _declarations(place: Place, queries: Sequence[str]) -> tuple[list[Known], list[Known], list[Known]]:
    """Each query's best matches, the project's nearest vocabulary, and the lesser matches.

    A project's words for a notion are often not the text's, so search alone would miss them.
    """
    ranks = [
        [_brief(known) for known in rank if known]
        for rank in zip_longest(*await matching(place.catalog, queries, _MATCHES))
    ]
    nearest = place.definitions[::-1][:_NEAREST_DEFINITIONS]
    own = await place.catalog.describe([Known(each.name, "", _with_parameters(each)) for each in nearest])
    vocabulary = _fitting((_brief(known) for known in own if known), _declaration, _SHARES["vocabulary"])
    return list(chain(*ranks[:_BEST_MATCHES])), vocabulary, list(chain(*ranks[_BEST_MATCHES:]))


def _with_parameters(definition: Definition) -> str:
    """Its docstring may speak of them by names that its type does not show."""
    names, documentation = [each.name for each in definition.parameters], definition.documentation.strip()
    is_needed = all(names) and not names_in_text(documentation).isdisjoint(names)
    return f"Arguments {' '.join(names)}. {documentation}" if is_needed else documentation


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


def _brief(item: Documented) -> Documented:
    return replace(item, documentation=_cut(item.documentation.strip().partition("\n\n")[0], _DOCSTRING))


def _excerpt(excerpt: Excerpt) -> str:
    return f"-- {excerpt.documentation}\n{excerpt.source or excerpt.name}"


def _declaration(known: Known) -> str:
    return f"{known.name} : {known.signature}  -- {known.documentation}"
