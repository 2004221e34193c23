"""Step 5: merging definitions and sharing helpers. Only what the prover confirms is changed."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from formalist.model.messages import BadReply
from formalist.provers.protocols import Place
from formalist.reasoning.learning.advisor import Advisor
from formalist.reasoning.learning.library import Library, Rejected, applied
from formalist.reasoning.learning.replies import Refactoring
from formalist.reasoning.learning.trials import differs, fingerprint, is_respelling
from formalist.reasoning.learning.unfolding import Definitions
from formalist.reasoning.recurrence import recurring
from formalist.reasoning.translation.checking import names_in_text
from formalist.statement.definitions import NewDefinition
from formalist.statement.terms import App, Const, Term, Verbatim, app, joined, operands, subterms
from formalist.statement.tree import Conclusion, Premise, Statement
from formalist.statement.types import PROP, TYPE

_MOST_RIVALS, _BATCH = 8, 40
_LEAST_SHARED = 3
"""A helper for fewer conditions would only make the definitions harder to read."""


@dataclass(frozen=True, slots=True)
class Proposal:
    bodies: Sequence[tuple[str, Term]] = ()
    """Other bodies for definitions. The first that is confirmed is taken."""
    helpers: Sequence[NewDefinition] = ()
    redundant: Collection[str] = ()
    """Those that may go, once they have their new bodies and nothing uses them."""


@dataclass(frozen=True, slots=True)
class Refactored:
    library: Library
    bodies: Mapping[str, Term] = field(default_factory=dict)
    """Those that were confirmed."""


def merges(library: Library, typed: Definitions) -> Proposal:
    """A search for a proof that does not exist is slow, so only likely pairs are proposed."""
    rivals: dict[Hashable, list[NewDefinition]] = defaultdict(list)
    bodies = []
    for each in (each for name, each in typed.items() if name == each.name):
        values = fingerprint(each, typed)
        earlier = rivals[tuple(p.type for p in each.parameters), each.result, values or _notions(each)]
        if each.name in library.written and each.parameters and not isinstance(each.body, Const):
            for other in earlier[-_MOST_RIVALS:]:
                body = applied(other.name, each)
                if not differs(each, body, typed) if values else is_respelling(each, other, typed):
                    bodies.append((each.name, body))
        earlier.append(each)
    return Proposal(bodies, redundant=[name for name, _ in bodies])


def shared(library: Library, typed: Definitions) -> Proposal:
    """Conditions that several predicates have in common."""
    predicates = [
        (each, each.body) for name in library.written if (each := typed.get(name)) and each.result == PROP
    ]
    conditions = [(each, operands("and", body)) for each, body in predicates if isinstance(body, Term)]
    statements = [
        Statement((*each.parameters, *map(Premise, parts)), (Conclusion(app("true")),))
        for each, parts in conditions
    ]
    helpers, bodies = list[NewDefinition](), list[tuple[str, Term]]()
    for group in recurring(statements):
        if len(group.premises) < _LEAST_SHARED or any(each.type == TYPE for each in group.parameters):
            continue
        users = " and ".join(f"`{conditions[use.statement][0].name}`" for use in group.uses)
        helpers.append(
            NewDefinition(group.name, group.parameters, PROP, group.body, prose=f"Common to {users}.")
        )
        for use in group.uses:
            each, parts = conditions[use.statement]
            rest = [
                part for index, part in enumerate(parts, len(each.parameters)) if index not in use.clauses
            ]
            bodies.append((each.name, joined("and", [Const(group.name, use.arguments), *rest])))
    return Proposal(bodies, helpers)


async def proposed(advisor: Advisor, library: Library, place: Place) -> list[Proposal]:
    """The model's ideas, about its own definitions."""
    texts = [each.text for each in library.written.values() if each.definition.origin == "model"]
    proposals = []
    for start in range(0, len(texts) - 1, _BATCH):
        with suppress(BadReply):
            context, batch = await advisor.briefing(place, []), texts[start : start + _BATCH]
            reply = await advisor.ask("learn-refactor", Refactoring, place=context, definitions=batch)
            bodies = [(name, Verbatim(body)) for name, body in reply.bodies.items()]
            proposals.append(Proposal(bodies, [each.definition() for each in reply.helpers], reply.redundant))
    return proposals


async def refactored(
    base: Library, library: Library, proposal: Proposal, needed: Collection[str]
) -> Refactored:
    """The library is written again from `base`. The `needed` definitions keep their names."""
    trial = library
    for helper in proposal.helpers:
        with suppress(Rejected):
            trial = await trial.plus_all([helper])
    definitions = trial.definitions
    bodies: dict[str, Term] = {}
    for name, body in proposal.bodies:
        if name in library.written and name not in bodies:
            changed = replace(definitions[name], body=body)
            is_circular = name in _ordered(_mentioned(changed), definitions)
            if not is_circular and await trial.could_be(definitions[name], body):
                definitions[name], bodies[name] = changed, body
    if not bodies:
        return Refactored(library)
    dropped = {name for name in bodies if name in proposal.redundant and name not in needed}
    order = _ordered([name for name in library.written if name not in dropped], definitions)
    try:
        return Refactored(await base.plus_all([definitions[name] for name in order]), bodies)
    except Rejected:
        return Refactored(library)


def names_used(term: Term) -> Iterator[str]:
    for part in subterms(term):
        if isinstance(part, Const):
            yield part.name
        elif isinstance(part, Verbatim):
            yield from sorted(names_in_text(part.text) | set(part.text.split()))


def _mentioned(definition: NewDefinition) -> list[str]:
    terms = (*(each.type for each in definition.parameters), definition.result, *definition.values)
    return [name for term in terms for name in names_used(term)]


def _ordered(names: Sequence[str], definitions: Mapping[str, NewDefinition]) -> list[str]:
    """With all that they use, each before its users."""
    done: dict[str, None] = {}
    seen = set[str]()
    waiting = [(name, False) for name in reversed(names)]
    while waiting:
        name, is_ready = waiting.pop()
        if is_ready:
            done[name] = None
        elif name in definitions and name not in seen:
            seen.add(name)
            waiting += [(name, True), *((each, False) for each in _mentioned(definitions[name]))]
    return list(done)


def _notions(definition: NewDefinition) -> frozenset[str]:
    parts = [part for value in definition.values for part in subterms(value)]
    return frozenset(
        p.name if isinstance(p, Const) else p.concept for p in parts if isinstance(p, App | Const)
    )
