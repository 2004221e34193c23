"""Refactoring a learner's library, and keeping its entries true."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from formalist.provers.inspection import Elaborated
from formalist.reasoning.learning.advisor import Advisor
from formalist.reasoning.learning.learner import Learner
from formalist.reasoning.learning.library import Library
from formalist.reasoning.learning.mentions import Mentions
from formalist.reasoning.learning.notions import Notion
from formalist.reasoning.learning.refactoring import (
    Proposal,
    merges,
    names_used,
    proposed,
    refactored,
    shared,
)
from formalist.reasoning.learning.replies import Merger
from formalist.statement.definitions import NewDefinition
from formalist.statement.terms import Const


async def compact(learner: Learner, base: Library, advisor: Advisor | None) -> None:
    library, prover = learner.library, base.prover
    typed = typed_definitions(library, await prover.inspector.elaborated(library.document))
    await _carry_out(_without_compared(merges(library, typed), learner), learner, base, advisor)
    if advisor:
        place = await prover.definer.end_of(base.document)
        for proposal in await proposed(advisor, learner.library, place):
            await _carry_out(proposal, learner, base, advisor)
    # The model's definitions have had its own ideas.
    read = {name: each for name, each in learner.library.definitions.items() if each.origin != "model"}
    await _carry_out(shared(learner.library, read), learner, base, advisor)


def typed_definitions(library: Library, declarations: Sequence[Elaborated]) -> dict[str, NewDefinition]:
    """As the prover has them, or as the grammar read them. Each is under its full name too."""
    found = {}
    for each in declarations:
        name = each.name_span.of(library.document.text)
        if name in library.written and library.written[name].definition.origin != "model":
            found[name] = found[each.name] = library.written[name].definition
        elif each.kind == "definition" and each.value:
            parameters = tuple(each.statement.variables)
            found[name] = found[each.name] = NewDefinition(name, parameters, each.statement.claim, each.value)
    return found


def _without_compared(proposal: Proposal, learner: Learner) -> Proposal:
    """A theorem that two notions coincide would say nothing once one is defined as the other."""
    words = {
        entry.name: entry.word for notion in learner.notions if notion.is_stated for entry in notion.entries
    }
    claims = [each.text for each in learner.passages if each.kind == "claim" and proposal.bodies]
    mentions = Mentions(words.values())
    stating: dict[str | None, set[int]] = defaultdict(set)
    for index, claim in enumerate(claims):
        for word in mentions.within(claim):
            stating[word].add(index)
    bodies = [
        (name, body)
        for name, body in proposal.bodies
        if not isinstance(body, Const) or stating[words.get(name)].isdisjoint(stating[words.get(body.name)])
    ]
    return replace(proposal, bodies=bodies)


async def _carry_out(proposal: Proposal, learner: Learner, base: Library, advisor: Advisor | None) -> None:
    before = learner.library
    stated = {entry.name for notion in learner.notions if notion.is_stated for entry in notion.entries}
    result = await refactored(base, before, proposal, stated)
    learner.library = after = result.library
    available = after.written.keys() | learner.filter.visible.keys()
    for notion in list(learner.notions):
        for index, entry in enumerate(notion.entries):
            if (body := result.bodies.get(entry.name)) is None:
                continue
            names = [name for name in names_used(body) if name in available]
            used = min(names, key=lambda name: name not in after.written, default="")
            if entry.name not in after.written:
                notion.entries[index] = replace(entry, status="merged", name=used, reason=_same(used))
                if advisor and index == len(notion.entries) - 1:
                    await advisor.memory.keep(notion.subject, Merger(into=used, reason=_same(used)))
            elif isinstance(body, Const) and entry.name in proposal.redundant:
                notion.entries[index] = replace(entry, status="merged", reason=_same(used))
            elif used in after.written:
                notion.entries[index] = replace(entry, notes=(*entry.notes, f"it is rewritten with {used}"))
            for name in (n for n in names_used(body) if n in after.written and n not in before.written):
                _add_helper(name, notion, learner)


def _same(name: str) -> str:
    return f"it is proved to be a case of {name}" if name else "it is proved to need no definition"


def _add_helper(name: str, user: Notion, learner: Learner) -> None:
    if all(name not in notion.words for notion in learner.notions):
        helper = Notion((name,), "", user.passage, is_stated=False, obstacle=None)
        origin = learner.library.written[name].definition.origin
        helper.entries.append(
            replace(helper.entry(name, "new", name, "it is a shared helper"), origin=origin)
        )
        learner.notions.append(helper)
