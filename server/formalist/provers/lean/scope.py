"""What is in scope at a site: the section's variables, and the project's own definitions."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from formalist.provers.lean.expressions import TYPES, decode, decode_variable
from formalist.provers.lean.outline import outline
from formalist.provers.lean.patterns import Json
from formalist.provers.lean.sites import Site
from formalist.provers.lean.supplements import is_supplied
from formalist.provers.lean.worker import Worker
from formalist.statement.tree import Definition, Variable

T = TypeVar("T")

SECONDS = 120


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """One that the section declares and does not `include`, so that a theorem there lacks it."""

    name: str
    about: frozenset[str]
    """The section's variables that it mentions, types aside."""


@dataclass(frozen=True, slots=True)
class Scope:
    variables: Sequence[Variable]
    hypotheses: Sequence[Hypothesis] = ()
    definitions: Sequence[Definition] = ()


async def scope_at(worker: Worker, site: Site) -> Scope:
    return await remembered(worker, site, "scope", lambda: _asked(worker, site))


async def remembered(
    worker: Worker, site: Site, topic: str, ask: Callable[[], Awaitable[T]], question: object = None
) -> T:
    """A topic's last answer holds for a whole run of comments, and typing in them leaves it as it is."""
    asked = _determining(site), site.preamble, question
    known: tuple[object, T] | None = worker.memo.get(topic)
    if not known or known[0] != asked:
        known = worker.memo[topic] = asked, await ask()
    return known[1]


def _determining(site: Site) -> tuple[str, int | None]:
    """The code above the site. Within a command, what follows counts too."""
    text, offset = site.document.text, site.kept.start
    cut = outline(text)
    index = cut.last_starting_by(offset - 1)
    while index >= 0 and cut.commands[index].docstring and len(cut.commands[index].tokens) == 1:
        index -= 1
    end = cut.commands[index].span.end if index >= 0 else 0
    is_between = site.stub and end <= offset and not cut.mutual_around(index)
    return (text[:end], None) if is_between else (text, offset)


async def _asked(worker: Worker, site: Site) -> Scope:
    offset, memo = site.kept.start, worker.memo
    if "imported" not in memo:
        roots = worker.server.workspace.own_modules(worker.file)
        memo["imported"] = roots, _unsupplied(await worker.call(offset, "Scope.imported", roots, (), SECONDS))
    roots, imported = memo["imported"]
    here = await worker.call(offset, "Scope.here", roots, site.preamble, SECONDS)

    renamed: dict[str, str | None] = here["renamed"]
    local = _unsupplied(here["definitions"])
    own = {node["name"]: renamed.get(node["name"]) or node["name"] for node in (*imported, *local)}
    if "Mathlib" in roots:
        for name, _ in TYPES:
            own.pop(name, None)
    # Neighbouring places mostly write the imported names alike.
    spelling = [renamed.get(node["name"], node["name"]) for node in imported]
    if memo.get("spelling") != spelling:
        memo["spelling"], memo["definitions"] = spelling, _definitions(imported, renamed, own)
    return Scope(
        [decode_variable(node, own, in_scope=True) for node in here["variables"]],
        [Hypothesis(node["name"], frozenset(node["about"])) for node in here["hypotheses"]],
        memo["definitions"] + _definitions(local, renamed, own),
    )


def _unsupplied(nodes: Iterable[Json]) -> list[Json]:
    return [node for node in nodes if not is_supplied(node["documentation"])]


def _definitions(
    nodes: Iterable[Json], renamed: Mapping[str, str | None], own: Mapping[str, str]
) -> list[Definition]:
    return [
        Definition(
            name,
            tuple(decode_variable(parameter, own) for parameter in node["parameters"]),
            decode(node["result"], own),
            node["documentation"].strip(),
        )
        for node in nodes
        if (name := renamed.get(node["name"], node["name"]))
    ]
