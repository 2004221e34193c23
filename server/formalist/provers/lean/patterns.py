"""Recognizing concepts in elaborated terms. Lean elaborates each spelling in the lexicon to a pattern."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from string import Formatter
from typing import Any

from formalist.lexicon.concepts import OF_DEFINITIONS, Concept, Lexicon, Spelling
from formalist.lexicon.signatures import parse_type
from formalist.provers.lean.vocabulary import LIBRARIES
from formalist.provers.lean.worker import Worker
from formalist.provers.spelling import Printed, fill
from formalist.statement.terms import App, Term, Var, children
from formalist.statement.types import INT, NAT, NUMBERS, REAL

Json = Mapping[str, Any]

CASTS = frozenset(
    """Nat.cast Int.cast Rat.cast NatCast.natCast IntCast.intCast RatCast.ratCast
    Int.ofNat Rat.ofInt Real.ofRat Complex.ofReal""".split()  # noqa: SIM905
)
_HOLE = "hole"
_PARTS = ("function", "body")


@dataclass(frozen=True, slots=True)
class Source:
    concept: str
    entry: Concept
    spelling: Spelling
    in_core: bool
    """Core Lean has no finite sets, and writes one as its increasing list."""


@dataclass(frozen=True, slots=True)
class Match:
    holes: list[tuple[int, Json]]
    """Each argument by its index, as often as the spelling mentions it."""
    bound: dict[str, str]
    """The term's names for the variables that the spelling binds."""


@dataclass(frozen=True, slots=True)
class Pattern:
    source: Source
    tree: Json
    size: int
    """In nodes, holes aside. One of size 1 is a constant applied to the concept's arguments."""

    def match(self, node: Json) -> Match | None:
        found = Match([], {})
        return found if _matches(self.tree, node, found) else None


class Patterns:
    """Those of one set of imports. Each is made when a constant that it needs first turns up."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._waiting = [
            Source(name, entry, spelling, library == "lean")
            for name, entry in lexicon.concepts.items()
            if entry.gives != "type" and name not in ("implies", *OF_DEFINITIONS)
            for library in LIBRARIES
            for spelling in entry.spellings([library])
        ]
        self.by_head: dict[str, list[Pattern]] = defaultdict(list)
        """The largest first."""

    async def learn(self, worker: Worker, constants: Collection[str]) -> None:
        due = [source for source in self._waiting if _may_occur(source.spelling, constants)]
        if not due:
            return
        groups = [list(self._signatures(source)) for source in due]
        trees = await worker.call(0, "Signatures.bodies", groups, (), None)
        for source, tree in zip(due, trees, strict=True):
            if source in self._waiting:
                self._waiting.remove(source)
                self._add(source, tree)

    def _add(self, source: Source, tree: Json | None) -> None:
        # The floor of an integer is spelled as that integer, which tells nothing.
        if tree and _size(tree) > (head(tree) in CASTS):
            self.by_head[head(tree)].append(Pattern(source, tree, _size(tree)))
            self.by_head[head(tree)].sort(key=lambda pattern: -pattern.size)

    def _signatures(self, source: Source) -> Iterator[str]:
        """The spelling over typed variables, for each number type that it might serve."""
        numbers = [App(on) for on in source.spelling.on]
        for number in numbers or (NAT, INT, REAL):
            takes = [self._instance(parse_type(taken), number) for taken in source.entry.takes]
            gives = self._instance(parse_type(source.entry.gives), number)
            binders = (f"({_HOLE}{i} : {self._type(taken, source).text})" for i, taken in enumerate(takes))
            holes = [Printed(f"{_HOLE}{index}") for index in range(len(takes))]
            text = fill(source.spelling, holes, self._slots(source, takes)).text
            yield f"{' '.join(binders)} : (({text}) : {self._type(gives, source).text})"

    def _instance(self, type_: Term, number: Term) -> Term:
        if isinstance(type_, App):
            return App(type_.concept, tuple(self._instance(arg, number) for arg in type_.args))
        return number if type_ in (Var("N"), Var("Z")) else NAT

    def _type(self, type_: Term, source: Source) -> Printed:
        assert isinstance(type_, App)
        concept = "list" if type_.concept == "finset" and source.in_core else type_.concept
        spelling = self._lexicon.concepts[concept].spellings(LIBRARIES)[-1]
        return fill(spelling, [self._type(arg, source) for arg in type_.args], {})

    def _slots(self, source: Source, takes: list[Term]) -> dict[str, Printed]:
        named = {slot: Printed(slot) for _, slot, _, _ in Formatter().parse(source.spelling.text) if slot}
        named |= {slot: self._type(App(slot), source) for slot in named if App(slot) in NUMBERS}
        if takes:
            named["type"] = self._type(takes[0], source)
            named["inner"] = self._type((children(takes[0]) or takes)[0], source)
            named["body"] = Printed(f"({_HOLE}{len(takes) - 1} x)")
        return named


def head(node: Json) -> str:
    return str(node["name"] if node["kind"] == "constant" else node["kind"])


def _may_occur(spelling: Spelling, constants: Collection[str]) -> bool:
    names = (name for needed in spelling.needs for name in (needed, needed.partition(".")[0]))
    return not spelling.needs or any(name in constants for name in names)


def _hole(tree: Json) -> int | None:
    """The index of the argument that a part of a pattern stands for. `fun x => f x` stands for `f`."""
    if tree["kind"] == "lambda" and tree["body"]["kind"] == "call":
        return _hole(tree["body"]["function"])
    if tree["kind"] == "variable" and tree["name"].startswith(_HOLE):
        return int(tree["name"].removeprefix(_HOLE))
    return None


def _parts(node: Json) -> list[Json]:
    """The domain of a variable follows from its use, and is left out."""
    premise = [node["domain"]] if node["kind"] == "implies" else []
    return [*premise, *(node[part] for part in _PARTS if part in node), *node.get("args", ())]


def _size(tree: Json) -> int:
    return 0 if _hole(tree) is not None else 1 + sum(map(_size, _parts(tree)))


def _matches(tree: Json, node: Json, found: Match) -> bool:
    if (index := _hole(tree)) is not None:
        found.holes.append((index, node))
        return True
    if head(tree) != head(node) or tree.get("digits") != node.get("digits"):
        return False
    if tree["kind"] == "variable":
        return bool(found.bound.get(tree["name"]) == node["name"])
    if tree["kind"] in ("forall", "lambda"):
        found.bound[tree["name"]] = node["name"]
    ours, theirs = _parts(tree), _parts(node)
    return len(ours) == len(theirs) and all(_matches(a, b, found) for a, b in zip(ours, theirs, strict=True))
